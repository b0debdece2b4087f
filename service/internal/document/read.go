package document

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
)

// Input is a text to read.
type Input struct {
	// Name is set for a file of a folder.
	Name string
	Text string
	// JSON is whether the text must be JSON. Otherwise it is YAML, or JSON if it is valid as such.
	JSON bool
	// Optional passes over a file that holds something other than resources.
	Optional bool
}

func newList(b *budget.Budget) *List { return &List{budget: b, keeper: syntax.NewParser(b)} }

// Read checks all of a text and finds its resources.
func Read(b *budget.Budget, in Input) (*List, error) {
	l := newList(b)
	f, err := l.readFile(in, true)
	l.files = []*file{f}
	return l, err
}

func (l *List) readFile(in Input, keepHeader bool) (*file, error) {
	f := &file{name: in.Name, source: in.Text}
	f.text, f.crOnly = syntax.Normalize(in.Text)
	f.marks = in.Text[:len(in.Text)-len(f.text)]
	f.json = in.JSON || strings.TrimSpace(f.text) != "{}" && syntax.LooksLikeJSON(f.text)

	var err error
	if f.json {
		err = l.readJSON(f)
	} else {
		err = l.readYAML(f, keepHeader)
	}
	// A file with some resources is meant to be edited, so a stray document in it is an error.
	isResource := func(r *Resource) bool { return r.APIVersion != "" && r.Kind != "" && r.Group() != listGroup }
	if in.Optional && fault.Is(err, apierror.NotAResourceList) && !slices.ContainsFunc(f.resources(nil), isResource) {
		l.budget.Warnf("%s was skipped: it is not a file of Kubernetes resources", in.Name)
		return &file{name: in.Name, source: in.Text, skipped: true}, nil
	}
	f.wasEmpty = !f.array
	for _, d := range f.docs {
		f.wasEmpty = f.wasEmpty && d.isEmpty()
	}
	return f, fault.InFile(err, in.Name)
}

func (l *List) reserveResources(count int) error { return l.budget.Reserve(count * resourceBytes) }

func (l *List) readJSON(f *file) error {
	src := syntax.Source{Text: f.text, Line: 1, JSON: true}
	content := strings.Trim(f.text, " \t\r\n")
	if content == "" {
		return nil
	}
	add := func(span syntax.Span, depth int) *doc {
		d := &doc{Source: syntax.Source{Text: f.text[span.Start:span.End], Line: span.Line, Depth: depth, JSON: true}, slot: len(f.spans)}
		f.docs, f.spans = append(f.docs, d), append(f.spans, span)
		return d
	}
	switch start := strings.IndexByte(f.text, content[0]); content[0] {
	case '{':
		line := 1 + strings.Count(f.text[:start], "\n")
		return l.readJSONObject(f, add(syntax.Span{Start: start, End: start + len(content), Line: line}, 0))
	case '[':
		f.array = true
		return l.keeper.EachElement(src, func(span syntax.Span, outline *yaml.Node) error {
			d := add(span, 1)
			role, id, err := classify(outline)
			switch {
			case err != nil:
				return err
			case role == emptyRole:
				return notResources(outline, "an element of the array is empty")
			case role == listRole:
				return l.readJSONObject(f, d)
			}
			d.resource = &Resource{ID: id, source: d.Source, from: f}
			return l.reserveResources(1)
		})
	}
	scalar, err := l.keeper.Parse(src)
	if err != nil {
		return err
	}
	return notResources(scalar.Root, "the document is a scalar")
}

func (l *List) readJSONObject(f *file, d *doc) error {
	list := &itemList{}
	var itemErr error // counts only if this turns out to be a list
	var items []Resource
	root, err := l.keeper.OutlineObject(d.Source, func(span syntax.Span, outline *yaml.Node) error {
		id, err := identify(outline)
		if itemErr == nil {
			itemErr = err
		}
		src := syntax.Source{Text: d.Text[span.Start:span.End], Line: span.Line, Depth: d.Depth + 2, JSON: true}
		if len(items) == cap(items) {
			items = make([]Resource, 0, min(8+2*len(items), 256))
			if err := l.reserveResources(cap(items)); err != nil {
				return err
			}
		}
		items = append(items, Resource{ID: id, source: src, from: f, slot: len(list.spans)})
		list.items, list.spans = append(list.items, &items[len(items)-1]), append(list.spans, span)
		return nil
	})
	if err != nil {
		return err
	}
	role, id, err := classify(root)
	switch {
	case err != nil || role == emptyRole:
		return err
	case role == resourceRole:
		d.resource = &Resource{ID: id, source: d.Source, from: f}
		return nil
	case len(list.items) == 0:
		return l.readWhole(f, d)
	}
	list.listAt, d.list = tree.Origin(tree.Get(root, itemsField)), list
	return itemErr
}

// part is a document or an item, and what checking it found.
type part struct {
	resource *Resource
	role     role
	aliased  int
	// oddBreaks is whether it may have line breaks that the cutting did not see.
	oddBreaks bool
	err       error
}

