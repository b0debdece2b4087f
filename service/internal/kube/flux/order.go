package flux

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Order remembers where the entries of one Kustomization stood before the call moved any. It holds no nodes,
// so it can last from step to step.
//
// A repeated call moves its entries one by one, and so takes them past entries that they have nothing to do with.
// Here A and B write the same place, and X another:
//
//	[A X B]  add A  [X B A]  add B  [X A B]
//
// The last order has the effect of the first, and so the first is put back.
type Order struct{ entries []rankedEntry }

type rankedEntry struct {
	entryKey
	rank int
}

// follow starts anew if another kind of edit has changed the entries.
func (o *Order) follow(entries []knownEntry) {
	same := func(ranked rankedEntry, known knownEntry) bool { return ranked.entryKey == known.entryKey }
	if len(o.entries) > len(entries) || !slices.EqualFunc(o.entries, entries[:len(o.entries)], same) {
		o.entries = nil
	}
	for _, known := range entries[len(o.entries):] {
		o.entries = append(o.entries, rankedEntry{known.entryKey, len(o.entries)})
	}
}

// mover reorders the entries of a memo.
type mover struct {
	env  *edit.Env
	memo *Memo
	// err is the first failure. After it, no two entries collide.
	err error
}

// putInForce moves an entry to the end if a later one writes the same place, and reports whether it did.
func (m *mover) putInForce(at int) bool {
	order := m.memo.Order
	order.follow(m.memo.entries)
	for later := at + 1; later < len(m.memo.entries); later++ {
		if !m.collide(at, later) {
			continue
		}
		m.memo.entries, order.entries = withLast(m.memo.entries, at), withLast(order.entries, at)
		if m.keepsOriginalOrder() {
			m.restore()
		}
		return true
	}
	return false
}

func withLast[T any](all []T, at int) []T { return slices.Concat(all[:at], all[at+1:], all[at:at+1]) }

// keepsOriginalOrder reports whether all entries that collide are in the order that they had at first.
func (m *mover) keepsOriginalOrder() bool {
	ranked := m.memo.Order.entries
	for later := len(ranked) - 1; later > 0 && m.env.Budget.Err() == nil; later-- {
		for earlier := range later {
			if ranked[earlier].rank > ranked[later].rank && m.collide(earlier, later) {
				return false
			}
		}
	}
	return true
}

func (m *mover) restore() {
	restored := make([]knownEntry, len(m.memo.entries))
	for i, ranked := range m.memo.Order.entries {
		restored[ranked.rank] = m.memo.entries[i]
	}
	m.memo.entries, m.memo.Order.entries = restored, nil
}

// collide reports whether two entries write the same place of the same target.
func (m *mover) collide(i, j int) bool {
	a, b := &m.memo.entries[i], &m.memo.entries[j]
	if a.target != b.target || m.err != nil {
		return false
	}
	for _, entry := range []*knownEntry{a, b} {
		if entry.written == nil && m.err == nil {
			entry.written, m.err = m.readPlaces(entry.element)
		}
	}
	if m.err == nil {
		m.err = m.env.Budget.Err()
	}
	return m.err == nil && a.written.overlaps(b.written)
}

func (m *mover) readPlaces(element *yaml.Node) (*places, error) {
	parser := syntax.NewParser(m.env.Budget)
	defer parser.Release()
	patch, err := parsePatch(parser, element)
	if err != nil || patch == nil {
		return &places{}, err
	}
	// A place takes about as much as a node, and a pointer names one with as little as a slash.
	weight := m.env.Weigh(patch)
	if tree.IsList(patch) {
		weight.Nodes += weight.Bytes
	}
	if err := m.env.Memory.Reserve(weight.Nodes * budget.NodeBytes); err != nil {
		return nil, err
	}
	return placesOf(patch), nil
}

// Patches returns the list spec.patches of a Kustomization, or nil.
func Patches(root *yaml.Node) *yaml.Node { return tree.Get(root, "spec", "patches") }
