package keypath

import (
	"slices"
	"strconv"
	"strings"
)

// Hop is one step down: to a key, into a string, or else to an element.
type Hop struct {
	Key    string
	IsKey  bool
	Format Format
	// Position orders the hops from one collection. For an element it is the index.
	Position int
	// Line is 0 if the input has no line for it.
	Line int
}

// Trail is the way from a root to one place.
type Trail []Hop

// String returns the path that names the place, with no search, star or match.
func (t Trail) String() string {
	var path strings.Builder
	for i, h := range t {
		switch {
		case h.Format != "":
			path.WriteString("[" + string(h.Format) + "]")
		case !h.IsKey:
			path.WriteString("[" + strconv.Itoa(h.Position) + "]")
		case i == 0:
			path.WriteString(Spell(h.Key))
		default:
			path.WriteString("." + Spell(h.Key))
		}
	}
	return path.String()
}

// Line returns the line of the place or, if it is new, of its nearest parent that has one. It returns 0 if none has.
func (t Trail) Line() int {
	for _, h := range slices.Backward(t) {
		if h.Line > 0 {
			return h.Line
		}
	}
	return 0
}

// Outline returns what a path says of the trails to its places, with no tree to go by.
// A star stands as the key *, and the levels that a search passes as one element.
func (p Path) Outline() Trail {
	var trail Trail
	for _, m := range p.members {
		switch m.kind {
		case keyMember:
			trail = append(trail, Hop{Key: m.key, IsKey: true})
		case everyMember:
			trail = append(trail, Hop{Key: "*", IsKey: true})
		case searchMember:
			trail = append(trail, Hop{}, Hop{Key: m.key, IsKey: true})
		case indexMember:
			trail = append(trail, Hop{Position: m.index})
		case insideMember:
			trail = append(trail, Hop{Format: Format(m.key)})
		case matchMember:
			// A match may test a mapping itself, and so lead nowhere.
		}
	}
	return trail
}
