package document

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Write returns the text of a list that was read with Read or Join.
func (l *List) Write() (string, error) {
	text, err := l.writeFile(l.files[0])
	if err == nil && len(text) > l.budget.ResultBytes {
		return "", l.budget.TooLarge()
	}
	return text, err
}

func (d *doc) changed() bool {
	if d.list != nil {
		return d.list.rearranged || slices.ContainsFunc(d.list.items, (*Resource).Changed)
	}
	return d.resource != nil && d.resource.Changed()
}

func (l *List) writeFile(f *file) (text string, err error) {
	switch {
	case !f.rearranged && !slices.ContainsFunc(f.docs, (*doc).changed):
		return f.input, nil
	case f.isJSON():
		text, err = l.writeJSON(f)
	default:
		text, err = l.writeStream(f)
	}
	return f.encoding.Restore(text), err
}

func (l *List) writeStream(f *file) (string, error) {
	f.joinLeadingComments()
	texts := make([]string, 0, 1+2*len(f.docs))
	if f.header != "" {
		texts = append(texts, f.header)
	}
	for i, d := range f.docs {
		text, err := l.writeDocument(f, d)
		err = cmp.Or(err, l.budget.Err())
		if err == nil && i < len(f.docs)-1 {
			text, err = l.terminate(f, syntax.Source{Text: text})
		}
		if err != nil {
			return "", err
		}
		switch opening := firstLine(text); {
		case !f.rearranged:
		case i == 0 && !f.startsMarked:
			if isBareMarker(opening) && !isMarked(text[len(opening):]) {
				text = text[len(opening):]
			}
		case !isMarked(text):
			texts = append(texts, marker+f.eol())
		case i > 0 && syntax.IsDirective(text) && !strings.Contains(texts[len(texts)-1], "\n..."):
			texts = append(texts, "..."+f.eol())
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, ""), nil
}

func (l *List) writeDocument(f *file, d *doc) (string, error) {
	switch {
	case d.resource != nil && d.resource.foreign:
		return l.asDocument(d.resource, f)
	case !d.changed():
		return d.Text, nil
	case d.resource != nil:
		return d.resource.src.Text, nil
	case d.list.whole.Root != nil:
		return l.writeWhole(f, d)
	}
	return l.writeItems(f, d)
}

// terminate makes sure that a YAML text ends its last line, so that more can follow.
func (l *List) terminate(f *file, src syntax.Source) (string, error) {
	if src.Text == "" || strings.HasSuffix(src.Text, "\n") {
		return src.Text, nil
	}
	parsed, err := l.scratch().Parse(src)
	if err != nil {
		return "", err
	}
	return emit.Terminate(l.budget, emit.Original{Layout: &parsed.Layout, Root: parsed.Root, Style: f.fileStyle})
}

// spliceItems returns a text with other elements in the list whose items stand at spans. at is as for syntax.Parser.ParseAround.
// elementsFor is given the items as they were, which are nodes of text.
func (l *List) spliceItems(f *file, src syntax.Source, at int, spans []syntax.Span, elementsFor func(old []*yaml.Node) ([]*yaml.Node, error)) (string, error) {
	if err := l.budget.Reserve(budget.SplicedItemBytes * len(spans)); err != nil {
		return "", err
	}
	parser := syntax.NewParser(l.budget)
	defer parser.Release()
	parsed, err := parser.ParseAround(src, at, spans)
	if err != nil {
		return "", err
	}
	before := parsed.Root
	if !src.JSON {
		before = parsed.Root.Content[1]
	}
	elements, err := elementsFor(before.Content)
	if err != nil {
		return "", err
	}
	after := tree.WithContent(before, elements)
	if !src.JSON {
		after = tree.Put(parsed.Root, krm.ItemsField, after)
	}
	removed := textLength(before.Content) - textLength(elements)
	original := emit.Original{Layout: &parsed.Layout, Root: parsed.Root, JSON: src.JSON, Removed: max(removed, 0), Style: f.fileStyle}
	return emit.Splice(l.budget, original, after)
}

func textLength(items []*yaml.Node) int {
	length := 0
	for _, item := range items {
		length += len(item.Value)
	}
	return length
}

// withText returns an item's node with another text.
func withText(item *yaml.Node, text string) *yaml.Node {
	if text == item.Value {
		return item
	}
	changed := *item
	changed.Value = text
	return &changed
}

// withChangedItems is the short way for a list whose items all stay in their
// places, unless one now ends in a way that the lines after it could add to.
// It writes above and below around the list, which spares a copy of the whole result.
func (d *doc) withChangedItems(above, below string) (text string, done bool) {
	if d.list.rearranged {
		return "", false
	}
	size := len(above) + len(d.Text) + len(below)
	for i, r := range d.list.items {
		if r.Changed() && !d.JSON && syntax.MayKeepBlankLines(r.src.Text) {
			return "", false
		}
		size += len(r.src.Text) - (d.list.spans[i].End - d.list.spans[i].Start)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteString(above)
	copied := 0
	for i, r := range d.list.items {
		if r.Changed() {
			out.WriteString(d.Text[copied:d.list.spans[i].Start])
			out.WriteString(r.src.Text)
			copied = d.list.spans[i].End
		}
	}
	out.WriteString(d.Text[copied:])
	out.WriteString(below)
	return out.String(), true
}

// withAdjacentItems is the short way for a block list with nothing above or between its items, as programs write them.
func (d *doc) withAdjacentItems() (text string, done bool) {
	spans := d.list.spans
	start, end := spans[0].Start, spans[len(spans)-1].End
	if d.JSON || len(d.list.items) == 0 || lineBefore(d.Text, start) != d.list.at || d.Text[end-1] != '\n' {
		return "", false
	}
	for i := 1; i < len(spans); i++ {
		if spans[i].Start != spans[i-1].End {
			return "", false
		}
	}
	parts := append(make([]string, 0, len(d.list.items)+2), d.Text[:start])
	for _, r := range d.list.items {
		if r.foreign || syntax.MayKeepBlankLines(r.src.Text) {
			return "", false
		}
		parts = append(parts, r.src.Text)
	}
	return strings.Join(append(parts, d.Text[end:]), ""), true
}

// withEvenlySeparatedItems is the short way for a JSON list with the same text between all its items, as programs write them.
func (d *doc) withEvenlySeparatedItems() (text string, done bool) {
	spans, items := d.list.spans, d.list.items
	if !d.JSON || len(items) == 0 || len(spans) < 2 {
		return "", false
	}
	separator := d.Text[spans[0].End:spans[1].Start]
	for i := 2; i < len(spans); i++ {
		if d.Text[spans[i-1].End:spans[i].Start] != separator {
			return "", false
		}
	}
	parts := append(make([]string, 0, 2*len(items)+1), d.Text[:spans[0].Start])
	for _, r := range items {
		if r.foreign {
			return "", false
		}
		parts = append(parts, r.src.Text, separator)
	}
	parts[len(parts)-1] = d.Text[spans[len(spans)-1].End:]
	return strings.Join(parts, ""), true
}

// writeItems writes a list whose items have spans.
func (l *List) writeItems(f *file, d *doc) (string, error) {
	if text, done := d.withChangedItems("", ""); done {
		return text, nil
	}
	if text, done := d.withAdjacentItems(); done {
		return text, nil
	}
	if text, done := d.withEvenlySeparatedItems(); done {
		return text, nil
	}
	return l.spliceItems(f, d.Source, d.list.at, d.list.spans, func(old []*yaml.Node) ([]*yaml.Node, error) {
		elements := make([]*yaml.Node, len(d.list.items))
		for i, r := range d.list.items {
			element, err := l.elementFor(r, f, d, old)
			if err := cmp.Or(err, l.budget.Err()); err != nil {
				return nil, err
			}
			elements[i] = element
		}
		return elements, nil
	})
}

// elementFor returns the node that stands for an item of d. old holds those that d was read with.
func (l *List) elementFor(r *Resource, f *file, d *doc, old []*yaml.Node) (*yaml.Node, error) {
	if r.foreign {
		return l.asElement(r, f)
	}
	if d.JSON || !d.list.rearranged {
		return withText(old[r.slot], r.src.Text), nil
	}
	text, err := l.terminate(f, r.src)
	if err != nil {
		return nil, err
	}
	return withText(old[r.slot], text), nil
}
