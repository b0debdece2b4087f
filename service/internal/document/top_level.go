package document

import (
	"iter"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/kube/krm"
)

// This file is for programs such as sops, which read only the top level of a file's first document.

// NeedFirstDocument has the documents of comments at the top of the resource's file lose their separators, if it follows them.
func (r *Resource) NeedFirstDocument() { r.needsFirstDocument = true }

func (f *file) joinLeadingComments() {
	first := slices.IndexFunc(f.docs, func(d *doc) bool { return !d.isEmpty() })
	if first < 1 || f.docs[first].resource == nil || !f.docs[first].resource.needsFirstDocument {
		return
	}
	var header strings.Builder
	header.WriteString(bareDocument(f.header, false, 0, f.eol()))
	for _, d := range f.docs[:first] {
		header.WriteString(bareDocument(d.Text, false, 0, f.eol()))
	}
	f.header, f.docs = header.String(), f.docs[first:]
	f.startsMarked, f.rearranged = true, true
}

// Wrapped iterates over the resources that will be stored inside a list, or among others in a file of JSON.
// Outside a folder that is so only in a list such as kubectl's, since a ResourceList or an array merely carries resources.
func (l *List) Wrapped() iter.Seq[*Resource] {
	wraps := map[string]bool{}
	for _, f := range l.files {
		d := f.firstList()
		wraps[f.name] = d != nil && (l.folder || d.list.header.Kind != krm.ListKind) || l.folder && f.format == jsonArray
	}
	counts := map[string]int{}
	for r := range l.All() {
		counts[l.FileOf(r)]++
	}
	return func(yield func(*Resource) bool) {
		for r := range l.All() {
			name := ""
			if l.folder {
				name = l.FileOf(r)
			}
			if (wraps[name] || isJSONName(name) && counts[name] > 1) && !yield(r) {
				return
			}
		}
	}
}

// ChangedEncryptedLists iterates over the files and lines of the lists that have a sops block of their own, and have changed.
func (l *List) ChangedEncryptedLists() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, f := range l.files {
			leaves := func(r *Resource) bool { return l.folder && r.File() != f.name }
			for _, d := range f.docs {
				if d.list == nil || !d.list.header.Encrypted {
					continue
				}
				if (d.changed() || slices.ContainsFunc(d.list.items, leaves)) && !yield(f.name, d.Line) {
					return
				}
			}
		}
	}
}
