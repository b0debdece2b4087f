package syntax

import "sigs.k8s.io/kustomize/kyaml/yaml"

// OpaqueKind is the kind of a list's element that is only text: whole lines from the dash on in a block list, the bare value in JSON.
const OpaqueKind yaml.Kind = 1 << 8

// ParseAround reads what lies around the items of a list, which have been checked and are left as nodes of OpaqueKind.
// In JSON, at is the offset of the array, which is the root. In YAML it is that of the list's key, and the root is a mapping of that one key.
func (p *Parser) ParseAround(src Source, at int, items []Span) (Tree, error) {
	if src.JSON {
		return p.aroundJSON(src, at, items)
	}
	s := p.scanner(src, Outline{Levels: everything})
	s.pos, s.lineStart = at, at
	root := s.enter(yaml.MappingNode, 0, src.Line, at)
	s.key(s.findKey())
	s.finishLine()
	list := s.enter(yaml.SequenceNode, 0, src.Line, s.pos)
	for _, item := range items {
		s.beginEntry(s.pos, s.pos+1)
		s.addOpaque(src, item)
		s.pos, s.lineStart = item.End, item.End
		s.nextToken()
	}
	s.leave(list)
	s.leave(root)
	return s.tree(), p.err
}

func (p *Parser) aroundJSON(src Source, at int, items []Span) (Tree, error) {
	s := p.jsonScanner(src, Outline{Levels: everything})
	s.pos = at + len("[")
	list := s.enter(yaml.SequenceNode, yaml.FlowStyle, src.Line, at)
	for _, item := range items {
		s.beginEntry(item.Start, none)
		s.addOpaque(src, item)
		s.pos = item.End
		s.acceptComma()
	}
	s.accept(']')
	s.leaveAt(list, s.pos)
	return s.built(src.Text), p.err
}

func (p *Parser) addOpaque(src Source, item Span) {
	p.add(OpaqueKind, 0, "", src.Text[item.Start:item.End], item.Line, item.Start, item.End)
}
