package document

import (
	"cmp"
	"math"
	"strings"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

func (l *List) readJSON(f *file) error {
	content := strings.Trim(f.text, " \t\r\n")
	switch {
	case content == "":
		return nil
	case f.format == jsonStream:
		return l.readObjectStream(f)
	case content[0] == '[':
		return l.readJSONArray(f)
	case content[0] == '{':
		return l.readJSONObject(f, f.addJSONDocument(trimmedSpan(f.text), 0))
	}
	scalar, err := l.keptTrees.Parse(syntax.Source{Text: f.text, Line: 1, JSON: true})
	if err != nil {
		return err
	}
	return krm.NotResources(scalar.Root, "the document is a scalar")
}

// trimmedSpan returns where a text stands within the white space around it.
func trimmedSpan(text string) syntax.Span {
	end := len(strings.TrimRight(text, " \t\r\n"))
	start := end - len(strings.TrimLeft(text[:end], " \t\r\n"))
	return syntax.Span{Start: start, End: end, Line: 1 + strings.Count(text[:start], "\n")}
}

func (f *file) addJSONDocument(span syntax.Span, depth int) *doc {
	d := &doc{Source: syntax.Source{Text: f.text[span.Start:span.End], Line: span.Line, Depth: depth, JSON: true}, slot: len(f.spans)}
	f.docs, f.spans = append(f.docs, d), append(f.spans, span)
	return d
}

func (l *List) readObjectStream(f *file) error {
	for span := range syntax.Objects(f.text) {
		if err := cmp.Or(l.budget.Err(), l.reserveResources(1)); err != nil {
			return err
		}
		if err := l.readJSONObject(f, f.addJSONDocument(span, 0)); err != nil {
			return err
		}
	}
	return nil
}

func (l *List) readJSONArray(f *file) error {
	f.format = jsonArray
	src := syntax.Source{Text: f.text, Line: 1, JSON: true}
	// The list's own parsers are needed for the elements that are lists.
	outer, inner := syntax.NewParser(l.budget), syntax.NewParser(l.budget)
	defer outer.Release()
	defer inner.Release()
	readElement := func(span syntax.Span, element *syntax.Tree) error {
		outline := element.Root
		d := f.addJSONDocument(span, 1)
		role, header, err := krm.Classify(outline)
		switch {
		case err != nil:
			return err
		case role == krm.EmptyRole:
			return krm.NotResources(outline, "an element of the array is empty")
		case role == krm.ListRole:
			return l.readJSONObject(f, d)
		}
		d.resource = &Resource{Header: header, src: d.Source, from: f}
		d.resource.head = d.resource.headLength(&element.Layout, outline, span.Start)
		return l.reserveResources(1)
	}
	return outer.OutlineArray(src, krm.Outline(), func(array syntax.Array) (syntax.Position, error) {
		return inner.Elements(array, array.First, math.MaxInt, readElement)
	})
}

func (l *List) readJSONObject(f *file, d *doc) error {
	items := jsonItems{list: l, from: f}
	l.envelopes.Reset()
	parsed, err := l.envelopes.OutlineObject(d.Source, krm.Outline(), krm.ItemsField, items.read)
	list := &itemList{items: items.resources, spans: items.spans}
	if err != nil {
		return err
	}
	root, object := parsed.Root, &Resource{src: d.Source, from: f}
	role, err := object.classify(root)
	switch {
	case err != nil || role == krm.EmptyRole:
		return err
	case role == krm.ResourceRole:
		object.head = object.headLength(&parsed.Layout, root, 0)
		d.resource = object
		return nil
	case len(list.items) == 0:
		return l.readWhole(f, d)
	}
	list.at, list.header = parsed.Layout.Start(tree.Get(root, krm.ItemsField)), object.Header
	d.list = list
	return items.firstFault
}
