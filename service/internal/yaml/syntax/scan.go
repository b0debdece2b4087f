package syntax

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// scanner reads ordinary YAML: block and flow collections, every scalar style,
// and comments. It has doubts about anchors, aliases, tags, merge keys,
// explicit keys, directives, tabs outside text, and anything invalid.
//
// Its methods return false when they are in doubt. Whatever it accepts, kyaml must read as
// the same tree; FuzzScanner holds it to that.
type scanner struct {
	builder
	src       string
	pos       int
	line      int
	lineStart int
	// indent is the column of the token at pos after a line was finished, or -1 at the end.
	indent int
	// commented is whether the way to that token led over a comment.
	commented bool
}

// maxKeyLength is where YAML stops looking for the colon after a key.
const maxKeyLength = 1000

func (p *Parser) scan(src Source, outline Outline) (root *yaml.Node, sure bool) {
	if !IsOrdinaryText(src.Text) {
		return nil, false
	}
	p.pending = p.pending[:0]
	s := scanner{builder: p.builder(src.Depth, outline), src: src.Text, line: src.Line}
	if !s.nextToken() {
		return nil, false
	}
	if s.indent == 0 && IsMarker(s.src[s.pos:], "---") {
		s.pos += len("---")
		if !s.finishLine() {
			return nil, false
		}
	}
	if s.indent < 0 {
		return nil, true
	}
	if !s.blockNode(-1) || s.indent >= 0 || p.pending[0].Kind == yaml.ScalarNode {
		return nil, false
	}
	return p.pending[0], true
}

// IsMarker reports whether a line begins with the document marker "---" or "...".
func IsMarker(line, marker string) bool {
	return strings.HasPrefix(line, marker) && (len(line) == len(marker) || line[len(marker)] <= ' ')
}

// at returns the byte at i, and a line break beyond the end.
func (s *scanner) at(i int) byte {
	if i < len(s.src) {
		return s.src[i]
	}
	return '\n'
}

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

func (s *scanner) skipSpaces() { s.pos = endOfSpaces(s.src, s.pos) }

// nextLine moves to the start of the next line, or to the end.
func (s *scanner) nextLine() {
	if s.pos < len(s.src) && s.src[s.pos] == '\n' {
		s.pos++
	} else if i := strings.IndexByte(s.src[s.pos:], '\n'); i >= 0 {
		s.pos += i + 1
	} else {
		s.pos = len(s.src)
		return
	}
	s.line++
	s.lineStart = s.pos
}

// nextToken moves from the start of a line over blank lines and comments.
func (s *scanner) nextToken() bool {
	for {
		s.skipSpaces()
		if s.pos == len(s.src) {
			s.indent = -1
			return true
		}
		switch s.src[s.pos] {
		case '\t':
			return false
		case '#':
			s.commented = true
		case '\n', '\r':
		default:
			s.indent = s.pos - s.lineStart
			return true
		}
		s.nextLine()
	}
}

// atLineEnd skips spaces and reports whether no more than a comment is left on the line.
func (s *scanner) atLineEnd() bool {
	s.skipSpaces()
	c := s.at(s.pos)
	return isBreak(c) || c == '#' && s.src[s.pos-1] == ' '
}

// finishLine moves from the last token of a line to the next token.
func (s *scanner) finishLine() bool {
	if s.pos < len(s.src) && s.src[s.pos] == '\n' {
		// Nearly always, a token follows the next line's indentation.
		next := endOfSpaces(s.src, s.pos+1)
		if next < len(s.src) && s.src[next] > '#' {
			s.line++
			s.lineStart = s.pos + 1
			s.indent = next - s.lineStart
			s.pos = next
			s.commented = false
			return true
		}
	}
	if !s.atLineEnd() {
		return false
	}
	s.commented = s.at(s.pos) == '#'
	s.nextLine()
	return s.nextToken()
}

func (s *scanner) atDash() bool { return s.at(s.pos) == '-' && s.at(s.pos+1) <= ' ' }

func (s *scanner) withinLimits() bool { return s.depth <= s.maxDepth && s.err == nil }

// blockNode reads the node at pos, where a block collection may begin.
// parent is the column of the collection around it.
func (s *scanner) blockNode(parent int) bool {
	if s.atDash() {
		return s.blockSequence()
	}
	if end, colon := s.findKey(); colon > 0 {
		return s.blockMapping(end, colon)
	}
	return s.inlineNode(parent)
}

// findKey returns where the key at pos ends and where its colon is, or zeros.
func (s *scanner) findKey() (end, colon int) {
	// Nearly every key is a word that its colon follows directly.
	if src := s.src; byteClass[src[s.pos]]&isIndicator == 0 {
		colon = toSpecial(bytesOf(src), s.pos, ':', '#')
		if colon+1 < len(src) && src[colon] == ':' && src[colon+1] <= ' ' && src[colon-1] != ' ' && colon-s.pos <= maxKeyLength {
			return colon, colon
		}
	}
	return s.findUnusualKey()
}

