package strategic

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// nullRule says what becomes of the keys that are null in a value which is written whole.
// kubectl drops them only from the value of a key that is new or changes its type, and kustomize everywhere but in a list.
type nullRule int

const (
	keepNulls nullRule = iota
	dropNulls
	dropNullsOutsideLists
)

// write puts a value of the patch in the place of old, which may be nil.
func (m *merger) write(old, given *yaml.Node, nulls nullRule) (*yaml.Node, error) {
	data := m.data(given, nulls)
	if data == nil {
		return nil, m.env.Budget.Err()
	}
	written := tree.Reconcile(m.env.Budget, old, data)
	if written == old {
		return old, m.env.Budget.Err()
	}
	return written, m.env.Charge(m.env.Weigh(data))
}

// data returns a value of the patch once its directives have acted on the value itself.
// It returns nil if the value deletes itself, or if the call is cancelled.
func (m *merger) data(given *yaml.Node, nulls nullRule) *yaml.Node {
	switch {
	case m.env.Budget.Err() != nil || modeOf(given) == deleteMode:
		return nil
	case tree.IsList(given):
		return m.listData(given, nulls)
	case !tree.IsMap(given):
		return given
	}
	keys, fields := fieldsOf(given)
	var kept []tree.Field
	for key := range tree.Fields(keys) {
		field := fields[key]
		if field.value == nil || tree.IsUnset(field.value) && nulls != keepNulls {
			continue
		}
		kept = append(kept, tree.F(key, m.without(m.data(field.value, nulls), field.removals)))
	}
	return tree.WithContent(given, tree.Map(kept...).Content)
}

func (m *merger) listData(given *yaml.Node, nulls nullRule) *yaml.Node {
	patch := listPatchOf(given)
	if patch.mode == deleteMode {
		return nil
	}
	if nulls == dropNullsOutsideLists {
		nulls = keepNulls
	}
	elements := make([]*yaml.Node, 0, len(patch.written))
	for _, element := range patch.written {
		if data := m.data(element, nulls); data != nil {
			elements = append(elements, data)
		}
	}
	return tree.WithContent(given, elements)
}

// without applies $deleteFromPrimitiveList. Either argument may be nil.
func (m *merger) without(list, removals *yaml.Node) *yaml.Node {
	if removals == nil || !tree.IsList(list) {
		return list
	}
	unwanted := map[uint64]bool{}
	for _, removal := range tree.Elements(removals) {
		unwanted[m.hasher.Hash(removal)] = true
	}
	left := slices.DeleteFunc(slices.Clone(tree.Elements(list)), func(element *yaml.Node) bool {
		return tree.IsScalar(element) && unwanted[m.hasher.Hash(element)]
	})
	return tree.WithContentIfChanged(list, left)
}
