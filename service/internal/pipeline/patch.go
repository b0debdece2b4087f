package pipeline

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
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
			actions[i], err = c.edit(spec)
		}
		if err := cmp.Or(err, c.Budget.Err()); err != nil {
			return Step{}, fault.InEdit(err, i)
		}
		actions[i].picks, actions[i].edit = picks, new(i)
		if spec.GetSetImage() != nil && picks.NamesKind(definitionKind) {
			// The defaults in a schema may have images, which are changed only if they are asked for.
			actions[i].accepts = nil
		}
	}
	conclude := func(t *tally) ([]*krmdv1.Outcome, error) {
		err := c.checkMatches(specs[:t.firstFailed()], actions, t)
		return outcomes(t), cmp.Or(err, t.failure)
	}
	return c.editingStep(conclude, actions...), nil
}

// edit checks an edit, and returns its action with the edit's options.
func (c *Call) edit(spec *krmdv1.Edit) (action, error) {
	a, err := c.action(spec)
	if err != nil {
		return action{}, err
	}
	a.ifPresent, a.followAliases, a.fitType = spec.GetIfPresent(), spec.GetFollowAliases(), spec.GetFitType()
	a.path, err = edit.PathOf(spec)
	a.reach = wholeResources
	if a.path.Len() > 0 && spec.GetInsert() == nil && spec.GetSetDefault() == nil || spec.GetSetLabels() != nil {
		a.reach = alsoPatches
	}
	// An expression can read the whole resource, wherever it writes.
	if a.path.IsBelow(yaml.MetadataField) && spec.GetCustom() == nil {
		a.inMetadata = true
	}
	switch {
	case a.followAliases:
		// An alias can stand anywhere.
		a.extent = anything
	case a.path.Len() > 0:
		a.extent = extentOf(a.path)
	case spec.GetJsonPatch() != nil:
		a.extent, err = c.extentOfJSONPatch(spec.GetJsonPatch())
	}
	if err == nil && a.ifPresent && a.path.Len() == 0 {
		err = fault.Request("only an action that has a path, such as update, can be limited to where that is present")
	}
	return a, err
}

// checkMatches reports the edits that matched no resource, and the searches that found nothing.
func (c *Call) checkMatches(specs []*krmdv1.Edit, actions []action, t *tally) error {
	for i, spec := range specs {
		path := actions[i].path
		c.checkStars(path, new(i))
		var finding fault.Finding
		var refusal error
		switch {
		case t.matched(i) == 0:
			finding = fault.Findingf(fault.NoMatch, "edit %d matched no resource", i)
			refusal = apierror.Newf(apierror.NoMatch, "the selector matched no resource, and a match is required")
		case spec.GetSetImage() != nil && !t.reached(i):
			finding = fault.Findingf(fault.NoMatch, "edit %d found no such image or container", i)
			refusal = apierror.Newf(apierror.NoMatch, "no selected resource has that image or container, and a match is required")
		case actions[i].searches() && !t.reached(i):
			finding = fault.Findingf(fault.NoMatch, "edit %d found nothing at %s", i, path).At(path.String(), 0)
			refusal = fault.InPath(apierror.Newf(apierror.NoMatch, "no selected resource has it, and a match is required"), path.String())
		default:
			continue
		}
		if spec.GetRequireMatch() {
			return fault.InEdit(refusal, i)
		}
		finding.Edit = new(i)
		c.Log.Add(finding)
	}
	return nil
}

// checkStars reports a path that was probably meant as a search. editIndex may be nil.
func (c *Call) checkStars(path keypath.Path, editIndex *int) {
	if path.HasStars() {
		finding := fault.Findingf(fault.DoubtfulPath, "%s: %s", path, keypath.StarsAdvice).At(path.String(), 0)
		finding.Edit = editIndex
		c.Log.Add(finding)
	}
}

// action checks the action of an edit. Those that need nothing but a tree are left to the package edit.
func (c *Call) action(spec *krmdv1.Edit) (action, error) {
	switch given := spec.GetAction().(type) {
	case *krmdv1.Edit_SetFilename:
		return c.setFilename(given.SetFilename)
	case *krmdv1.Edit_SetImage:
		return c.setImage(given.SetImage)
	case *krmdv1.Edit_SetLabels:
		return c.setLabels(given.SetLabels)
	case *krmdv1.Edit_FluxPatch:
		return c.addToFlux(flux.Patch(c.Budget, given.FluxPatch))
	case *krmdv1.Edit_HelmValues:
		return c.addToFlux(flux.HelmValues(c.Budget, given.HelmValues))
	case *krmdv1.Edit_StrategicMerge:
		return c.strategicMerge(given.StrategicMerge)
	}
	change, err := edit.Compile(c.Budget, c.Expressions, spec)
	switch {
	case spec.GetCustom() != nil, spec.GetJsonPatch() != nil:
		return onTreeInSecret(change), err
	case spec.GetDrop() != nil:
		// Among ciphertexts it would find no equal element, and say nothing.
		return action{apply: func(v *visit) (bool, error) {
			if v.cursor.Encrypted {
				c.wantsKeys.Store(true)
			}
			return v.run(change)
		}}, err
	}
	return onTree(change), err
}
