package syntax

import (
	"cmp"
	"slices"
	"strings"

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
	src  string
	pos  int
	line int
	// keys holds the keys so far of the open objects that are still narrow.
	keys    []string
	scratch []byte
	refusal error
}

// Span is a part of a Source.
type Span struct{ Start, End, Line int }

func (p *Parser) readJSON(src Source, outline Outline, read func(*jsonScanner) bool) (*yaml.Node, error) {
	p.pending = p.pending[:0]
	s := &jsonScanner{builder: p.builder(src.Depth, outline), src: src.Text, line: src.Line}
	valid := read(s)
	s.peek()
	switch {
	case s.refusal != nil:
		return nil, s.refusal
	case p.err != nil:
		return nil, p.err
	case !valid || s.pos < len(s.src):
		return nil, explainJSON(src)
	}
	return p.pending[0], nil
}

// OutlineObject is ParseOutline for a JSON object. If listKey holds an array, it
// calls each with the outline of every element, which lives only that long.
func (p *Parser) OutlineObject(src Source, outline Outline, listKey string, each func(Span, *yaml.Node) error) (*yaml.Node, error) {
	return p.readJSON(src, outline, func(s *jsonScanner) bool {
		return s.peek() == '{' && s.object(func(key string) bool {
			if key == listKey && s.peek() == '[' {
				return s.outlineElements(outline, each)
			}
			return s.value()
		})
	})
}

// EachElement calls each with the outline of every element of a JSON array.
func (p *Parser) EachElement(src Source, outline Outline, each func(Span, *yaml.Node) error) error {
	_, err := p.readJSON(src, outline, func(s *jsonScanner) bool { return s.peek() == '[' && s.outlineElements(outline, each) })
	return err
}

func (s *jsonScanner) outlineElements(outline Outline, each func(Span, *yaml.Node) error) bool {
	s.add(yaml.SequenceNode, yaml.FlowStyle, yaml.NodeTagSeq, "", s.line, s.pos)
	// The elements get a parser of their own, which forgets each after use.
	outer, inner := s.builder, NewParser(s.budget)
	s.builder = inner.builder(s.depth+1, outline)
	valid := s.members(']', func() bool {
		s.Reset()
		s.pending = s.pending[:0]
		s.peek()
		start, line := s.pos, s.line
		valid := s.value()
		switch {
		case s.err != nil:
			s.refusal = s.err
		case valid:
			s.refusal = cmp.Or(s.budget.Err(), each(Span{start, s.pos, line}, s.pending[0]))
		}
		return valid && s.refusal == nil
	})
	s.builder = outer
	inner.Release()
	return valid
}

// peek moves over white space and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.pos < len(s.src); s.pos++ {
		c := s.src[s.pos]
		if c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
		if c == '\n' {
			s.line++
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
		at := s.enter(yaml.SequenceNode, yaml.FlowStyle, s.line, s.pos)
		valid := s.members(']', s.value)
		s.leave(at)
		return valid
	}
	return s.literal()
}

// members reads from an opening bracket to its closing one.
func (s *jsonScanner) members(closing byte, member func() bool) bool {
	if s.depth > s.budget.Depth {
		s.refusal = fault.OnLine(s.budget.TooDeep(), s.line)
		return false
	}
	s.pos++
	if s.peek() == closing {
		s.pos++
		return true
	}
	for member() && s.err == nil {
		c := s.peek()
		s.pos++
		if c != ',' {
			return c == closing
		}
	}
	return false
}

// object reads each value with field, if that is not nil.
func (s *jsonScanner) object(field func(key string) bool) bool {
	const narrow = 16
	at, first := s.enter(yaml.MappingNode, yaml.FlowStyle, s.line, s.pos), len(s.keys)
	var wide map[string]struct{}
	valid := s.members('}', func() bool {
		if s.peek() != '"' {
			return false
		}
		key, valid := s.text(true)
		if !valid || slices.Contains(s.keys[first:], key) || s.peek() != ':' {
			return false
		}
		if len(s.keys)-first < narrow {
			s.keys = append(s.keys, key)
		} else if _, repeated := wide[key]; repeated {
			return false
		} else if wide == nil {
			wide = map[string]struct{}{key: {}}
		} else {
			wide[key] = struct{}{}
		}
		s.pos++
		if field != nil {
			return field(key)
		}
		return s.value()
	})
	s.keys = s.keys[:first]
	s.leave(at)
	return valid
}

// text reads a string, and decodes it if wanted.
func (s *jsonScanner) text(wanted bool) (value string, valid bool) {
	src, start := s.src, s.pos
	end, needsDecoding := nextSpecial(src, start+1, '"', '\\'), false
	for ; end < len(src) && src[end] != '"'; end = nextSpecial(src, end+1, '"', '\\') {
		simple := src[end] == '\\' && end+1 < len(src) && strings.IndexByte(`"\/bfnrt`, src[end+1]) >= 0
		needsDecoding = needsDecoding || wanted || !simple
		if simple {
			end++
		}
	}
	if end >= len(src) {
		return "", false
	}
	s.pos, value = end+1, src[start+1:end]
	if needsDecoding {
		var err error
		if s.scratch, err = jsontext.AppendUnquote(s.scratch[:0], bytesOf(src[start:s.pos])); err != nil {
			return "", false
		}
		if wanted && len(s.scratch) != len(value) {
			value = string(s.scratch)
		}
	}
	if s.building() {
		s.add(yaml.ScalarNode, yaml.DoubleQuotedStyle, tree.StringTag, value, s.line, start)
	}
	return value, true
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
		s.add(yaml.ScalarNode, 0, tag, text, s.line, start)
	}
	return true
}
