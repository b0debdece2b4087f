package keypath

import (
	"iter"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// Hops iterates over the values of a mapping or the elements of a list, each with the hop that leads to it.
func Hops(n *yaml.Node) iter.Seq2[Hop, *yaml.Node] {
	return func(yield func(Hop, *yaml.Node) bool) {
		pairs := tree.Pairs(n)
		for i := 0; i < len(pairs); i += 2 {
			if !yield(Hop{Key: tree.Spelling(pairs[i]), IsKey: true, Position: i, Line: pairs[i].Line}, pairs[i+1]) {
				return
			}
		}
		for i, element := range tree.Elements(n) {
			if !yield(Hop{Position: i, Line: element.Line}, element) {
				return
			}
		}
	}
}
