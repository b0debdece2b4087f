package keypath

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// searchState is what a walk remembers below its first "..".
type searchState struct {
	// written holds the nodes that the change has put in the tree. Nothing in them is searched.
	written map[*yaml.Node]bool
	// changed holds what the change has returned, since the path after a search can lead from two of its matches to one place.
	changed map[*yaml.Node]bool
	// successors holds what each search has made of the anchored mappings that it changed.
	successors map[searched]*yaml.Node
	// places is nil if the path has only one search, which passes each place once anyway.
	places *places
}

// searched is a node, and the index of the member that searched it.
type searched struct {
	node   *yaml.Node
	member int
}

func (s *searchState) wrote(n *yaml.Node) bool { return s != nil && s.written[n] }

// noteWritten marks the whole of value, which takes the place of old.
// It returns the node to put in the tree, since another copy would not be known again.
func (s *searchState) noteWritten(old, value *yaml.Node) *yaml.Node {
	if s == nil || value == nil {
		return value
	}
	value = tree.InPlaceOf(old, value)
	// A scalar that stays has nothing in it to search, and aliases elsewhere may share it.
	if value != old || !tree.IsScalar(value) {
		s.written[value] = true
	}
	return value
}

// noteAdded marks the parts of value that old does not have.
func (s *searchState) noteAdded(old, value *yaml.Node) {
	if old == value {
		return
	}
	if old == nil || tree.IsScalar(value) || tree.TypeOf(old) != tree.TypeOf(value) {
		s.written[value] = true
		return
	}
	for change := range tree.Changes(old, value) {
		s.noteAdded(change.Old, change.New)
	}
}

func (w *walker) startSearch(n *yaml.Node, i int) (*yaml.Node, error) {
	if w.search != nil {
		return w.searchIn(n, i)
	}
	w.search = &searchState{}
	if !w.reading {
		w.search = &searchState{written: map[*yaml.Node]bool{}, changed: map[*yaml.Node]bool{}, successors: map[searched]*yaml.Node{}}
	}
	if w.searches > 1 {
		w.search.places = newPlaces()
	}
	result, err := w.searchIn(n, i)
	w.search = nil
	return result, err
}

// searchIn follows the rest of the path from each place below n that has the key of member i.
func (w *walker) searchIn(n *yaml.Node, i int) (*yaml.Node, error) {
	if n == nil || tree.IsScalar(n) || w.search.wrote(n) || !w.search.places.enter(w.members[i].index) {
		return n, nil
	}
	if err := w.Budget.Err(); err != nil {
		return nil, err
	}
	if tree.IsList(n) {
		return w.eachElement(n, func(element *yaml.Node) (*yaml.Node, error) { return w.searchIn(element, i) })
	}
	w.Seen.note(i, n)
	m, settled := w.followMerges(n, i)
	result, err := w.eachValue(m, func(key string, value *yaml.Node) (*yaml.Node, error) {
		if settled[tree.F(key, value)] {
			return value, nil
		}
		if key == w.members[i].key {
			var err error
			value, err = w.at(value, i+1)
			if err != nil {
				return nil, err
			}
		}
		if key == w.Unsearched && key != "" {
			return value, nil
		}
		return w.searchIn(value, i)
	})
	if err != nil || result == n {
		return n, err
	}
	if n.Anchor != "" {
		w.search.successors[searched{n, i}] = result
	}
	if w.search.changed[n] {
		w.search.changed[result] = true
	}
	return result, nil
}

// followMerges lets the merge keys of m take the new value of each anchor that the search has changed already.
// Otherwise every user of "<<: *base" would get its own copy of the change. settled holds the values that came that way.
func (w *walker) followMerges(m *yaml.Node, i int) (followed *yaml.Node, settled map[tree.Field]bool) {
	if len(w.search.successors) == 0 {
		return m, nil
	}
	follow := func(source *yaml.Node) *yaml.Node {
		successor := w.search.successors[searched{tree.Resolve(source), i}]
		if successor == nil {
			return source
		}
		if settled == nil {
			settled = map[tree.Field]bool{}
		}
		for key, value := range tree.Fields(successor) {
			settled[tree.F(key, value)] = true
		}
		return tree.InPlaceOf(source, successor)
	}
	pairs := slices.Clone(tree.Resolve(m).Content)
	for at := 0; at < len(pairs); at += 2 {
		switch sources := pairs[at+1]; {
		case pairs[at].Tag != tree.MergeTag:
		case tree.IsList(sources):
			var elements []*yaml.Node
			for _, source := range tree.Elements(sources) {
				elements = append(elements, follow(source))
			}
			pairs[at+1] = tree.WithContent(sources, elements)
		default:
			pairs[at+1] = follow(sources)
		}
	}
	if settled == nil {
		return m, nil
	}
	return tree.WithContent(m, pairs), settled
}

// arriveInSearch makes the change at one of a search's places, or passes over the place if the change does not fit it.
func (w *walker) arriveInSearch(old *yaml.Node) (*yaml.Node, error) {
	if w.search.changed[old] {
		return old, nil
	}
	value, err := w.changeAndCharge(old)
	if fault.Is(err, apierror.KeyNotFound) || fault.Is(err, apierror.TypeMismatch) || fault.Is(err, apierror.IndexOutOfRange) {
		return old, nil
	}
	w.countPlace()
	if err != nil || value == nil {
		return nil, err
	}
	if w.Mode == Create || w.Mode == Insert || w.Mode == Require {
		return w.search.noteWritten(old, value), nil
	}
	if value != old {
		value = tree.InPlaceOf(old, value)
		w.search.changed[value] = true
		w.search.noteAdded(old, value)
	}
	return value, nil
}