func (s *scanner) findUnusualKey() (end, colon int) {
	if c := s.src[s.pos]; c == '"' || c == '\'' {
		end = s.quotedEnd()
		if end == 0 || strings.IndexByte(s.src[s.pos:end], '\n') >= 0 {
			return 0, 0
		}
		for colon = end; s.at(colon) == ' '; {
			colon++
		}
	} else if s.canStartBlockPlain() {
		end, colon = s.blockPlainEnd()
	}
	if end == 0 || s.at(colon) != ':' || s.at(colon+1) > ' ' || colon-s.pos > maxKeyLength {
		return 0, 0
	}
	return end, colon
}

// key reads a key and its colon.
func (s *scanner) key(end, colon int) bool {
	if s.src[s.pos:end] == "<<" {
		return false
	}
	if s.building() {
		s.addScalar(s.pos, end, s.line)
	}
	s.pos = colon + 1
	return true
}

// blockMapping starts at a key that findKey has found.
func (s *scanner) blockMapping(end, colon int) bool {
	column := s.pos - s.lineStart
	at := s.enter(yaml.MappingNode, 0, s.line, s.pos)
	for {
		if colon == 0 || !s.withinLimits() || !s.key(end, colon) || !s.blockValue(column, true) || s.indent > column {
			return false
		}
		if s.indent < column {
			s.leave(at)
			return true
		}
		end, colon = s.findKey()
	}
}

func (s *scanner) blockSequence() bool {
	column := s.pos - s.lineStart
	at := s.enter(yaml.SequenceNode, 0, s.line, s.pos)
	for {
		s.pos++
		if !s.withinLimits() || !s.blockValue(column, false) || s.indent > column {
			return false
		}
		if s.indent < column || !s.atDash() {
			s.leave(at)
			return true
		}
	}
}

// blockValue reads what follows a key's colon or an element's dash.
func (s *scanner) blockValue(column int, afterKey bool) bool {
	offset, line := s.pos, s.line
	switch {
	case afterKey && s.at(offset) == ' ' && byteClass[s.at(offset+1)]&isIndicator == 0:
		s.pos++
		return s.blockPlain(column)
	case s.at(offset) != '\n' && !s.atLineEnd():
		if afterKey {
			return s.inlineNode(column)
		}
		return s.blockNode(column)
	case !s.finishLine():
		return false
	case s.indent > column:
		return s.blockNode(column)
	case s.indent == column && afterKey && s.atDash():
		return s.blockSequence()
	}
	if s.building() {
		s.add(yaml.ScalarNode, 0, tree.NullTag, "", line, offset)
	}
	return true
}

// inlineNode reads a scalar or a flow collection, and finishes its last line.
func (s *scanner) inlineNode(parent int) bool {
	switch s.src[s.pos] {
	case '|', '>':
		return parent >= 0 && s.blockScalar(parent)
	case '"', '\'':
		return s.quoted() && s.finishLine()
	case '[', '{':
		return s.flowCollection() && s.finishLine()
	}
	return s.canStartBlockPlain() && s.blockPlain(parent)
}

func (s *scanner) flowCollection() bool {
	kind, closing := yaml.SequenceNode, byte(']')
	if s.src[s.pos] == '{' {
		kind, closing = yaml.MappingNode, '}'
	}
	at := s.enter(kind, yaml.FlowStyle, s.line, s.pos)
	s.pos++
	for s.withinLimits() && s.flowToken() {
		if s.src[s.pos] == closing {
			s.pos++
			s.leave(at)
			return true
		}
		if kind == yaml.MappingNode && !s.flowKey() || !s.flowNode() || !s.flowToken() {
			return false
		}
		if s.src[s.pos] == ',' {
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

func (s *scanner) atDocumentMarker() bool {
	return s.pos == s.lineStart && (IsMarker(s.src[s.pos:], "---") || IsMarker(s.src[s.pos:], "..."))
}

func (s *scanner) flowKey() bool {
	var end, colon int
	if c := s.src[s.pos]; c == '"' || c == '\'' {
		end = s.quotedEnd()
		colon = end
	} else if s.canStartPlain() {
		end, colon = s.flowPlainEnd()
	}
	return end > 0 && s.at(colon) == ':' && colon-s.pos <= maxKeyLength &&
		strings.IndexByte(s.src[s.pos:end], '\n') < 0 && s.key(end, colon) && s.flowToken()
}

func (s *scanner) flowNode() bool {
	switch s.src[s.pos] {
	case '[', '{':
		return s.flowCollection()
	case '"', '\'':
		return s.quoted()
	}
	if !s.canStartPlain() {
		return false
	}
	end, _ := s.flowPlainEnd()
	if s.building() {
		s.addScalar(s.pos, end, s.line)
	}
	s.pos = end
	return true
}
