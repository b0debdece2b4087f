package tree

import (
	"cmp"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Layer returns the mapping over, laid on top of the mapping base. The keys of base come first.
// combine gives the value of a key that both have. It is called in sorted order, so the first fault that it meets does not depend on the text's order.
// Unlike Overlay this is not for editing a text: each value keeps its own line, so that a message points at the layer that it came from.
func Layer(base, over *yaml.Node, combine func(key string, below, above *yaml.Node) *yaml.Node) *yaml.Node {
	inBase, inOver := Index(base), Index(over)
	for _, key := range slices.Sorted(maps.Keys(inOver)) {
		if below := inBase[key]; below != nil {
			inOver[key] = combine(key, below, inOver[key])
		}
	}
	pairs := slices.Clone(Pairs(base))
	for pair := range slices.Chunk(pairs, 2) {
		pair[1] = cmp.Or(inOver[Spelling(pair[0])], pair[1])
	}
	for pair := range slices.Chunk(Pairs(over), 2) {
		if inBase[Spelling(pair[0])] == nil {
			pairs = append(pairs, pair...)
		}
	}
	return WithContent(over, pairs)
}
