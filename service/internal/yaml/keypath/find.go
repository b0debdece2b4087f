package keypath

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

func (w *walker) descend(h Hop) {
	w.depth++
	if w.search != nil {
		w.search.places.descend(h)
	}
	if w.Trail != nil {
		*w.Trail = append(*w.Trail, h)
	}
}

func (w *walker) ascend() {
	w.depth--
	if w.search != nil {
		w.search.places.ascend()
	}
	if w.Trail != nil {
		*w.Trail = (*w.Trail)[:len(*w.Trail)-1]
	}
}

func (w *walker) hopToKey(m *yaml.Node, key string) Hop {
	if !w.reading {
		return Hop{Key: key, IsKey: true}
	}
	pairs := tree.Pairs(m)
	position := len(pairs) - 2
	for tree.Spelling(pairs[position]) != key {
		position -= 2
	}
	return Hop{Key: key, IsKey: true, Position: position, Line: pairs[position].Line}
}

// Place is a value that a path names.
type Place struct {
	// Path names this one place, with no search, star or match.
	Path string
	// Line is that of the key or element. Inside a string whose lines are not those of the input, it is the string's.
	Line int
	// Value lives only until visit returns.
	Value *yaml.Node
}

// Read returns what visit makes of each place that the path names, in the order of the text.
// It passes over whatever lacks the path or does not fit it.
func Read[T any](p Path, root *yaml.Node, how Walk, visit func(Place) (T, error)) ([]T, error) {
	type found struct {
		positions []int
		result    T
	}
	var all []found
	how.Mode, how.IfPresent, how.Trail = Find, true, &Trail{}
	w := walker{Path: p, Walk: how, reading: true}
	w.change = func(value *yaml.Node) (*yaml.Node, error) {
		result, err := visit(Place{Path: w.Trail.String(), Line: cmp.Or(w.Trail.Line(), root.Line), Value: value})
		all = append(all, found{w.positions(), result})
		return value, err
	}
	if _, err := w.from(root); err != nil {
		return nil, err
	}
	// A search takes outer places first, and the path after it can lead from two of them to one place.
	slices.SortStableFunc(all, func(a, b found) int { return slices.Compare(a.positions, b.positions) })
	all = slices.CompactFunc(all, func(a, b found) bool { return slices.Equal(a.positions, b.positions) })
	results := make([]T, len(all))
	for i := range all {
		results[i] = all[i].result
	}
	return results, nil
}

func (w *walker) positions() []int {
	positions := make([]int, len(*w.Trail))
	for i, h := range *w.Trail {
		positions[i] = h.Position
	}
	return positions
}
