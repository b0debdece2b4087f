package pipeline

import (
	"cmp"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
)

// checkGroups reports a selector whose kind is both that of a kustomization file and another group's,
// as Kustomization is Flux's too. What suits the one ruins the other.
func (c *Call) checkGroups(list *document.List, picks *selector.Selector) error {
	for _, kind := range [...]string{"Kustomization", "Component"} {
		if !picks.NamesKindAlone(kind) {
			continue
		}
		var own, other *document.Resource
		err := list.EachInOrder(func(cursor *document.Cursor) error {
			if cursor.Kind != kind {
				return nil
			}
			matches, err := picks.Matches(cursor)
			switch {
			case matches && cursor.Group() != krm.KustomizeGroup:
				other = cmp.Or(other, cursor.Resource)
			case matches && krm.ImpliedByName(cursor.File()) != nil:
				own = cmp.Or(own, cursor.Resource)
			}
			return cursor.Blame(cursor.ID, err)
		})
		if err != nil {
			return err
		}
		if own != nil && other != nil {
			c.Log.Add(own.Locate(fault.Findingf(fault.Ambiguous,
				"the kind %s selects both this file of kustomize and resources of %s; give the selector a group", kind, other.GroupName())))
		}
	}
	return nil
}
