package edit

import (
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// Operation is one checked operation of an RFC 6902 JSON Patch.
type Operation struct {
	op         string
	path, from pointer
	value      *yaml.Node
}

// Writes returns the keys that lead to each place that the operation changes.
func (o Operation) Writes() [][]string {
	switch o.op {
	case "test":
		return nil
	case "move":
		return [][]string{o.from.tokens, o.path.tokens}
	}
	return [][]string{o.path.tokens}
}

// jsonPatch is written here because a library would go through JSON text, and so lose the layout.
func jsonPatch(b *budget.Budget, spec *krmdv1.JSONPatch) (Action, error) {
	patch, err := Value(b, "patch", spec.GetPatch())
	if err != nil {
		return nil, err
	}
	if !tree.IsList(patch) {
		return nil, fault.Request("patch is %s; it must be a list of operations", tree.TypeOf(patch))
	}
	operations, err := ParseOperations(patch)
	if err != nil {
		return nil, err
	}
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		p := patcher{env: env, root: &draft{node: root}}
		for _, operation := range operations {
			if err := b.Err(); err != nil {
				return nil, err
			}
			if err := p.apply(operation); err != nil {
				return nil, err
			}
		}
		if p.root == nil {
			return tree.Null(), nil
		}
		return p.root.finish(), nil
	}, nil
}

// ParseOperations checks the elements of a JSON Patch.
func ParseOperations(patch *yaml.Node) ([]Operation, error) {
	operations := make([]Operation, len(tree.Elements(patch)))
	for i, element := range tree.Elements(patch) {
		var err error
		if operations[i], err = parseOperation(element); err != nil {
			return nil, fault.In(err, fmt.Sprintf("operation %d", i))
		}
	}
	return operations, nil
}

func parseOperation(given *yaml.Node) (Operation, error) {
	o := Operation{op: tree.Text(tree.Get(given, "op")), value: tree.Get(given, "value")}
	var err error
	o.path, err = pointerIn(given, "path")
	if err != nil {
		return o, err
	}
	switch o.op {
	case "remove":
	case "move", "copy":
		o.from, err = pointerIn(given, "from")
		if err == nil && o.op == "move" && strings.HasPrefix(o.path.text, o.from.text+"/") {
			err = fault.Request("a value cannot be moved into itself")
		}
	case "add", "replace", "test":
		if o.value == nil {
			err = fault.Request("value is missing")
		}
	default:
		err = fault.Request("op must be add, remove, replace, move, copy or test")
	}
	return o, err
}

func pointerIn(operation *yaml.Node, field string) (pointer, error) {
	value := tree.Get(operation, field)
	if tree.TypeOf(value) != tree.StringType {
		return pointer{}, fault.Request("%s is missing, or is not a string", field)
	}
	return parsePointer(tree.Text(value))
}
