package pair

import (
	"slices"
	"strconv"
	"strings"

	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Path leads to a place, and names each element by its identity if it can, so that it is right in an edit of either version. The nil Path is the top.
type Path struct {
	parent *Path
	// key is set for a field, and otherwise text is the member as it is spelled.
	key, text string
}

// Field returns the path to a key below p.
func (p *Path) Field(key string) *Path { return &Path{parent: p, key: key} }

// Element returns the path to an element of the list at p.
func (p *Path) Element(index int, id Identity) *Path {
	if id.Key == "" {
		return &Path{parent: p, text: "[" + strconv.Itoa(index) + "]"}
	}
	value := id.Value
	if value == "" || strings.ContainsFunc(value, needsQuotes) {
		value = keypath.Spell(value)
	}
	return &Path{parent: p, text: "[" + keypath.Spell(id.Key) + "=" + value + "]"}
}

func needsQuotes(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("[]\"'`\\", r) }

// Inside returns the path into the document that the string at p holds.
func (p *Path) Inside(format keypath.Format) *Path {
	return &Path{parent: p, text: "[" + string(format) + "]"}
}

// Key returns the last key of the path, or "" if it ends otherwise.
func (p *Path) Key() string {
	if p == nil {
		return ""
	}
	return p.key
}

func (p *Path) String() string {
	var members []string
	for ; p != nil; p = p.parent {
		if p.text != "" {
			members = append(members, p.text)
		} else {
			members = append(members, "."+keypath.Spell(p.key))
		}
	}
	slices.Reverse(members)
	return strings.TrimPrefix(strings.Join(members, ""), ".")
}
