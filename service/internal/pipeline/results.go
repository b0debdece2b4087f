package pipeline

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// Report adds warnings, and a failure if it is not nil, to the results of a ResourceList, as a KRM function does.
// If the text is no ResourceList, it returns an empty one with the results.
func (c *Call) Report(text string, warnings []string, failure *apierror.Error) (string, error) {
	list, err := document.Read(c.Budget, c.Log, document.Input{Text: text})
	if err != nil || !list.HasEnvelope() {
		list, err = document.Read(c.Budget, c.Log, document.Input{})
		if err != nil {
			return "", err
		}
	}
	var results []*yaml.Node
	for _, warning := range warnings {
		results = append(results, result(warning, "warning"))
	}
	if failure != nil {
		fields, err := describe(list, failure)
		if err != nil {
			return "", err
		}
		results = append(results, result(failure.Message, "error", fields...))
	}
	if err := list.AppendToField("results", results); err != nil {
		return "", err
	}
	return list.Write()
}

func result(message, severity string, more ...tree.Field) *yaml.Node {
	fields := []tree.Field{tree.F("message", tree.String(message)), tree.F("severity", tree.String(severity))}
	return tree.Map(append(fields, more...)...)
}

// describe returns the fields of a result that say what a failure is about.
func describe(list *document.List, failure *apierror.Error) ([]tree.Field, error) {
	fields := []tree.Field{tree.F("tags", tree.Map(tree.F("reason", tree.String(string(failure.Reason)))))}
	blamed := culprit(list, failure)
	if blamed == nil || blamed.APIVersion == "" || blamed.Kind == "" || blamed.Name == "" {
		return fields, nil
	}
	fields = append(fields, tree.F("resourceRef", tree.Map(
		tree.F("apiVersion", tree.String(blamed.APIVersion)), tree.F("kind", tree.String(blamed.Kind)),
		tree.F("name", tree.String(blamed.Name)), tree.F("namespace", tree.StringIfSet(blamed.Namespace)))))
	if failure.Path != "" {
		fields = append(fields, tree.F("field", tree.Map(tree.F("path", tree.String(failure.Path)))))
	}
	err := list.EachInOrder(func(cursor *document.Cursor) error {
		if cursor.Resource != blamed {
			return nil
		}
		root, err := cursor.Root()
		fields = append(fields, tree.F("file", fileOf(krm.PlacementOf(root))))
		return err
	})
	return fields, err
}

// culprit returns the resource of the input that a failure is about, or nil.
// The line decides if two resources have its name, or if none has because an earlier edit changed it.
func culprit(list *document.List, failure *apierror.Error) *document.Resource {
	if failure.Resource == "" {
		return nil
	}
	var named, atLine *document.Resource
	for _, r := range list.Resources() {
		_, line := r.Place(0)
		above := line <= failure.Line
		if above {
			atLine = r
		}
		sameName := r.String() == failure.Resource && (failure.APIVersion == "" || r.APIVersion == failure.APIVersion)
		if sameName && (named == nil || above) {
			named = r
		}
	}
	return cmp.Or(named, atLine)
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
