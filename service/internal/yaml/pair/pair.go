// Package pair finds which things of one version are which of another: lines, the elements of lists, and documents.
// Comparing, merging and promoting all go by it. It knows of Kubernetes only what it is handed as a Shape or an identity.
package pair

import (
	"hash/maphash"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// None stands for the partner of something that has none.
const None = -1

// Shape is what the caller knows of a value.
type Shape interface {
	// Field and Element return the shape of what lies inside.
	Field(key string) Shape
	Element(element *yaml.Node) Shape
	// Identity says what tells an element of this list from the others, or returns the zero Identity.
	Identity(element *yaml.Node) Identity
}

// Identity is a value by which something is known. Key, if it is set, is the field of an element that holds it.
type Identity struct{ Key, Value string }

// Item is something to pair.
type Item struct {
	// Value may be nil.
	Value *yaml.Node
	// Identities are tried in turn. One that several items of a version share does not count.
	Identities [2]Identity
}

// Pairer pairs the values of one call. It remembers their nodes, and is not safe for concurrent use.
type Pairer struct {
	// SuspectsRenames has an item whose identity finds no partner paired like one that has none.
	SuspectsRenames bool

	budget *budget.Budget
	hasher tree.Hasher
	seed   maphash.Seed
	// reserved is the memory of the largest pairing so far, which the next ones use again.
	reserved int
}

// New returns a Pairer that spends from b.
func New(b *budget.Budget) *Pairer {
	return &Pairer{budget: b, hasher: tree.NewRememberingHasher(b), seed: maphash.MakeSeed()}
}

// Hash returns a number that stands for the data of a value.
func (p *Pairer) Hash(n *yaml.Node) uint64 { return p.hasher.Hash(n) }

// ItemsOf returns the elements of a list. They are known by their merge key, or else by their name.
func ItemsOf(shape Shape, list *yaml.Node) []Item {
	elements := tree.Elements(list)
	items := make([]Item, len(elements))
	for i, element := range elements {
		items[i] = Item{element, [2]Identity{shape.Identity(element), FieldIdentity(element, yaml.NameField)}}
	}
	return items
}

// FieldIdentity returns the identity that a field gives to an element, if it holds a scalar.
func FieldIdentity(element *yaml.Node, key string) Identity {
	value := tree.Get(element, key)
	if key == "" || tree.IsUnset(value) || !tree.IsScalar(value) {
		return Identity{}
	}
	return Identity{key, tree.Spelling(value)}
}

// Pairing says which items of two versions are the same.
type Pairing struct {
	// Earlier holds the partner of each later item, and Later that of each earlier one.
	Earlier, Later []int
	// EarlierIdentities and LaterIdentities hold the first identity that each item has to itself, if any.
	EarlierIdentities, LaterIdentities []Identity
}

func (p Pairing) join(earlier, later int) { p.Later[earlier], p.Earlier[later] = later, earlier }

// KeepsOrder reports whether the items that have partners stand in the same order in both versions.
func (p Pairing) KeepsOrder() bool {
	return slices.IsSorted(slices.DeleteFunc(slices.Clone(p.Earlier), func(i int) bool { return i == None }))
}

// Items pairs by identity. Items that have none pair by their value and order, else by likeness, else by their place.
func (p *Pairer) Items(before, after []Item) (Pairing, error) {
	if err := p.reserve((len(before) + len(after)) * budget.PairedItemBytes); err != nil {
		return Pairing{}, err
	}
	pairing := ByIdentity(before, after)
	if p.SuspectsRenames {
		forgetUnpaired(pairing.EarlierIdentities, pairing.Later)
		forgetUnpaired(pairing.LaterIdentities, pairing.Earlier)
	}
	earlier, later := pairing.unknown()
	if len(earlier) == 0 || len(later) == 0 {
		return pairing, p.budget.Err()
	}
	gaps, err := p.byValue(pairing, before, after)
	if err == nil {
		err = p.byLikeness(pairing, before, after)
	}
	if err != nil {
		return Pairing{}, err
	}
	for _, gap := range gaps {
		p.byPlace(pairing, gap, before, after)
	}
	return pairing, p.budget.Err()
}

func forgetUnpaired(identities []Identity, partners []int) {
	for i, partner := range partners {
		if partner == None {
			identities[i] = Identity{}
		}
	}
}

func (p *Pairer) reserve(bytes int) error {
	more := max(bytes-p.reserved, 0)
	p.reserved += more
	return p.budget.Reserve(more)
}

// ByIdentity pairs only the items that have an identity.
func ByIdentity(before, after []Item) Pairing {
	pairing := Pairing{
		Earlier: slices.Repeat([]int{None}, len(after)), Later: slices.Repeat([]int{None}, len(before)),
		EarlierIdentities: make([]Identity, len(before)), LaterIdentities: make([]Identity, len(after)),
	}
	for turn := range len(Item{}.Identities) {
		earlier, later := owners(before, turn), owners(after, turn)
		isShared := func(id Identity) bool { return earlier[id] == several || later[id] == several }
		for i, item := range before {
			if id := item.Identities[turn]; !isShared(id) && pairing.EarlierIdentities[i] == (Identity{}) {
				pairing.EarlierIdentities[i] = id
			}
		}
		for i, item := range after {
			id := item.Identities[turn]
			if id == (Identity{}) || isShared(id) {
				continue
			}
			if pairing.LaterIdentities[i] == (Identity{}) {
				pairing.LaterIdentities[i] = id
			}
			if partner, exists := earlier[id]; exists && pairing.Later[partner] == None && pairing.Earlier[i] == None {
				pairing.join(partner, i)
				pairing.EarlierIdentities[partner], pairing.LaterIdentities[i] = id, id
			}
		}
	}
	return pairing
}

// several is the owner of an identity that is shared.
const several = -2

func owners(items []Item, turn int) map[Identity]int {
	all := map[Identity]int{}
	for i, item := range items {
		id := item.Identities[turn]
		if _, isTaken := all[id]; isTaken {
			all[id] = several
		} else if id != (Identity{}) {
			all[id] = i
		}
	}
	return all
}

// unknown returns the items that have neither an identity nor a partner.
func (p Pairing) unknown() (earlier, later []int) {
	return p.unknownIn(Region{Span{0, len(p.Later)}, Span{0, len(p.Earlier)}})
}

func (p Pairing) unknownIn(r Region) (earlier, later []int) {
	for i := r.Before.Start; i < r.Before.End; i++ {
		if p.Later[i] == None && p.EarlierIdentities[i] == (Identity{}) {
			earlier = append(earlier, i)
		}
	}
	for i := r.After.Start; i < r.After.End; i++ {
		if p.Earlier[i] == None && p.LaterIdentities[i] == (Identity{}) {
			later = append(later, i)
		}
	}
	return earlier, later
}
