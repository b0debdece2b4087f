package edit

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// fluxEntry is an entry of a Flux Kustomization's spec.patches.
type fluxEntry struct{ target, patch *yaml.Node }

func isFluxKustomization(id document.ID) bool {
	return id.Kind == "Kustomization" && id.Group() == "kustomize.toolkit.fluxcd.io"
}

func (k *compiler) addToFlux(entries []fluxEntry) (Action, error) {
	var steps []transform
	for _, entry := range entries {
		text, err := emit.YAML(k.budget, entry.patch, emit.Style{}, 0)
		k.check(err)
		element := tree.Map(tree.F("target", entry.target), tree.F("patch", tree.String(text)))
		add := func(patches *yaml.Node) (*yaml.Node, error) {
			for _, present := range tree.Elements(patches) {
				if k.isEntry(present, entry) {
					return patches, nil
				}
			}
			return Append([]*yaml.Node{element}, false)(patches)
		}
		steps = append(steps, along(keypath.Keys("spec", "patches"), keypath.Create, add, k.weigh(element)))
	}
	return Action{Accepts: isFluxKustomization, Apply: inTurn(steps).apply}, k.err
}

// isEntry compares patches as data, since another tool may have written the same one in other words.
func (k *compiler) isEntry(present *yaml.Node, entry fluxEntry) bool {
	if !tree.Equal(tree.Get(present, "target"), entry.target) {
		return false
	}
	parsed, err := syntax.NewParser(k.budget).Parse(syntax.Source{Text: tree.Text(tree.Get(present, "patch"))})
	return err == nil && tree.Equal(parsed.Root, entry.patch)
}

func (k *compiler) fluxPatch(spec *krmdv1.FluxPatch) []fluxEntry {
	entry := fluxEntry{patch: k.value("patch", spec.GetPatch())}
	if tree.Get(entry.patch, "op") != nil && tree.Get(entry.patch, "path") != nil {
		entry.patch = tree.List(entry.patch) // kustomize refuses a bare operation
	}
	if !tree.IsList(entry.patch) && !tree.IsMap(entry.patch) {
		k.check(fault.Request("patch is %s; it must be a mapping or a list of operations", tree.TypeOf(entry.patch)))
	}
	k.operations(entry.patch)
	// A strategic merge patch can name its own target.
	if spec.GetTarget() != nil || tree.IsList(entry.patch) {
		if spec.GetTarget() == nil {
			k.check(fault.Request("a JSON Patch needs a target"))
		}
		if entry.target = k.value("target", spec.GetTarget()); !tree.IsMap(entry.target) {
			k.check(fault.Request("target is %s; it must be a mapping", tree.TypeOf(entry.target)))
		}
	}
	return []fluxEntry{entry}
}

func (k *compiler) helmValues(spec *krmdv1.HelmValues) []fluxEntry {
	if spec.GetName() == "" {
		k.check(fault.Request("name is missing: give the HelmRelease's name"))
	}
	target := tree.Map(tree.F("kind", tree.String("HelmRelease")),
		tree.F("name", tree.String(spec.GetName())), tree.F("namespace", tree.StringIfSet(spec.GetNamespace())))
	var entries []fluxEntry
	add := func(path string, value *yaml.Node) {
		operation := tree.Map(tree.F("op", tree.String("add")), tree.F("path", tree.String(path)), tree.F("value", value))
		entries = append(entries, fluxEntry{target, tree.List(operation)})
	}
	if spec.GetValues() != nil {
		if values := k.value("values", spec.GetValues()); tree.IsMap(values) {
			add("/spec/values", values)
		} else if !tree.IsUnset(values) {
			k.check(fault.Request("values is %s; it must be a mapping", tree.TypeOf(values)))
		}
	}
	// One patch for all sources: under kustomize, a second "add" would erase the first.
	var sources []*yaml.Node
	for i, source := range spec.GetValuesFrom() {
		if source.GetKind() != "ConfigMap" && source.GetKind() != "Secret" || source.GetName() == "" {
			k.check(fault.Request("valuesFrom[%d] needs a name, and ConfigMap or Secret as its kind", i))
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
	if len(sources) > 0 {
		add("/spec/valuesFrom", tree.List(sources...))
	}
	if len(entries) == 0 {
		k.check(fault.Request("give values, valuesFrom or both"))
	}
	return entries
}
