package syntax

import (
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
)

// scanner reads YAML, and records its layout. Its methods return false where they cannot go on.
//
// It is sure of the YAML that people write: block and flow collections, every scalar style, comments, anchors,
// aliases, simple tags and merge keys. Whatever it accepts without doubt, kyaml must read as the same tree;
// FuzzScanner holds it to that. Through the rest, such as explicit keys, directives and tabs outside
// text, it finds its way leniently and notes its doubt.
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
	// bracket is the offset after the innermost bracket that is open, or 0.
	bracket int

	// inDoubt is whether only kyaml can say what the text means, and whether it is valid.
	inDoubt bool
	// isLinked is whether the text has an anchor, an alias, a tag or a merge key. Those need the whole tree to be checked.
	isLinked bool
	// keepsComments is false for an outline.
	keepsComments bool

	habits        Habits
	stopsAtHabits bool
	// keptUpTo is where the last block scalar with "+" ends.
	keptUpTo int
}

// maxKeyLength is where YAML stops looking for the colon after a key.
const maxKeyLength = 1000

func (p *Parser) scanner(src Source, outline Outline) scanner {
	p.properties, p.anchors = properties{}, nil
	return scanner{builder: p.builder(src, outline), src: src.Text, line: src.Line, keepsComments: outline.Levels == everything}
}

// scan returns the tree of a text, if the scanner is sure of it.
func (p *Parser) scan(src Source, outline Outline) (parsed Tree, sure bool, err error) {
	if !IsOrdinaryText(src.Text) {
		return Tree{}, false, nil
	}
	s := p.scanner(src, outline)
	switch sure := s.document() && !s.inDoubt; {
	case !sure || p.err != nil:
		return Tree{}, false, p.err
	case s.isLinked && outline.Levels != everything:
		return p.scan(src, Outline{Levels: everything})
	}
	parsed = s.tree()
	parsed.Ordinary = !s.isLinked
	if s.isLinked {
		parsed.Aliased, err = checkLinks(p.budget, parsed.Root, src.Depth)
	}
	return parsed, true, err
}

func (s *scanner) tree() Tree {
	parsed := s.built(s.src)
	parsed.Layout.Habits = s.habits
	return parsed
}

// document reads all of the text.
func (s *scanner) document() bool {
	s.nextToken()
	for s.indent == 0 && s.src[s.pos] == '%' {
		s.inDoubt = true
		s.nextLine()
		s.nextToken()
	}
	mayNest := true
	if s.indent == 0 && IsMarker(s.src[s.pos:], "---") {
		s.pos += len("---")
		if mayNest = s.finishLine(); !mayNest {
			s.inDoubt = true
		}
	}
	if s.indent < 0 {
		return true
	}
	if !s.nodeAtToken(-1, false, mayNest) {
		return false
	}
	if len(s.pending) > 0 && !IsCollection(s.pending[0]) {
		s.inDoubt = true
	}
	return s.indent < 0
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

// skipLine moves to the next line from the end of this one, or from its comment.
func (s *scanner) skipLine() {
	start := s.pos
	s.nextLine()
	if s.at(start) != '#' {
		return
	}
	s.commented = true
	if !s.keepsComments {
		return
	}
	if len(s.comments) == cap(s.comments) && s.err == nil {
		s.err = s.Memory.Reserve(budget.CommentBytes * len(s.comments))
	}
	text := strings.TrimSuffix(strings.TrimSuffix(s.src[start:s.pos], "\n"), "\r")
	s.comments = append(s.comments, Comment{offset(start), offset(start + len(text))})
}

// nextToken moves from the start of a line over blank lines and comments.
func (s *scanner) nextToken() {
	for {
		s.skipSpaces()
		s.indent = s.pos - s.lineStart
		s.skipTabs()
		if s.pos == len(s.src) {
			s.indent = -1
			return
		}
		if c := s.src[s.pos]; c != '#' && !isBreak(c) {
			return
		}
		s.skipLine()
	}
}

// skipTabs moves over white space that begins with a tab, which YAML allows only in some places.
func (s *scanner) skipTabs() {
	for s.at(s.pos) == '\t' {
		s.inDoubt = true
		s.pos++
		s.skipSpaces()
	}
}

// atLineEnd skips white space and reports whether no more than a comment is left on the line.
func (s *scanner) atLineEnd() bool {
	if s.at(s.pos) <= ' ' {
		s.skipSpaces()
		s.skipTabs()
	}
	c := s.at(s.pos)
	if c == '#' && s.src[s.pos-1] != ' ' {
		s.inDoubt = true
	}
	return isBreak(c) || c == '#'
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
	s.commented = false
	s.skipLine()
	s.nextToken()
	return true
}

// atIndicator reports whether c stands at pos with white space after it.
func (s *scanner) atIndicator(c byte) bool { return s.at(s.pos) == c && s.at(s.pos+1) <= ' ' }

func (s *scanner) atDocumentMarker() bool {
	return s.pos == s.lineStart && (IsMarker(s.src[s.pos:], "---") || IsMarker(s.src[s.pos:], "..."))
}

func (s *scanner) withinLimits() bool { return s.depth <= s.maxDepth && s.err == nil }
