package keypath

import (
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

func (w *walker) inList(list *yaml.Node, i int) (*yaml.Node, error) {
	m := &w.members[i]
	if m.kind == indexMember {
		return w.atIndex(list, i, m.index)
	}
	matched := false
	result, err := w.eachElement(list, func(element *yaml.Node) (*yaml.Node, error) {
		switch {
		case m.kind == everyMember:
			return w.at(element, i+1)
		case m.kind == matchMember && m.matches(element):
			matched = true
			return w.inMatch(element, i)
		case m.kind == keyMember && tree.IsMap(element):
			return w.at(element, i)
		case m.kind == keyMember && !w.passesOver():
			return nil, fault.At(element.Line, apierror.TypeMismatch,
				"an element of %s is %s, where the path needs a mapping", w.parent(i), tree.TypeOf(element))
		}
		return element, nil
	})
	switch {
	case err != nil || m.kind != matchMember || matched:
		return result, err
	case m.created != nil && w.creates():
		return w.appendMatch(list, i)
	}
	return list, w.missing(list, i)
}

// appendMatch adds the element that member i asks for, and follows the rest of the path in it.
func (w *walker) appendMatch(list *yaml.Node, i int) (*yaml.Node, error) {
	m, elements := &w.members[i], tree.Elements(list)
	keys := m.field
	if keys == nil {
		keys = []string{m.key}
	}
	element := m.created
	for _, key := range slices.Backward(keys) {
		element = tree.Map(tree.F(key, element))
	}
	isLast, old := i == len(w.members)-1, element
	if isLast && (w.Mode == Insert || w.Mode == Create) {
		old = nil
	}
	value, err := w.below(Hop{Position: len(elements)}, old, i+1)
	if err != nil || value == nil || value == element && !isLast {
		return list, err
	}
	if old == nil && tree.IsMap(value) && tree.Get(value, keys[0]) == nil {
		// Without the field, a second run would not find the element, and would add another.
		value = tree.WithContent(value, slices.Concat(element.Content, tree.Pairs(value)))
	}
	return tree.WithContent(list, append(slices.Clone(elements), value)), nil
}

// eachElement returns a list with each element replaced by what visit makes of it.
func (w *walker) eachElement(list *yaml.Node, visit Change) (*yaml.Node, error) {
	elements := tree.Elements(list)
	// result stays nil until an element changes.
	var result []*yaml.Node
	for position, element := range elements {
		w.descend(Hop{Position: position, Line: element.Line})
		value, err := visit(element)
		w.ascend()
		if err != nil {
			return nil, err
		}
		if value != element && result == nil {
			result = append(make([]*yaml.Node, 0, len(elements)), elements[:position]...)
		}
		if value != nil && result != nil {
			result = append(result, tree.InPlaceOf(element, value))
		}
	}
	if result == nil {
		return list, nil
	}
	return tree.WithContent(list, result), nil
}

func (w *walker) atIndex(list *yaml.Node, i, index int) (*yaml.Node, error) {
	elements := tree.Elements(list)
	if index > len(elements) || index == len(elements) && !w.creates() {
		return list, w.missing(list, i)
	}
	var old *yaml.Node
	to := Hop{Position: index}
	rest := elements[index:]
	if len(rest) > 0 && (w.Mode != Insert || i < len(w.members)-1) {
		old, rest = rest[0], rest[1:]
		to.Line = old.Line
	}
	value, err := w.below(to, old, i+1)
	if err != nil || value == old {
		return list, err
	}
	var placed []*yaml.Node
	if value != nil {
		placed = append(placed, tree.InPlaceOf(old, value))
	}
	return tree.WithContent(list, slices.Concat(elements[:index], placed, rest)), nil
}

func (w *walker) ifMappingMatches(m *yaml.Node, i int) (*yaml.Node, error) {
	switch {
	case w.members[i].matches(m):
		return w.inMatch(m, i)
	case w.passesOver(), w.Mode == Find, w.members[i].optional:
		return m, nil
	}
	return nil, apierror.Newf(apierror.KeyNotFound, "%s does not match; add ? after the bracket if that is fine", w.parent(i))
}

func (w *walker) inMatch(m *yaml.Node, i int) (*yaml.Node, error) {
	if err := w.checkUnique(m, w.members[i].key); err != nil {
		return nil, err
	}
	return w.at(m, i+1)
}

func (m *member) matches(element *yaml.Node) bool {
	if m.field == nil || m.key != "" && tree.Get(element, m.key) != nil {
		return m.wants(tree.Get(element, m.key))
	}
	return tree.IsMap(element) && m.wantsBelow(element, m.field)
}

func (m *member) wants(n *yaml.Node) bool { return tree.IsScalar(n) && tree.Spelling(n) == m.value }

// wantsBelow follows a dotted field as a path would: in a list, digits name one element, and a key is looked up in each.
func (m *member) wantsBelow(n *yaml.Node, keys []string) bool {
	switch {
	case n == nil || len(keys) == 0:
		return m.wants(n)
	case !tree.IsList(n):
		return m.wantsBelow(tree.Get(n, keys[0]), keys[1:])
	case tree.IsDigits(keys[0]):
		index, err := strconv.Atoi(keys[0])
		return err == nil && index < len(tree.Elements(n)) && m.wantsBelow(tree.Elements(n)[index], keys[1:])
	}
	return slices.ContainsFunc(tree.Elements(n), func(element *yaml.Node) bool { return m.wantsBelow(element, keys) })
}
