package tree

import (
	"iter"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// narrow is the number of keys up to which a search beats an index.
const narrow = 12

// Pairs returns a mapping's keys and values in turn, with merge keys expanded
// in place. It returns nothing for any other node. Do not modify the result.
func Pairs(m *yaml.Node) []*yaml.Node {
	m = Resolve(m)
	if m == nil || m.Kind != yaml.MappingNode {
		return nil
	}
	if !hasMerge(m.Content) {
		return m.Content
	}
	return expandMerges(m.Content)
}

// Children returns a list's Elements or a mapping's Pairs.
func Children(n *yaml.Node) []*yaml.Node {
	if IsMap(n) {
		return Pairs(n)
	}
	return Elements(n)
}

// SameKeys reports whether two slices of pairs have the same keys in the same order.
func SameKeys(a, b []*yaml.Node) bool {
	same := len(a) == len(b)
	for i := 0; same && i < len(a); i += 2 {
		same = Spelling(a[i]) == Spelling(b[i])
	}
	return same
}

// Positions returns the position of each key among pairs.
func Positions(pairs []*yaml.Node) map[string]int {
	positions := make(map[string]int, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		positions[Spelling(pairs[i])] = i
	}
	return positions
}

// Fields iterates over a mapping's keys and values, with merge keys expanded.
func Fields(m *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		pairs := Pairs(m)
		for i := 0; i < len(pairs); i += 2 {
			if !yield(Spelling(pairs[i]), pairs[i+1]) {
				return
			}
		}
	}
}

// Index returns a mapping's values by key.
func Index(m *yaml.Node) map[string]*yaml.Node {
	pairs := Pairs(m)
	index := make(map[string]*yaml.Node, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		index[Spelling(pairs[i])] = pairs[i+1]
	}
	return index
}

// Inherited returns the values that a mapping's merge keys supply, whether or not it has keys of its own for them.
func Inherited(m *yaml.Node) map[string]*yaml.Node {
	own := Resolve(m).Content
	var merges []*yaml.Node
	for i := 0; i < len(own); i += 2 {
		if isMerge(own[i]) {
			merges = append(merges, own[i], own[i+1])
		}
	}
	if merges == nil {
		return nil
	}
	return Index(WithContent(m, merges))
}

// find returns the position of key among pairs, or -1. Of duplicates it finds
// the last, which is the one that Kubernetes reads.
func find(pairs []*yaml.Node, key string) int {
	for i := len(pairs) - 2; i >= 0; i -= 2 {
		name := pairs[i]
		for name.Alias != nil {
			name = name.Alias
		}
		// Testing the length by itself makes the loop much tighter.
		if len(name.Value) != len(key) {
			continue
		}
		if name.Value == key && !isMerge(pairs[i]) {
			return i
		}
	}
	return -1
}

// Get returns the value under a chain of keys, or nil.
func Get(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		n = Resolve(n)
		if n == nil || n.Kind != yaml.MappingNode {
			return nil
		}
		// A mapping's own key comes before any that a merge key supplies.
		pairs := n.Content
		i := find(pairs, key)
		if i < 0 && hasMerge(pairs) {
			pairs = expandMerges(pairs)
			i = find(pairs, key)
		}
		if i < 0 {
			return nil
		}
		n = pairs[i+1]
	}
	return n
}

// Repeated returns the last occurrence of a key that a mapping has more than once, or nil.
func Repeated(m *yaml.Node, key string) *yaml.Node {
	pairs := Resolve(m).Content
	if last := find(pairs, key); last > 0 && find(pairs[:last], key) >= 0 {
		return pairs[last]
	}
	return nil
}

// KeyBit returns one of 64 bits, by the length and first byte of a key. The bits of a set of keys rule out most others without a search.
func KeyBit(key string) uint64 {
	if key == "" {
		return 1
	}
	return 1 << ((7*uint(len(key)) + uint(key[0])) % 64)
}

// AnyRepeated returns the first key of a mapping that repeats an earlier one, or nil.
func AnyRepeated(m *yaml.Node) *yaml.Node {
	pairs := Resolve(m).Content
	if len(pairs) > 2*narrow {
		return repeatedAmongMany(pairs)
	}
	var bits uint64
	for i := 0; i < len(pairs); i += 2 {
		key := Spelling(pairs[i])
		if bits&KeyBit(key) != 0 && !isMerge(pairs[i]) && find(pairs[:i], key) >= 0 {
			return pairs[i]
		}
		bits |= KeyBit(key)
	}
	return nil
}

