package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
)

// ReadFolder reads named files, each of which keeps its own form.
func ReadFolder(b *budget.Budget, log *fault.Log, inputs []Input) (*List, error) {
	return ReadFolderPast(b, log, inputs, func(_ Input, err error) error { return err })
}

// ReadFolderPast is ReadFolder that asks unreadable about each file that it cannot read. If that returns nil, the file counts as skipped.
func ReadFolderPast(b *budget.Budget, log *fault.Log, inputs []Input, unreadable func(Input, error) error) (*List, error) {
	l := newList(b, log)
	l.folder, l.unplaced = true, &file{}
	for _, in := range inputs {
		f, err := l.readFile(in, true)
		if err != nil {
			f, err = &file{name: in.Name, input: in.Text, inclusion: passedOver}, unreadable(in, err)
		}
		if err := cmp.Or(err, b.Err()); err != nil {
			return nil, err
		}
		l.files = append(l.files, f)
	}
	l.files = append(l.files, l.unplaced)
	return l, nil
}

// EmptyFolder returns a folder with no files.
func EmptyFolder(b *budget.Budget, log *fault.Log, plain bool) *List {
	l := newList(b, log)
	l.folder, l.plain, l.unplaced = true, plain, &file{}
	l.files = []*file{l.unplaced}
	return l
}

// Join reads named files as one YAML stream. A lone file keeps its own form, unless it is optional:
// the form of a folder's result should not depend on how many files happen to be in it.
func Join(b *budget.Budget, log *fault.Log, inputs []Input) (*List, error) {
	if len(inputs) == 1 && !inputs[0].Optional {
		return Read(b, log, inputs[0])
	}
	l := newList(b, log)
	joined := &file{rearranged: true}
	for _, in := range inputs {
		f, err := l.readFile(in, false)
		if err := cmp.Or(err, b.Err()); err != nil {
			return nil, err
		}
		if !f.isJSON() {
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

// Skipped returns the optional files that were passed over.
func (l *List) Skipped() []Input { return l.skipped }

// FileOf returns the file that a resource will be written to. A new one that names none goes to a folder's only file.
func (l *List) FileOf(r *Resource) string { return cmp.Or(r.File(), l.files[0].name) }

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
		output, err := l.outputOf(f)
		if err != nil {
			return nil, fault.InFile(err, f.name)
		}
		if output.Text == f.input {
			continue
		}
		total += len(output.Text)
		if total > l.budget.ResultBytes {
			return nil, l.budget.TooLarge()
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

func (l *List) outputOf(f *file) (Output, error) {
	if f.wasRenamed {
		return Output{Name: f.name, Emptied: true}, nil
	}
	if f.formerly != nil {
		text, err := l.writeFile(f.formerly)
		return Output{Name: f.name, Text: text, Sources: []string{f.formerly.name}}, err
	}
	text, err := l.writeFile(f)
	if err != nil {
		return Output{}, err
	}
	content := strings.TrimLeft(text, "\ufeff")
	emptied := len(f.resources(nil)) == 0 && strings.Trim(content, "-.{} \t\r\n") == ""
	return Output{Name: f.name, Text: text, Emptied: emptied, Sources: f.sources()}, nil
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
