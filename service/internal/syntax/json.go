package syntax

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

const jsonSpace = " \t\r\n"

// LooksLikeJSON reports whether text is a JSON object or array, duplicate keys apart.
func LooksLikeJSON(text string) bool {
	text = strings.TrimLeft(text, jsonSpace)
	return text != "" && (text[0] == '{' || text[0] == '[') &&
		jsontext.Value(bytesOf(text)).IsValid(jsontext.AllowDuplicateNames(true))
}

// CheckJSON refuses anything but one valid JSON value. Its messages quote nothing of the text but a key.
func CheckJSON(src Source) error {
	if jsontext.Value(bytesOf(src.Text)).IsValid() {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(bytesOf(src.Text)))
	err := decoder.SkipValue()
	offset, problem := int(decoder.InputOffset()), "more text follows the value"
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset, problem = int(syntactic.ByteOffset), "bad syntax or encoding"
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			problem = "the key \"" + syntactic.JSONPointer.LastToken() + "\" appears twice"
		case decoder.StackDepth() >= 10000:
			return fault.At(src.lineAt(offset), apierror.LimitExceeded, "the nesting is too deep (the limit max-depth)")
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		offset, problem = len(src.Text), "the text ends too early"
	}
	return fault.At(src.lineAt(offset), apierror.InvalidDocument, "invalid JSON: %s", problem)
}

// Value parses a free-form field of a request. Its nodes have no origins, and outlive any parser.
func Value(b *budget.Budget, text string) (*yaml.Node, error) {
	parsed, err := NewParser(b).Parse(Source{Text: text, Line: 1, JSON: true})
	if err != nil {
		return nil, fault.Amend(err, func(e *apierror.Error) {
			if e.Line = 0; e.Reason == apierror.InvalidDocument {
				e.Reason = apierror.InvalidRequest
			}
		})
	}
	return parsed.Root, detach(parsed.Root)
}

func detach(n *yaml.Node) error {
	n.Line, n.Column, n.Style = 0, 0, 0
	if n.Tag == tree.FloatTag && tree.PlainTag(n.Value) == tree.StringTag {
		return fault.Request("a number is too large for Kubernetes to read")
	}
	for _, child := range n.Content {
		if err := detach(child); err != nil {
			return err
		}
	}
	return nil
}

// Span is a part of a Source.
type Span struct{ Start, End, Line int }

// walker reads JSON that CheckJSON has passed, so it checks only limits.
type walker struct {
	builder
	src  string
	pos  int
	line int
}

func (p *Parser) newWalker(src Source, outline int) walker {
	p.pending = p.pending[:0]
	return walker{builder: builder{Parser: p, depth: src.Depth, outline: outline}, src: src.Text, line: src.Line}
}

func (p *Parser) walkJSON(src Source, outline int) (Tree, error) {
	w := p.newWalker(src, outline)
	if err := w.value(); err != nil {
		return Tree{}, err
	}
	return Tree{Root: p.pending[0]}, nil
}

// ParseChecked is Parse for text that has been through Outline, CheckJSON or EachElement.
func (p *Parser) ParseChecked(src Source) (Tree, error) {
	if src.JSON {
		return p.walkJSON(src, everything)
	}
	return p.Parse(src)
}

// OutlineChecked is Outline for a JSON object that CheckJSON has passed. If
// "items" holds an array, it calls item with the outline of each element, which
// lives only that long.
func (p *Parser) OutlineChecked(src Source, item func(Span, *yaml.Node) error) (*yaml.Node, error) {
	w := p.newWalker(src, src.Depth+1)
	w.peek()
	at := w.enter(yaml.MappingNode, yaml.FlowStyle, w.line, w.pos)
	for w.pos++; w.peek() != '}'; {
		w.text()
		var err error
		if w.peek() == '[' && p.pending[len(p.pending)-1].Value == "items" {
			p.add(yaml.SequenceNode, yaml.FlowStyle, yaml.NodeTagSeq, "", w.line, w.pos)
			err = w.elements(item)
		} else {
			err = w.value()
		}
		if err != nil {
			return nil, err
		}
	}
	w.leave(at)
	return p.pending[0], p.err
}

// EachElement calls element with the outline of each element of a checked JSON array.
func (p *Parser) EachElement(src Source, element func(Span, *yaml.Node) error) error {
	w := p.newWalker(src, 0)
	w.peek()
	return w.elements(element)
}

func (w *walker) elements(each func(Span, *yaml.Node) error) error {
	inner := *w
	inner.Parser = NewParser(w.budget)
	inner.depth++
	inner.outline = inner.depth + 1
	for inner.pos++; inner.peek() != ']'; {
		inner.Reset()
		inner.pending = inner.pending[:0]
		start, line := inner.pos, inner.line
		if err := inner.value(); err != nil {
			return err
		}
		if err := each(Span{start, inner.pos, line}, inner.pending[0]); err != nil {
			return err
		}
	}
	w.pos, w.line = inner.pos+1, inner.line
	return nil
}

// peek moves over white space, commas and colons, and returns the next byte.
func (w *walker) peek() byte {
	for ; ; w.pos++ {
		switch c := w.src[w.pos]; c {
		case '\n':
			w.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
}

func (w *walker) value() error {
	switch w.peek() {
	case '{':
		return w.collection(yaml.MappingNode)
	case '[':
		return w.collection(yaml.SequenceNode)
	case '"':
		w.text()
	default:
		w.literal()
	}
	return w.err
}

func (w *walker) collection(kind yaml.Kind) error {
	at := w.enter(kind, yaml.FlowStyle, w.line, w.pos)
	if w.depth > w.budget.Depth {
		return fault.OnLine(w.budget.TooDeep(), w.line)
	}
	for w.pos++; ; {
		if c := w.peek(); c == '}' || c == ']' {
			break
		}
		if err := w.value(); err != nil {
			return err
		}
	}
	w.pos++
	w.leave(at)
	return w.err
}

func (w *walker) text() {
	src, start, escaped := w.src, w.pos, false
	end := start + 1
	for ; src[end] != '"'; end++ {
		if src[end] == '\\' {
			escaped = true
			end++
		}
	}
	w.pos = end + 1
	if !w.building() {
		return
	}
	value := src[start+1 : end]
	if escaped {
		unquoted, _ := jsontext.AppendUnquote(nil, src[start:w.pos]) // checked before
		value = string(unquoted)
	}
	w.add(yaml.ScalarNode, yaml.DoubleQuotedStyle, tree.StringTag, value, w.line, start)
}

func (w *walker) literal() {
	start := w.pos
	for w.pos < len(w.src) && byteClass[w.src[w.pos]]&endsFlowPlain == 0 {
		w.pos++
	}
	if !w.building() {
		return
	}
	text := w.src[start:w.pos]
	tag := tree.PlainTag(text)
	if tag == tree.StringTag {
		tag = tree.FloatTag // beyond float64, but a number to JSON
	}
	w.add(yaml.ScalarNode, 0, tag, text, w.line, start)
}
