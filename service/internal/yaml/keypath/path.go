// Package keypath parses paths such as spec.containers[name=web].image, and reads and rewrites trees along them.
package keypath

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

type memberKind uint8

const (
	keyMember    memberKind = iota // a key, in a mapping or in each element of a list
	indexMember                    // a position in a list
	everyMember                    // every element or value
	matchMember                    // the elements, or the mapping itself, whose field is spelled value
	searchMember                   // a key at any depth
	insideMember                   // what a string holds, in the Format that key names
)

type member struct {
	kind       memberKind
	key, value string
	// field holds the keys of a match's dotted field. Its key is tried first, unless it is empty.
	field []string
	// index is a position in a list, or the number of a search among those of its path.
	index    int
	optional bool
	// created is the value with which a match that is marked + adds its element, or nil.
	created *yaml.Node
	// end is where the member ends in the path's text.
	end int
}

// Path names places in a tree. The zero Path names the root.
type Path struct {
	text     string
	members  []member
	searches int
	// hasStars is whether a key is spelled ** without quotes.
	hasStars bool
}

func (p Path) String() string { return p.text }

// Len is the number of members.
func (p Path) Len() int { return len(p.members) }

func (p Path) first(kind memberKind) int {
	return slices.IndexFunc(p.members, func(m member) bool { return m.kind == kind })
}

// IsBelow reports whether the path names only places within the value of a top-level key.
func (p Path) IsBelow(key string) bool {
	return len(p.members) > 1 && p.members[0].kind == keyMember && p.members[0].key == key && p.members[1].kind == keyMember
}

// MayLeadTo reports whether the path can name the scalar that the keys lead to, or a mapping on the way there.
func (p Path) MayLeadTo(keys ...string) bool {
	for i, m := range p.members[:min(len(p.members), len(keys))] {
		switch {
		case m.kind == searchMember:
			return slices.Contains(keys[i:], m.key)
		case m.kind != keyMember:
			return true
		case m.key != keys[i]:
			return false
		}
	}
	return true
}

// Searches reports whether the path looks for a key at any depth.
func (p Path) Searches() bool { return p.searches > 0 }

// EntersString reports whether the path leads into the text of a string.
func (p Path) EntersString() bool { return p.first(insideMember) >= 0 }

// EndsInString reports whether the path names all that a string holds.
func (p Path) EndsInString() bool {
	return len(p.members) > 0 && p.members[len(p.members)-1].kind == insideMember
}

// StarsAdvice is for a path that has the key **, which other tools take for any depth.
const StarsAdvice = `** is only a key of that name; write a..b for b at any depth below a, or "**" in quotes for the key`

// HasStars reports whether the path deserves StarsAdvice.
func (p Path) HasStars() bool { return p.hasStars }

// Landmark returns a word that a text has to contain, escapes apart, for the path to find anything in it. It may be empty.
func (p Path) Landmark() string {
	landmark := ""
	for _, m := range p.members {
		if m.kind == insideMember {
			break
		}
		if (m.kind == keyMember || m.kind == searchMember) && isWord(m.key) {
			landmark = m.key
		}
	}
	return landmark
}

// Keys returns the path through the given keys.
func Keys(keys ...string) Path {
	var p Path
	for _, key := range keys {
		if p.text != "" {
			p.text += "."
		}
		p.text += Spell(key)
		p.members = append(p.members, member{key: key, end: len(p.text)})
	}
	return p
}

// Spell returns a key as a path has to spell it.
func Spell(key string) string {
	if isWord(key) && key[0] != '-' && !tree.IsDigits(key) {
		return key
	}
	return `"` + strings.ReplaceAll(strings.ReplaceAll(key, `\`, `\\`), `"`, `\"`) + `"`
}

func isWord(text string) bool {
	isOther := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-'
	}
	return text != "" && !strings.ContainsFunc(text, isOther)
}
