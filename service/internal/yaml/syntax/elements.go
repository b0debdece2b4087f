package syntax

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// This file reads the elements of a JSON array one at a time, so that several parsers can share a long one.

// Position is a place in a Source where an element of an array begins, or else where the array has ended.
type Position struct {
	Offset, Line int
	ended        bool
}

// Array is a JSON array with at least one element.
type Array struct {
	// Source is the whole text around it, with the depth of its elements.
	Source
	First   Position
	outline Outline
}

// OutlineObject is ParseOutline for a JSON object. If listKey holds an array,
// that is left empty, and read has to go through its elements. read must use other parsers.
func (p *Parser) OutlineObject(src Source, outline Outline, listKey string, read func(Array) (Position, error)) (Tree, error) {
	s := p.jsonScanner(src, outline)
	valid := s.peek() == '{' && s.object(func(key string) bool {
		if key == listKey && s.peek() == '[' {
			return s.handOver(src, outline, read)
		}
		return s.value()
	})
	return s.result(src, valid)
}

// OutlineArray is OutlineObject for a text that is the array.
func (p *Parser) OutlineArray(src Source, outline Outline, read func(Array) (Position, error)) error {
	s := p.jsonScanner(src, outline)
	_, err := s.result(src, s.peek() == '[' && s.handOver(src, outline, read))
	return err
}

func (s *jsonScanner) handOver(src Source, outline Outline, read func(Array) (Position, error)) bool {
	at := s.enter(yaml.SequenceNode, yaml.FlowStyle, s.line, s.pos)
	if !s.open() {
		return false
	}
	if !s.accept(']') {
		src.Depth = s.depth
		var end Position
		end, s.refusal = read(Array{Source: src, First: Position{Offset: s.pos, Line: s.line}, outline: outline})
		s.pos, s.line = end.Offset, end.Line
	}
	s.leaveAt(at, s.pos)
	return s.refusal == nil
}

// Elements calls each with the outline of every element that begins from one position up to a limit, and returns where it has stopped.
// An outline lives only that long, since the parser is reset for each.
func (p *Parser) Elements(a Array, from Position, limit int, each func(Span, *Tree) error) (Position, error) {
	s := p.jsonScanner(a.Source, a.outline)
	s.pos, s.line = from.Offset, from.Line
	var element Tree
	for !from.ended && from.Offset < limit {
		p.Reset()
		p.begin()
		if !s.value() || s.err != nil {
			return from, s.explain(a.Source)
		}
		element = s.built(s.src)
		if err := cmp.Or(s.budget.Err(), each(Span{from.Offset, s.pos, from.Line}, &element)); err != nil {
			return from, err
		}
		switch {
		case s.accept(','):
			s.peek()
		case s.accept(']'):
			from.ended = true
		default:
			return from, s.explain(a.Source)
		}
		from.Offset, from.Line = s.pos, s.line
	}
	return from, nil
}

// Guess returns the first position from an offset up to a limit that looks as if an element began there.
// It is right if reading from the array's start comes to it too. Its line is counted from an earlier position.
func (a Array) Guess(earlier Position, from, limit int) (guess Position, found bool) {
	// Elements tend to begin alike, as in {"apiVersion":.
	const longestOpening = 256
	opening, _, isObject := strings.Cut(a.Text[a.First.Offset:min(a.First.Offset+longestOpening, len(a.Text))], ":")
	if !isObject {
		return Position{}, false
	}
	for from < limit {
		length := strings.Index(a.Text[from:limit], opening)
		if length < 0 {
			break
		}
		from += length
		if strings.HasSuffix(strings.TrimRight(a.Text[:from], jsonSpace), "},") {
			return Position{Offset: from, Line: earlier.Line + strings.Count(a.Text[earlier.Offset:from], "\n")}, true
		}
		from++
	}
	return Position{}, false
}
