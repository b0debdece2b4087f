package tree

import (
	"hash/maphash"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Equal reports whether two nodes hold the same data. Key order is ignored,
// and numbers compare exactly: 1 equals 1.0 but not "1".
func Equal(a, b *yaml.Node) bool {
	a, b = Resolve(a), Resolve(b)
	if a == b {
		return true
	}
	if a == nil || b == nil || TypeOf(a) != TypeOf(b) {
		return false
	}
	switch TypeOf(a) {
	case NullType:
		return true
	case BoolType:
		return IsTrue(a) == IsTrue(b)
	case NumberType:
		return a.Value == b.Value || exact(a) == exact(b)
	case ListType:
		return slices.EqualFunc(a.Content, b.Content, Equal)
	case MapType:
		return equalMappings(a, b)
	default:
		return a.Value == b.Value
	}
}

func equalMappings(a, b *yaml.Node) bool {
	left, right := Pairs(a), Pairs(b)
	aligned := len(left) == len(right)
	for i := 0; aligned && i < len(left); i += 2 {
		aligned = Spelling(left[i]) == Spelling(right[i])
	}
	if !aligned {
		return maps.EqualFunc(Index(a), Index(b), Equal)
	}
	for i := 1; i < len(left); i += 2 {
		if !Equal(left[i], right[i]) {
			return false
		}
	}
	return true
}

// Bag finds equal nodes in constant time. The zero Bag is not usable.
type Bag struct {
	seed    maphash.Seed
	buckets map[uint64][]*yaml.Node
}

// NewBag returns a Bag that holds nodes.
func NewBag(nodes []*yaml.Node) Bag {
	bag := Bag{maphash.MakeSeed(), make(map[uint64][]*yaml.Node, len(nodes))}
	for _, n := range nodes {
		bag.Add(n)
	}
	return bag
}

// Add puts n in the bag.
func (b Bag) Add(n *yaml.Node) {
	sum := b.hash(n)
	b.buckets[sum] = append(b.buckets[sum], n)
}

// Find returns the earliest node that equals n, or nil.
func (b Bag) Find(n *yaml.Node) *yaml.Node {
	if bucket := b.buckets[b.hash(n)]; len(bucket) > 0 && Equal(bucket[0], n) {
		return bucket[0]
	}
	return nil
}

// take is Find, and removes what it found.
func (b Bag) take(n *yaml.Node) *yaml.Node {
	found := b.Find(n)
	if found != nil {
		sum := b.hash(n)
		b.buckets[sum] = b.buckets[sum][1:]
	}
	return found
}

// hash is seeded and 64 bits wide, so a bucket holds equal nodes only.
func (b Bag) hash(n *yaml.Node) uint64 {
	type entry struct {
		kind Type
		text string
		sum  uint64
	}
	e := entry{kind: TypeOf(n)}
	switch e.kind {
	case BoolType:
		e.sum = maphash.Comparable(b.seed, IsTrue(n))
	case NumberType:
		e.sum = maphash.Comparable(b.seed, exact(n))
	case StringType:
		e.text = Spelling(n)
	case ListType:
		for _, element := range Elements(n) {
			e.sum = maphash.Comparable(b.seed, [2]uint64{e.sum, b.hash(element)})
		}
	case MapType:
		for key, value := range Index(n) {
			e.sum += maphash.Comparable(b.seed, entry{text: key, sum: b.hash(value)})
		}
	}
	return maphash.Comparable(b.seed, e)
}
