package syntax

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// findKey returns where the key at pos ends and where its colon is, or zeros.
func (s *scanner) findKey() (end, colon int) {
	// Nearly every key is a word that its colon follows directly.
	if src, start := s.src, s.pos; byteClass[src[start]]&isIndicator == 0 {
		colon = toWordEnd(src, start)
		if colon+1 < len(src) && src[colon] == ':' && src[colon+1] <= ' ' && colon-start <= maxKeyLength {
			return colon, colon
		}
	}
	return s.findUnusualKey()
}

func (s *scanner) findUnusualKey() (end, colon int) {
	start := s.pos
	end = s.endOfScalarOnLine(s.endOfBlockPlain)
	colon = endOfBlanks(s.src, end)
	if end == 0 || s.at(colon) != ':' || s.at(colon+1) > ' ' {
		return 0, 0
	}
	if colon-start > maxKeyLength || strings.Contains(s.src[end:colon], "\t") {
		s.inDoubt = true
	}
	return end, colon
}

// endOfScalarOnLine returns where the scalar or alias at pos ends, after its properties, or 0 if none ends on this line.
func (s *scanner) endOfScalarOnLine(endOfPlain func() int) int {
	start, end := s.pos, 0
	for s.atProperty() {
		s.pos = endOfBlanks(s.src, s.endOfProperty())
	}
	switch c := s.at(s.pos); {
	case c == '"' || c == '\'':
		end = s.quotedEnd()
	case c == '*':
		end = s.endOfProperty()
	case !isBreak(c):
		end = endOfPlain()
	}
	s.pos = start
	if end == 0 || strings.IndexByte(s.src[start:end], '\n') >= 0 {
		return 0
	}
	return end
}

// key reads a key that findKey has found, and its colon.
func (s *scanner) key(end, colon int) {
	head := s.pos
	s.keyProperties()
	switch {
	case s.src[s.pos] == '*':
		s.alias()
	case s.building():
		s.addScalar(s.pos, end, s.line)
	}
	if s.src[s.pos:end] == "<<" {
		s.noteMergeKey()
	}
	s.pos = colon + 1
	s.beginEntry(head, s.pos)
}

func (s *scanner) keyProperties() {
	s.propertyCount = 0
	for s.atProperty() {
		s.readProperty()
		s.pos = endOfBlanks(s.src, s.pos)
	}
}

// blockMapping starts at a key that findKey has found, or else at an explicit one.
func (s *scanner) blockMapping(end, colon int) bool {
	column := s.pos - s.lineStart
	at := s.enter(yaml.MappingNode, 0, s.line, s.pos)
	for s.withinLimits() {
		var read bool
		if colon > 0 {
			read = s.entry(column, end, colon)
		} else {
			read = s.explicitEntry(column)
		}
		if !read || s.indent > column {
			return false
		}
		if s.indent < column {
			s.leave(at)
			return true
		}
		end, colon = s.findKey()
	}
	return false
}

// entry reads a key that findKey has found, and its value. It is key and blockValue, with
// a short way for the commonest line: a plain key and a one-word value, with no comment or deeper line directly below.
func (s *scanner) entry(column, keyEnd, colon int) bool {
	if head := s.pos; byteClass[s.src[head]]&startsUnusualKey != 0 {
		s.key(keyEnd, colon)
	} else {
		if s.building() {
			text := s.src[head:keyEnd]
			s.add(yaml.ScalarNode, 0, tree.PlainTag(text), text, s.line, head, keyEnd)
		}
		s.pos = colon + 1
		s.beginEntry(head, colon+1)
	}
	src, start := s.src, s.pos+1
	if start >= len(src) {
		return s.blockValue(column, true)
	}
	if src[start-1] == '\n' {
		return s.nodeBelow(column, true, s.pos)
	}
	if src[start-1] != ' ' || byteClass[src[start]]&isIndicator != 0 {
		return s.blockValue(column, true)
	}
	end := toWordEnd(src, start)
	for end < len(src) && src[end] > ' ' && src[end] != ':' {
		end++
	}
	if end >= len(src) || src[end] != '\n' {
		return s.blockValue(column, true)
	}
	next := endOfSpaces(src, end+1)
	indent := next - (end + 1)
	if next == len(src) {
		indent = -1
	} else if indent > column || src[next] <= '#' {
		return s.blockValue(column, true)
	}
	line := s.line
	s.line, s.lineStart, s.pos, s.indent, s.commented = line+1, end+1, next, indent, false
	if s.building() {
		text := src[start:end]
		s.add(yaml.ScalarNode, 0, tree.PlainTag(text), text, line, start, end)
	}
	return true
}

