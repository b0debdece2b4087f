package edit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/tree"
)

// jsonPatch is RFC 6902 on the path walker. A library would go through JSON text and lose the layout.
func (k *compiler) jsonPatch(spec *krmdv1.JSONPatch) transform {
	patch := k.value("patch", spec.GetPatch())
	if !tree.IsList(patch) {
		k.check(fault.Request("patch is %s; it must be a list of operations", tree.TypeOf(patch)))
	}
	return inTurn(k.operations(patch))
}

func (k *compiler) operations(patch *yaml.Node) []transform {
	var steps []transform
	for i, operation := range tree.Elements(patch) {
		step, err := k.operation(operation)
		k.check(fault.In(err, fmt.Sprintf("operation %d", i)))
		steps = append(steps, step)
	}
	return steps
}

func pointer(operation *yaml.Node, field string) (keypath.Path, error) {
	if tree.TypeOf(tree.Get(operation, field)) != tree.StringType {
		return keypath.Path{}, fault.Request("%s is missing, or is not a string", field)
	}
	return keypath.Pointer(tree.Text(tree.Get(operation, field)))
}

func (k *compiler) operation(operation *yaml.Node) (transform, error) {
	path, err := pointer(operation, "path")
	if err != nil {
		return nil, err
	}
	op, value := tree.Text(tree.Get(operation, "op")), tree.Get(operation, "value")
	switch {
	case op == "remove":
		return along(path, keypath.Require, Remove, tree.Weight{}), nil
	case op == "move" || op == "copy":
		from, err := pointer(operation, "from")
		if err == nil && op == "move" && strings.HasPrefix(path.String(), from.String()+"/") {
			err = fault.Request("a value cannot be moved into itself")
		}
		return k.transfer(from, path, op == "move"), err
	case op != "add" && op != "replace" && op != "test":
		return nil, fault.Request("op must be add, remove, replace, move, copy or test")
	case value == nil:
		return nil, fault.Request("value is missing")
	case op == "add":
		return along(path, keypath.Insert, Upsert(value), k.weigh(value)), nil
	case op == "replace":
		return along(path, keypath.Require, Upsert(value), k.weigh(value)), nil
	}
	return func(_ *document.Cursor, root *yaml.Node) (*yaml.Node, error) {
		found, err := read(path, root)
		if fault.Is(err, apierror.InvalidDocument) || tree.Equal(found, value) {
			return root, err
		}
		err = fault.InPath(apierror.Newf(apierror.Conflict, "the test failed: another value is there, or none"), path.String())
		return nil, fault.OnLine(err, cmp.Or(found, root).Line)
	}, nil
}

func read(path keypath.Path, root *yaml.Node) (found *yaml.Node, err error) {
	_, err = path.Rewrite(root, keypath.Require, func(old *yaml.Node) (*yaml.Node, error) {
		found = old
		return old, nil
	})
	return found, err
}

func (k *compiler) transfer(from, to keypath.Path, move bool) transform {
	return func(c *document.Cursor, root *yaml.Node) (*yaml.Node, error) {
		value, err := read(from, root)
		if err != nil || move && from.String() == to.String() {
			return root, err
		}
		result := root
		if !move {
			value = tree.InPlaceOf(tree.Null(), value) // with the original's origin, the copy could take its comments
		} else if result, err = from.Rewrite(root, keypath.Require, Remove); err != nil {
			return nil, err
		}
		result, err = along(to, keypath.Insert, Upsert(value), k.weigh(value))(c, result)
		if parent := to.Parent(); err == nil && move && to.Len() > 0 && parent.String() == from.Parent().String() {
			before, _ := read(parent, root) // from was found under it
			return parent.Rewrite(result, keypath.Require, func(after *yaml.Node) (*yaml.Node, error) { return renamed(before, after, value), nil })
		}
		return result, err
	}
}

// renamed gives a new last key the origin of the key that held value before, so that its text and comments move along.
func renamed(before, after, value *yaml.Node) *yaml.Node {
	old, last := slices.Index(tree.Pairs(before), value)-1, len(after.Content)-2
	if old < 0 || last < 0 || after.Content[last+1] != value {
		return after
	}
	content := slices.Clone(after.Content)
	content[last] = tree.InPlaceOf(tree.Pairs(before)[old], content[last])
	return tree.WithContent(after, content)
}
