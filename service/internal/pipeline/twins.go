package pipeline

import (
	"cmp"
	"path"
	"slices"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
)

// identity is what a cluster knows a resource by. The version is no part of it, and a missing namespace is the default one.
type identity struct{ group, kind, namespace, name string }

// identityOf returns false for a resource without a name, such as one with generateName, which is nothing's twin.
func identityOf(id krm.ID) (identity, bool) {
	return identity{id.Group(), id.Kind, krm.NamespaceOrDefault(id.Namespace), id.Name}, id.Name != ""
}

// home is what only one resource may have. In a folder each directory is a world of its own, as an overlay is.
type home struct {
	identity
	directory string
}

func homeOf(list *document.List, id krm.ID, file string) home {
	h := home{}
	h.identity, _ = identityOf(id)
	if list.InFolder() {
		h.directory = path.Dir(file)
	}
	return h
}

// arrival is how a resource came to its home.
type arrival struct {
	// from is its home in the input, or nil if a step has added it.
	from *home
	step *int
}

// noteArrival records that the running step has given a resource its home. left is nil for a new resource.
func (c *Call) noteArrival(r *document.Resource, left *home) {
	if c.arrivals == nil {
		c.arrivals = map[*document.Resource]arrival{}
	}
	if earlier, moved := c.arrivals[r]; moved && left != nil {
		left = earlier.from
	}
	c.arrivals[r] = arrival{left, c.Log.Step}
}

// reportDuplicates reports the resources that have come to share a home. Those that
// shared one in the input, as a resource and its patch do, are not the call's doing.
func (c *Call) reportDuplicates(list *document.List) {
	if len(c.arrivals) == 0 {
		return
	}
	originOf := func(r *document.Resource, now home) *home {
		if a, arrived := c.arrivals[r]; arrived {
			return a.from
		}
		return &now
	}
	firsts := make(map[home]*document.Resource, list.Len())
	for r := range list.All() {
		if !c.isWhole(r) {
			continue
		}
		now := homeOf(list, r.ID, list.FileOf(r))
		first := firsts[now]
		if first == nil || r.Name == "" {
			firsts[now] = r
			continue
		}
		mine, theirs := originOf(r, now), originOf(first, now)
		if mine != nil && theirs != nil && *mine == *theirs {
			continue
		}
		advice := "rename or remove one"
		if mine == nil || theirs == nil {
			advice = "rename one, or let add replace the old one"
		}
		finding := fault.Findingf(fault.Duplicate, "another resource has the same kind, namespace and name; %s", advice)
		finding.Step = cmp.Or(c.arrivals[r].step, c.arrivals[first].step)
		c.Log.Add(r.Locate(finding))
	}
}

// twin is a resource that a new one of its identity might replace, and its file, if it has one.
type twin struct {
	*document.Resource
	file string
}

// findTwins returns the resources whose identities are wanted, in order.
func findTwins(list *document.List, wanted func(krm.ID) bool) ([]twin, error) {
	var twins []twin
	err := list.EachInOrder(func(cursor *document.Cursor) error {
		if !wanted(cursor.ID) {
			return nil
		}
		file, err := selector.FileOf(cursor)
		twins = append(twins, twin{cursor.Resource, file})
		return cursor.Blame(cursor.ID, err)
	})
	return twins, err
}

// meantBy returns those twins that a resource for the given file replaces: the ones in that
// file, or else in its directory. The file may be empty. It refuses twins in several files.
func meantBy(file string, twins []twin) ([]twin, error) {
	if file != "" {
		file = path.Clean(file)
		isElsewhere := func(t twin) bool { return t.file != "" && path.Dir(t.file) != path.Dir(file) }
		if slices.ContainsFunc(twins, func(t twin) bool { return t.file == file }) {
			isElsewhere = func(t twin) bool { return t.file != file }
		}
		twins = slices.DeleteFunc(slices.Clone(twins), isElsewhere)
	}
	for _, t := range twins {
		if t.file != twins[0].file {
			refusal := apierror.Newf(apierror.Conflict, "it is in both %s and %s; give the filename of the one to replace",
				cmp.Or(twins[0].file, "the list"), cmp.Or(t.file, "the list"))
			return nil, t.Blame(t.ID, refusal)
		}
	}
	return twins, nil
}
