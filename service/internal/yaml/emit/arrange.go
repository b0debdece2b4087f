package emit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// member is an entry of a collection: a key and its value, or an element, whose key is nil.
type member struct{ key, value *yaml.Node }

func (w *writer) members(collection *yaml.Node) []member {
	if collection.Kind != yaml.SequenceNode {
		return w.pairs(collection.Content)
	}
	all := w.Workspace.members.Take(len(collection.Content))
	for i, element := range collection.Content {
		all[i].value = element
	}
	return all
}

func (w *writer) pairs(keysAndValues []*yaml.Node) []member {
	all := w.Workspace.members.Take(len(keysAndValues) / 2)
	for i := range all {
		all[i] = member{keysAndValues[2*i], keysAndValues[2*i+1]}
	}
	return all
}

func (m member) origin() int {
	if m.key != nil {
		return tree.Origin(m.key)
	}
	return tree.Origin(m.value)
}

// trace returns, for each member after a change, its index before or -1, and
// for each member before, whether it is still there.
func (w *writer) trace(before, after []member) (sources []int, kept []bool) {
	sources, kept = w.Workspace.sources.Take(len(after)), w.Workspace.kept.Take(len(before))
	next := 0
	for i, m := range after {
		// Most members follow the one that they followed before, which saves the search.
		at := next
		found := next < len(before) && before[next].origin() == m.origin()
		if !found {
			at, found = slices.BinarySearchFunc(before, m.origin(), func(b member, origin int) int { return b.origin() - origin })
		}
		if !found || kept[at] {
			sources[i] = -1
			continue
		}
		sources[i] = at
		kept[at] = true
		next = at + 1
	}
	return sources, kept
}
