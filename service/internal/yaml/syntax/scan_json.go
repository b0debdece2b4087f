package syntax

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// jsonScanner checks JSON and builds its nodes in one pass. Its methods return
// false for invalid text, or after an error in p.err or refusal. jsontext has the
// last word on unusual strings and explains what is invalid; FuzzJSON holds the two together.
type jsonScanner struct {
	builder
	src     string
	pos     int
	line    int
	refusal error
}

// Span is a part of a Source.
type Span struct{ Start, End, Line int }

func (p *Parser) jsonScanner(src Source, outline Outline) jsonScanner {
	p.keys = p.keys[:0]
	return jsonScanner{builder: p.builder(src, outline), src: src.Text, line: src.Line}
}

// result returns the value that has been read, if it is valid and all that the text holds.
func (s *jsonScanner) result(src Source, valid bool) (Tree, error) {
	s.peek()
	if !valid || s.pos < len(s.src) || s.err != nil {
		return Tree{}, s.explain(src)
	}
	return s.built(s.src), nil
}

func (s *jsonScanner) explain(src Source) error {
	if err := cmp.Or(s.refusal, s.err); err != nil {
		return err
	}
	return explainJSON(src)
}

// peek moves over white space and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	if s.pos < len(s.src) && s.src[s.pos] > ' ' {
		return s.src[s.pos]
	}
	return s.peekPastSpace()
}

// isAt reports whether c stands at pos. Unlike peek it is inlined, so asking it first saves a call for each token of compact text.
func (s *jsonScanner) isAt(c byte) bool { return s.pos < len(s.src) && s.src[s.pos] == c }

func (s *jsonScanner) peekPastSpace() byte {
	for s.pos < len(s.src) {
		switch c := s.src[s.pos]; c {
		case '\n':
			s.line++
			s.pos = endOfSpaces(s.src, s.pos+1)
		case ' ', '\t', '\r':
			s.pos++
		default:
			return c
		}
	}
	return 0
}

func (s *jsonScanner) value() bool {
	switch s.peek() {
	case '"':
		_, valid := s.text(s.building())
		return valid
	case '{':
		return s.object(nil)
	case '[':
		return s.array()
	}
	return s.literal()
}

// open moves past the opening bracket of a collection that has been entered.
func (s *jsonScanner) open() bool {
	if s.depth > s.maxDepth {
		s.refusal = fault.OnLine(s.budget.TooDeep(), s.line)
		return false
	}
	s.pos++
	return true
}

// accept moves past the next byte if it is c.
func (s *jsonScanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.pos++
	return true
}

// acceptComma moves past the comma after an entry, if there is one.
func (s *jsonScanner) acceptComma() bool {
	if s.peek() != ',' {
		return false
	}
	s.noteComma(s.pos)
	s.pos++
	return true
}

// close moves past the closing bracket of a collection.
func (s *jsonScanner) close(at int, bracket byte) bool {
	closed := s.isAt(bracket) || s.peek() == bracket
	if closed {
		s.pos++
	}
	s.leaveAt(at, s.pos)
	return closed
}

func (s *jsonScanner) array() bool {
	at := s.enter(yaml.SequenceNode, yaml.FlowStyle, s.line, s.pos)
	if !s.open() {
		return false
	}
	for more := s.peek() != ']'; more; more = s.acceptComma() {
		s.peek()
		s.beginEntry(s.pos, none)
		if !s.value() || s.err != nil {
			return false
		}
	}
	return s.close(at, ']')
}

