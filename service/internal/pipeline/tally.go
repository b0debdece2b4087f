package pipeline

import (
	"sync"
	"sync/atomic"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// effect is what was done to one resource. reached is whether the action's path led anywhere in it.
type effect struct{ matched, reached, changed bool }

type counts struct {
	matched, changed atomic.Int64
	reached          atomic.Bool
}

// tally is what a series of actions did. Visits of different resources may use it at once.
type tally struct {
	byAction   []counts
	byResource []effect

	// The failure that counts is that of the earliest action, on the earliest resource.
	failedAction   atomic.Int64
	mu             sync.Mutex
	failedResource int
	failure        error
}

func newTally(actions, resources int) *tally {
	t := &tally{byAction: make([]counts, actions), byResource: make([]effect, resources)}
	t.failedAction.Store(int64(actions))
	return t
}

func (t *tally) count(action, resource int, e effect) {
	if e.matched {
		t.byAction[action].matched.Add(1)
		t.byResource[resource].matched = true
	}
	if e.reached && !t.reached(action) {
		t.byAction[action].reached.Store(true)
	}
	if e.changed {
		t.byAction[action].changed.Add(1)
		t.byResource[resource].changed = true
	}
}

func (t *tally) matched(action int) int { return int(t.byAction[action].matched.Load()) }

func (t *tally) reached(action int) bool { return t.byAction[action].reached.Load() }

// total returns one outcome, which counts each resource once.
func (t *tally) total() []*krmdv1.Outcome {
	matched, changed := 0, 0
	for _, e := range t.byResource {
		if e.matched {
			matched++
		}
		if e.changed {
			changed++
		}
	}
	return outcome(matched, changed)
}

// each returns an outcome for each action.
func (t *tally) each() []*krmdv1.Outcome {
	var all []*krmdv1.Outcome
	for i := range t.byAction {
		all = append(all, outcome(t.matched(i), int(t.byAction[i].changed.Load()))...)
	}
	return all
}

// firstFailed returns the earliest action that has failed so far, or the number of actions.
func (t *tally) firstFailed() int { return int(t.failedAction.Load()) }

func (t *tally) hasFailed() bool { return t.firstFailed() < len(t.byAction) }

func (t *tally) fail(action, resource int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if action < t.firstFailed() || action == t.firstFailed() && resource < t.failedResource {
		t.failedAction.Store(int64(action))
		t.failedResource, t.failure = resource, err
	}
}
