package krm

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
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

// Review reports a resource that has lost its type, which is allowed although Kubernetes will refuse it.
func Review(env *edit.Env, before, after *yaml.Node) {
	lost := func(key string) bool {
		return tree.Text(tree.Get(after, key)) == "" && tree.Text(tree.Get(before, key)) != ""
	}
	if lost(yaml.APIVersionField) || lost(yaml.KindField) {
		env.Report(fault.Findingf(fault.NoKind, "it has lost its apiVersion or kind"))
	}
}
