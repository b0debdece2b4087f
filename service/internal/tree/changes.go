package tree

import (
	"iter"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Change is an entry of a collection that an edit wrote, or wrote inside of.
type Change struct {
	// Key is nil for an element of a list.
	Key *yaml.Node
	// Index is the entry's position in the collection as it is now.
	Index int
	// Old is nil if the entry is new.
	Old, New *yaml.Node
}

// Changes iterates over the entries that after has and before has not, where
// after is a collection that was derived from before. What a merge key supplies is no entry of either.
func Changes(before, after *yaml.Node) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		var old []*yaml.Node
		if TypeOf(before) == TypeOf(after) && before != nil {
			old = Resolve(before).Content
		}
		switch {
		case IsMap(after):
			changedPairs(old, Resolve(after).Content, yield)
		case IsList(after):
			changedElements(old, Elements(after), yield)
		}
	}
}

func changedPairs(before, after []*yaml.Node, yield func(Change) bool) {
	var byKey map[string]*yaml.Node
	for i := 0; i < len(after); i += 2 {
		key := after[i]
		var old *yaml.Node
		switch {
		case i < len(before) && before[i] == key:
			old = before[i+1]
		case len(before) <= 2*narrow:
			if at := find(before, Spelling(key)); at >= 0 {
				old = before[at+1]
			}
		default:
			if byKey == nil {
				byKey = Index(&yaml.Node{Kind: yaml.MappingNode, Content: withoutMerges(before)})
			}
			old = byKey[Spelling(key)]
		}
		if old != after[i+1] && !isMerge(key) && !yield(Change{key, i / 2, old, after[i+1]}) {
			return
		}
	}
}

func withoutMerges(pairs []*yaml.Node) []*yaml.Node {
	own := make([]*yaml.Node, 0, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		if !isMerge(pairs[i]) {
			own = append(own, pairs[i], pairs[i+1])
		}
	}
	return own
}

// changedElements knows an element again by its origin or, if an earlier edit made it, by its position.
func changedElements(before, after []*yaml.Node, yield func(Change) bool) {
	var byOrigin map[int]*yaml.Node
	var present map[*yaml.Node]bool
	for i, element := range after {
		var old *yaml.Node
		inPlace := i < len(before) && Origin(before[i]) == Origin(element)
		switch {
		case inPlace && (Origin(element) >= 0 || len(before) == len(after) || before[i] == element):
			old = before[i]
		case len(before) <= narrow && Origin(element) < 0:
			// An element without an origin is new, unless it was there before. A short list needs no index to tell.
			if slices.Contains(before, element) {
				continue
			}
		case len(before) > 0:
			if byOrigin == nil {
				byOrigin, present = make(map[int]*yaml.Node, len(before)), make(map[*yaml.Node]bool, len(before))
				for _, n := range before {
					byOrigin[Origin(n)], present[n] = n, true
				}
				delete(byOrigin, -1)
			}
			old = byOrigin[Origin(element)]
		}
		if old != element && !present[element] && !yield(Change{nil, i, old, element}) {
			return
		}
	}
}
