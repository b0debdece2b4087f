package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// Report adds findings, and a failure if it is not nil, to the results of a ResourceList, as a KRM function does.
// output is that list, and input the one that their lines are about. If output is no ResourceList, it returns an empty one with the results.
func (c *Call) Report(input, output string, findings []*krmdv1.Finding, failure *apierror.Error) (string, error) {
	before, err := c.readEnvelope(input)
	if err != nil {
		return "", err
	}
	after, err := c.readEnvelope(output)
	if err != nil {
		return "", err
	}
	var results []*yaml.Node
	for _, f := range findings {
		about := &apierror.Error{Cause: f.GetMessage(), Code: f.GetCode(), Resource: f.GetResource(), Path: f.GetPath(), Line: int(f.GetLine())}
		words := apierror.Error{Cause: about.Cause, Resource: about.Resource}
		if f.Step != nil {
			words.Step = new(int(f.GetStep()))
		}
		about.Message = words.Describe()
		entry, err := result(about, "warning", before, after)
		if err != nil {
			return "", err
		}
		results = append(results, entry)
	}
	if failure != nil {
		entry, err := result(failure, "error", before, after)
		if err != nil {
			return "", err
		}
		results = append(results, entry)
	}
	if err := after.AppendToField("results", results); err != nil {
		return "", err
	}
	return after.Write()
}

// readEnvelope reads a list. For any other text it returns an empty one.
func (c *Call) readEnvelope(text string) (*document.List, error) {
	list, err := document.Read(c.Budget, c.Log, document.Input{Text: text})
	if err != nil || !list.HasEnvelope() {
		return document.Read(c.Budget, c.Log, document.Input{})
	}
	return list, nil
}

// result returns one entry of results, with the resource, field and file that it is about.
func result(about *apierror.Error, severity string, before, after *document.List) (*yaml.Node, error) {
	tags := tree.Map(tree.F("reason", tree.StringIfSet(string(about.Reason))), tree.F("code", tree.StringIfSet(about.Code)))
	fields := []tree.Field{tree.F("message", tree.String(about.Message)), tree.F("severity", tree.String(severity)), tree.F("tags", tags)}
	list, blamed := culprit(about, before, after)
	if blamed == nil || blamed.APIVersion == "" || blamed.Kind == "" || blamed.Name == "" {
		return tree.Map(fields...), nil
	}
	fields = append(fields, tree.F("resourceRef", tree.Map(
		tree.F("apiVersion", tree.String(blamed.APIVersion)), tree.F("kind", tree.String(blamed.Kind)),
		tree.F("name", tree.String(blamed.Name)), tree.F("namespace", tree.StringIfSet(blamed.Namespace)))))
	if about.Path != "" {
		fields = append(fields, tree.F("field", tree.Map(tree.F("path", tree.String(about.Path)))))
	}
	err := list.Snapshot(blamed).Read(func(root *yaml.Node) error {
		fields = append(fields, tree.F("file", fileOf(krm.PlacementOf(root))))
		return nil
	})
	return tree.Map(fields...), err
}

// culprit returns the resource that a finding or a failure is about, and its list, or nil. That is the one of its name
// in the output. If there are several or none, because a step has changed or removed it, its line in the input decides.
func culprit(about *apierror.Error, before, after *document.List) (*document.List, *document.Resource) {
	if about.Resource == "" {
		return nil, nil
	}
	isOther := func(r *document.Resource) bool {
		return r.String() != about.Resource || about.APIVersion != "" && r.APIVersion != about.APIVersion
	}
	if named := slices.DeleteFunc(after.Resources(), isOther); len(named) == 1 {
		return after, named[0]
	}
	var atLine *document.Resource
	for r := range before.All() {
		if _, line := r.Place(0); line <= about.Line {
			atLine = r
		}
	}
	return before, atLine
}

func fileOf(placement krm.Placement) *yaml.Node {
	if placement.File == "" {
		return nil
	}
	var index *yaml.Node
	if placement.Index != nil {
		index = tree.Int(int64(*placement.Index))
	}
	return tree.Map(tree.F("path", tree.String(placement.File)), tree.F("index", index))
}
