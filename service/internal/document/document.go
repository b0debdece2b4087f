// Package document turns text into resources and back, keeping every byte that
// was not changed.
//
// A resource is normally just its text and its identity. A tree is built when
// something asks for it, and is dropped once its changes are spliced into the
// text. Sorting and filtering only move texts.
package document

import (
	"iter"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// List is the resources of one call. After an error it must be dropped.
type List struct {
	budget *budget.Budget
	log    *fault.Log
	files  []*file
	// folder is whether the files are named, and a filename moves a resource among them.
	folder bool
	// plain is whether its files were read with Input.Plain.
	plain bool
	// unplaced holds a folder's new resources until they are given to their files.
	unplaced *file
	// keptTrees parses the trees that live as long as the list.
	keptTrees *syntax.Parser
	// envelopes parses the JSON objects whose items the workers read.
	envelopes *syntax.Parser
	workers   []*worker
	// skipped holds the optional files that were passed over.
	skipped []Input
	// tracksLines is whether a changed resource remembers the lines that it had in the input.
	tracksLines, alwaysTracksLines bool
}

func newList(b *budget.Budget, log *fault.Log) *List {
	return &List{budget: b, log: log, keptTrees: syntax.NewParser(b), envelopes: syntax.NewParser(b)}
}

// InFolder reports whether filenames move resources, instead of annotating them.
func (l *List) InFolder() bool { return l.folder }

// TrackLines says whether resources that are changed now will be visited again.
// If so they remember their lines in the input, which costs a little time.
func (l *List) TrackLines(track bool) { l.tracksLines = track || l.alwaysTracksLines }

// KeepTrackingLines is for a caller that will visit the resources after all steps.
func (l *List) KeepTrackingLines() { l.tracksLines, l.alwaysTracksLines = true, true }

// doc is a YAML document or a JSON value. It is a resource, a list of them, or empty.
type doc struct {
	syntax.Source
	// slot is its index in the file's spans, or -1.
	slot     int
	resource *Resource
	list     *itemList
}

// itemList is a document with items. Either each item has a span of the
// document's text, or, where items share anchors or cannot be told apart by
// their lines, the document is held as one tree.
type itemList struct {
	items      []*Resource
	rearranged bool

	// text is that of a YAML document whose items have spans.
	text  string
	spans []syntax.Span
	// at is the offset of the key "items" in YAML, and of its value in JSON.
	at int

	// whole is the document as it was read, if it is held as one tree, and envelope is that tree as it is now, but for its items.
	whole    source.Value
	envelope *yaml.Node

	// header is the list's own.
	header krm.Header
}

func (d *doc) resources() []*Resource {
	switch {
	case d.list != nil:
		return d.list.items
	case d.resource != nil:
		return []*Resource{d.resource}
	}
	return nil
}

// count returns the number of resources in the document.
func (d *doc) count() int {
	switch {
	case d.list != nil:
		return len(d.list.items)
	case d.resource != nil:
		return 1
	}
	return 0
}

func (d *doc) isEmpty() bool { return d.list == nil && d.resource == nil }

// HasEncrypted reports whether some resource has the block that SOPS adds.
func (l *List) HasEncrypted() bool {
	for r := range l.All() {
		if r.Encrypted {
			return true
		}
	}
	return false
}

// Len returns the number of resources.
func (l *List) Len() int {
	count := 0
	for _, f := range l.files {
		for _, d := range f.docs {
			count += d.count()
		}
	}
	return count
}

// All iterates over the resources in order. The list must not be rearranged meanwhile.
func (l *List) All() iter.Seq[*Resource] {
	return func(yield func(*Resource) bool) {
		for _, f := range l.files {
			for _, d := range f.docs {
				if slices.ContainsFunc(d.resources(), func(r *Resource) bool { return !yield(r) }) {
					return
				}
			}
		}
	}
}

// Resources returns the resources in order.
func (l *List) Resources() []*Resource {
	all := make([]*Resource, 0, l.Len())
	for _, f := range l.files {
		all = f.resources(all)
	}
	return all
}
