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
	case MapType:
		return equalMappings(a, b)
	default:
		return a.Value == b.Value
	}
}

func isSameScalar(a, b *yaml.Node) bool {
	return a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode && a.Value == b.Value && a.Tag == b.Tag
}

func equalMappings(a, b *yaml.Node) bool {
	left, right := Pairs(a), Pairs(b)
	if !SameKeys(left, right) {
		return maps.EqualFunc(Index(a), Index(b), Equal)
	}
	for i := 1; i < len(left); i += 2 {
		if !isSameScalar(left[i], right[i]) && !Equal(left[i], right[i]) {
			return false
		}
	}
	return true
}
