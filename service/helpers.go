package service

import (
	"context"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/mask"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// These are no RPCs. They read and write the YAML that krmctl and the server need around their calls.

// Pipeline is a checked pipeline file.
type Pipeline struct{ config *pipeline.Config }

// Steps returns the steps, for Run.
func (p *Pipeline) Steps() []*krmdv1.Step { return p.config.Steps }

// Allow returns the codes of the findings that the pipeline accepts, for Run.
func (p *Pipeline) Allow() []string { return p.config.Allow }

// Line returns the line of the step or edit that an error from Run names.
func (p *Pipeline) Line(e *apierror.Error) int { return p.config.Line(e) }

// NamesFiles reports whether a step puts something new into a file that it names. Run then needs no input.
func NamesFiles(steps []*krmdv1.Step) bool { return pipeline.NamesFiles(steps) }

// ParsePipeline reads and checks a krmd/v1 Pipeline, with the defaults for its parameters. name is for its errors.
func (s *Service) ParsePipeline(ctx context.Context, name, text string) (*Pipeline, error) {
	all, err := s.ParsePipelines(ctx, []*krmdv1.File{{Name: name, Text: text}}, nil)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// ParsePipelines is ParsePipeline for several, with a mapping of values for their parameters. Each value must be for one of them at least.
func (s *Service) ParsePipelines(ctx context.Context, files []*krmdv1.File, parameters *krmdv1.Value) ([]*Pipeline, error) {
	return call(ctx, s, func(c *pipeline.Call) ([]*Pipeline, error) {
		arguments, err := c.Arguments(parameters)
		if err != nil {
			return nil, err
		}
		all := make([]*Pipeline, len(files))
		for i, file := range files {
			root, err := syntax.NewParser(c.Budget).ParseValue(file.GetText())
			if err != nil {
				return nil, fault.InFile(err, file.GetName())
			}
			config, err := c.Config(root, arguments)
			if err != nil {
				return nil, fault.InFile(err, file.GetName())
			}
			all[i] = &Pipeline{config}
		}
		return all, arguments.CheckDeclared()
	})
}

// ToJSON returns one YAML value as JSON, with its key order and digits.
func (s *Service) ToJSON(ctx context.Context, text string) (string, error) {
	return call(ctx, s, func(c *pipeline.Call) (string, error) {
		root, err := syntax.NewParser(c.Budget).ParseValue(text)
		if err != nil {
			return "", err
		}
		return emit.JSON(c.Budget, root)
	})
}

// MaskSecrets returns resources with *** for the values of their Secrets. Each line stays where it is.
func (s *Service) MaskSecrets(ctx context.Context, text string) (string, error) {
	return call(ctx, s, func(c *pipeline.Call) (string, error) { return mask.New(c.Budget).Before(text) })
}

// Report adds findings, and a failure if it is not nil, to the results of the ResourceList output, as a KRM function does.
// input is the list that their lines are about. If output is no ResourceList, the answer is an empty one with the results.
func (s *Service) Report(ctx context.Context, input, output string, findings []*krmdv1.Finding, failure *apierror.Error) (string, error) {
	return call(ctx, s, func(c *pipeline.Call) (string, error) { return c.Report(input, output, findings, failure) })
}
