package edit

import (
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/tree"
)

func (k *compiler) strategicMerge(spec *krmdv1.StrategicMerge) transform {
	patch := k.value("patch", spec.GetPatch())
	switch {
	case !tree.IsMap(patch):
		k.check(fault.Request("patch is %s; it must be a mapping", tree.TypeOf(patch)))
	case tree.Text(tree.Get(patch, "$patch")) == "delete":
		k.check(fault.Request("an edit cannot delete a whole resource; use filter"))
	}
	return func(c *document.Cursor, root *yaml.Node) (*yaml.Node, error) {
		patch := withIdentity(patch, root)
		part, err := addressed(root, patch)
		if err != nil {
			return nil, err
		}
		// kyaml works on private copies, and wraps every node once more.
		weight := k.weigh(tree.List(patch, part))
		weight.Nodes *= 3
		weight.Depth--
		if err := c.Spend(weight); err != nil {
			return nil, err
		}
		merged, err := kyamlMerge(patch, part)
		if err != nil {
			return nil, err
		}
		if err := auditMerge(c, patch, merged); err != nil {
			return nil, err
		}
		return withIdentity(restore(root, patch, merged), root), nil
	}
}

func mergesByKey(n, patch *yaml.Node) bool {
	return tree.IsMap(n) && tree.IsMap(patch) && tree.Get(patch, "$patch") == nil
}

// addressed returns the part of n that the patch speaks of. kyaml tidies all
// that it is shown: it drops empty fields and repeated list elements.
func addressed(n, patch *yaml.Node) (*yaml.Node, error) {
	if !mergesByKey(n, patch) {
		return n, nil
	}
	if err := checkWidth(patch); err != nil {
		return nil, err
	}
	var fields []tree.Field
	for key, given := range tree.Fields(patch) {
		field, err := addressed(tree.Get(n, key), given)
		if err = errors.Join(err, keypath.CheckUnique(n, key)); err != nil {
			return nil, err
		}
		fields = append(fields, tree.F(key, field))
	}
	return tree.Map(fields...), nil
}

// restore puts the merged part back into n.
func restore(n, patch, merged *yaml.Node) *yaml.Node {
	switch {
	case merged == nil:
		return nil
	case !mergesByKey(n, patch) || !tree.IsMap(merged):
		return tree.Reconcile(n, merged)
	}
	return tree.Overlay(n, patch, func(key string, field, given *yaml.Node) *yaml.Node {
		return restore(field, given, tree.Get(merged, key))
	})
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
	// kyaml's own words quote the resource.
	refusal := apierror.Newf(apierror.TypeMismatch,
		"the patch does not fit the resource: a field has another type in each, a list element lacks its merge key, or a $patch directive is unknown")
	defer func() {
		if recover() != nil {
			merged, err = nil, refusal
		}
	}()
	both := tree.Expand(tree.List(patch, root))
	if err := prepare(both); err != nil {
		return nil, err
	}
	result, err := merge2.Merge(yaml.NewRNode(both.Content[0]), yaml.NewRNode(both.Content[1]),
		yaml.MergeOptions{ListIncreaseDirection: yaml.MergeOptionsListPrepend})
	if err != nil || !tree.IsMap(result.YNode()) {
		return nil, refusal
	}
	return result.YNode(), nil
}

// prepare spells out the nulls of a private tree, which kyaml keeps only then.
func prepare(n *yaml.Node) error {
	if n.Tag == tree.NullTag {
		n.Value = "null"
	}
	for _, child := range n.Content {
		if err := prepare(child); err != nil {
			return err
		}
	}
	return checkWidth(n)
}

// checkWidth bounds kyaml's merge, which is quadratic and cannot be interrupted.
func checkWidth(n *yaml.Node) error {
	const widest = 1000
	if max(len(tree.Elements(n)), len(tree.Pairs(n))/2) > widest {
		return apierror.Newf(apierror.LimitExceeded, "strategicMerge reaches into a list or mapping of more than %d entries (a fixed limit); use merge or a path", widest)
	}
	return nil
}
