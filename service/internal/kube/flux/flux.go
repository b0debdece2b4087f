// Package flux adds entries to the patches of a Flux Kustomization.
package flux

import (
	"cmp"
	"os"
	"regexp/syntax"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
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
	if spec.GetTarget() == nil {
		return []Entry{{Patch: patch}}, checkNamesItsTarget(patch)
	}
	target, err := edit.Value(b, "target", spec.GetTarget())
	if err != nil {
		return nil, err
	}
	if err := checkTarget(target); err != nil {
		return nil, err
	}
	if tree.IsMap(patch) {
		patch, err = withIdentity(patch, target)
	}
	return []Entry{{target, patch}}, err
}

func checkNamesItsTarget(patch *yaml.Node) error {
	if tree.IsList(patch) {
		return fault.Request("a JSON Patch needs a target")
	}
	if id := krm.HeaderOf(patch).ID; id.APIVersion == "" || id.Kind == "" || id.Name == "" {
		return fault.Request("a strategic merge patch needs a target, or else the apiVersion, kind and metadata.name of one")
	}
	return nil
}

// checkTarget refuses what Flux's schema would drop, since the patch would then apply to more than was meant.
func checkTarget(target *yaml.Node) error {
	if !tree.IsMap(target) {
		return fault.Request("target is %s; it must be a mapping", tree.TypeOf(target))
	}
	known := []string{"group", "version", "kind", "name", "namespace", "labelSelector", "annotationSelector"}
	for key, value := range tree.Fields(target) {
		if !slices.Contains(known, key) {
			return fault.Request("target has the key %q, which Flux does not know; it takes %s", key, strings.Join(known, ", "))
		}
		if tree.TypeOf(value) != tree.StringType {
			return fault.Request("target.%s is %s; it must be a string", key, tree.TypeOf(value))
		}
		if err := checkTargetField(key, tree.Text(value)); err != nil {
			return err
		}
	}
	return nil
}

// checkTargetField refuses what would make kustomize fail the whole build.
func checkTargetField(key, text string) error {
	const longest = 16 << 10
	if len(text) > longest {
		return fault.Request("target.%s is longer than %d bytes", key, longest)
	}
	// Flux fills in a ${placeholder} before kustomize reads the target.
	filled := os.Expand(text, func(string) string { return "a" })
	if key == "labelSelector" || key == "annotationSelector" {
		if _, err := labels.Parse(filled); err != nil {
			return fault.Request("target.%s is not a selector such as app=web,tier in (a,b): %v", key, err)
		}
		return nil
	}
	if _, err := syntax.Parse("^(?:"+filled+")$", syntax.Perl); err != nil {
		return fault.Request("target.%s is not a regular expression, which is how kustomize reads it; write .* for any text", key)
	}
	return nil
}

// withIdentity gives a strategic merge patch the kind and name that it lacks. Under a target, kustomize needs both and ignores them.
func withIdentity(patch, target *yaml.Node) (*yaml.Node, error) {
	fill := func(m *yaml.Node, key string) *yaml.Node {
		if tree.Text(tree.Get(m, key)) != "" {
			return m
		}
		return withFirst(m, key, tree.String(cmp.Or(tree.Text(tree.Get(target, key)), "unused")))
	}
	metadata := tree.Get(patch, yaml.MetadataField)
	switch {
	case tree.IsUnset(metadata):
		patch = withFirst(patch, yaml.MetadataField, fill(tree.Map(), yaml.NameField))
	case tree.IsMap(metadata):
		patch = tree.Put(patch, yaml.MetadataField, fill(metadata, yaml.NameField))
	default:
		return nil, fault.Request("patch.metadata is %s; it must be a mapping", tree.TypeOf(metadata))
	}
	return fill(patch, yaml.KindField), nil
}

// withFirst returns a mapping with a key at its top, but below an apiVersion and a kind that stand there.
func withFirst(m *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	pairs := tree.Pairs(tree.Put(m, key, nil))
	at := 0
	for at < len(pairs) && (pairs[at].Value == yaml.APIVersionField || pairs[at].Value == yaml.KindField) {
		at += 2
	}
	return tree.WithContent(m, slices.Concat(pairs[:at], tree.Map(tree.F(key, value)).Content, pairs[at:]))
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
