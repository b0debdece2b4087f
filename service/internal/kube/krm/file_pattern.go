package krm

import (
	"cmp"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
)

// LongestFilename is the longest path that Linux takes.
const LongestFilename = 4096

// FilePattern names a file for each resource, as "{namespace}/{kind}-{name}.yaml" does.
type FilePattern struct {
	// parts are literal texts, and placeholders with their braces.
	parts []string
	index *int
}

// ParseFilePattern checks a pattern. index, which may be nil, is the position in each file.
func ParseFilePattern(text string, index *int) (FilePattern, error) {
	if len(text) > LongestFilename {
		return FilePattern{}, fault.Request("the pattern is longer than %d bytes", LongestFilename)
	}
	p := FilePattern{index: index}
	for text != "" {
		length := strings.IndexAny(text, "{}")
		switch {
		case length < 0:
			length = len(text)
		case length == 0:
			length = max(1, strings.IndexByte(text, '}')+1)
		}
		p.parts = append(p.parts, text[:length])
		text = text[length:]
	}
	// A trial finds the faults of the pattern itself, even if no resource will match.
	_, err := p.Place(ID{Kind: "kind", Name: "name"}, "path")
	return p, err
}

// Place returns the placement of a resource that is now in the file present, which may be empty.
func (p FilePattern) Place(id ID, present string) (Placement, error) {
	var name strings.Builder
	for _, part := range p.parts {
		text, known := fillIn(part, id, present)
		switch {
		case !known:
			return Placement{}, fault.Request("braces in the pattern must be {kind}, {name}, {namespace}, {group} or {path}")
		case text == "":
			return Placement{}, fault.Request("the pattern needs %s, which this resource lacks; leave it out with a selector", part)
		case name.Len()+len(text) > LongestFilename:
			return Placement{}, fault.Request("the filename would be longer than %d bytes", LongestFilename)
		}
		name.WriteString(text)
	}
	to := Placement{File: name.String(), Index: p.index}
	return to, to.Check()
}

func fillIn(part string, id ID, present string) (text string, known bool) {
	switch part {
	case "{kind}":
		return strings.ToLower(id.Kind), true
	case "{name}":
		return id.Name, true
	case "{namespace}":
		return cmp.Or(id.Namespace, "_cluster"), true
	case "{group}":
		return id.GroupName(), true
	case "{path}":
		return present, true
	}
	return part, !strings.ContainsAny(part, "{}")
}
