package strategic

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// ranksIn numbers the identities in a list of the patch from 0, in the order in which they first appear.
func (l *listMerger) ranksIn(elements []*yaml.Node, protocol string) map[identity]int {
	ranks := make(map[identity]int, len(elements))
	for _, element := range elements {
		id := l.identify(element, protocol)
		_, seen := ranks[id]
		if !seen && id != (identity{}) {
			ranks[id] = len(ranks)
		}
	}
	return ranks
}

// countAsLast makes the first count new elements count as the old list's last ones.
// Under $setElementOrder, kubectl does that with one new element for each that was deleted.
func (l *listMerger) countAsLast(count int) {
	for _, e := range l.entries {
		if e.first < 0 && count > 0 {
			e.first = len(tree.Elements(l.old))
			count--
		}
	}
}

// inOrder returns the elements in Kubernetes' order. Those that have a rank follow their ranks, and the others
// keep their old order. One of the others goes first only if it stood before the next ranked one in the old list:
//
//	old [a, b, c], ranked [c]       gives [a, b, c]
//	old [a, b, c], ranked [new, c]  gives [new, a, b, c]
//	old [a, b, c], ranked [c, a]    gives [b, c, a]
//
// Elements of one identity end up side by side, at the place of the first.
func (l *listMerger) inOrder(ranks map[identity]int) []*yaml.Node {
	oldLength := len(tree.Elements(l.old))
	byRank := make([][]*entry, len(ranks))
	byPlace := make([][]*entry, oldLength+1)
	for _, e := range l.entries {
		rank, ranked := ranks[e.id]
		if !ranked {
			rank, ranked = ranks[identity{e.id.hash, anyProtocol}]
		}
		switch {
		case ranked:
			byRank[rank] = append(byRank[rank], e)
		case e.first < 0:
			byPlace[oldLength] = append(byPlace[oldLength], e)
		default:
			byPlace[e.first] = append(byPlace[e.first], e)
		}
	}
	others := slices.Concat(byPlace...)
	elements := make([]*yaml.Node, 0, len(l.entries))
	for _, e := range slices.Concat(byRank...) {
		for len(others) > 0 && others[0].first >= 0 && others[0].first < e.first {
			elements = append(elements, others[0].node)
			others = others[1:]
		}
		elements = append(elements, e.node)
	}
	for _, e := range others {
		elements = append(elements, e.node)
	}
	return elements
}
