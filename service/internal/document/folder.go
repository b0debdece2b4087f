package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/syntax"
)

// ReadFolder reads named files, each of which keeps its own form.
func ReadFolder(b *budget.Budget, log *fault.Log, inputs []Input) (*List, error) {
	l := newList(b, log)
	l.folder, l.unplaced = true, &file{}
	for _, in := range inputs {
		f, err := l.readFile(in, true)
		if err := cmp.Or(err, b.Err()); err != nil {
			return nil, err
		}
		l.files = append(l.files, f)
	}
	l.files = append(l.files, l.unplaced)
	return l, nil
}

// Join reads named files as one YAML stream.
func Join(b *budget.Budget, log *fault.Log, inputs []Input) (*List, error) {
	l := newList(b, log)
	joined := &file{rearranged: true}
	for _, in := range inputs {
		f, err := l.readFile(in, false)
		if err := cmp.Or(err, b.Err()); err != nil {
			return nil, err
		}
		if !f.json {
			joined.text = cmp.Or(joined.text, f.text)
			joined.docs = append(joined.docs, f.docs...)
			continue
		}
		for _, r := range f.release(func(*Resource) bool { return true }) {
			joined.docs = append(joined.docs, &doc{resource: r, slot: -1})
		}
	}
	l.files = []*file{joined}
	return l, nil
}

// Output is a file of a folder that changed or is new.
type Output struct {
	Name, Text string
	// Emptied is whether nothing but white space and separators is left of it.
	Emptied bool
	// Sources are the other files from which it received resources.
	Sources []string
}

// WriteFolder moves resources to their files, and returns the files that changed.
func (l *List) WriteFolder() ([]Output, error) {
	if err := l.moveResources(); err != nil {
		return nil, err
	}
	var outputs []Output
	total := 0
	for _, f := range l.files {
		text, err := l.writeFile(f)
		if err != nil {
			return nil, fault.InFile(err, f.name)
		}
		if text == f.input {
			continue
		}
		total += len(text)
		if total > l.budget.ResultBytes {
			return nil, l.budget.TooLarge()
		}
		emptied := len(f.resources(nil)) == 0 && strings.Trim(text[len(f.marks):], "-.{} \t\r\n") == ""
		outputs = append(outputs, Output{Name: f.name, Text: text, Emptied: emptied, Sources: f.sources()})
	}
	return outputs, nil
}

func (l *List) moveResources() error {
	moving := map[string][]*Resource{}
	byName := map[string]*file{}
	for _, f := range l.files {
		byName[f.name] = f
		for _, r := range f.release(func(r *Resource) bool { return f == l.unplaced || r.File() != f.name }) {
			if r.File() == "" && len(l.files) > 2 {
				return r.Blame(r.ID, fault.Request("a new resource needs a filename when there are several files"))
			}
			if r.destination == nil {
				r.destination = &destination{file: l.files[0].name}
			}
			moving[r.File()] = append(moving[r.File()], r)
		}
	}
	l.files = l.files[:len(l.files)-1]
	for _, name := range slices.Sorted(maps.Keys(moving)) {
		resources, f := moving[name], byName[name]
		switch {
		case f == nil:
			f = &file{name: name, wasEmpty: true}
			l.files = append(l.files, f)
		case f.skipped:
			return fault.InFile(resources[0].Blame(resources[0].ID, fault.Request("%s is not a file of Kubernetes resources, so nothing can be added to it", name)), name)
		}
		if f.wasEmpty && isJSONName(name) {
			f.becomeEmptyJSON()
			f.objectStream = l.plain
		}
		f.prefersList = true
		slices.SortStableFunc(resources, func(a, b *Resource) int { return a.destination.index - b.destination.index })
		if err := l.add(f, resources); err != nil {
			return err
		}
	}
	return nil
}

// becomeEmptyJSON gives a file without content a place for one JSON value.
func (f *file) becomeEmptyJSON() {
	f.text, f.header = "{}"+f.eol(), ""
	f.json, f.objectStream, f.wasEmpty = true, false, false
	f.docs, f.spans = nil, []syntax.Span{{End: len("{}")}}
}

// sources returns the names of the files that f has received resources from.
func (f *file) sources() []string {
	var names []string
	for _, r := range f.resources(nil) {
		if r.from != f && r.from.name != "" {
			names = append(names, r.from.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
