// Package flux adds entries to the patches of a Flux Kustomization.
package flux

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// IsKustomization reports whether a resource is Flux's Kustomization, and not kustomize's own.
func IsKustomization(id krm.ID) bool {
	return id.Kind == "Kustomization" && id.Group() == "kustomize.toolkit.fluxcd.io"
}

// Entry is an entry of spec.patches, with its patch as data. Target may be nil.
type Entry struct{ Target, Patch *yaml.Node }

// Patch checks the action fluxPatch, and returns its entry.
func Patch(b *budget.Budget, spec *krmdv1.FluxPatch) ([]Entry, error) {
	patch, err := edit.Value(b, "patch", spec.GetPatch())
	if err != nil {
		return nil, err
	}
	// kustomize refuses an operation that is not in a list.
	if tree.Get(patch, "op") != nil && tree.Get(patch, "path") != nil {
		patch = tree.List(patch)
	}
	if !tree.IsList(patch) && !tree.IsMap(patch) {
		return nil, fault.Request("patch is %s; it must be a mapping or a list of operations", tree.TypeOf(patch))
	}
	if _, err := edit.ParseOperations(patch); err != nil {
		return nil, err
	}
	switch {
	case spec.GetTarget() == nil && tree.IsList(patch):
		return nil, fault.Request("a JSON Patch needs a target")
	case spec.GetTarget() == nil:
		// A strategic merge patch names its own target.
		return []Entry{{Patch: patch}}, nil
	}
	target, err := edit.Value(b, "target", spec.GetTarget())
	if err != nil {
		return nil, err
	}
	if !tree.IsMap(target) {
		return nil, fault.Request("target is %s; it must be a mapping", tree.TypeOf(target))
	}
	return []Entry{{target, patch}}, nil
}

// HelmValues checks the action helmValues, and returns its entries.
func HelmValues(b *budget.Budget, spec *krmdv1.HelmValues) ([]Entry, error) {
	if spec.GetName() == "" {
		return nil, fault.Request("name is missing: give the HelmRelease's name")
	}
	target := tree.Map(tree.F("kind", tree.String("HelmRelease")),
		tree.F("name", tree.String(spec.GetName())), tree.F("namespace", tree.StringIfSet(spec.GetNamespace())))
	var entries []Entry
	add := func(path string, value *yaml.Node) {
		operation := tree.Map(tree.F("op", tree.String("add")), tree.F("path", tree.String(path)), tree.F("value", value))
		entries = append(entries, Entry{target, tree.List(operation)})
	}
	if spec.GetValues() != nil {
		values, err := edit.Value(b, "values", spec.GetValues())
		switch {
		case err != nil:
			return nil, err
		case tree.IsMap(values):
			add("/spec/values", values)
		case !tree.IsUnset(values):
			return nil, fault.Request("values is %s; it must be a mapping", tree.TypeOf(values))
		}
	}
	sources, err := valuesSources(spec.GetValuesFrom())
	if err != nil {
		return nil, err
	}
	// All sources go into one patch: under kustomize, a second "add" would erase the first.
	if len(sources) > 0 {
		add("/spec/valuesFrom", tree.List(sources...))
	}
	if len(entries) == 0 {
		return nil, fault.Request("give values, valuesFrom or both")
	}
	return entries, nil
}

func valuesSources(specs []*krmdv1.ValuesSource) ([]*yaml.Node, error) {
	var sources []*yaml.Node
	for i, source := range specs {
		if source.GetKind() != "ConfigMap" && source.GetKind() != "Secret" || source.GetName() == "" {
			return nil, fault.Request("valuesFrom[%d] needs a name, and ConfigMap or Secret as its kind", i)
		}
		var optional *yaml.Node
		if source.GetOptional() {
			optional = tree.Bool(true)
		}
		sources = append(sources, tree.Map(
			tree.F("kind", tree.String(source.GetKind())), tree.F("name", tree.String(source.GetName())),
			tree.F("valuesKey", tree.String(cmp.Or(source.GetValuesKey(), "values.yaml"))),
			tree.F("targetPath", tree.StringIfSet(source.GetTargetPath())), tree.F("optional", optional)))
	}
	return sources, nil
}
