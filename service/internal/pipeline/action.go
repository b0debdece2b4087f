package pipeline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// action is something to do to a resource, and the resources that it is for.
type action struct {
	// apply reports whether it changed the resource. It is called for several at once.
	apply func(*visit) (changed bool, err error)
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

// applyTo tests the resource, and applies the action if it matches.
func (a *action) applyTo(v *visit) (result effect, err error) {
	if a.isFor != nil && !v.list.IsPlain() && !a.isFor(v.id) {
		return result, nil
	}
	result.matched = true
	if a.picks != nil && !a.picks.NeedsOnlyID() {
		result.matched, err = a.picks.Matches(v)
	}
	if result.matched {
		v.edit, v.env.IfPresent, v.env.FollowAliases, v.env.Reached = a.edit, a.ifPresent, a.followAliases, 0
		v.env.FitType, v.env.Unsearched = a.fitType, unsearched(a.picks, v.id)
		reported := len(v.env.Findings)
		result.changed, err = a.apply(v)
		result.reached = v.env.Reached > 0
		for i := reported; i < len(v.env.Findings); i++ {
			v.env.Findings[i].Edit = a.edit
		}
	}
	if err != nil {
		return result, err
	}
	return result, v.env.Budget.Err()
}

// report is what the visit of a resource left to say. It waits until all visits are over, so that the order is fixed.
type report struct {
	index    int
	resource *document.Resource
	findings []fault.Finding
	anchors  []anchorWrite
	// left is the home that the resource had, if the visit gave it another.
	left *home
}

// pass takes each resource through several actions at once, so that its tree is
// built once and dropped soon. No action sees another resource, so the result is
// that of applying one action after another to the whole list.
type pass struct {
	call    *Call
	list    *document.List
	kinds   *schema.Kinds
	tally   *tally
	actions []action
	// first is the index of the pass's first action in the tally.
	first      int
	inMetadata bool

	mu      sync.Mutex
	reports []report
}

// applyAll applies actions to a list. A failure of an action is in the tally, and any other is the error.
func (c *Call) applyAll(list *document.List, actions []action) (*tally, error) {
	t := newTally(len(actions), list.Len())
	for _, a := range actions {
		// An action that knows its own kinds cannot take the wrong one.
		if a.accepts != nil && !a.accepts(krm.ID{APIVersion: krm.KustomizeGroup + "/v1beta1", Kind: "Kustomization"}) {
			continue
		}
		if err := c.checkGroups(list, a.picks); err != nil {
			return t, err
		}
	}
	// An alias in one resource can follow an anchor in another only between two passes.
	shared := slices.ContainsFunc(actions, func(a action) bool { return a.followAliases }) && list.SharesAnchors()
	// The guard of encrypted resources looks at whole trees.
	inMetadata := keepToMetadata(actions) && c.guard.judge == nil
	var kinds *schema.Kinds
	if inMetadata && !list.IsPlain() {
		// Every kind has the same metadata, so the list's definitions need not be read.
		kinds = schema.NewKinds(c.Budget, c.Table)
	} else {
		kinds = c.kindsOf(list)
	}
	first := 0
	for i, a := range actions {
		isLast := i == len(actions)-1
		endsPass := isLast || shared && a.followAliases
		if !endsPass {
			continue
		}
		if !isLast {
			list.TrackLines(true)
		}
		p := pass{call: c, list: list, kinds: kinds, tally: t, actions: actions[first : i+1], first: first, inMetadata: inMetadata}
		if err := p.run(); err != nil || t.failure != nil {
			return t, err
		}
		first = i + 1
	}
	return t, nil
}

// applyOne is applyAll for a step that is one action.
func (c *Call) applyOne(list *document.List, a action) (*tally, error) {
	t, err := c.applyAll(list, []action{a})
	return t, cmp.Or(t.failure, err)
}

func (p *pass) run() error {
	if err := p.list.EachWith(p.newVisitor); err != nil || p.tally.failure != nil {
		return err
	}
	slices.SortFunc(p.reports, func(a, b report) int { return a.index - b.index })
	settleSharedAnchors(p.list, p.reports)
	for _, r := range p.reports {
		for _, finding := range r.findings {
			p.call.Log.Add(r.resource.Locate(finding))
		}
		if r.left != nil {
			p.call.noteArrival(r.resource, r.left)
		}
	}
	return nil
}

// newVisitor returns the function with which one goroutine visits its resources.
func (p *pass) newVisitor() func(*document.Cursor) error {
	v, counts := &visit{call: p.call, list: p.list, kinds: p.kinds, inMetadata: p.inMetadata}, p.tally.newSheet()
	return func(cursor *document.Cursor) error { return p.visit(v, counts, cursor) }
}

func (p *pass) visit(v *visit, counts *sheet, cursor *document.Cursor) error {
	// Most resources match no action, and need no visit.
	begun, id := false, &cursor.ID
	formerID, formerFile := cursor.ID, cursor.File()
	// refusedBy is the last selector that the identity has failed. Edits in a row often share one.
	var refusedBy *selector.Selector
	for i := range p.actions {
		picks := p.actions[i].picks
		if picks != nil && (picks == refusedBy || !picks.MatchesID(*id)) {
			refusedBy = picks
			continue
		}
		if accepts := p.actions[i].accepts; accepts != nil && !accepts(*id) {
			continue
		}
		if only := p.actions[i].only; only != nil && !only[cursor.Resource] {
			continue
		}
		if p.first+i > p.tally.firstFailed() {
			break
		}
		if !begun {
			v.begin(cursor)
			begun = true
			id = &v.id
		}
		// The action may change the identity, so the selectors have to test it again.
		refusedBy = nil
		v.action = p.first + i
		result, err := p.actions[i].applyTo(v)
		if err != nil {
			return p.fail(p.first+i, v, err)
		}
		counts.count(p.first+i, cursor.Index, result)
	}
	if !begun || p.tally.hasFailed() {
		return nil
	}
	v.countFluxMoves(counts)
	if err := v.store(); err != nil {
		return v.blame(err)
	}
	var left *home
	if !p.list.IsPlain() && (cursor.ID != formerID || cursor.File() != formerFile) {
		left = new(homeOf(p.list, formerID, formerFile))
	}
	if len(v.env.Findings) > 0 || len(v.anchors) > 0 || left != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.reports = append(p.reports, report{cursor.Index, cursor.Resource, v.env.Findings, v.anchors, left})
	}
	return nil
}

// fail records a failure. The pass goes on, since an earlier action may fail on a later resource, unless the call has run out of something.
func (p *pass) fail(action int, v *visit, err error) error {
	p.tally.fail(action, v.cursor.Index, v.blame(err))
	if p.call.Budget.Err() != nil || fault.Is(err, apierror.LimitExceeded) || fault.Is(err, apierror.Overloaded) {
		return err
	}
	return nil
}
