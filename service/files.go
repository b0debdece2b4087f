package service

import (
	"context"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/mask"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// This file is the YAML that programs around the RPCs have to read and write.

// Pipeline is a checked pipeline file.
type Pipeline struct{ config *pipeline.Config }

// Steps returns the steps, for Run.
func (p *Pipeline) Steps() []*krmdv1.Step { return p.config.Steps }

// Line returns the line of the step or edit that an error from Run names.
func (p *Pipeline) Line(e *apierror.Error) int { return p.config.Line(e) }

// ParsePipeline reads and checks a krmd/v1 Pipeline. name is for its errors.
func (s *Service) ParsePipeline(ctx context.Context, name, text string) (*Pipeline, error) {
	return call(ctx, s, func(b *budget.Budget) (*Pipeline, error) {
		root, err := syntax.NewParser(b).ParseValue(text)
		if err != nil {
			return nil, fault.InFile(err, name)
		}
		config, err := (&pipeline.Compiler{Budget: b, Expressions: s.expressions}).Config(root)
		return &Pipeline{config}, fault.InFile(err, name)
	})
}

// ToJSON returns one YAML value as JSON, with its key order and digits.
func (s *Service) ToJSON(ctx context.Context, text string) (string, error) {
	return call(ctx, s, func(b *budget.Budget) (string, error) {
		root, err := syntax.NewParser(b).ParseValue(text)
		if err != nil {
			return "", err
		}
		return emit.JSON(b, root)
	})
}

// MaskSecrets returns resources with *** for the values of their Secrets. Each line stays where it is.
func (s *Service) MaskSecrets(ctx context.Context, text string) (string, error) {
	return call(ctx, s, func(b *budget.Budget) (string, error) { return mask.New(b).Before(text) })
}

// Report adds warnings, and a failure if it is not nil, to the results of a
// ResourceList, as a KRM function does. If the text is no ResourceList, the
// answer is an empty one with the results.
func (s *Service) Report(ctx context.Context, resourceList string, warnings []string, failure *apierror.Error) (string, error) {
	var results []*yaml.Node
	result := func(message, severity string, more ...tree.Field) {
		fields := []tree.Field{tree.F("message", tree.String(message)), tree.F("severity", tree.String(severity))}
		results = append(results, tree.Map(append(fields, more...)...))
	}
	for _, warning := range warnings {
		result(warning, "warning")
	}
	return call(ctx, s, func(b *budget.Budget) (string, error) {
		list := document.ReadOrEmpty(b, resourceList)
		if failure != nil {
			details, err := describe(list, failure)
			if err != nil {
				return "", err
			}
			result(failure.Message, "error", details...)
		}
		if err := list.AddResults(results); err != nil {
			return "", err
		}
		return list.Write()
	})
}

// describe returns the fields of a result that say what a failure is about.
func describe(list *document.List, failure *apierror.Error) ([]tree.Field, error) {
	fields := []tree.Field{tree.F("tags", tree.Map(tree.F("reason", tree.String(string(failure.Reason)))))}
	found := false
	err := list.EachInOrder(func(c *document.Cursor) error {
		if found || c.String() != failure.Resource || c.APIVersion == "" || c.Kind == "" || c.Name == "" {
			return nil
		}
		found = true
		fields = append(fields, tree.F("resourceRef", tree.Map(
			tree.F("apiVersion", tree.String(c.APIVersion)), tree.F("kind", tree.String(c.Kind)),
			tree.F("name", tree.String(c.Name)), tree.F("namespace", tree.StringIfSet(c.Namespace)))))
		if failure.Path != "" {
			fields = append(fields, tree.F("field", tree.Map(tree.F("path", tree.String(failure.Path)))))
		}
		root, err := c.Root()
		file := tree.Get(root, yaml.MetadataField, yaml.AnnotationsField, document.InternalPrefix+document.PathAnnotation)
		if tree.Text(file) != "" {
			fields = append(fields, tree.F("file", tree.Map(tree.F("path", tree.String(tree.Text(file))))))
		}
		return err
	})
	return fields, err
}
