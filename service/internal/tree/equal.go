package tree

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Equal reports whether two nodes hold the same data. Key order is ignored,
// and numbers compare exactly: 1 equals 1.0 but not "1".
func Equal(a, b *yaml.Node) bool {
	a, b = Resolve(a), Resolve(b)
	if a == b {
		return true
	}
	if a == nil || b == nil {
		return false
	}
	if a.Kind == yaml.MappingNode {
		return b.Kind == yaml.MappingNode && equalMappings(a, b)
	}
	if isSameScalar(a, b) {
		return true
	}
	kind := TypeOf(a)
	if kind != TypeOf(b) {
		return false
	}
	switch kind {
	case NullType:
		return true
	case BoolType:
		return IsTrue(a) == IsTrue(b)
	case NumberType:
		return a.Value == b.Value || exact(a) == exact(b)
	case ListType:
		return slices.EqualFunc(a.Content, b.Content, Equal)
	default:
		return a.Value == b.Value
	}
}

func isSameScalar(a, b *yaml.Node) bool {
	return a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode && a.Value == b.Value && a.Tag == b.Tag
}

// sameSimpleKeys reports whether two mappings have the same keys in the same order, with no alias or merge key among them.
func sameSimpleKeys(left, right []*yaml.Node) bool {
	if len(left) != len(right) {
		return false
	}
	for i := 0; i < len(left); i += 2 {
		a, b := left[i], right[i]
		if a.Alias != nil || b.Alias != nil || isMerge(a) || isMerge(b) || a.Value != b.Value {
			return false
		}
	}
	return true
}

func equalMappings(a, b *yaml.Node) bool {
	left, right := a.Content, b.Content
	if !sameSimpleKeys(left, right) {
		left, right = Pairs(a), Pairs(b)
		if !SameKeys(left, right) {
			return maps.EqualFunc(Index(a), Index(b), Equal)
		}
	}
	for i := 1; i < len(left); i += 2 {
		if !isSameScalar(left[i], right[i]) && !Equal(left[i], right[i]) {
			return false
		}
	}
	return true
}