// RepeatedAtAnyDepth returns a key that some mapping in n has twice, or nil. n may be nil.
func RepeatedAtAnyDepth(n *yaml.Node) (key *yaml.Node) {
	if n == nil {
		return nil
	}
	if n.Kind == yaml.MappingNode {
		key = AnyRepeated(n)
	}
	for i := 0; key == nil && i < len(n.Content); i++ {
		key = RepeatedAtAnyDepth(n.Content[i])
	}
	return key
}

func repeatedAmongMany(pairs []*yaml.Node) *yaml.Node {
	seen := make(map[string]bool, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		if isMerge(pairs[i]) {
			continue
		}
		key := Spelling(pairs[i])
		if seen[key] {
			return pairs[i]
		}
		seen[key] = true
	}
	return nil
}

// WithoutRepeats returns n with only the last of each repeated key, at any depth. It returns n itself if it has none.
func WithoutRepeats(n *yaml.Node) *yaml.Node {
	content := Children(n)
	if len(content) == 0 {
		return n
	}
	var last map[string]*yaml.Node
	if IsMap(n) && AnyRepeated(n) != nil {
		last = Index(n)
	}
	kept := make([]*yaml.Node, 0, len(content))
	for i, child := range content {
		pair := i - i%2
		if last == nil || last[Spelling(content[pair])] == content[pair+1] {
			kept = append(kept, WithoutRepeats(child))
		}
	}
	if slices.Equal(kept, content) {
		return n
	}
	return WithContent(n, kept)
}

// WithContent returns a collection like n, in its place, with other content.
func WithContent(n *yaml.Node, content []*yaml.Node) *yaml.Node {
	return (*Arena)(nil).WithContent(n, content)
}

// WithContentIfChanged is WithContent, but returns n itself if it has that content already.
func WithContentIfChanged(n *yaml.Node, content []*yaml.Node) *yaml.Node {
	if slices.Equal(content, Resolve(n).Content) {
		return n
	}
	return WithContent(n, content)
}

// InPlaceOf returns n with the origin of old, which may be nil.
func InPlaceOf(old, n *yaml.Node) *yaml.Node { return (*Arena)(nil).InPlaceOf(old, n) }

// Put returns the mapping m with key set to value, or removed if value is nil.
// A new key goes last, and one that stands above a merge key which supplies it moves below that.
func Put(m *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	return (*Arena)(nil).Put(m, key, value)
}

// removablePairs returns a mapping's own pairs or, if a merge key would bring
// back a key that is to be removed, all its pairs spelled out.
func removablePairs(m *yaml.Node, removed func(key string) bool) []*yaml.Node {
	for key := range Inherited(m) {
		if removed(key) {
			return Pairs(m)
		}
	}
	return Resolve(m).Content
}

// Overlay returns the mapping base with each key of over set to what combine
// makes of the two values (base's is nil if missing), or removed if that is nil.
// It takes linear time, and returns base itself if nothing changed.
func Overlay(base, over *yaml.Node, combine func(key string, old, given *yaml.Node) *yaml.Node) *yaml.Node {
	current := Index(base)
	changes := map[string]*yaml.Node{}
	for key, given := range Fields(over) {
		if value := combine(key, current[key], given); value != current[key] {
			changes[key] = value
		}
	}
	if len(changes) == 0 {
		return base
	}
	pairs := removablePairs(base, func(key string) bool {
		value, changed := changes[key]
		return changed && value == nil
	})
	content := make([]*yaml.Node, 0, len(pairs)+2*len(changes))
	placed := make(map[string]bool, len(changes))
	for i := 0; i < len(pairs); i += 2 {
		key := Spelling(pairs[i])
		switch value, changed := changes[key]; {
		case !changed || isMerge(pairs[i]):
			content = append(content, pairs[i], pairs[i+1])
		case value != nil:
			content = append(content, pairs[i], InPlaceOf(pairs[i+1], value))
			placed[key] = true
		}
	}
	content = belowMerges(content, func(key string) bool { return placed[key] })
	for key := range Fields(over) {
		if value := changes[key]; value != nil && !placed[key] {
			content = append(content, String(key), value)
			placed[key] = true
		}
	}
	return WithContent(base, content)
}

// OrEmpty returns m if it is a mapping, and else an empty one.
func OrEmpty(m *yaml.Node) *yaml.Node {
	if IsMap(m) {
		return m
	}
	return Map()
}
