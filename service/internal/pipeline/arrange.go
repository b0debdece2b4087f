package pipeline

import (
	"cmp"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/order"
	"github.com/krmd/krmd/service/internal/kube/selector"
)

// FilterSpec is a Filter request or step.
type FilterSpec interface {
	GetKeep() *krmdv1.Selector
	GetDelete() *krmdv1.Selector
}

// Filter returns the step that keeps or removes what a selector matches.
func (c *Call) Filter(spec FilterSpec) (Step, error) {
	given := cmp.Or(spec.GetKeep(), spec.GetDelete())
	if given == nil {
		return Step{}, fault.Request("give keep or delete, with a selector")
	}
	picks, err := c.selector(given)
	keep := spec.GetKeep() != nil
	return c.guarded(Step{Run: func(list *document.List) ([]*krmdv1.Outcome, error) { return c.filter(list, picks, keep) }}), err
}

func (c *Call) filter(list *document.List, picks *selector.Selector, keep bool) ([]*krmdv1.Outcome, error) {
	if err := c.checkGroups(list, picks); err != nil {
		return nil, err
	}
	each := list.Each
	if picks.NeedsOnlyID() {
		// Comparing identities is over before another core would have woken up.
		each = list.EachInOrder
	}
	resources := list.Resources()
	remove := make([]bool, len(resources))
	undecided, isBlind := make([]bool, len(resources)), make([]bool, len(resources))
	err := each(func(cursor *document.Cursor) error {
		if cursor.IsPlaceholder() {
			return nil
		}
		verdict, err := picks.Judge(cursor)
		remove[cursor.Index], undecided[cursor.Index] = verdict.Matches != keep, verdict.Undecided
		if err == nil && remove[cursor.Index] && !verdict.Undecided {
			isBlind[cursor.Index] = c.readsCiphertext(picks, cursor)
		}
		return cursor.Blame(cursor.ID, err)
	})
	if err == nil {
		err = c.spareMachinery(list, picks, keep, remove)
	}
	if err != nil {
		return nil, err
	}
	total, removed := 0, 0
	for i, r := range resources {
		if !r.IsPlaceholder() && (remove[i] || c.isWhole(r)) {
			total++
		}
		if remove[i] {
			removed++
		}
		if remove[i] && undecided[i] {
			c.Log.Add(r.Locate(fault.Findingf(fault.Undecided,
				"the filter removes it because it lacks a field that where reads; test with has(), or use .? and orValue()")))
		}
		if remove[i] && isBlind[i] {
			c.Log.Add(r.Locate(fault.Findingf(fault.Undecided, "the filter removes it by a value that where reads as ciphertext; that needs a private key")))
		}
	}
	matched := removed
	if keep {
		matched = total - removed
	}
	if matched == 0 {
		c.Log.Addf(fault.NoMatch, "the selector matched no resource")
	}
	if removed > 0 && removed == total {
		c.Log.Addf(fault.RemovedAll, "the filter removes every resource; check its selector")
	}
	return outcome(matched, removed), list.Remove(remove)
}

// SortSpec is a Sort request or step.
type SortSpec interface {
	GetOrder() string
	GetKinds() []string
	GetByName() bool
}

// Sort returns the step that orders resources.
func (c *Call) Sort(spec SortSpec) (Step, error) {
	by, err := order.New(spec.GetOrder(), spec.GetKinds(), spec.GetByName())
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		count, moved := list.Sort(func(ids []krm.ID) []int { return by.Sort(c.Budget, ids) })
		return outcome(count, moved), c.Budget.Err()
	}
	// Sorting the one object under review does nothing, which is harmless.
	return c.guarded(Step{Run: run, admissible: true}), err
}
