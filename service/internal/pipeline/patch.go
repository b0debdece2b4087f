package pipeline

import (
	"sync"
	"sync/atomic"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/selector"
)

// targeted is an action and the resources that it is for.
type targeted struct {
	edit.Action
	picks *selector.Selector
}

func (t *targeted) visit(c *document.Cursor) (matched, changed bool, err error) {
	if t.Accepts != nil && !t.Accepts(c.ID) {
		return false, false, nil
	}
	if matched, err = t.picks.Matches(c); matched {
		changed, err = t.Apply(c)
	}
	if err == nil && (matched || !t.picks.NeedsOnlyID()) {
		err = c.Budget().Err()
	}
	return matched, changed, err
}

type counts struct{ matched, changed atomic.Int64 }

func (n *counts) add(matched, changed bool) {
	if matched {
		n.matched.Add(1)
	}
	if changed {
		n.changed.Add(1)
	}
}

func (n *counts) outcome() []*krmdv1.Outcome {
	return outcome(int(n.matched.Load()), int(n.changed.Load()))
}

// tally is what a series of actions did.
type tally struct {
	byAction []counts
	byAny    counts

	// The first failure is that of the earliest action on the earliest resource.
	failedAction   atomic.Int64
	mu             sync.Mutex
	failedResource int
	failure        error
}

func (t *tally) total() []*krmdv1.Outcome { return t.byAny.outcome() }

func (t *tally) each() []*krmdv1.Outcome {
	var all []*krmdv1.Outcome
	for i := range t.byAction {
		all = append(all, t.byAction[i].outcome()...)
	}
	return all
}

func (t *tally) fail(action, resource int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if earliest := int(t.failedAction.Load()); action < earliest || action == earliest && resource < t.failedResource {
		t.failedAction.Store(int64(action))
		t.failedResource, t.failure = resource, err
	}
}

// applyAll takes each resource through all the actions at once, so that its tree
// is built once and dropped soon. No action sees another resource, so the
// result is that of applying one action after another to the whole list.
func applyAll(list *document.List, actions []targeted) (*tally, error) {
	t := &tally{byAction: make([]counts, len(actions))}
	t.failedAction.Store(int64(len(actions)))
	err := list.Each(func(c *document.Cursor) error {
		anyMatched, anyChanged := false, false
		for i := range actions {
			if i > int(t.failedAction.Load()) {
				break
			}
			matched, changed, err := actions[i].visit(c)
			if err != nil {
				t.fail(i, c.Index, c.Blame(err))
				if c.Budget().Err() != nil || fault.Is(err, apierror.LimitExceeded) || fault.Is(err, apierror.Overloaded) {
					return err // no use looking on for an earlier failure
				}
				break
			}
			t.byAction[i].add(matched, changed)
			anyMatched, anyChanged = anyMatched || matched, anyChanged || changed
		}
		t.byAny.add(anyMatched, anyChanged)
		if int(t.failedAction.Load()) < len(actions) {
			c.Discard()
		}
		return nil
	})
	return t, err
}

// applyOne is applyAll for a step that is one action.
func applyOne(list *document.List, action targeted) (*tally, error) {
	t, err := applyAll(list, []targeted{action})
	if t.failure != nil {
		return nil, t.failure
	}
	return t, err
}

// Patch returns the step that applies edits, with an outcome for each.
func (k *Compiler) Patch(specs []*krmdv1.Edit) (Step, error) { return k.patch(specs, (*tally).each) }

func (k *Compiler) patch(specs []*krmdv1.Edit, report func(*tally) []*krmdv1.Outcome) (Step, error) {
	if err := k.count(len(specs)); err != nil {
		return nil, err
	}
	actions := make([]targeted, len(specs))
	for i, spec := range specs {
		var err error
		if actions[i].picks, err = k.selector(spec.GetSelector()); err == nil {
			actions[i].Action, err = edit.Compile(k.Budget, k.Expressions, spec)
		}
		if err != nil {
			return nil, fault.InEdit(err, i)
		}
	}
	return func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := applyAll(list, actions)
		failed := int(t.failedAction.Load())
		for i := 0; i < failed && err == nil; i++ {
			if t.byAction[i].matched.Load() > 0 {
				continue
			}
			if specs[i].GetRequireMatch() {
				return nil, fault.InEdit(apierror.Newf(apierror.NoMatch, "the selector matched no resource, and requireMatch is set"), i)
			}
			k.Budget.Warnf("edit %d matched no resource", i)
		}
		if t.failure != nil {
			return nil, fault.InEdit(t.failure, failed)
		}
		return report(t), err
	}, nil
}
