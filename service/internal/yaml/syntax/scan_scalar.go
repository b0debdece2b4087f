package syntax

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// Classes of bytes, as bits in byteClass.
const (
	endsFlowPlain = 1 << iota
	isIndicator
	// startsUnusualKey is for the first byte of a key that may be more than plain text.
	startsUnusualKey
	// isShortEscape is for what may follow a backslash in JSON, and needs no more after it.
	isShortEscape
)

var byteClass = func() (class [256]uint8) {
	for bit, members := range map[uint8]string{
		endsFlowPlain:    " \t\r\n:,?[]{}",
		isIndicator:      " \t\r\n-.?:,[]{}#&*!|>'\"%@`",
		startsUnusualKey: "&!*'\"<",
		isShortEscape:    `"\/bfnrt`,
	} {
		for _, c := range []byte(members) {
			class[c] |= bit
		}
	}
	return class
}()

// canStartPlain reports whether a plain scalar starts at pos, in any context.
func (s *scanner) canStartPlain() bool {
	c := s.src[s.pos]
	return byteClass[c]&isIndicator == 0 || (c == '.' || c == '-' && s.at(s.pos+1) > ' ') && !s.atDocumentMarker()
}

func (s *scanner) canStartBlockPlain() bool {
	return s.canStartPlain() || (s.src[s.pos] == ':' || s.src[s.pos] == '?') && s.at(s.pos+1) > ' '
}

// endOfBlockPlain returns where the plain scalar at pos ends on this line, or 0 if none starts there.
func (s *scanner) endOfBlockPlain() int {
	if !s.canStartBlockPlain() {
		return 0
	}
	return s.blockPlainEnd()
}

// endOfFlowPlain is endOfBlockPlain inside brackets.
func (s *scanner) endOfFlowPlain() int {
	if !s.canStartPlain() {
		return 0
	}
	return s.flowPlainEnd()
}

// blockPlainEnd returns where the text of a plain scalar that goes on at pos ends on this line.
func (s *scanner) blockPlainEnd() int {
	src, end := s.src, s.pos
	for ; ; end++ {
		end = toSpecial(src, end)
		c := s.at(end)
		if c == '\t' {
			s.inDoubt = true
		} else if c < ' ' || c == ':' && s.at(end+1) <= ' ' || c == '#' && src[end-1] <= ' ' {
			break
		}
	}
	for end > s.pos && src[end-1] <= ' ' {
		end--
	}
	return end
}

// flowPlainEnd is blockPlainEnd inside brackets.
func (s *scanner) flowPlainEnd() int {
	src, i := s.src, s.pos
	end := i
	for {
		word := i
		for i < len(src) && byteClass[src[i]]&endsFlowPlain == 0 {
			i++
		}
		if i > word {
			end = i
		}
		switch c := s.at(i); {
		case c == ':' && s.at(i+1) > ' ':
			i++
			end = i
		case c == ' ' && s.at(i+1) != '#':
			i++
		default:
			return end
		}
	}
}

// blockPlain reads a plain scalar with the lines that continue it.
func (s *scanner) blockPlain(parent int) bool {
	start, line := s.pos, s.line
	for {
		// Nearly every line ends in a visible character, with nothing special before it.
		end := toSpecial(s.src, s.pos)
		if end == len(s.src) || s.src[end] != '\n' || s.src[end-1] == ' ' {
			end = s.blockPlainEnd()
		}
		s.pos = end
		if !s.finishLine() {
			return false
		}
		if s.indent <= parent || s.commented {
			if s.building() {
				s.addScalar(start, end, line)
			}
			return true
		}
	}
}

// quotedEnd returns where the quoted scalar at pos ends, or 0 if it is not closed.
func (s *scanner) quotedEnd() int {
	src, quote := s.src, s.src[s.pos]
	for i := s.pos + 1; i < len(src); i++ {
		switch c := src[i]; {
		case c == quote && quote == '\'' && s.at(i+1) == quote:
			i++
		case c == quote:
			return i + 1
		case c == '\\' && quote == '"' && !isBreak(s.at(i+1)):
			_, length := unescape(src[i+1:])
			s.inDoubt = s.inDoubt || length == 0
			i += max(length, 1)
		case c == '\n' && (s.at(i+1) == '-' || s.at(i+1) == '.'):
			s.inDoubt = true
		}
	}
	return 0
}

func (s *scanner) quoted() bool {
	end := s.quotedEnd()
	if end == 0 {
		return false
	}
	if s.building() {
		s.addScalar(s.pos, end, s.line)
	}
	s.line += strings.Count(s.src[s.pos:end], "\n")
	s.pos = end
	return true
}

