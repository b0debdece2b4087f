package syntax

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// properties are an anchor and a tag that have been read, and whose node has not.
type properties struct {
	anchor, tag      string
	line, start, end int
}

func (s *scanner) atProperty() bool { return s.at(s.pos) == '&' || s.at(s.pos) == '!' }

func isNameCharacter(c byte) bool {
	return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c == '-'
}

// endOfProperty returns where the anchor, alias or tag at pos ends.
func (s *scanner) endOfProperty() int {
	isTag := s.src[s.pos] == '!'
	end := s.pos + 1
	for isTag && s.at(end) > ' ' || isNameCharacter(s.at(end)) {
		end++
	}
	return end
}

// isSimpleTag reports whether a tag is like !Ref or !!str, and so reads as it is spelled.
func isSimpleTag(tag string) bool {
	name := strings.TrimPrefix(tag[len("!"):], "!")
	isOther := func(r rune) bool { return r > '~' || !isNameCharacter(byte(r)) && !strings.ContainsRune(":/.", r) } //nolint:gosec // It is ASCII.
	return name != "" && !strings.ContainsFunc(name, isOther) && tag != tree.MergeTag
}

// readProperty reads an anchor or a tag. It fails for the second of either on one node.
func (s *scanner) readProperty() bool {
	start := s.pos
	s.pos = s.endOfProperty()
	s.isLinked = true
	text, next := s.src[start:s.pos], &s.properties
	// Each property is a level of recursion, so their number is bounded even where no node will take them.
	s.propertyCount++
	if s.propertyCount > 2 {
		s.inDoubt = true
		return false
	}
	if !s.building() {
		return true
	}
	if next.end == 0 {
		next.line, next.start = s.line, start
	}
	next.end = s.pos
	field, isSimple := &next.tag, isSimpleTag(text)
	if text[0] == '&' {
		field, isSimple = &next.anchor, len(text) > len("&") && s.at(s.pos) <= ' '
	}
	isFirst := *field == ""
	*field = text
	s.inDoubt = s.inDoubt || !isSimple || !isFirst
	return isFirst
}

// giveProperties gives the node that was just added the properties before it.
func (p *Parser) giveProperties(n *yaml.Node) {
	given, row := p.properties, p.extentOf(n)
	p.properties = properties{}
	n.Line, row.start, row.propertiesEnd = given.line, offset(given.start), offset(given.end)
	if given.tag != "" {
		n.Tag = given.tag
		n.Style |= yaml.TaggedStyle
	}
	if given.anchor != "" {
		if p.anchors == nil {
			p.anchors = map[string]*yaml.Node{}
		}
		n.Anchor, p.hasLinks = given.anchor[len("&"):], true
		p.anchors[n.Anchor] = n
	}
}

func (s *scanner) alias() {
	start := s.pos
	s.pos = s.endOfProperty()
	s.isLinked = true
	if !s.building() {
		return
	}
	name := s.src[start+len("*") : s.pos]
	target := s.anchors[name]
	if target == nil || s.properties.end > 0 || s.at(s.pos) > ' ' && !s.atFlowEntryEnd() {
		s.inDoubt = true
	}
	s.add(yaml.AliasNode, 0, "", name, s.line, start, s.pos)
	s.last().Alias, s.hasLinks = target, true
}

// noteMergeKey is for a key that was just read, and may be <<.
func (s *scanner) noteMergeKey() {
	s.isLinked = true
	if !s.building() {
		return
	}
	if key := s.last(); key.Value == "<<" && key.Style == 0 {
		key.Tag = tree.MergeTag
	}
}
