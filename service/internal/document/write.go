package document

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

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
		return d.list.rearranged || slices.ContainsFunc(d.list.items, func(r *Resource) bool { return r.changed })
	}
	return d.resource != nil && d.resource.changed
}

func (l *List) writeFile(f *file) (text string, err error) {
	switch {
	case !f.rearranged && !slices.ContainsFunc(f.docs, (*doc).changed):
		return f.input, nil
	case f.json:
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
		case i > 0 && isDirective(text) && !strings.Contains(texts[len(texts)-1], "\n..."):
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
	return emit.Terminate(l.budget, emit.Original{Text: src.Text, Root: parsed.Root, Style: f.fileStyle})
}

// verbatimBytes is the memory that an item takes while its list is spliced: two nodes, and its place in the layout.
const verbatimBytes = 450

// verbatimList returns a list whose elements stand for spans of text.
func verbatimList(text string, at int, spans []syntax.Span, style yaml.Style) *yaml.Node {
	nodes := make([]yaml.Node, len(spans))
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: style, Content: make([]*yaml.Node, len(spans))}
	tree.SetOrigin(list, at)
	for i, span := range spans {
		nodes[i] = emit.Verbatim(text[span.Start:span.End], span.Start)
		list.Content[i] = &nodes[i]
	}
	return list
}

// retext returns a verbatim node with another text.
func retext(verbatim *yaml.Node, text string) *yaml.Node {
	if text == verbatim.Value {
		return verbatim
	}
	return new(emit.Verbatim(text, tree.Origin(verbatim)))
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
		if r.changed && !d.JSON && emit.MayKeepBlankLines(r.src.Text) {
			return "", false
		}
		size += len(r.src.Text) - (d.list.spans[i].End - d.list.spans[i].Start)
	}
	var out strings.Builder
	out.Grow(size)
	out.WriteString(above)
	copied := 0
	for i, r := range d.list.items {
		if r.changed {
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
	if d.JSON || len(d.list.items) == 0 || lineBefore(d.Text, start) != d.list.keyAt || d.Text[end-1] != '\n' {
		return "", false
	}
	for i := 1; i < len(spans); i++ {
		if spans[i].Start != spans[i-1].End {
			return "", false
		}
	}
	parts := append(make([]string, 0, len(d.list.items)+2), d.Text[:start])
	for _, r := range d.list.items {
		if r.foreign || emit.MayKeepBlankLines(r.src.Text) {
			return "", false
		}
		parts = append(parts, r.src.Text)
	}
	return strings.Join(append(parts, d.Text[end:]), ""), true
}

// writeItems writes a list whose items have spans.
func (l *List) writeItems(f *file, d *doc) (string, error) {
	if text, done := d.withChangedItems("", ""); done {
		return text, nil
	}
	if text, done := d.withAdjacentItems(); done {
		return text, nil
	}
	if err := l.budget.Reserve(verbatimBytes * len(d.list.spans)); err != nil {
		return "", err
	}
	var style yaml.Style
	if d.JSON {
		style = yaml.FlowStyle
	}
	before := verbatimList(d.Text, d.list.listAt, d.list.spans, style)
	elements := make([]*yaml.Node, len(d.list.items))
	removed := 0
	for _, verbatim := range before.Content {
		removed += len(verbatim.Value)
	}
	for i, r := range d.list.items {
		removed = max(removed-len(r.src.Text), 0)
		element, err := l.elementFor(r, f, d, before)
		if err := cmp.Or(err, l.budget.Err()); err != nil {
			return "", err
		}
		elements[i] = element
	}
	after := tree.WithContent(before, elements)
	if !d.JSON {
		key := tree.String(krm.ItemsField)
		tree.SetOrigin(key, d.list.keyAt)
		before = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, before}}
		tree.SetOrigin(before, d.list.keyAt)
		after = tree.WithContent(before, []*yaml.Node{key, after})
	}
	return emit.Splice(l.budget, emit.Original{Text: d.Text, Root: before, JSON: d.JSON, Removed: removed, Style: f.fileStyle}, after)
}

// elementFor returns the node that stands for an item of d. before is the verbatim list that d was read as.
func (l *List) elementFor(r *Resource, f *file, d *doc, before *yaml.Node) (*yaml.Node, error) {
	if r.foreign {
		return l.asElement(r, f)
	}
	if d.JSON || !d.list.rearranged {
		return retext(before.Content[r.slot], r.src.Text), nil
	}
	text, err := l.terminate(f, r.src)
	if err != nil {
		return nil, err
	}
	return retext(before.Content[r.slot], text), nil
}
