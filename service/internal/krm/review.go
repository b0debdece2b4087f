package krm

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/tree"
)

// CheckShape refuses the result of an edit if it can no longer be read as a resource.
func CheckShape(root *yaml.Node) error {
	if !tree.IsMap(root) {
		return apierror.Newf(apierror.TypeMismatch, "the resource would be %s; it must stay a mapping", tree.TypeOf(root))
	}
	metadata := tree.Get(root, yaml.MetadataField)
	if !tree.IsUnset(metadata) && !tree.IsMap(metadata) {
		return apierror.Newf(apierror.TypeMismatch, "metadata would be %s; it must stay a mapping", tree.TypeOf(metadata))
	}
	return nil
}

// Review reports changes that are allowed, and that Kubernetes will refuse.
func Review(env *edit.Env, before, after *yaml.Node) {
	lost := func(key string) bool {
		return tree.Text(tree.Get(after, key)) == "" && tree.Text(tree.Get(before, key)) != ""
	}
	if lost(yaml.APIVersionField) || lost(yaml.KindField) {
		env.Report(fault.Findingf(fault.NoKind, "it has lost its apiVersion or kind"))
	}
	for _, field := range []string{yaml.LabelsField, yaml.AnnotationsField} {
		old, current := tree.Get(before, yaml.MetadataField, field), tree.Get(after, yaml.MetadataField, field)
		if old == current {
			continue
		}
		if key, value := newNonString(old, current); value != nil {
			finding := fault.Findingf(fault.WrongType,
				"metadata.%s.%s is %s, where Kubernetes needs a string; quote the value, or a key that has dots", field, key, tree.TypeOf(value))
			env.Report(finding.At(keypath.Keys(yaml.MetadataField, field, key).String(), value.Line))
		}
	}
}

// newNonString returns a field of after that has become something other than a string or null, if there is one.
func newNonString(before, after *yaml.Node) (key string, value *yaml.Node) {
	var old map[string]*yaml.Node
	for key, value := range tree.Fields(after) {
		kind := tree.TypeOf(value)
		if kind == tree.StringType || kind == tree.NullType {
			continue
		}
		if old == nil {
			old = tree.Index(before)
		}
		if tree.TypeOf(old[key]) != kind {
			return key, value
		}
	}
	return "", nil
}
