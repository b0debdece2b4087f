package pair

import (
	"hash/maphash"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// This file pairs the items that have no identity. Each way takes a time near to their size.

// token stands for an item in the search for a common order.
type token struct {
	identity Identity
	data     uint64
}

// byValue pairs equal items: first those that keep their order, and then those that have moved. It returns the gaps between the former.
func (p *Pairer) byValue(pairing Pairing, before, after []Item) ([]Region, error) {
	earlier, later := p.tokens(before, pairing.EarlierIdentities), p.tokens(after, pairing.LaterIdentities)
	gaps, err := Sequence(p.budget, earlier, later)
	if err != nil {
		return nil, err
	}
	x, y := 0, 0
	for _, gap := range append(gaps, Region{Span{len(before), len(before)}, Span{len(after), len(after)}}) {
		for ; x < gap.Before.Start; x, y = x+1, y+1 {
			if earlier[x].identity == (Identity{}) {
				pairing.join(x, y)
			}
		}
		x, y = gap.Before.End, gap.After.End
	}
	removed, added := pairing.unknown()
	waiting := map[token][]int{}
	for _, i := range removed {
		waiting[earlier[i]] = append(waiting[earlier[i]], i)
	}
	for _, i := range added {
		if equal := waiting[later[i]]; len(equal) > 0 {
			pairing.join(equal[0], i)
			waiting[later[i]] = equal[1:]
		}
	}
	return gaps, nil
}

func (p *Pairer) tokens(items []Item, identities []Identity) []token {
	all := make([]token, len(items))
	for i, item := range items {
		if all[i].identity = identities[i]; identities[i] == (Identity{}) {
			all[i].data = p.Hash(item.Value)
		}
	}
	return all
}

// byLikeness pairs two collections if each is the other's best match by the scalars that only they have, and they share at least half of the smaller.
func (p *Pairer) byLikeness(pairing Pairing, before, after []Item) error {
	removed, added := pairing.unknown()
	earlier, later := p.leavesOf(before, removed), p.leavesOf(after, added)
	if err := p.reserve((earlier.count + later.count) * budget.PairedLeafBytes); err != nil {
		return err
	}
	for _, i := range added {
		candidate := later.bestMatch(i, earlier)
		if candidate == None || earlier.bestMatch(candidate, later) != i {
			continue
		}
		if 2*sharedLeaves(earlier.of[candidate], later.of[i]) >= min(len(earlier.of[candidate]), len(later.of[i])) {
			pairing.join(candidate, i)
		}
	}
	return nil
}

// leafSet holds a number for each scalar in a collection, which stands for it and for the keys above it.
type leafSet map[uint64]bool

// leaves are those of the items of one version.
type leaves struct {
	of map[int]leafSet
	// owners holds the item that has each leaf, and matches the best match of each item, once it is known.
	owners  map[uint64]int
	matches map[int]int
	count   int
}

func (p *Pairer) leavesOf(items []Item, indexes []int) leaves {
	all := leaves{of: map[int]leafSet{}, owners: map[uint64]int{}, matches: map[int]int{}}
	for _, i := range indexes {
		if tree.IsUnset(items[i].Value) || tree.IsScalar(items[i].Value) {
			continue
		}
		all.of[i] = leafSet{}
		p.addLeaves(all.of[i], 0, items[i].Value)
		all.count += len(all.of[i])
		for leaf := range all.of[i] {
			if _, isTaken := all.owners[leaf]; isTaken {
				all.owners[leaf] = several
			} else {
				all.owners[leaf] = i
			}
		}
	}
	return all
}

func (p *Pairer) addLeaves(set leafSet, above uint64, n *yaml.Node) {
	if p.budget.Err() != nil {
		return
	}
	if tree.IsScalar(n) {
		set[maphash.Comparable(p.seed, [2]uint64{above, p.Hash(n)})] = true
	}
	for _, element := range tree.Elements(n) {
		p.addLeaves(set, above, element)
	}
	for key, value := range tree.Fields(n) {
		p.addLeaves(set, maphash.Comparable(p.seed, token{Identity{Key: key}, above}), value)
	}
}

// bestMatch returns the item of the other version with which one shares the most leaves that no third has, or None.
func (l leaves) bestMatch(item int, other leaves) int {
	if best, isKnown := l.matches[item]; isKnown {
		return best
	}
	votes, best := map[int]int{}, None
	for leaf := range l.of[item] {
		if owner, exists := other.owners[leaf]; exists && owner != several && l.owners[leaf] == item {
			votes[owner]++
		}
	}
	for owner, count := range votes {
		if count > votes[best] || count == votes[best] && owner < best {
			best = owner
		}
	}
	l.matches[item] = best
	return best
}

func sharedLeaves(a, b leafSet) (count int) {
	for leaf := range a {
		if b[leaf] {
			count++
		}
	}
	return count
}

// byPlace pairs what is left in a gap, if both versions have as many, and each is of the sort of its counterpart.
func (p *Pairer) byPlace(pairing Pairing, gap Region, before, after []Item) {
	removed, added := pairing.unknownIn(gap)
	if len(removed) != len(added) {
		return
	}
	for i := range removed {
		if isOfTheSameSort(before[removed[i]].Value, after[added[i]].Value) {
			pairing.join(removed[i], added[i])
		}
	}
}

// isOfTheSameSort reports whether two values are both scalars, both lists, or mappings with a key in common.
func isOfTheSameSort(a, b *yaml.Node) bool {
	if !tree.IsMap(a) || !tree.IsMap(b) {
		return tree.IsMap(a) == tree.IsMap(b) && tree.IsList(a) == tree.IsList(b)
	}
	fields := tree.Index(a)
	for key := range tree.Fields(b) {
		if fields[key] != nil {
			return true
		}
	}
	return len(fields) == 0 || len(tree.Pairs(b)) == 0
}
