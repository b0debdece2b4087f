package pipeline

import (
	"cmp"
	"slices"
	"sync"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/kube/selector"
)

// stage is one step's share of a pass.
type stage struct {
	actions []action
	tally   *tally
	// first is the index of the first action in the tally.
	first int
	// step is the index of the step, or nil outside a sequence.
	step *int
}

// pass takes each resource through the actions of several steps at once, so that its tree is
// built once and dropped soon. No action sees another resource, so the result is
// that of applying one action after another to the whole list.
type pass struct {
	call   *Call
	list   *document.List
	kinds  *schema.Kinds
	stages []stage
	// inMetadata is whether all the actions keep to metadata, so that the rest of a resource need not be parsed.
	inMetadata bool
	// storesAnchors is whether a resource with anchors is stored after each step. Only its text says which aliases are left.
	storesAnchors bool

	mu      sync.Mutex
	reports []report
}

func (c *Call) newPass(list *document.List, stages []stage) *pass {
	// The guard of encrypted resources looks at whole trees.
	p := &pass{call: c, list: list, stages: stages, inMetadata: c.guard.judge == nil}
	inText := false
	for _, s := range stages {
		p.inMetadata = p.inMetadata && keepToMetadata(s.actions)
		inText = inText || slices.ContainsFunc(s.actions, func(a action) bool { return a.inText })
	}
	p.storesAnchors = len(stages) > 1 && list.MayHaveAnchors()
	if p.storesAnchors || len(stages) > 1 && inText {
		list.TrackLines(true)
	}
	if p.inMetadata && !list.IsPlain() {
		// Every kind has the same metadata, so the list's definitions need not be read.
		p.kinds = schema.NewKinds(c.Budget, c.Table)
	} else {
		p.kinds = c.kindsOf(list)
	}
	return p
}

// applyAll applies the actions of the running step to a list. A failure of an action is in the tally, and any other is the error.
func (c *Call) applyAll(list *document.List, actions []action) (*tally, error) {
	t := newTally(len(actions), list.Len())
	// An alias in one resource can follow an anchor in another only between two passes.
	shared := slices.ContainsFunc(actions, func(a action) bool { return a.followAliases }) && list.SharesAnchors()
	p := c.newPass(list, []stage{{actions: actions, tally: t, step: c.Log.Step}})
	first := 0
	for i, a := range actions {
		isLast := i == len(actions)-1
		rest := actions[i+1:]
		endsPass := isLast || shared && a.followAliases || len(rest) > 0 && rest[0].needsToSee(list)
		if !endsPass {
			continue
		}
		if !isLast {
			list.TrackLines(true)
		}
		p.stages[0].actions, p.stages[0].first = actions[first:i+1], first
		if err := p.prepare(); err != nil {
			return t, err
		}
		if err := p.run(); err != nil || t.failure != nil {
			return t, err
		}
		first = i + 1
	}
	c.publish(t)
	return t, nil
}

// applyOne is applyAll for a step that is one action.
func (c *Call) applyOne(list *document.List, a action) (*tally, error) {
	t, err := c.applyAll(list, []action{a})
	return t, cmp.Or(err, t.failure)
}

// prepare lets the first action of the pass see the list. A step may run again on another list, so its own actions stay as they are.
func (p *pass) prepare() error {
	s := &p.stages[0]
	if !s.actions[0].needsToSee(p.list) {
		return nil
	}
	s.actions = slices.Clone(s.actions)
	first := &s.actions[0]
	err := first.prepare(p.list, first)
	if err != nil && first.edit != nil {
		return fault.InEdit(err, *first.edit)
	}
	return err
}

// run visits the resources, and leaves what there is to say in the tallies.
func (p *pass) run() error {
	p.reports = nil
	if err := p.list.EachWith(p.newVisitor); err != nil {
		return p.firstFailureOr(err)
	}
	// Those of one resource stay in the order in which its visit made them.
	slices.SortStableFunc(p.reports, func(a, b report) int { return a.index - b.index })
	followOrReportSharedAliases(p.list, p.reports)
	for _, r := range p.reports {
		r.tally.reports = append(r.tally.reports, r)
	}
	return nil
}

// firstFailureOr is for a pass that an error has cut short. The failure of an action says more than that error.
func (p *pass) firstFailureOr(err error) error {
	for _, s := range p.stages {
		if s.tally.failure != nil {
			return inStep(s.tally.failure, s.step)
		}
	}
	return err
}

// inStep names the step of an error, unless it has one. step may be nil.
func inStep(err error, step *int) error {
	return fault.Amend(err, func(e *apierror.Error) { e.Step = cmp.Or(e.Step, step) })
}

// newVisitor returns the function with which one goroutine visits its resources.
func (p *pass) newVisitor() func(*document.Cursor) error {
	v, workerTallies := &visit{call: p.call, list: p.list, pass: p}, make([]*workerTally, len(p.stages))
	for i, s := range p.stages {
		workerTallies[i] = s.tally.forWorker()
	}
	return func(cursor *document.Cursor) error { return p.visit(v, workerTallies, cursor) }
}

func (p *pass) visit(v *visit, workerTallies []*workerTally, cursor *document.Cursor) error {
	// Most resources match no action, and need no visit.
	begun, id := false, &cursor.ID
	// refusedBy is the last selector that the identity has failed. Edits in a row often share one.
	var refusedBy *selector.Selector
	for at := range p.stages {
		s, entered := &p.stages[at], false
		for i := range s.actions {
			a := &s.actions[i]
			if a.picks != nil && (a.picks == refusedBy || !a.picks.MatchesID(*id)) {
				refusedBy = a.picks
				continue
			}
			if a.accepts != nil && !a.accepts(*id) || a.only != nil && !a.only[cursor.Resource] {
				continue
			}
			if s.first+i > s.tally.firstFailed() {
				break
			}
			if !begun {
				v.begin(cursor)
				begun, id = true, &v.id
			}
			if !entered {
				v.beginStep(s, workerTallies[at])
				entered = true
			}
			// The action may change the identity, so the selectors have to test it again.
			refusedBy = nil
			v.action = s.first + i
			if err := a.applyTo(v); err != nil {
				return p.fail(v, a, err)
			}
		}
		if s.tally.hasFailed() {
			return nil
		}
		if !entered {
			continue
		}
		if err := v.endStep(); err != nil {
			return inStep(v.blame(err), s.step)
		}
	}
	if !begun {
		return nil
	}
	return v.blame(v.store())
}

// fail records a failure. The pass goes on, since an earlier action may fail on a later resource, unless the call has run out of something.
func (p *pass) fail(v *visit, a *action, err error) error {
	failure := v.blame(err)
	if a.edit != nil {
		failure = fault.InEdit(failure, *a.edit)
	}
	v.stage.tally.fail(v.action, v.cursor.Index, failure)
	if p.call.Budget.Err() != nil || fault.Is(err, apierror.LimitExceeded) || fault.Is(err, apierror.Overloaded) {
		return err
	}
	return nil
}
