// Package document turns text into resources and back, keeping every byte that
// was not changed.
//
// A resource is normally just its text and its identity. A tree is built when
// something asks for it, and is dropped once its changes are spliced into the
// text. Sorting and filtering only move texts.
package document

import (
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/syntax"
)

// List is the resources of one call. After an error it must be dropped.
type List struct {
	budget *budget.Budget
	files  []*file
	// folder is whether the files are named, and a filename moves a resource among them.
	folder bool
	// arrivals holds a folder's new resources until they are placed.
	arrivals *file
	// keeper parses the trees that live as long as the list.
	keeper  *syntax.Parser
	workers []*worker
	// guardsBookkeeping is whether edits must leave an orchestrator's annotations in place.
	guardsBookkeeping bool
}

// file is one text: a YAML stream, or a JSON object or array.
type file struct {
	name   string
	source string
	// text is source without byte order marks, and with LF for lone CR line ends.
	text   string
	marks  string
	crOnly bool
	json   bool
	array  bool
	// header is the comment at the top of a stream, which stays there.
	header string
	docs   []*doc
	// spans are where the documents of a JSON file stood.
	spans []syntax.Span
	// startsMarked is whether the first document had a "---".
	startsMarked bool
	wasEmpty     bool
	rearranged   bool
	// prefersList is set for a file of a folder. If it is JSON and outgrows its one
	// object, it becomes a v1 List, since neither kubectl nor kustomize reads an array.
	prefersList bool
	// skipped is set for an optional file that holds something other than resources.
	skipped bool

	// mayHaveComments is set once resources are released, for the warning if one has to be written afresh.
	mayHaveComments bool
	// anchors holds the anchors in use, each with the last number tried as its suffix.
	anchors map[string]int

	styleOnce sync.Once
	style     emit.Style
}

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

	spans []syntax.Span
	// keyAt and listAt are the offsets of the key "items" and of its value.
	keyAt, listAt int

	whole syntax.Tree
	// results are added to the results of a list that is held whole.
	results []*yaml.Node
}

// form is how a resource is held.
type form uint8

const (
	asDocument form = iota // the text of a YAML document or JSON object
	asItem                 // the lines of a block list's element, with its dash
	asNode                 // a node of its list's tree
)

// ID identifies a resource. A field that is missing or not a string is empty.
type ID struct{ APIVersion, Kind, Name, Namespace string }

// Group returns the API group, which is empty for the core group.
func (id ID) Group() string {
	group, _, found := strings.Cut(id.APIVersion, "/")
	if !found {
		return ""
	}
	return group
}

func (id ID) String() string {
	kind := id.Kind
	if kind == "" {
		kind = "resource"
	}
	switch {
	case id.Name == "":
		return "unnamed " + kind
	case id.Namespace == "":
		return kind + " " + id.Name
	}
	return kind + " " + id.Namespace + "/" + id.Name
}

// Resource is one Kubernetes object.
type Resource struct {
	ID
	source syntax.Source
	node   *yaml.Node
	// from is the file that it was read from, and lead the comments above it there, once it has left.
	from *file
	lead string
	// destination is the file of the folder that it has been assigned to, if any.
	destination *Destination
	// warnings wait here until a parallel visit is over, so that their order is fixed.
	warnings []string
	// slot is its index in its list's spans or tree, or -1 if it came from elsewhere.
	slot    int
	form    form
	changed bool
	// foreign is whether it came from elsewhere than where it now stands.
	foreign bool
}

// Destination is a file and a position among the resources that move there.
type Destination struct {
	File  string
	Index int
}

// resourceBytes is the memory that a resource takes beside its text, while it is read and written.
const resourceBytes = 700

// Blame says that err is about this resource.
func (r *Resource) Blame(err error) error {
	if err == nil {
		return nil
	}
	return fault.Amend(fault.In(err, r.String()), func(e *apierror.Error) {
		e.Resource = r.String()
		switch {
		case r.from.name == "" && r.foreign:
			e.Line = 0 // which would be a line of another text
		case e.Line == 0:
			e.Line = r.source.Line
		}
		e.File = r.from.name
	})
}

func (f *file) fileStyle() emit.Style {
	f.styleOnce.Do(func() { f.style = emit.DetectStyle(f.text) })
	return f.style
}

func (f *file) eol() string {
	if eol := emit.LineEnding(f.text); eol != "" {
		return eol
	}
	return "\n"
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

func (d *doc) isEmpty() bool { return d.list == nil && d.resource == nil }

func (f *file) resources(all []*Resource) []*Resource {
	for _, d := range f.docs {
		if d.resource != nil {
			all = append(all, d.resource)
		} else if d.list != nil {
			all = append(all, d.list.items...)
		}
	}
	return all
}

// Resources returns the resources in order.
func (l *List) Resources() []*Resource {
	count := 0
	for _, f := range l.files {
		for _, d := range f.docs {
			count += len(d.resources())
		}
	}
	all := make([]*Resource, 0, count)
	for _, f := range l.files {
		all = f.resources(all)
	}
	return all
}
