// Package kube holds the actions that know the kinds of Kubernetes.
package kube

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// StrategicMerge checks a strategic merge patch, and returns the action that applies it.
func StrategicMerge(b *budget.Budget, spec *krmdv1.StrategicMerge) (edit.Action, error) {
	patch, err := edit.Value(b, "patch", spec.GetPatch())
	switch {
	case err != nil:
		return nil, err
	case !tree.IsMap(patch):
		return nil, fault.Request("patch is %s; it must be a mapping", tree.TypeOf(patch))
	case tree.Text(tree.Get(patch, "$patch")) == "delete":
		return nil, fault.Request("an edit cannot delete a whole resource; use filter")
	}
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		return strategicMerge(env, root, withIdentity(patch, root))
	}, nil
}

func strategicMerge(env *edit.Env, root, patch *yaml.Node) (*yaml.Node, error) {
	s := &shield{budget: env.Budget}
	part, err := s.addressed(root, patch)
	if err != nil {
		return nil, err
	}
	// kyaml works on private copies, and wraps every node once more.
	weight := env.Weigh(tree.List(patch, part))
	weight.Nodes *= 3
	weight.Depth--
	if err := env.Charge(weight); err != nil {
		return nil, err
	}
	merged, err := kyamlMerge(patch, part)
	if err != nil {
		return nil, err
	}
	s.putBack(merged)
	if err := auditMerge(env, patch, merged); err != nil {
		return nil, err
	}
	id := krm.HeaderOf(root)
	if id.Name+id.Namespace != "" && !tree.IsMap(tree.Get(merged, yaml.MetadataField)) {
		merged = withIdentity(tree.Put(merged, yaml.MetadataField, tree.Map()), root)
	}
	return withIdentity(s.restore(root, patch, merged), root), nil
}

// withIdentity gives n the identity of resource. kyaml finds the merge keys by
// it, and kustomize lets no patch change it.
func withIdentity(n, resource *yaml.Node) *yaml.Node {
	for _, key := range []string{yaml.APIVersionField, yaml.KindField} {
		n = tree.Put(n, key, tree.Get(resource, key))
	}
	metadata := tree.Get(n, yaml.MetadataField)
	if !tree.IsMap(metadata) {
		return n
	}
	for _, key := range []string{yaml.NameField, yaml.NamespaceField} {
		metadata = tree.Put(metadata, key, tree.Get(resource, yaml.MetadataField, key))
	}
	return tree.Put(n, yaml.MetadataField, metadata)
}

func kyamlMerge(patch, root *yaml.Node) (merged *yaml.Node, err error) {
	// kyaml's message is dropped: it quotes the resource, which may be a Secret.
	refusal := apierror.Newf(apierror.TypeMismatch,
		"the patch does not fit the resource: a field has another type in each, a list element lacks its merge key, or a $patch directive is unknown")
	defer func() {
		if recover() != nil {
			merged, err = nil, refusal
		}
	}()
	both := tree.Expand(tree.List(patch, root))
	if work := prepare(both); work > mostWork {
		return nil, tooWide()
	}
	result, err := merge2.Merge(yaml.NewRNode(both.Content[0]), yaml.NewRNode(both.Content[1]),
		yaml.MergeOptions{ListIncreaseDirection: yaml.MergeOptionsListPrepend})
	if err != nil || !tree.IsMap(result.YNode()) {
		return nil, refusal
	}
	return result.YNode(), nil
}

// kyaml's merge is quadratic in a collection's width, and cannot be interrupted.
const (
	widest   = 1000
	mostWork = 3 * widest * widest
)

func tooWide() error {
	return apierror.Newf(apierror.LimitExceeded,
		"strategicMerge reaches into a list or mapping of more than %d entries, or several nearly as large (a fixed limit); use merge or a path", widest)
}

func widthOf(n *yaml.Node) int { return max(len(tree.Elements(n)), len(tree.Pairs(n))/2) }

// prepare spells out the nulls of a private tree, which kyaml keeps only then. It returns the work of merging it.
func prepare(n *yaml.Node) (work int) {
	if n.Tag == tree.NullTag {
		n.Value = "null"
	}
	if widthOf(n) > widest {
		return mostWork + 1
	}
	work = widthOf(n) * widthOf(n)
	for _, child := range n.Content {
		work += prepare(child)
	}
	return work
}
