package keypath

import "math/big"

// places remembers where each search of a path has been. Without it, a search would pass through a place
// once for each match of the search before it, and the work would grow as the depth to the power of their number.
//
// A node cannot stand for its place, since aliases share nodes and edits replace them. The nil places remember nothing.
type places struct {
	here  *place
	known map[placeKey]*place
}

type place struct {
	parent *place
	// searched has a bit for each search, by its number in the path.
	searched big.Int
}

type placeKey struct {
	parent *place
	// name is a key or a format. index is that of an element, or -1.
	name  string
	index int
}

func newPlaces() *places { return &places{here: &place{}, known: map[placeKey]*place{}} }

func (p *places) descend(h Hop) {
	if p == nil {
		return
	}
	key := placeKey{p.here, string(h.Format), h.Position}
	if h.IsKey {
		key.name, key.index = h.Key, -1
	}
	if p.known[key] == nil {
		p.known[key] = &place{parent: p.here}
	}
	p.here = p.known[key]
}

func (p *places) ascend() {
	if p != nil {
		p.here = p.here.parent
	}
}

// enter notes that a search is at the place at hand, and reports whether that is for the first time.
func (p *places) enter(search int) bool {
	if p == nil {
		return true
	}
	searched := &p.here.searched
	isFirst := searched.Bit(search) == 0
	searched.SetBit(searched, search, 1)
	return isFirst
}
