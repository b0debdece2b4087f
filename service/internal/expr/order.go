package expr

import (
	"cmp"
	"fmt"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// elementsOf returns a list's elements or a map's keys.
func elementsOf(collection ref.Val) []ref.Val {
	var all []ref.Val
	if iterable, ok := collection.(traits.Iterable); ok {
		for it := iterable.Iterator(); it.HasNext() == types.True; {
			all = append(all, it.Next())
		}
	}
	return all
}

// orderedMap iterates in a fixed order, so that a request always gets the same answer.
type orderedMap struct {
	traits.Mapper
	keys traits.Lister
}

func (m *orderedMap) Iterator() traits.Iterator { return m.keys.Iterator() }

func sorted(value ref.Val) ref.Val {
	mapper, ok := value.(traits.Mapper)
	if !ok {
		return value
	}
	keys := elementsOf(mapper)
	slices.SortFunc(keys, func(a, b ref.Val) int { return cmp.Compare(fmt.Sprint(a.Value()), fmt.Sprint(b.Value())) })
	return &orderedMap{mapper, types.NewRefValList(types.DefaultTypeAdapter, keys)}
}
