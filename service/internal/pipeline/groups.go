package pipeline

import (
	"slices"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
)

// A kind can be both that of a kustomization file and another group's, as Kustomization is Flux's too.
// What suits the one ruins the other, so a selector that takes both is reported.

func kustomizeKinds() [2]string { return [...]string{"Kustomization", "Component"} }

// groups holds, for each of kustomizeKinds, the first file of kustomize that a selector has taken, and the first resource of another group.
type groups [2]struct{ own, other sighting }

// isDoubtful reports whether a selector names a kind of kustomize without a group.
func isDoubtful(picks *selector.Selector, kind string) bool {
	kinds := kustomizeKinds()
	return slices.Contains(kinds[:], kind) && picks.NamesKindAlone(kind)
}

// note records a selected resource whose kind is doubtful. The resources must come in their order.
func (g *groups) note(cursor *document.Cursor, id krm.ID) {
	kinds := kustomizeKinds()
	first := &g[slices.Index(kinds[:], id.Kind)]
	switch isOwn := id.Group() == krm.KustomizeGroup; {
	case !isOwn && first.other.resource == nil:
		first.other = sighting{cursor.Resource, cursor.Index, id}
	case isOwn && first.own.resource == nil && krm.ImpliedByName(cursor.File()) != nil:
		first.own = sighting{cursor.Resource, cursor.Index, id}
	}
}

// include adds what another goroutine has noted.
func (g *groups) include(part *groups) {
	earlier := func(a, b sighting) sighting {
		if a.resource == nil || b.resource != nil && b.index < a.index {
			return b
		}
		return a
	}
	for i := range g {
		g[i].own, g[i].other = earlier(g[i].own, part[i].own), earlier(g[i].other, part[i].other)
	}
}

func (c *Call) reportGroups(g groups) {
	for _, first := range g {
		if first.own.resource != nil && first.other.resource != nil {
			c.Log.Add(first.own.locate(fault.Findingf(fault.Ambiguous,
				"the kind %s selects both this file of kustomize and resources of %s; %s",
				first.own.id.Kind, first.other.id.GroupName(), apierror.SelectGroup.Advice())))
		}
	}
}

// checkGroups is for a step that selects by itself. The selectors of actions are checked as they are applied.
func (c *Call) checkGroups(list *document.List, picks *selector.Selector) error {
	if kinds := kustomizeKinds(); !slices.ContainsFunc(kinds[:], picks.NamesKindAlone) {
		return nil
	}
	var selected groups
	err := list.EachInOrder(func(cursor *document.Cursor) error {
		if !isDoubtful(picks, cursor.Kind) {
			return nil
		}
		matches, err := picks.Matches(cursor)
		if matches {
			selected.note(cursor, cursor.ID)
		}
		return cursor.Blame(cursor.ID, err)
	})
	c.reportGroups(selected)
	return err
}
