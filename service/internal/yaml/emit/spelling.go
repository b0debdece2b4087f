package emit

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// spelling finds the places of a scalar's value in its text. Folding changes only white
// space, so the two have the same other characters, and can be walked side by side.
type spelling struct {
	style yaml.Style
	// text is the scalar without its quotes or header, and start is its offset.
	text, value string
	start       int
	// eol is empty for a scalar on one line, and indent is that of its last line.
	eol, indent string
	// inText and inValue have come as far as each other.
	inText, inValue int
	// lost is set if the two turn out not to agree.
	lost bool
}

func (w *writer) spellingOf(n *yaml.Node) *spelling {
	from, to := w.Body(n), w.End(n)
	if syntax.IsBlockScalar(n) {
		from = syntax.NextLine(w.Text, from)
	} else if quoteStyle(n) != 0 {
		from, to = from+1, to-1
	}
	text := w.slice(from, to)
	lastLine := text[strings.LastIndexByte(strings.TrimRight(text, " \r\n"), '\n')+1:]
	indent, _ := splitIndent(lastLine)
	return &spelling{style: quoteStyle(n), text: text, value: n.Value, start: from, eol: LineEnding(text), indent: indent}
}

// locate returns the offset in the text for an offset in the value. That has to be at either end
// of the value, or next to a character other than white space. The offsets must come in order.
func (s *spelling) locate(offset int) int {
	for s.inValue < offset {
		_, size := utf8.DecodeRuneInString(s.value[s.inValue:])
		if !isSpace(s.value[s.inValue]) {
			s.skipSpace()
			length, _ := s.token()
			s.lost = s.lost || length == 0
			s.inText += length
		}
		s.inValue += size
	}
	if offset > 0 && isSpace(s.value[offset-1]) || offset == 0 && s.style == yaml.FoldedStyle {
		s.skipSpace()
	}
	return s.start + s.inText
}

func (s *spelling) skipSpace() {
	for {
		length, space := s.token()
		if !space {
			return
		}
		s.inText += length
	}
}

// token returns the length of the next character or escape in the text, and whether it stands for white space or nothing.
func (s *spelling) token() (length int, space bool) {
	rest := s.text[s.inText:]
	switch {
	case rest == "":
		return 0, false
	case s.style == yaml.SingleQuotedStyle && strings.HasPrefix(rest, "''"):
		return 2, false
	case s.style != yaml.DoubleQuotedStyle || rest[0] != '\\' || len(rest) < 2:
		_, length = utf8.DecodeRuneInString(rest)
		return length, isSpace(rest[0])
	}
	digits := hexDigits(rest[1])
	if digits == 0 || len(rest) < 2+digits {
		return 2, strings.IndexByte("ntr \t\r\n", rest[1]) >= 0
	}
	code, _ := strconv.ParseInt(rest[2:2+digits], 16, 32) // The parser has accepted them.
	length = 2 + digits
	if utf16.IsSurrogate(rune(code)) {
		// JSON spells this one character as two escapes.
		length = min(2*length, len(rest))
	}
	return length, code < utf8.RuneSelf && isSpace(byte(code)) //nolint:gosec // It is in range.
}

func hexDigits(escape byte) int {
	switch escape {
	case 'x':
		return 2
	case 'u':
		return 4
	case 'U':
		return 8
	}
	return 0
}
