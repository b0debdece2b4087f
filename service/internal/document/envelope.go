package document

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// This file reads and writes the fields that a list has beside its items.

func (f *file) firstList() *doc {
	if i := slices.IndexFunc(f.docs, func(d *doc) bool { return d.list != nil }); i >= 0 {
		return f.docs[i]
	}
	return nil
}

// HasEnvelope reports whether the resources stand in a list, which can have other fields too.
func (l *List) HasEnvelope() bool { return l.files[0].firstList() != nil }

// Field returns a field of the first list's envelope, or nil.
func (l *List) Field(key string) (*yaml.Node, error) {
	d := l.files[0].firstList()
	switch {
	case d == nil:
		return nil, nil
	case d.list.envelope != nil:
		return tree.Get(d.list.envelope, key), nil
	}
	// Blank lines in place of the items keep the lines of what follows them.
	items := d.Text[d.list.spans[0].Start:d.list.spans[len(d.list.spans)-1].End]
	envelope, err := l.keptTrees.Parse(d.envelope(strings.Repeat("\n", strings.Count(items, "\n"))))
	return tree.Get(envelope.Root, key), err
}

// AppendToField adds elements to a field of the envelope, in a list that has not
// been changed. A text with no content becomes a ResourceList.
func (l *List) AppendToField(key string, elements []*yaml.Node) error {
	f := l.files[0]
	var err error
	if d := f.firstList(); d == nil {
		err = l.becomeList(f)
	} else {
		err = l.readWhole(f, d)
	}
	if err != nil || len(elements) == 0 {
		return err
	}
	list := f.firstList().list
	all := slices.Concat(tree.Elements(tree.Get(list.envelope, key)), elements)
	list.envelope, list.rearranged = tree.Put(list.envelope, key, tree.List(all...)), true
	return nil
}
