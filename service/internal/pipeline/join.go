package pipeline

import (
	"cmp"
	"slices"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// editing is a step that works on one resource at a time. Neighbouring ones share a pass over the list,
// in which each resource is parsed and written once. They give what they would give one by one.
type editing struct {
	actions []action
	// conclude says what the step did, or why it fails. It is called when the steps before it have concluded.
	conclude func(*tally) ([]*krmdv1.Outcome, error)
	// leads is whether the step must be the first of its pass.
	leads bool
}

// canJoin is false if an action has to see the whole list first.
func (e *editing) canJoin(list *document.List) bool {
	return e != nil && !slices.ContainsFunc(e.actions, func(a action) bool { return a.needsToSee(list) })
}

// maxJoinedSteps bounds the tallies of a pass, and the old trees that a visit keeps in memory.
const maxJoinedSteps = 32

// editingStep returns the step that applies actions, and then concludes.
func (c *Call) editingStep(conclude func(*tally) ([]*krmdv1.Outcome, error), actions ...action) Step {
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.applyAll(list, actions)
		if err != nil {
			return nil, err
		}
		return conclude(t)
	}
	return c.guarded(Step{Run: run, editing: &editing{actions: actions, conclude: conclude}, admissible: true})
}

// inTotal is the conclusion of a step that has nothing to add to its counts.
func inTotal(t *tally) ([]*krmdv1.Outcome, error) { return t.total(), t.failure }

// runInTurn runs the steps of a sequence, as many at once as can share a pass.
func (c *Call) runInTurn(list *document.List, steps []Step) ([]*krmdv1.Outcome, error) {
	var all []*krmdv1.Outcome
	for first := 0; first < len(steps); {
		end := first + joinable(list, steps[first:])
		list.TrackLines(end < len(steps))
		outcomes, err := c.runTogether(list, steps[first:end], first)
		if err != nil {
			return nil, err
		}
		all, first = append(all, outcomes...), end
	}
	c.Log.Step = nil
	return all, nil
}

// runTogether runs one step, or several that can share a pass. first is the index of the first in its sequence.
func (c *Call) runTogether(list *document.List, steps []Step, first int) ([]*krmdv1.Outcome, error) {
	if len(steps) == 1 {
		c.Log.Step = new(first)
		outcomes, err := steps[0].Run(list)
		return outcomes, fault.InStep(cmp.Or(err, c.Budget.Err()), first)
	}
	stages, resources := make([]stage, len(steps)), list.Len()
	for i, step := range steps {
		actions := step.editing.actions
		stages[i] = stage{actions: actions, tally: newTally(len(actions), resources), step: new(first + i)}
	}
	if err := c.newPass(list, stages).run(); err != nil {
		return nil, inStep(err, new(first))
	}
	var all []*krmdv1.Outcome
	for i, s := range stages {
		c.Log.Step = s.step
		c.publish(s.tally)
		outcomes, err := steps[i].editing.conclude(s.tally)
		if err := cmp.Or(err, c.Budget.Err()); err != nil {
			return nil, fault.InStep(err, *s.step)
		}
		all = append(all, outcomes...)
	}
	return all, nil
}

// joinable returns how many of the first steps can run together, which is at least one.
// A step is the last of them if what it does to one resource can matter to the next step's work on another.
func joinable(list *document.List, steps []Step) int {
	count := 0
	for count < min(len(steps), maxJoinedSteps) && steps[count].editing.canJoin(list) && (count == 0 || !steps[count].editing.leads) {
		count++
	}
	// Resources that share anchors are held as trees, so a pass neither parses nor writes them.
	if count < 2 || list.SharesAnchors() {
		return 1
	}
	if list.IsPlain() {
		return count
	}
	var definitions []krm.ID
	for r := range list.All() {
		// A variable may turn out to be that kind.
		if r.Kind == definitionKind || strings.Contains(r.Kind, "$") {
			definitions = append(definitions, r.ID)
		}
	}
	for i, step := range steps[:count] {
		if slices.ContainsFunc(step.editing.actions, func(a action) bool { return a.mayRedefine(definitions) }) {
			return i + 1
		}
	}
	return count
}
