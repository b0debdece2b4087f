package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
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
	// Plain takes each document for an item, whatever it holds. Nothing is unwrapped.
	Plain bool
}

// Read checks all of a text and finds its resources.
func Read(b *budget.Budget, log *fault.Log, in Input) (*List, error) {
	l := newList(b, log)
	f, err := l.readFile(in, true)
	l.files = []*file{f}
	return l, err
}

func (l *List) readFile(in Input, keepHeader bool) (*file, error) {
	l.plain = in.Plain
	f := &file{name: in.Name, input: in.Text, plain: in.Plain}
	if !in.Optional && !in.Plain {
		f.impliedType = krm.ImpliedByName(in.Name)
	}
	f.text, f.crOnly = syntax.Normalize(in.Text)
	f.marks = in.Text[:len(in.Text)-len(f.text)]
	f.json = in.JSON || strings.TrimSpace(f.text) != "{}" && syntax.LooksLikeJSON(f.text)
	if !f.json && syntax.IsObjectStream(f.text) {
		f.json, f.objectStream = true, true
	}

	var err error
	switch {
	case f.plain:
		err = l.readPlain(f, keepHeader)
	case f.json:
		err = l.readJSON(f)
	default:
		err = l.readYAML(f, keepHeader)
	}
	if in.Optional && err != nil {
		if cause := f.whySkipped(err); cause != "" {
			l.log.Skip(in.Name, cause)
			return &file{name: in.Name, input: in.Text, skipped: true}, nil
		}
	}
	f.wasEmpty = !f.array
	for _, d := range f.docs {
		f.wasEmpty = f.wasEmpty && d.isEmpty()
		if d.list != nil {
			d.list.implyTypes()
		}
	}
	return f, fault.InFile(err, in.Name)
}

func (f *file) whySkipped(err error) string {
	unreadable := krm.Unreadable{Text: f.text, Err: err, Plain: f.plain}
	for _, r := range f.resources(nil) {
		unreadable.Found = append(unreadable.Found, r.ID)
	}
	return unreadable.WhySkipped()
}

func (l *List) reserveResources(count int) error { return l.budget.Reserve(count * resourceBytes) }

// part is a document or an item, and what checking it found.
type part struct {
	resource *Resource
	role     krm.Role
	aliased  int
	// needsDocument is whether an item has to be read as part of its document:
	// it may have line breaks that the cutting did not see, or aliases of other items.
	needsDocument bool
	err           error
}

func (l *List) readYAML(f *file, keepHeader bool) error {
	rest, line := f.text, 1
	if length := headerLength(rest); keepHeader && length > 0 {
		f.header, rest = rest[:length], rest[length:]
		if _, err := l.lasting.Parse(syntax.Source{Text: f.header, Line: 1}); err != nil {
			return err
		}
		line += strings.Count(f.header, "\n")
	}
	f.startsMarked = isMarked(rest)

	var parts []part
	for rest != "" {
		d := &doc{Source: syntax.Source{Text: rest[:documentLength(rest)], Line: line}, slot: -1}
		rest = rest[len(d.Text):]
		if rest != "" {
			line += strings.Count(d.Text, "\n")
		}
		f.docs = append(f.docs, d)
		if err := cmp.Or(l.budget.Err(), l.cut(f, d)); err != nil {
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
	if !f.plain {
		if d.list, err = cutItems(d.Source, l.reserveResources); err != nil {
			return err
		}
	}
	if d.list == nil || !l.readEnvelope(d) {
		d.list, d.resource = nil, &Resource{src: d.Source, from: f}
		return l.reserveResources(1)
	}
	items := make([]Resource, len(d.list.spans))
	d.list.text, d.list.items = d.Text, make([]*Resource, len(items))
	for i, span := range d.list.spans {
		src := syntax.Source{Text: d.Text[span.Start:span.End], Line: span.Line, Depth: 1}
		items[i] = Resource{src: src, within: d.list, from: f, form: asItem, slot: i}
		d.list.items[i] = &items[i]
	}
	return nil
}

// readEnvelope reads a document less what was cut from it, and reports whether that is a valid list with no items.
func (l *List) readEnvelope(d *doc) bool {
	envelope := d.envelope("")
	parsed, err := l.scratch().ParseOutline(envelope, krm.Outline())
	if err != nil || !syntax.IsOrdinaryText(envelope.Text) || parsed.Aliased > 0 || parsed.Root == nil || parsed.Root.Style != 0 {
		return false
	}
	role, header, err := krm.Classify(parsed.Root)
	if err != nil || role != krm.ListRole {
		return false
	}
	d.list.itemType = header.ItemType()
	for pair := range slices.Chunk(parsed.Root.Content, 2) {
		if key, value := pair[0], pair[1]; tree.Origin(key) == d.list.keyAt {
			return tree.IsUnset(value) && value.Value == "" && value.Style == 0 && value.Anchor == ""
		}
	}
	return false
}

// check returns an error only if no other reading of the document can avoid it.
func (p *part) check(parser *syntax.Parser) error {
	r, outline := p.resource, krm.Outline()
	if r.form == asItem {
		// An item's text is a list of one.
		outline.Levels++
	}
	parsed, err := parser.ParseOutline(r.src, outline)
	p.aliased = parsed.Aliased
	p.needsDocument = r.form == asItem && (parsed.Incomplete || !parsed.Ordinary && !syntax.IsOrdinaryText(r.src.Text))
	switch {
	case err != nil:
		p.err = err
	case r.from.plain && parsed.Root == nil:
		p.role = krm.EmptyRole
	case r.from.plain:
		p.role, r.Header = krm.ResourceRole, krm.HeaderOf(parsed.Root)
	case r.form == asItem:
		r.Header, p.err = krm.Identify(parsed.Root.Content[0])
	default:
		p.role, p.err = r.classify(parsed.Root)
	}
	if fault.Is(p.err, apierror.InvalidDocument) || fault.Is(p.err, apierror.NotAResourceList) {
		return nil
	}
	return p.err
}

// settle makes a document what the checks of its parts showed it to be.
func (l *List) settle(f *file, d *doc, parts []part) error {
	aliased := 0
	for _, p := range parts {
		switch {
		case p.needsDocument, p.err == nil && p.role == krm.ListRole:
			return l.readWhole(f, d)
		case p.err != nil:
			return p.err
		case d.list == nil && p.role == krm.EmptyRole:
			d.resource = nil
		}
		aliased += p.aliased
	}
	return fault.OnLine(l.budget.CountAliased(aliased), d.Line)
}
