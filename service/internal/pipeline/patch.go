package pipeline

import (
	"cmp"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/flux"
	"github.com/krmd/krmd/service/internal/kube"
)

// Patch returns the step that applies edits, with an outcome for each.
func (c *Call) Patch(specs []*krmdv1.Edit) (Step, error) { return c.patch(specs, (*tally).each) }

func (c *Call) patch(specs []*krmdv1.Edit, outcomes func(*tally) []*krmdv1.Outcome) (Step, error) {
	if err := c.count(len(specs)); err != nil {
		return Step{}, err
	}
	actions := make([]action, len(specs))
	for i, spec := range specs {
		picks, err := c.selector(spec.GetSelector())
		if err == nil {
			actions[i], err = c.action(spec)
		}
		if err := cmp.Or(err, c.Budget.Err()); err != nil {
			return Step{}, fault.InEdit(err, i)
		}
		actions[i].picks, actions[i].edit, actions[i].followAliases = picks, new(i), spec.GetFollowAliases()
	}
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.applyAll(list, actions)
		if err == nil {
			err = c.checkMatches(specs[:t.firstFailed()], t)
			if err != nil {
				return nil, err
			}
		}
		if t.failure != nil {
			return nil, fault.InEdit(t.failure, t.firstFailed())
		}
		return outcomes(t), err
	}
	return Step{Run: run, admissible: true}, nil
}

// checkMatches reports the edits that matched no resource.
func (c *Call) checkMatches(specs []*krmdv1.Edit, t *tally) error {
	for i, spec := range specs {
		if t.matched(i) > 0 {
			continue
		}
		if spec.GetRequireMatch() {
			return fault.InEdit(apierror.Newf(apierror.NoMatch, "the selector matched no resource, and requireMatch is set"), i)
		}
		finding := fault.Findingf(fault.NoMatch, "edit %d matched no resource", i)
		finding.Edit = new(i)
		c.Log.Add(finding)
	}
	return nil
}

// action checks the action of an edit. Those that need nothing but a tree are left to the package edit.
func (c *Call) action(spec *krmdv1.Edit) (action, error) {
	switch given := spec.GetAction().(type) {
	case *krmdv1.Edit_SetFilename:
		return c.setFilename(given.SetFilename)
	case *krmdv1.Edit_FluxPatch:
		return c.addToFlux(flux.Patch(c.Budget, given.FluxPatch))
	case *krmdv1.Edit_HelmValues:
		return c.addToFlux(flux.HelmValues(c.Budget, given.HelmValues))
	case *krmdv1.Edit_StrategicMerge:
		merge, err := kube.StrategicMerge(c.Budget, given.StrategicMerge)
		return onTree(merge), err
	}
	change, err := edit.Compile(c.Budget, c.Expressions, spec)
	return onTree(change), err
}

// editing returns the step that is one action.
func (c *Call) editing(a action) Step {
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.applyOne(list, a)
		return t.total(), err
	}
	return Step{Run: run, admissible: true}
}

func (c *Call) substitute(spec *krmdv1.SubstituteStep) (Step, error) {
	replace, err := edit.Substitute(spec.GetVariables())
	return c.editing(action{apply: func(v *visit) (bool, error) {
		if !v.cursor.MayContain("$") {
			return false, nil
		}
		return v.run(replace)
	}}), err
}
