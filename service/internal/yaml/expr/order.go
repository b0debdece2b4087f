package expr

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// elementsOf iterates over a list's elements or a map's keys, and over nothing for any other value.
func elementsOf(collection ref.Val) iter.Seq[ref.Val] {
	return func(yield func(ref.Val) bool) {
		iterable, ok := collection.(traits.Iterable)
		if !ok {
			return
		}
		for it := iterable.Iterator(); it.HasNext() == types.True; {
			if !yield(it.Next()) {
				return
			}
		}
	}
}

// orderedMap iterates in a fixed order, so that a request always gets the same answer.
type orderedMap struct {
	traits.Mapper
	keys traits.Lister
}

func (m *orderedMap) Iterator() traits.Iterator { return m.keys.Iterator() }

// IsZeroValue is not part of traits.Mapper, so it would be hidden from optional.ofNonZeroValue.
func (m *orderedMap) IsZeroValue() bool { return m.Size() == types.IntZero }

// withSortedKeys returns a map as an orderedMap, and any other value as it is.
func withSortedKeys(value ref.Val) ref.Val {
	mapper, ok := value.(traits.Mapper)
	if !ok {
		return value
	}
	keys := slices.SortedFunc(elementsOf(mapper), func(a, b ref.Val) int { return cmp.Compare(sortKey(a), sortKey(b)) })
	return &orderedMap{Mapper: mapper, keys: types.NewRefValList(types.DefaultTypeAdapter, keys)}
}

func sortKey(key ref.Val) string {
	if text, ok := key.(types.String); ok {
		return string(text)
	}
	return fmt.Sprint(key.Value())
}
