package pipeline

import (
	"cmp"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

func (c *Call) setNamespace(spec *krmdv1.SetNamespaceStep) (Step, error) {
	planner, err := transform.SetNamespace(spec)
	if err != nil {
		return Step{}, err
	}
	return c.changingIdentities(planner, kustomize.Move{From: spec.GetFrom(), To: spec.GetNamespace()}, spec.GetSelector(), "there is no namespaced resource to move among the selected ones")
}

func (c *Call) rename(spec *krmdv1.RenameStep) (Step, error) {
	planner, err := transform.Rename(spec)
	if err != nil {
		return Step{}, err
	}
	return c.changingIdentities(planner, kustomize.Move{}, spec.GetSelector(), "there is no resource to rename among the selected ones")
}

// changingIdentities returns a step that first plans for the whole list, and then changes each resource by that plan.
func (c *Call) changingIdentities(planner transform.Planner, move kustomize.Move, spec *krmdv1.Selector, noMatch string) (Step, error) {
	if c.ForAdmission {
		return Step{}, fault.Request("it changes names or namespaces, which a webhook cannot do; use only steps that edit, such as patch")
	}
	picks, err := c.selector(spec)
	move.IsForAll = picks.IsEmpty()
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		if list.IsPlain() {
			return nil, fault.Request("it needs to know Kubernetes' kinds, so it cannot run with plain")
		}
		if err := c.checkGroups(list, picks); err != nil {
			return nil, err
		}
		var model *kustomize.Model
		if c.hasLayers(list) {
			var err error
			list.TrackLines(true)
			model, err = c.readModel(list, bothFiles)
			if err != nil {
				return nil, err
			}
		}
		resources := list.Resources()
		memory := len(resources) * budget.PlannedResourceBytes
		if err := c.Budget.Reserve(memory); err != nil {
			return nil, err
		}
		defer c.Budget.Release(memory)
		described, err := c.describeForPlan(list, picks)
		if err != nil {
			return nil, err
		}
		var renaming *kustomize.Renaming
		if model != nil {
			renaming = model.NewRenaming(described, move, c.reportAt)
			described = renaming.Resources
		}
		plan, err := planner(c.Budget, described, func(i int, err error) error { return resources[i].Blame(resources[i].ID, err) })
		if err != nil {
			return nil, err
		}
		if plan.Matched == 0 {
			c.Log.Addf(fault.NoMatch, "%s", noMatch)
			return outcome(0, 0), nil
		}
		if model == nil {
			return c.carryOut(list, plan, nil)
		}
		return c.carryOutInLayers(list, plan, model, renaming)
	}
	return c.guarded(Step{Run: run}), err
}

func (c *Call) describeForPlan(list *document.List, picks *selector.Selector) ([]transform.Resource, error) {
	kinds := c.kindsOf(list)
	described := make([]transform.Resource, len(list.Resources()))
	err := list.Each(func(cursor *document.Cursor) error {
		selected, selectorErr := picks.Matches(cursor)
		kind, err := kinds.Lookup(cursor.APIVersion, cursor.Kind)
		selected = selected && (c.isWhole(cursor.Resource) || picks.NamesFiles())
		described[cursor.Index] = transform.Resource{ID: cursor.ID, File: cursor.File(), Scope: kind.Scope, Selected: selected}
		return cursor.Blame(cursor.ID, cmp.Or(selectorErr, err))
	})
	return described, err
}

func (c *Call) carryOutInLayers(list *document.List, plan *transform.Plan, before *kustomize.Model, renaming *kustomize.Renaming) ([]*krmdv1.Outcome, error) {
	if err := renaming.Adopt(plan, c.reportAt); err != nil {
		return nil, err
	}
	outcomes, err := c.carryOut(list, plan, renaming)
	// The builds of a folder are compared when the call ends.
	if err != nil || c.repository.isWatched {
		return outcomes, err
	}
	after, err := c.readModel(list, bothFiles)
	if err != nil {
		return nil, err
	}
	return outcomes, c.compareBuilds(before, after)
}

// carryOut changes each resource by the plan. renaming is nil if the list has no kustomizations.
func (c *Call) carryOut(list *document.List, plan *transform.Plan, renaming *kustomize.Renaming) ([]*krmdv1.Outcome, error) {
	c.reportMentions(list.Skipped(), plan)
	t, err := c.applyOne(list, action{apply: func(v *visit) (changed bool, err error) {
		if renaming != nil {
			changed, err = v.runIfAny(renaming.Action(v.key()))
		}
		if err != nil || !c.isWhole(v.cursor.Resource) {
			return changed, err
		}
		changedToo, err := v.runIfAny(plan.Action(v.cursor.Index, v.cursor.MayContain))
		return changed || changedToo, err
	}})
	if err != nil {
		return nil, err
	}
	return outcome(plan.Matched, int(t.total()[0].GetChanged())), nil
}
