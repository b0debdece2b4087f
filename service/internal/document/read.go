package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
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

// readFile reads one text. toEdit is false for a text that only supplies resources, whose header then goes with the first of them.
func (l *List) readFile(in Input, toEdit bool) (*file, error) {
	l.plain = in.Plain
	f := &file{name: in.Name, input: in.Text, plain: in.Plain}
	if in.Optional {
		f.inclusion = foundInFolder
	}
	if !in.Optional && !in.Plain {
		f.impliedType = krm.ImpliedByName(in.Name)
	}
	f.text, f.encoding = syntax.Normalize(in.Text)
	f.format = formatOf(f.text, in.JSON)

	var err error
	switch {
	case f.plain:
		err = l.readPlain(f, toEdit)
	case f.isJSON():
		err = l.readJSON(f)
	default:
		err = l.readYAML(f, toEdit)
	}
	if in.Optional && err != nil {
		if cause := f.whySkipped(err); cause != "" {
			l.log.Skip(in.Name, cause)
			l.skipped = append(l.skipped, in)
			return &file{name: in.Name, input: in.Text, inclusion: passedOver}, nil
		}
	}
	f.wasEmpty = f.format != jsonArray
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

func (l *List) reserveResources(count int) error {
	return l.budget.Reserve(count * budget.ResourceBytes)
}

// part is what the check of a document or an item has found.
type part struct {
	role    krm.Role
	aliased int
	// needsDocument is whether an item has to be read as part of its document:
	// it may have line breaks that the cutting did not see, or aliases of other items.
	needsDocument bool
	err           error
}

func (p part) isUsual() bool {
	return p.role == krm.ResourceRole && p.aliased == 0 && !p.needsDocument && p.err == nil
}

func (l *List) readYAML(f *file, toEdit bool) error {
	rest, line := f.text, 1
	if length := headerLength(rest); toEdit && length > 0 {
		f.header, rest = rest[:length], rest[length:]
		if _, err := l.keptTrees.Parse(syntax.Source{Text: f.header, Line: 1}); err != nil {
			return err
		}
		line += strings.Count(f.header, "\n")
	}
	f.startsMarked = isMarked(rest)

	for rest != "" {
		d, err := l.cutDocument(f, syntax.Source{Text: rest, Line: line})
		if err := cmp.Or(l.budget.Err(), err); err != nil {
			return err
		}
		f.docs, rest = append(f.docs, d), rest[len(d.Text):]
		if rest != "" {
			line += strings.Count(d.Text, "\n")
		}
	}
	return l.checkDocuments(f)
}

// checkDocuments parses the resources that a file has been cut into, and corrects the cuts that prove wrong.
func (l *List) checkDocuments(f *file) error {
	resources := f.resources(nil)
	// Most resources have nothing to report, and leave their entry nil.
	parts := make([]*part, len(resources))
	err := l.inParallel(len(parts), len(f.text), func(w *worker, i int) error {
		checked, err := check(w.Parser, resources[i])
		if !checked.isUsual() {
			parts[i] = new(checked)
		}
		return err
	})
	for _, d := range f.docs {
		if err != nil {
			break
		}
		count := d.count()
		err = l.applyChecks(f, d, parts[:count])
		parts = parts[count:]
	}
	return err
}

// cutDocument returns the first document of a stream. It gets items if its lines show it to be a list, and else is taken for a resource.
func (l *List) cutDocument(f *file, stream syntax.Source) (*doc, error) {
	d := &doc{Source: stream, slot: -1}
	known, hasKey := findItemsKey(stream.Text)
	if hasKey && !f.plain {
		var err error
		d.list, err = cutItems(stream, known, l.reserveResources)
		if err != nil {
			return nil, err
		}
	}
	if d.list != nil {
		known = d.list.spans[len(d.list.spans)-1].End - 1
	}
	d.Text = stream.Text[:syntax.DocumentLength(stream.Text, known)]
	if d.list == nil || !l.readEnvelope(d) {
		d.list, d.resource = nil, &Resource{src: d.Source, from: f}
		return d, l.reserveResources(1)
	}
	d.list.text = d.Text
	items := make([]Resource, len(d.list.spans))
	d.list.items = make([]*Resource, len(items))
	for i, span := range d.list.spans {
		r := &items[i]
		r.src = syntax.Source{Text: d.Text[span.Start:span.End], Line: span.Line, Depth: 1}
		r.within, r.from, r.form, r.slot = d.list, f, asItem, i
		d.list.items[i] = r
	}
	return d, nil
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
	d.list.header = header
	for pair := range slices.Chunk(parsed.Root.Content, 2) {
		if key, value := pair[0], pair[1]; parsed.Layout.Start(key) == d.list.at {
			return tree.IsUnset(value) && value.Value == "" && value.Style == 0 && value.Anchor == ""
		}
	}
	return false
}

// check returns an error only if no other reading of the document can avoid it.
func check(parser *syntax.Parser, r *Resource) (part, error) {
	p, outline := part{role: krm.ResourceRole}, krm.Outline()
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
	if p.isUsual() && parsed.Ordinary && !r.from.plain {
		r.head = r.headLength(&parsed.Layout, r.unwrap(parsed.Root), 0)
	}
	if fault.Is(p.err, apierror.InvalidDocument) || fault.Is(p.err, apierror.NotAResourceList) {
		return p, nil
	}
	return p, p.err
}

// applyChecks makes a document what the checks of its parts showed it to be.
func (l *List) applyChecks(f *file, d *doc, parts []*part) error {
	aliased := 0
	for _, p := range parts {
		switch {
		case p == nil:
			continue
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
