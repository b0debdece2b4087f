package pipeline

import (
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
	"github.com/krmd/krmd/service/internal/kube/selector"
)

// A folder has files that only steer kustomize. What is meant for resources would spoil them, so they are passed over unless they are named.

// reach says which of those files an action is for.
type reach uint8

const (
	// allFiles is for the actions that know what to do with each, and for those such as substitute, to which all is text.
	allFiles reach = iota
	wholeResources
	// alsoPatches changes a value in the patch files that have it too, since those would override it.
	alsoPatches
)

// isWhole reports whether a resource is no part of kustomize's machinery.
func (c *Call) isWhole(r *document.Resource) bool { return c.repository.roles[r] == kustomize.Whole }

// isNamed reports whether the caller has asked for a file that is not whole by its name, or by a kind that only such files have.
func (c *Call) isNamed(r *document.Resource, picks *selector.Selector) bool {
	role := c.repository.roles[r]
	hasOwnKind := role == kustomize.Kustomization || role == kustomize.Plugin
	return picks.NamesOneFile() || hasOwnKind && picks.NamesKindOrGroup()
}

// reaches reports whether an action whose selector has matched applies to the visit's resource, and notes how.
func (v *visit) reaches(a *action) bool {
	c, r := v.call, v.cursor.Resource
	v.isInPatch = false
	switch role := c.repository.roles[r]; {
	case role == kustomize.Whole || a.reach == allFiles:
		return true
	case c.isNamed(r, a.picks) || role != kustomize.Patch && r.WasAskedFor():
		c.editedByName.Store(r, true)
		return true
	default:
		v.isInPatch = role == kustomize.Patch && a.reach == alsoPatches && r.Kind != ""
		return v.isInPatch
	}
}

// spareMachinery takes back the removal of the files of kustomize that a filter has not named.
// A patch may go too if all that it patches goes.
func (c *Call) spareMachinery(list *document.List, picks *selector.Selector, keep bool, remove []bool) error {
	if !c.repository.isWatched {
		return nil
	}
	model, err := c.readModel(list, bothFiles)
	if err != nil {
		return err
	}
	resources, isRemoved := list.Resources(), map[int]bool{}
	for i, r := range resources {
		isRemoved[c.repository.keys[r]] = remove[i]
	}
	for i, r := range resources {
		if remove[i] && !c.isWhole(r) {
			isSpent := c.repository.roles[r] == kustomize.Patch && r.Kind != "" && model.IsOnlyFor(c.repository.keys[r], func(key int) bool { return isRemoved[key] })
			remove[i] = isSpent || !keep && c.isNamed(r, picks)
		}
	}
	return nil
}