func (l *List) readYAML(f *file, keepHeader bool) error {
	rest, line := f.text, 1
	if length := headerLength(rest); keepHeader && length > 0 {
		f.header, rest = rest[:length], rest[length:]
		if _, err := l.keeper.Parse(syntax.Source{Text: f.header, Line: 1}); err != nil {
			return err
		}
		line += strings.Count(f.header, "\n")
	}
	f.startsMarked = isMarked(rest)

	var parts []part
	for rest != "" {
		d := &doc{Source: syntax.Source{Text: rest[:documentLength(rest)], Line: line}, slot: -1}
		if rest = rest[len(d.Text):]; rest != "" {
			line += strings.Count(d.Text, "\n")
		}
		f.docs = append(f.docs, d)
		if err := l.cut(f, d); err != nil {
			return err
		}
		parts = slices.Grow(parts, len(d.resources()))
		for _, r := range d.resources() {
			parts = append(parts, part{resource: r})
		}
	}
	if err := l.inParallel(len(parts), len(f.text), func(w *worker, i int) error {
		return parts[i].check(w.Parser)
	}); err != nil {
		return err
	}
	for _, d := range f.docs {
		count := len(d.resources())
		if err := l.settle(f, d, parts[:count]); err != nil {
			return err
		}
		parts = parts[count:]
	}
	return nil
}

// cut gives a document its items if its lines show it to be a list, and else takes it for a resource.
func (l *List) cut(f *file, d *doc) (err error) {
	if d.list, err = cutItems(d.Source, l.reserveResources); err != nil {
		return err
	}
	if d.list == nil || !l.isEnvelope(d) {
		d.list, d.resource = nil, &Resource{source: d.Source, from: f}
		return l.reserveResources(1)
	}
	items := make([]Resource, len(d.list.spans))
	d.list.items = make([]*Resource, len(items))
	for i, span := range d.list.spans {
		src := syntax.Source{Text: d.Text[span.Start:span.End], Line: span.Line, Depth: 1}
		items[i] = Resource{source: src, from: f, form: asItem, slot: i}
		d.list.items[i] = &items[i]
	}
	return nil
}

// isEnvelope reports whether a document, less what was cut from it, is a valid list with no items.
func (l *List) isEnvelope(d *doc) bool {
	envelope := d.envelope("")
	parsed, err := l.scratch().Outline(envelope, false)
	if err != nil || !syntax.IsOrdinaryText(envelope.Text) || parsed.Aliased > 0 || parsed.Root == nil || parsed.Root.Style != 0 {
		return false
	}
	if role, _, err := classify(parsed.Root); err != nil || role != listRole {
		return false
	}
	pairs := parsed.Root.Content
	for i := 0; i < len(pairs); i += 2 {
		if value := pairs[i+1]; tree.Origin(pairs[i]) == d.list.keyAt {
			return tree.IsUnset(value) && value.Value == "" && value.Style == 0 && value.Anchor == ""
		}
	}
	return false
}

// check returns an error only if no other reading of the document can avoid it.
func (p *part) check(parser *syntax.Parser) error {
	r := p.resource
	parsed, err := parser.Outline(r.source, r.form == asItem)
	p.aliased, p.oddBreaks = parsed.Aliased, r.form == asItem && !parsed.Ordinary && !syntax.IsOrdinaryText(r.source.Text)
	switch {
	case err != nil:
	case r.form == asItem:
		r.ID, err = identify(parsed.Root.Content[0])
	default:
		p.role, r.ID, err = classify(parsed.Root)
	}
	if p.err = err; err != nil && !fault.Is(err, apierror.InvalidDocument) && !fault.Is(err, apierror.NotAResourceList) {
		return err
	}
	return nil
}

// settle makes a document what the checks of its parts showed it to be.
func (l *List) settle(f *file, d *doc, parts []part) error {
	aliased := 0
	for _, p := range parts {
		switch {
		case p.oddBreaks, p.err != nil && d.list != nil && syntax.MayNeedContext(p.err), p.err == nil && p.role == listRole:
			return l.readWhole(f, d)
		case p.err != nil:
			return p.err
		case d.list == nil && p.role == emptyRole:
			d.resource = nil
		}
		aliased += p.aliased
	}
	return fault.OnLine(l.budget.CountAliased(aliased), d.Line)
}

// readWhole holds a list as one tree.
func (l *List) readWhole(f *file, d *doc) error {
	whole, err := l.keeper.Parse(d.Source)
	if err != nil {
		return err
	}
	if _, _, err := classify(whole.Root); err != nil {
		return err
	}
	d.resource, d.list = nil, &itemList{whole: whole}
	for i, item := range tree.Elements(tree.Get(whole.Root, itemsField)) {
		id, err := identify(item)
		if err != nil {
			return err
		}
		r := &Resource{ID: id, source: syntax.Source{Line: item.Line}, node: item, from: f, form: asNode, slot: i}
		d.list.items = append(d.list.items, r)
	}
	if err := l.reserveResources(len(d.list.items)); err != nil {
		return err
	}
	return fault.OnLine(l.budget.CountAliased(whole.Aliased), d.Line)
}
