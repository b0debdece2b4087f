package tree

import (
	"hash/maphash"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
)

// Hasher gives nodes that hold the same data the same number. The numbers are
// seeded and 64 bits wide, so no caller can make two different values collide.
// Once the call is cancelled they mean nothing.
type Hasher struct {
	budget *budget.Budget
	seed   maphash.Seed
	known  map[*yaml.Node]uint64
}

// NewHasher returns a Hasher that is safe for concurrent use.
func NewHasher(b *budget.Budget) Hasher { return Hasher{budget: b, seed: maphash.MakeSeed()} }

// NewRememberingHasher returns a Hasher for one goroutine that walks each collection only once.
func NewRememberingHasher(b *budget.Budget) Hasher {
	h := NewHasher(b)
	h.known = map[*yaml.Node]uint64{}
	return h
}

type hashInput struct {
	kind Type
	text string
	sum  uint64
}

// Hash returns the number of n, which may be nil.
func (h Hasher) Hash(n *yaml.Node) uint64 {
	input := hashInput{kind: TypeOf(n)}
	switch input.kind {
	case BoolType:
		input.sum = maphash.Comparable(h.seed, IsTrue(n))
	case NumberType:
		input.sum = maphash.Comparable(h.seed, exact(n))
	case StringType:
		input.text = Spelling(n)
	case ListType, MapType:
		input.sum = h.hashCollection(Resolve(n))
	}
	return maphash.Comparable(h.seed, input)
}

func (h Hasher) hashCollection(n *yaml.Node) uint64 {
	sum, known := h.known[n]
	if known {
		return sum
	}
	for _, element := range Elements(n) {
		if h.budget.Err() != nil {
			return 0
		}
		sum = maphash.Comparable(h.seed, [2]uint64{sum, h.Hash(element)})
	}
	// A sum does not depend on the order of the keys, and the index has each key once.
	for key, value := range Index(n) {
		if h.budget.Err() != nil {
			return 0
		}
		sum += maphash.Comparable(h.seed, hashInput{text: key, sum: h.Hash(value)})
	}
	if h.known != nil {
		h.known[n] = sum
	}
	return sum
}

// Bag finds equal nodes in constant time. The zero Bag is not usable.
type Bag struct {
	hasher  Hasher
	buckets map[uint64][]*yaml.Node
}

// NewBag returns an empty Bag.
func NewBag(b *budget.Budget) Bag { return newBag(NewHasher(b)) }

func newBag(hasher Hasher) Bag { return Bag{hasher, map[uint64][]*yaml.Node{}} }

// Add puts n in the bag.
func (b Bag) Add(n *yaml.Node) {
	sum := b.hasher.Hash(n)
	b.buckets[sum] = append(b.buckets[sum], n)
}

// Find returns the earliest node that equals n, or nil.
func (b Bag) Find(n *yaml.Node) *yaml.Node {
	if bucket := b.buckets[b.hasher.Hash(n)]; len(bucket) > 0 && Equal(bucket[0], n) {
		return bucket[0]
	}
	return nil
}

// take is Find, and removes what it found.
func (b Bag) take(n *yaml.Node) *yaml.Node {
	found := b.Find(n)
	if found != nil {
		sum := b.hasher.Hash(n)
		if bucket := b.buckets[sum]; len(bucket) > 0 {
			b.buckets[sum] = bucket[1:]
		}
	}
	return found
}