// object reads each value with field, if that is not nil.
func (s *jsonScanner) object(field func(key string) bool) bool {
	at := s.enter(yaml.MappingNode, yaml.FlowStyle, s.line, s.pos)
	if !s.open() {
		return false
	}
	seen := keySet{first: len(s.keys)}
	for more := s.isAt('"') || s.peek() != '}'; more; {
		if !s.isAt('"') && s.peek() != '"' {
			return false
		}
		head := s.pos
		key, valid := s.text(true)
		if !valid || !s.isAt(':') && s.peek() != ':' {
			return false
		}
		if bit := tree.KeyBit(key); seen.bits&bit == 0 && len(s.keys)-seen.first < fewKeys {
			seen.bits |= bit
			s.keys = append(s.keys, key)
		} else if !s.addKey(&seen, key) {
			return false
		}
		s.pos++
		s.beginEntry(head, s.pos)
		switch {
		case field != nil:
			valid = field(key)
		case s.isAt('"'):
			_, valid = s.text(s.building())
		default:
			valid = s.value()
		}
		if !valid || s.err != nil {
			return false
		}
		more = !s.isAt('}') && (s.isAt(',') || s.peek() == ',')
		if more {
			s.noteComma(s.pos)
			s.pos++
		}
	}
	s.keys = s.keys[:seen.first]
	return s.close(at, '}')
}

// keySet holds the keys of an object: the first few in the scanner's stack from an index on, and the others in a map.
type keySet struct {
	first int
	// bits has the tree.KeyBit of each key, which spares most searches of the stack.
	bits uint64
	wide map[string]bool
}

// fewKeys is how many keys of an object the stack holds.
const fewKeys = 24

// addKey returns false if the object has the key already.
func (s *jsonScanner) addKey(seen *keySet, key string) bool {
	bit := tree.KeyBit(key)
	if seen.bits&bit != 0 && (slices.Contains(s.keys[seen.first:], key) || seen.wide[key]) {
		return false
	}
	seen.bits |= bit
	switch {
	case len(s.keys)-seen.first < fewKeys:
		s.keys = append(s.keys, key)
	case seen.wide == nil:
		seen.wide = map[string]bool{key: true}
	default:
		seen.wide[key] = true
	}
	return true
}

// text reads a string, and decodes it if wanted.
func (s *jsonScanner) text(wanted bool) (value string, valid bool) {
	start := s.pos
	end := toSpecialInJSON(bytesOf(s.src), start+1)
	if end < len(s.src) && s.src[end] == '"' {
		s.pos, value = end+1, s.src[start+1:end]
	} else {
		value, valid = s.unusualText(end, wanted)
		if !valid {
			return "", false
		}
	}
	if s.building() {
		s.add(yaml.ScalarNode, yaml.DoubleQuotedStyle, tree.StringTag, value, s.line, start, s.pos)
	}
	return value, true
}

// unusualText reads on in a string from the first byte that may need decoding.
func (s *jsonScanner) unusualText(end int, wanted bool) (value string, valid bool) {
	src, start, needsDecoding := s.src, s.pos, false
	for ; end < len(src) && src[end] != '"'; end = toSpecialInJSON(bytesOf(src), end+1) {
		simple := src[end] == '\\' && end+1 < len(src) && byteClass[src[end+1]]&isShortEscape != 0
		needsDecoding = needsDecoding || wanted || !simple
		if simple {
			end++
		}
	}
	if end >= len(src) {
		return "", false
	}
	s.pos, value = end+1, src[start+1:end]
	if !needsDecoding {
		return value, true
	}
	var err error
	s.scratch, err = jsontext.AppendUnquote(s.scratch[:0], bytesOf(src[start:s.pos]))
	if wanted && len(s.scratch) != len(value) {
		value = string(s.scratch)
	}
	return value, err == nil
}

func (s *jsonScanner) literal() bool {
	start := s.pos
	for s.pos < len(s.src) && byteClass[s.src[s.pos]]&endsFlowPlain == 0 {
		s.pos++
	}
	text := s.src[start:s.pos]
	common := text == "true" || text == "false" || text == "null" || tree.IsDigits(text) && (text[0] != '0' || len(text) == 1)
	if !common && !jsontext.Value(bytesOf(text)).IsValid() {
		return false
	}
	if s.building() {
		tag := tree.PlainTag(text)
		if tag == tree.StringTag {
			// A number beyond float64 is a string to YAML, but still a number to JSON.
			tag = tree.FloatTag
		}
		s.add(yaml.ScalarNode, 0, tag, text, s.line, start, s.pos)
	}
	return true
}
