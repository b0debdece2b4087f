package document

import (
	"maps"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// mover takes the resources of a folder to the files that they are bound for.
type mover struct {
	list *List
	// existing holds the files that were read.
	existing map[string]*file
	// arriving holds the resources that come from elsewhere, by the name of their new file.
	arriving map[string][]*Resource
	// renamed holds the files that keep their whole text, by their new names.
	renamed map[string]*file
}

func (l *List) moveResources() error {
	m := mover{list: l, existing: map[string]*file{}, arriving: map[string][]*Resource{}, renamed: map[string]*file{}}
	for _, f := range l.files {
		m.existing[f.name] = f
		if err := m.noteLeaving(f); err != nil {
			return err
		}
	}
	for _, f := range l.files {
		if err := m.takeOut(f); err != nil {
			return err
		}
	}
	l.files = l.files[:len(l.files)-1]
	for _, name := range slices.Sorted(maps.Keys(m.arriving)) {
		if err := m.putIn(name); err != nil {
			return err
		}
	}
	return nil
}

func (m *mover) leaves(f *file, r *Resource) bool { return f == m.list.unplaced || r.File() != f.name }

func (m *mover) noteLeaving(f *file) error {
	for _, r := range f.resources(nil) {
		if r.IsPlaceholder() {
			// It has nothing to take along, and would arrive as a null.
			r.destination = nil
		}
		if !m.leaves(f, r) {
			continue
		}
		if r.File() == "" && len(m.list.files) != 2 {
			return r.Blame(r.ID, fault.Request("a new resource needs a filename, unless there is exactly one file"))
		}
		if r.destination == nil {
			r.destination = &destination{file: m.list.files[0].name}
		}
		m.arriving[r.File()] = append(m.arriving[r.File()], r)
	}
	return nil
}

// takeOut releases what leaves a file. If all of it goes to new files, the file's other text is seen to as well.
func (m *mover) takeOut(f *file) error {
	all := f.resources(nil)
	toOldFile := func(r *Resource) bool { return m.existing[r.File()] != nil }
	dissolves := f != m.list.unplaced && len(all) > 0 && !slices.ContainsFunc(all, toOldFile) && len(m.arriving[f.name]) == 0
	if !dissolves {
		f.release(func(r *Resource) bool { return m.leaves(f, r) })
		return nil
	}
	name := all[0].File()
	staysTogether := !slices.ContainsFunc(all, func(r *Resource) bool { return r.File() != name })
	if staysTogether && len(m.arriving[name]) == len(all) && f.canBeRenamed(name) {
		m.renamed[name] = f
		return nil
	}
	f.release(func(*Resource) bool { return true })
	if err := m.list.dropBareLists(f); err != nil {
		return err
	}
	// Only a resource that keeps its own YAML text can carry comments.
	if staysTogether && !isJSONName(name) && all[0].form != asNode {
		all[0].lead = f.takeComments() + all[0].lead
	}
	return nil
}

// canBeRenamed reports whether the file's text, as it is, is what a file of that name should hold.
func (f *file) canBeRenamed(name string) bool {
	if f.isJSON() != isJSONName(name) || f.format == jsonArray || f.firstList() != nil || f.format == jsonStream && !f.plain {
		return false
	}
	all := f.resources(nil)
	needsHeader := func(r *Resource) bool { return r.impliedType != nil && krm.ImpliedByName(name) == nil }
	return !slices.ContainsFunc(all, needsHeader) && slices.IsSortedFunc(all, byIndex)
}

func byIndex(a, b *Resource) int { return a.destination.index - b.destination.index }

// dropBareLists removes the lists that held nothing but their items, which have all left.
func (l *List) dropBareLists(f *file) error {
	var kept []*doc
	for _, d := range f.docs {
		bare, err := l.isBareList(f, d)
		if err != nil {
			return err
		}
		if !bare {
			kept = append(kept, d)
		}
	}
	f.docs, f.rearranged = kept, true
	return nil
}

func (l *List) isBareList(f *file, d *doc) (bool, error) {
	if d.list == nil {
		return false, nil
	}
	text, err := l.writeDocument(f, d)
	if err != nil {
		return false, err
	}
	parsed, err := l.scratch().Parse(syntax.Source{Text: text, JSON: d.JSON})
	if err != nil || parsed.Layout.HasComment(0, len(text)) {
		return false, err
	}
	for key, value := range tree.Fields(parsed.Root) {
		switch key {
		case "apiVersion", "kind", krm.ItemsField:
		case "metadata":
			// kubectl gives each list that it prints a resourceVersion.
			for field := range tree.Fields(value) {
				if field != "resourceVersion" {
					return false, nil
				}
			}
		default:
			return false, nil
		}
	}
	return true, nil
}

// takeComments empties a file that has nothing but comments left, and returns those with a blank line below them.
func (f *file) takeComments() string {
	if f.isJSON() || f.firstList() != nil {
		return ""
	}
	var comments strings.Builder
	take := func(text string) {
		if strings.Contains(text, "#") {
			comments.WriteString(strings.TrimRight(bareDocument(text, false, 0, "\n"), "\n") + "\n\n")
		}
	}
	take(f.header)
	for _, d := range f.docs {
		take(d.Text)
	}
	f.header, f.docs = "", nil
	return comments.String()
}

func (m *mover) putIn(name string) error {
	l, resources, f := m.list, m.arriving[name], m.existing[name]
	switch {
	case m.renamed[name] != nil:
		m.renamed[name].wasRenamed = true
		l.files = append(l.files, &file{name: name, formerly: m.renamed[name]})
		return nil
	case f == nil:
		f = &file{name: name, wasEmpty: true}
		l.files = append(l.files, f)
	case f.inclusion == passedOver, !l.plain && (f.plain || f.holdsKustomization()):
		refusal := fault.Request("%s is not a file of Kubernetes resources, so nothing can be added to it", name)
		return fault.InFile(resources[0].Blame(resources[0].ID, refusal), name)
	}
	if f.wasEmpty && isJSONName(name) {
		f.becomeEmptyJSON()
		if l.plain {
			f.format = jsonStream
		}
	}
	f.prefersList = true
	slices.SortStableFunc(resources, byIndex)
	return l.add(f, resources)
}

func (f *file) holdsKustomization() bool {
	return krm.ImpliedByName(f.name) != nil && slices.ContainsFunc(f.resources(nil), func(r *Resource) bool { return r.Group() == krm.KustomizeGroup })
}

// becomeEmptyJSON gives a file without content a place for one JSON value.
func (f *file) becomeEmptyJSON() {
	f.text, f.header = "{}"+f.eol(), ""
	f.format, f.wasEmpty = jsonValue, false
	f.docs, f.spans = nil, []syntax.Span{{End: len("{}")}}
}
