package document

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Replace moves resources of an addition into the places of the list's own. successors has them by those that they replace.
func (l *List) Replace(addition *List, successors map[*Resource]*Resource) error {
	leaves := make(map[*Resource]bool, len(successors))
	for old, successor := range successors {
		leaves[successor] = true
		if successor.destination == nil && l.folder {
			successor.destination = cmp.Or(old.destination, &destination{file: old.File()})
		}
	}
	for _, f := range addition.files {
		f.release(func(r *Resource) bool { return leaves[r] })
	}
	for _, f := range l.files {
		for i, d := range f.docs {
			for j, old := range d.resources() {
				successor := successors[old]
				if successor == nil {
					continue
				}
				if err := l.replaceIn(f, i, j, successor); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// replaceIn puts a resource in the place of one that a document of f holds.
func (l *List) replaceIn(f *file, docIndex, itemIndex int, successor *Resource) error {
	d := f.docs[docIndex]
	if old := d.resources()[itemIndex]; f.isJSON() && !old.foreign && old.form != asNode {
		if err := l.takeOverText(old, successor); err != nil {
			return err
		}
	}
	switch {
	case d.list != nil:
		d.list.items[itemIndex] = successor
		d.list.rearranged = d.list.rearranged || successor.foreign
	default:
		d.resource = successor
		f.rearranged = f.rearranged || successor.foreign
	}
	return nil
}

// takeOverText writes a resource into the JSON text of the one that it replaces, and so keeps the file's form and indentation.
func (l *List) takeOverText(old, successor *Resource) error {
	parser := l.scratch()
	content, err := successor.standalone(parser)
	if err != nil {
		return err
	}
	value, root, err := old.open(parser)
	if err != nil {
		return err
	}
	written, err := value.Write(tree.Replace(l.budget, root, tree.Expand(content)), source.Options{Style: old.from.fileStyle})
	if err != nil {
		return err
	}
	header, destination := successor.Header, successor.destination
	*successor = *old
	successor.Header, successor.destination = header, destination
	successor.src.Text, successor.lines, successor.state = written.Text, written.Lines(), edited
	return l.budget.CountGrowth(len(written.Text) - len(old.src.Text))
}

// Files returns the resources of each file of a folder, in the order in which they will be written.
func (l *List) Files() [][]*Resource {
	var files [][]*Resource
	var moving []*Resource
	index := map[string]int{}
	for _, f := range l.files[:len(l.files)-1] {
		var staying []*Resource
		for _, r := range f.resources(nil) {
			if r.File() == f.name {
				staying = append(staying, r)
			} else {
				moving = append(moving, r)
			}
		}
		index[f.name], files = len(files), append(files, staying)
	}
	moving = l.unplaced.resources(moving)
	slices.SortStableFunc(moving, func(a, b *Resource) int { return a.destinationIndex() - b.destinationIndex() })
	for _, r := range moving {
		name := l.FileOf(r)
		if _, exists := index[name]; !exists {
			index[name], files = len(files), append(files, nil)
		}
		files[index[name]] = append(files[index[name]], r)
	}
	return files
}

func (r *Resource) destinationIndex() int {
	if r.destination == nil {
		return 0
	}
	return r.destination.index
}
