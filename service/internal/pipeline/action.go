package pipeline

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// action is something to do to a resource, and the resources that it is for.
type action struct {
	// apply reports whether it changed the resource. It is called for several at once.
	apply func(*visit) (changed bool, err error)
	// prepare, if set, is called with the list as the actions before this one have left it. It may set the fields of its action,
	// for which it is given a copy. Such an action cannot share a pass with those before it.
	prepare func(*document.List, *action) error
	// preparesIf, if set, says for which lists prepare is needed.
	preparesIf func(*document.List) bool
	// accepts, if set, narrows picks to the kinds that the action knows.
	accepts func(krm.ID) bool
	// only, if set, holds the resources that the action is for.
	only map[*document.Resource]bool
	// isFor, if set, narrows picks to the resources that the action itself names. Plain documents have no names.
	isFor func(krm.ID) bool
	// picks is nil for every resource.
	picks *selector.Selector
	// edit is the action's index among the edits of its step, or nil if the step has none.
	edit *int
	// path is the zero Path for an action on the whole resource.
	path                              keypath.Path
	ifPresent, followAliases, fitType bool
	// inMetadata is whether apply reads only the header and metadata, and writes only within metadata.
	inMetadata bool
	// inText is whether apply depends on how the text spells its scalars, so that the steps before it have to be written first.
	inText bool
	extent extent
	reach  reach
}

func (a *action) needsToSee(list *document.List) bool {
	return a.prepare != nil && (a.preparesIf == nil || a.preparesIf(list))
}

// keepToMetadata reports whether actions and their selectors need no other part of a resource.
func keepToMetadata(actions []action) bool {
	return !slices.ContainsFunc(actions, func(a action) bool { return !a.inMetadata || !a.picks.NeedsOnlyMetadata() })
}

// searches reports whether the action passes over what it does not find, so that a typing mistake would go unnoticed.
func (a *action) searches() bool { return a.ifPresent || a.path.Searches() }

func setOf(resources []*document.Resource) map[*document.Resource]bool {
	set := make(map[*document.Resource]bool, len(resources))
	for _, r := range resources {
		set[r] = true
	}
	return set
}

// onTree returns the action that runs an edit.Action.
func onTree(change edit.Action) action {
	return action{apply: func(v *visit) (bool, error) { return v.run(change) }}
}

// applyTo tests the resource, applies the action if it matches, and counts what it did.
func (a *action) applyTo(v *visit) error {
	if a.isFor != nil && !v.list.IsPlain() && !a.isFor(v.id) {
		return nil
	}
	if a.picks != nil && !a.picks.NeedsOnlyID() {
		if matches, err := a.picks.Matches(v); err != nil || !matches {
			return cmp.Or(err, v.env.Budget.Err())
		}
	}
	if v.call.repository.isWatched && !v.reaches(a) {
		return nil
	}
	if isDoubtful(a.picks, v.id.Kind) {
		v.workerTally.groups(v.action).note(v.cursor, v.id)
	}
	v.edit, v.env.IfPresent, v.env.FollowAliases, v.env.Reached = a.edit, a.ifPresent || v.isInPatch, a.followAliases, 0
	v.mayChangeID = v.mayChangeID || !a.extent.keepsIdentity()
	v.env.FitType, v.env.Unsearched = a.fitType, unsearched(a.picks, v.id)
	reported := len(v.env.Findings)
	changed, err := a.apply(v)
	if err != nil {
		return err
	}
	for i := reported; i < len(v.env.Findings); i++ {
		v.env.Findings[i].Edit = a.edit
	}
	v.workerTally.count(v.action, v.cursor.Index, effect{matched: true, reached: v.env.Reached > 0, changed: changed})
	return v.env.Budget.Err()
}
