package pipeline

import (
	"sync"
	"sync/atomic"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// effect is what was done to one resource. reached is whether the action's path led anywhere in it.
type effect struct{ matched, reached, changed bool }

type counts struct {
	matched, changed int
	reached          bool
	// groups is nil unless the action has selected a resource of a doubtful kind.
	groups *groups
}

// workerTally is one goroutine's part of a tally. If they shared their counts, the cores would fight over them.
type workerTally struct {
	byAction   []counts
	byResource []effect
}

// tally is what the actions of a step did. Visits of different resources may use it at once.
type tally struct {
	actions       int
	byResource    []effect
	workerTallies []*workerTally
	// reports is filled in when a pass is over.
	reports []report

	// The failure that counts is that of the earliest action, on the earliest resource.
	failedAction   atomic.Int64
	mu             sync.Mutex
	failedResource int
	failure        error
}

func newTally(actions, resources int) *tally {
	t := &tally{actions: actions, byResource: make([]effect, resources)}
	t.failedAction.Store(int64(actions))
	return t
}

func (t *tally) forWorker() *workerTally {
	s := &workerTally{make([]counts, t.actions), t.byResource}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.workerTallies = append(t.workerTallies, s)
	return s
}

func (s *workerTally) count(action, resource int, e effect) {
	if e.matched {
		s.byAction[action].matched++
		s.byResource[resource].matched = true
	}
	if e.reached {
		s.byAction[action].reached = true
	}
	if e.changed {
		s.byAction[action].changed++
		s.byResource[resource].changed = true
	}
}

func (s *workerTally) groups(action int) *groups {
	if s.byAction[action].groups == nil {
		s.byAction[action].groups = &groups{}
	}
	return s.byAction[action].groups
}

func (t *tally) groups(action int) groups {
	var all groups
	for _, s := range t.workerTallies {
		if part := s.byAction[action].groups; part != nil {
			all.include(part)
		}
	}
	return all
}

// sum adds up the workers' tallies, once the visits are over.
func (t *tally) sum(action int) counts {
	var sum counts
	for _, s := range t.workerTallies {
		part := s.byAction[action]
		sum = counts{matched: sum.matched + part.matched, changed: sum.changed + part.changed, reached: sum.reached || part.reached}
	}
	return sum
}

func (t *tally) matched(action int) int { return t.sum(action).matched }

func (t *tally) reached(action int) bool { return t.sum(action).reached }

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
	for i := range t.actions {
		sum := t.sum(i)
		all = append(all, outcome(sum.matched, sum.changed)...)
	}
	return all
}

// firstFailed returns the earliest action that has failed so far, or the number of actions.
func (t *tally) firstFailed() int { return int(t.failedAction.Load()) }

func (t *tally) hasFailed() bool { return t.firstFailed() < t.actions }

func (t *tally) fail(action, resource int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if action < t.firstFailed() || action == t.firstFailed() && resource < t.failedResource {
		t.failedAction.Store(int64(action))
		t.failedResource, t.failure = resource, err
	}
}
