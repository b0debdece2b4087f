package keypath

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// hop is one step down: to a key, into a string, or else to an element.
type hop struct {
	key    *yaml.Node
	format Format
	// position orders the hops from one collection.
	position int
	// line is 0 if the input has no line for it.
	line int
}

func (w *walker) descend(h hop) {
	w.depth++
	if w.reading {
		w.trail = append(w.trail, h)
	}
}

func (w *walker) ascend() {
	w.depth--
	if w.reading {
		w.trail = w.trail[:len(w.trail)-1]
	}
}

func (w *walker) hopToKey(m *yaml.Node, key string) hop {
	if !w.reading {
		return hop{}
	}
	pairs := tree.Pairs(m)
	position := len(pairs) - 2
	for tree.Spelling(pairs[position]) != key {
		position -= 2
	}
	return hop{key: pairs[position], position: position, line: pairs[position].Line}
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
	how.Mode, how.IfPresent = Find, true
	w := walker{Path: p, Walk: how, reading: true}
	w.change = func(value *yaml.Node) (*yaml.Node, error) {
		result, err := visit(w.place(root, value))
		all = append(all, found{w.positions(), result})
		return value, err
	}
	if _, err := w.from(root); err != nil {
		return nil, err
	}
	// A search takes outer places first, and two searches can reach one place by several ways.
	slices.SortStableFunc(all, func(a, b found) int { return slices.Compare(a.positions, b.positions) })
	all = slices.CompactFunc(all, func(a, b found) bool { return slices.Equal(a.positions, b.positions) })
	results := make([]T, len(all))
	for i := range all {
		results[i] = all[i].result
	}
	return results, nil
}

func (w *walker) positions() []int {
	positions := make([]int, len(w.trail))
	for i, h := range w.trail {
		positions[i] = h.position
	}
	return positions
}

func (w *walker) place(root, value *yaml.Node) Place {
	var path strings.Builder
	line := root.Line
	for i, h := range w.trail {
		switch {
		case h.format != "":
			path.WriteString("[" + string(h.format) + "]")
		case h.key == nil:
			path.WriteString("[" + strconv.Itoa(h.position) + "]")
		case i == 0:
			path.WriteString(Spell(tree.Spelling(h.key)))
		default:
			path.WriteString("." + Spell(tree.Spelling(h.key)))
		}
		if h.line > 0 {
			line = h.line
		}
	}
	return Place{Path: path.String(), Line: line, Value: value}
}