// addScalar builds the plain or quoted scalar src[start:end].
func (s *scanner) addScalar(start, end, line int) {
	text := s.src[start:end]
	switch quote := text[0]; quote {
	case '"':
		s.add(yaml.ScalarNode, yaml.DoubleQuotedStyle, tree.StringTag, decodeFlow(text[1:len(text)-1], '\\'), line, start, end)
	case '\'':
		s.add(yaml.ScalarNode, yaml.SingleQuotedStyle, tree.StringTag, decodeFlow(text[1:len(text)-1], '\''), line, start, end)
	default:
		if s.line != line {
			text = decodeFlow(text, '\n')
		}
		s.add(yaml.ScalarNode, 0, tree.PlainTag(text), text, line, start, end)
	}
}

// decodeFlow folds the lines of a plain or quoted scalar and resolves its escapes.
func decodeFlow(text string, escape byte) string {
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, escape) < 0 {
		return text
	}
	value := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		c := text[i]
		joined := c == '\\' && escape == c && isBreak(text[i+1])
		switch {
		case c <= ' ' || joined:
			space := i
			for i++; i < len(text) && text[i] <= ' '; {
				i++
			}
			switch breaks := strings.Count(text[space:i], "\n"); {
			case breaks == 0:
				value = append(value, text[space:i]...)
			case breaks == 1 && !joined:
				value = append(value, ' ')
			default:
				value = append(value, strings.Repeat("\n", breaks-1)...)
			}
		case c != escape:
			value = append(value, c)
			i++
		case c == '\'':
			value = append(value, c)
			i += 2
		default:
			r, length := unescape(text[i+1:])
			value = utf8.AppendRune(value, r)
			i += 1 + length
		}
	}
	return string(value)
}

// unescape decodes what follows a backslash. The length is 0 if it is in doubt.
func unescape(text string) (r rune, length int) {
	const letters, meanings = "0abtnvfre \"\\", "\x00\a\b\t\n\v\f\r\x1b \"\\"
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return rune(meanings[i]), 1
	}
	size := strings.IndexByte("xuU", text[0])
	// The letters x, u and U take 2, 4 and 8 digits.
	length = 1 + 2<<max(size, 0)
	if size < 0 || len(text) < length {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[1:length], 16, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0, 0
	}
	return rune(code), length
}

// blockScalar reads a literal or folded scalar.
func (s *scanner) blockScalar(parent int) bool {
	start, line := s.pos, s.line
	var chomp byte
	indent := 0
	for s.pos++; ; s.pos++ {
		if c := s.at(s.pos); chomp == 0 && (c == '-' || c == '+') {
			chomp = c
		} else if indent == 0 && c >= '1' && c <= '9' {
			indent = max(parent, 0) + int(c-'0')
		} else {
			break
		}
	}
	if !s.atLineEnd() {
		return false
	}
	s.skipLine()
	body, widestBlank := s.pos, 0
	for s.pos < len(s.src) {
		s.skipSpaces()
		spaces, c := s.pos-s.lineStart, s.at(s.pos)
		if isBreak(c) {
			widestBlank = max(widestBlank, spaces)
			s.nextLine()
			continue
		}
		if c == '\t' && (indent == 0 || spaces < indent) {
			s.inDoubt = true
		}
		if indent == 0 {
			indent = max(spaces, widestBlank, parent+1, 1)
		}
		if spaces < indent {
			s.pos = s.lineStart
			break
		}
		s.nextLine()
	}
	if chomp == '+' {
		s.keptUpTo = s.pos
	}
	if s.building() {
		style := yaml.LiteralStyle
		if s.src[start] == '>' {
			style = yaml.FoldedStyle
		}
		if indent == 0 {
			indent = widestBlank + 1
		}
		lines := s.src[body:s.pos]
		s.add(yaml.ScalarNode, style, tree.StringTag, decodeBlock(lines, indent, style, chomp), line, start, body+usedLength(lines, indent, chomp))
	}
	s.nextToken()
	return true
}

// usedLength returns the length of a block scalar's lines without the blank ones at their end that add nothing to its value.
func usedLength(lines string, indent int, chomp byte) int {
	end := len(lines)
	for end > 0 {
		start := LineStart(lines, end-1)
		isKept := chomp == '+' && lines[end-1] == '\n'
		if isKept || len(strings.TrimRight(lines[start:end], "\r\n")) > indent {
			break
		}
		end = start
	}
	return end
}

func decodeBlock(body string, indent int, style yaml.Style, chomp byte) string {
	var value strings.Builder
	value.Grow(len(body))
	breaks, started, foldable := 0, false, false
	for line := range strings.Lines(body) {
		text := strings.TrimRight(line, "\r\n")
		if len(text) > indent {
			flush := text[indent] > ' '
			if style == yaml.FoldedStyle && foldable && flush {
				breaks--
				if breaks == 0 {
					value.WriteByte(' ')
				}
			}
			for ; breaks > 0; breaks-- {
				value.WriteByte('\n')
			}
			value.WriteString(text[indent:])
			started, foldable = true, flush
		}
		if len(line) > len(text) {
			breaks++
		}
	}
	switch {
	case chomp == '+':
		value.WriteString(strings.Repeat("\n", breaks))
	case chomp == 0 && started && breaks > 0:
		value.WriteByte('\n')
	}
	return value.String()
}
