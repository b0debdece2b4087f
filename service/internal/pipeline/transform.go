package pipeline

import (
	"cmp"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

func (c *Call) setNamespace(spec *krmdv1.SetNamespaceStep) (Step, error) {
	planner, err := transform.SetNamespace(spec)
	if err != nil {
		return Step{}, err
	}
	return c.changingIdentities(planner, spec.GetSelector(), "there is no namespaced resource to move among the selected ones")
}

func (c *Call) rename(spec *krmdv1.RenameStep) (Step, error) {
	planner, err := transform.Rename(spec)
	if err != nil {
		return Step{}, err
	}
	return c.changingIdentities(planner, spec.GetSelector(), "there is no resource to rename among the selected ones")
}

// changingIdentities returns a step that first plans for the whole list, and then changes each resource by that plan.
func (c *Call) changingIdentities(planner transform.Planner, spec *krmdv1.Selector, noMatch string) (Step, error) {
	if c.ForAdmission {
		return Step{}, fault.Request("it changes names or namespaces, which a webhook cannot do; use only steps that edit, such as patch")
	}
	picks, err := c.selector(spec)
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		if list.IsPlain() {
			return nil, fault.Request("it needs to know Kubernetes' kinds, so it cannot run with plain")
		}
		if err := c.checkGroups(list, picks); err != nil {
			return nil, err
		}
		resources := list.Resources()
		memory := len(resources) * transform.BytesPerResource
		if err := c.Budget.Reserve(memory); err != nil {
			return nil, err
		}
		defer c.Budget.Release(memory)
		described, err := c.describeForPlan(list, picks)
		if err != nil {
			return nil, err
		}
		plan, err := planner(c.Budget, described, func(i int, err error) error { return resources[i].Blame(resources[i].ID, err) })
		if err != nil {
			return nil, err
		}
		if plan.Matched == 0 {
			c.Log.Addf(fault.NoMatch, "%s", noMatch)
			return outcome(0, 0), nil
		}
		return c.carryOut(list, plan)
	}
	return c.guarded(Step{Run: run}), err
}

func (c *Call) describeForPlan(list *document.List, picks *selector.Selector) ([]transform.Resource, error) {
	kinds := c.kindsOf(list)
	described := make([]transform.Resource, len(list.Resources()))
	err := list.Each(func(cursor *document.Cursor) error {
		selected, selectorErr := picks.Matches(cursor)
		kind, err := kinds.Lookup(cursor.APIVersion, cursor.Kind)
		described[cursor.Index] = transform.Resource{ID: cursor.ID, File: cursor.File(), Scope: kind.Scope, Selected: selected}
		return cursor.Blame(cursor.ID, cmp.Or(selectorErr, err))
	})
	return described, err
}

func (c *Call) carryOut(list *document.List, plan *transform.Plan) ([]*krmdv1.Outcome, error) {
	c.reportMentions(list.Skipped(), plan)
	t, err := c.applyOne(list, action{apply: func(v *visit) (bool, error) {
		change := plan.Action(v.cursor.Index, v.cursor.MayContain)
		if change == nil {
			return false, nil
		}
		return v.run(change)
	}})
	if err != nil {
		return nil, err
	}
	return outcome(plan.Matched, int(t.total()[0].GetChanged())), nil
}