// explicitEntry reads "? key", and ": value" if that follows.
func (s *scanner) explicitEntry(column int) bool {
	if !s.atIndicator('?') {
		return false
	}
	s.inDoubt = true
	head := s.pos
	s.pos++
	if !s.blockValue(column, false) {
		return false
	}
	if s.indent != column || !s.atIndicator(':') {
		s.addMissingValue(head)
		return true
	}
	s.pos++
	s.beginEntry(head, s.pos)
	return s.blockValue(column, false)
}

// addMissingValue adds the null of a key that has no colon.
func (s *scanner) addMissingValue(head int) {
	if s.building() {
		s.beginEntry(head, none)
		s.addNull(s.line, int(s.extentOf(s.last()).end))
	}
}

// addNull adds a value for which nothing was typed, or nothing but properties.
func (s *scanner) addNull(line, at int) {
	if s.building() {
		at = max(at, s.properties.end)
		s.add(yaml.ScalarNode, 0, tree.NullTag, "", line, at, at)
	}
}

func (s *scanner) blockSequence() bool {
	column := s.pos - s.lineStart
	at := s.enter(yaml.SequenceNode, 0, s.line, s.pos)
	for {
		s.beginEntry(s.pos, s.pos+1)
		s.pos++
		if !s.withinLimits() || !s.blockValue(column, false) || s.indent > column {
			return false
		}
		if s.indent < column || !s.atIndicator('-') {
			s.leave(at)
			return true
		}
	}
}

// blockValue reads what follows a key's colon or an element's dash.
func (s *scanner) blockValue(column int, afterKey bool) bool {
	indicator := s.pos
	if next := s.at(indicator + 1); s.at(indicator) == ' ' && next > '#' {
		s.pos++
		if afterKey && byteClass[next]&isIndicator == 0 {
			return s.blockPlain(column)
		}
	} else if s.atLineEnd() {
		return s.nodeBelow(column, afterKey, indicator)
	}
	if !afterKey && s.habits.DashWidth == 0 {
		s.noteHabit(&s.habits.DashWidth, s.pos-indicator+len("-"))
	}
	return s.nodeAtToken(column, afterKey, !afterKey)
}

// nodeBelow reads a value whose line has ended before it. If there is none, it is a null at indicator.
func (s *scanner) nodeBelow(column int, afterKey bool, indicator int) bool {
	line := s.line
	s.finishLine()
	switch {
	case afterKey && s.indent >= column && s.atIndicator('-'):
		if s.habits.ListIndent == 0 {
			s.noteHabit(&s.habits.ListIndent, 1+s.indent-column)
		}
		return s.blockSequence()
	case s.indent > column:
		if afterKey && s.habits.Indent == 0 {
			s.noteHabit(&s.habits.Indent, s.indent-column)
		}
		return s.nodeAtToken(column, afterKey, true)
	}
	s.addNull(line, indicator)
	return true
}

func (s *scanner) noteHabit(habit *int, step int) {
	*habit = step
	if s.stopsAtHabits && s.habits.IsComplete() {
		s.maxDepth = -1
	}
}

// nodeAtToken reads the node at pos, and finishes its last line. column is that
// of the collection around it, and mayNest is whether a block collection may begin here.
func (s *scanner) nodeAtToken(column int, afterKey, mayNest bool) bool {
	if mayNest {
		if s.atIndicator('-') {
			return s.blockSequence()
		}
		if end, colon := s.findKey(); colon > 0 || s.atIndicator('?') {
			return s.blockMapping(end, colon)
		}
	}
	switch s.src[s.pos] {
	case '&', '!':
		return s.nodeWithProperties(column, afterKey)
	case '*':
		s.alias()
		return s.finishLine()
	case '|', '>':
		return s.blockScalar(column)
	case '"', '\'':
		return s.quoted() && s.finishLine()
	case '[', '{':
		return s.flowCollection() && s.finishLine()
	}
	return s.canStartBlockPlain() && s.blockPlain(column)
}

func (s *scanner) nodeWithProperties(column int, afterKey bool) bool {
	if !s.readProperty() {
		return false
	}
	end := s.pos
	if s.atLineEnd() {
		return s.nodeBelow(column, afterKey, end)
	}
	return s.nodeAtToken(column, afterKey, false)
}
