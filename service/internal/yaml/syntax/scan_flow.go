package syntax

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func (s *scanner) flowCollection() bool {
	kind, closing := yaml.SequenceNode, byte(']')
	if s.src[s.pos] == '{' {
		kind, closing = yaml.MappingNode, '}'
	}
	at := s.enter(kind, yaml.FlowStyle, s.line, s.pos)
	s.pos++
	outer := s.bracket
	s.bracket = s.pos
	for s.withinLimits() && s.flowToken() {
		if s.src[s.pos] == closing {
			s.pos++
			s.leaveAt(at, s.pos)
			s.bracket = outer
			return true
		}
		if kind == yaml.MappingNode && !s.flowPair() || kind == yaml.SequenceNode && !s.flowElement() || !s.flowToken() {
			return false
		}
		if s.src[s.pos] == ',' {
			s.noteComma(s.pos)
			s.pos++
		} else if s.src[s.pos] != closing {
			return false
		}
	}
	return false
}

// flowToken moves to the next token inside a flow collection.
func (s *scanner) flowToken() bool {
	if !s.atLineEnd() {
		return true
	}
	return s.finishLine() && s.indent >= 0 && !s.atDocumentMarker()
}

func (s *scanner) atFlowEntryEnd() bool { return strings.IndexByte(",]}", s.src[s.pos]) >= 0 }

// flowElement reads an element of a list, which may be a mapping of one pair without braces, as in [a: b].
func (s *scanner) flowElement() bool {
	s.beginEntry(s.pos, none)
	end := s.endOfScalarOnLine(s.endOfFlowPlain)
	if s.src[s.pos] != '?' && (end == 0 || s.at(endOfBlanks(s.src, end)) != ':') {
		return s.flowNode()
	}
	s.inDoubt = true
	at := s.enter(yaml.MappingNode, yaml.FlowStyle, s.line, s.pos)
	if !s.flowPair() {
		return false
	}
	s.leave(at)
	return true
}

func (s *scanner) flowPair() bool {
	head, line := s.pos, s.line
	s.propertyCount = 0
	if s.src[head] == '?' {
		s.inDoubt = true
		s.pos++
		if !s.flowToken() {
			return false
		}
	}
	if c := s.src[s.pos]; c == '[' || c == '{' || !s.flowNode() {
		return false
	}
	if strings.HasSuffix(s.src[head:s.pos], "<<") {
		s.noteMergeKey()
	}
	if !s.flowToken() {
		return false
	}
	if s.src[s.pos] != ':' {
		s.inDoubt = true
		s.addMissingValue(head)
		return true
	}
	if s.line != line || s.pos-head > maxKeyLength {
		s.inDoubt = true
	}
	if s.inDoubt && s.src[head] != '?' && strings.Contains(s.src[head:s.pos], "\n") {
		// Only an explicit key may go over several lines.
		return false
	}
	s.pos++
	indicator := s.pos
	s.beginEntry(head, indicator)
	if !s.flowToken() {
		return false
	}
	if !s.atFlowEntryEnd() {
		return s.flowNode()
	}
	s.inDoubt = true
	s.addNull(line, indicator)
	return true
}

func (s *scanner) flowNode() bool {
	for s.atProperty() {
		if !s.readProperty() {
			return false
		}
		end := s.pos
		if !s.flowToken() {
			return false
		}
		if s.atFlowEntryEnd() || s.src[s.pos] == ':' {
			s.inDoubt = true
			s.addNull(s.line, end)
			return true
		}
	}
	switch s.src[s.pos] {
	case '[', '{':
		return s.flowCollection()
	case '"', '\'':
		return s.quoted()
	case '*':
		s.alias()
		return true
	}
	return s.flowPlain()
}

// flowPlain reads a plain scalar with the lines that continue it.
func (s *scanner) flowPlain() bool {
	start, line := s.pos, s.line
	end := s.endOfFlowPlain()
	if end == 0 {
		return false
	}
	for {
		s.pos = len(s.src) - len(strings.TrimLeft(s.src[end:], " \t\r\n"))
		if s.pos == len(s.src) || strings.IndexByte(",?[]{}#", s.src[s.pos]) >= 0 || s.atIndicator(':') || s.src[s.pos] < ' ' {
			break
		}
		s.inDoubt = true
		end = s.flowPlainEnd()
	}
	if s.building() {
		s.addScalar(start, end, line)
	}
	s.pos = end
	return true
}
