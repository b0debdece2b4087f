package document

import (
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Remove removes the resources for whose index in Resources remove is true.
func (l *List) Remove(remove []bool) error {
	shrinkage := 0
	next := func(r *Resource) bool {
		gone := remove[0]
		remove = remove[1:]
		if gone {
			shrinkage += len(r.src.Text)
		}
		return gone
	}
	for _, f := range l.files {
		f.remove(next)
	}
	return l.budget.CountGrowth(-shrinkage)
}

// remove asks gone once about each resource, in order.
func (f *file) remove(gone func(*Resource) bool) {
	count := len(f.docs)
	f.docs = slices.DeleteFunc(f.docs, func(d *doc) bool {
		if d.list != nil {
			count := len(d.list.items)
			d.list.items = slices.DeleteFunc(d.list.items, gone)
			d.list.rearranged = d.list.rearranged || len(d.list.items) < count
		}
		return d.resource != nil && gone(d.resource)
	})
	f.rearranged = f.rearranged || len(f.docs) < count
}

// Sort orders each list within itself, and the documents of each file by their
// first resources. order returns the indexes of the identities that it is given,
// in their new order. Sort returns how many resources there are, and how many changed position.
func (l *List) Sort(order func([]krm.ID) []int) (count, moved int) {
	before := l.Resources()
	for _, f := range l.files {
		var slots []int
		var docs []*doc
		for i, d := range f.docs {
			if d.list != nil && permute(d.list.items, order, func(r *Resource) krm.ID { return r.ID }) {
				d.list.rearranged = true
			}
			if len(d.resources()) > 0 {
				slots, docs = append(slots, i), append(docs, d)
			}
		}
		if permute(docs, order, func(d *doc) krm.ID { return d.resources()[0].ID }) {
			f.rearranged = true
			for i, slot := range slots {
				f.docs[slot] = docs[i]
			}
		}
	}
	for i, r := range l.Resources() {
		if r != before[i] {
			moved++
		}
	}
	return len(before), moved
}

func permute[T any](things []T, order func([]krm.ID) []int, id func(T) krm.ID) (changed bool) {
	ids := make([]krm.ID, len(things))
	for i, thing := range things {
		ids[i] = id(thing)
	}
	before := slices.Clone(things)
	for to, from := range order(ids) {
		things[to], changed = before[from], changed || to != from
	}
	return changed
}

// ReadAddition reads resources that are meant for Append.
func (l *List) ReadAddition(in Input) (*List, error) {
	addition := newList(l.budget, l.log)
	addition.tracksLines = l.tracksLines
	in.Plain = l.plain
	f, err := addition.readFile(in, false)
	if err == nil {
		f, err = addition.withSeparateItems(f)
	}
	addition.files, addition.folder = []*file{f}, l.folder
	return addition, err
}

// Append adds the resources of another list at the end, with their comments.
func (l *List) Append(addition *List) error {
	target := l.files[len(l.files)-1]
	for _, f := range addition.files {
		if err := l.add(target, f.release(func(*Resource) bool { return true })); err != nil {
			return err
		}
	}
	return nil
}

// release takes resources out of a file, each with the comments above it.
func (f *file) release(leaves func(*Resource) bool) []*Resource {
	var released []*Resource
	preamble := ""
	f.mayHaveComments = !f.isJSON() && strings.Contains(f.text, "#")
	for i, d := range f.docs {
		for _, r := range d.resources() {
			if !leaves(r) {
				continue
			}
			if !r.foreign && r.form == asItem {
				floor := 0
				if r.slot > 0 {
					floor = d.list.spans[r.slot-1].End
				}
				r.lead = commentsAbove(d.Text, floor, d.list.spans[r.slot].Start)
			} else if !r.foreign && r.form == asDocument && f.name == "" {
				r.lead = preamble
			}
			r.foreign = true
			released = append(released, r)
		}
		preamble = ""
		if i == 0 && d.isEmpty() && commentsAbove(d.Text, 0, len(d.Text)) == d.Text {
			preamble = d.Text
		}
	}
	f.remove(leaves)
	return released
}

const (
	emptyYAMLList = "apiVersion: " + krm.ListGroup + "/v1\nkind: " + krm.ListKind + "\nitems: []\n"
	emptyJSONList = `{"apiVersion":"` + krm.ListGroup + `/v1","kind":"` + krm.ListKind + `","items":[]}`
)

// add appends resources to a file, in the form that it has.
func (l *List) add(f *file, resources []*Resource) error {
	if len(resources) == 0 {
		return nil
	}
	if l.plain {
		// The item that stood for an empty text gives way.
		f.remove(func(r *Resource) bool { return r.form == asDocument && r.src.Text == "" })
	} else if f.wasEmpty && !l.folder {
		if err := l.becomeList(f); err != nil {
			return err
		}
	}
	content := slices.DeleteFunc(slices.Clone(f.docs), (*doc).isEmpty)
	if len(content) == 1 && content[0].list != nil && f.format != jsonArray {
		list := content[0].list
		list.items, list.rearranged = append(list.items, resources...), true
		return nil
	}
	docs := make([]*doc, len(resources))
	for i, r := range resources {
		docs[i] = &doc{resource: r, slot: -1}
		if !l.plain && (r.APIVersion == "" || r.Kind == "") {
			l.log.Add(r.Locate(fault.Findingf(fault.NoKind, "it lacks an apiVersion or a kind, which it needs outside a list")))
		}
	}
	at := len(f.docs)
	if at > 1 && isBareMarker(f.docs[at-1].Text) {
		// A closing separator stays last.
		at--
	}
	f.docs, f.rearranged = slices.Insert(f.docs, at, docs...), true
	return nil
}

// becomeList gives a file that has no content an empty ResourceList.
func (l *List) becomeList(f *file) error {
	d := &doc{Source: syntax.Source{Text: strings.ReplaceAll(emptyYAMLList, "\n", f.eol()), Line: 1}, slot: -1}
	if f.isJSON() {
		f.text, d.Text, d.JSON, d.slot = emptyJSONList, emptyJSONList, true, 0
		f.docs, f.spans, f.format = nil, []syntax.Span{{End: len(emptyJSONList)}}, jsonValue
	}
	f.docs = slices.DeleteFunc(f.docs, func(empty *doc) bool { return !strings.Contains(empty.Text, "#") })
	f.docs, f.rearranged, f.wasEmpty = append(f.docs, d), true, false
	return l.readWhole(f, d)
}
