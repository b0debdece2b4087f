package document

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// This file is the fields beside items that a KRM function reads and writes.

func (f *file) firstList() *doc {
	if i := slices.IndexFunc(f.docs, func(d *doc) bool { return d.list != nil }); i >= 0 {
		return f.docs[i]
	}
	return nil
}

// FunctionConfig returns the functionConfig of the ResourceList, or nil. From
// then on the list acts for a KRM function, whose edits must leave the
// orchestrator's annotations in place.
func (l *List) FunctionConfig() (*yaml.Node, error) {
	l.guardsBookkeeping = true
	d := l.files[0].firstList()
	if d == nil {
		return nil, nil
	}
	envelope := d.list.whole
	if envelope.Root == nil {
		// Blank lines in place of the items keep the lines of what follows them.
		items := d.Text[d.list.spans[0].Start:d.list.spans[len(d.list.spans)-1].End]
		var err error
		if envelope, err = l.keeper.Parse(d.envelope(strings.Repeat("\n", strings.Count(items, "\n")))); err != nil {
			return nil, err
		}
	}
	if config := tree.Get(envelope.Root, "functionConfig"); !tree.IsUnset(config) {
		return config, nil
	}
	return nil, nil
}

// ReadOrEmpty reads a ResourceList, and returns an empty list for any other text.
func ReadOrEmpty(b *budget.Budget, text string) *List {
	l, err := Read(b, Input{Text: text})
	if err != nil || l.files[0].firstList() == nil {
		l = newList(b)
		l.files = []*file{{}}
	}
	return l
}

// AddResults appends to the results of a list that has not been changed.
func (l *List) AddResults(results []*yaml.Node) error {
	f := l.files[0]
	var err error
	if d := f.firstList(); d == nil {
		err = l.becomeList(f)
	} else {
		err = l.readWhole(f, d)
	}
	if err == nil {
		list := f.firstList().list
		list.results, list.rearranged = results, true
	}
	return err
}

// withResults returns the root of a list with its new results.
func (list *itemList) withResults(root *yaml.Node) *yaml.Node {
	if len(list.results) == 0 {
		return root
	}
	return tree.Put(root, "results", tree.List(slices.Concat(tree.Elements(tree.Get(root, "results")), list.results)...))
}
