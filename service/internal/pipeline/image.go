package pipeline

import (
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

func (c *Call) setImage(spec *krmdv1.SetImage) (action, error) {
	change, err := transform.SetImage(spec)
	// It has the same faults, which are reported once.
	plainChange, _ := transform.SetPlainImage(spec)
	inResource := func(v *visit) (bool, error) {
		// An earlier edit may have added containers that the text does not have yet.
		if v.root == nil && !transform.MayHaveImages(v.cursor.MayContain) {
			return false, nil
		}
		if v.list.IsPlain() {
			return v.run(plainChange)
		}
		return v.run(change)
	}
	prepare := func(list *document.List, a *action) (err error) {
		inLayers := kustomize.ImageChange{InResource: change, Entries: transform.NewImageEntries(spec), Image: spec.GetName(), Container: spec.GetContainer()}
		inLayers.Model, err = c.readModel(list, bothFiles)
		if err == nil && (!a.picks.IsEmpty() || spec.GetContainer() != "") {
			err = c.findImageUses(list, a.picks, spec.GetContainer(), &inLayers)
		}
		isSelected := func(key int) bool { return inLayers.IsSelected == nil || inLayers.IsSelected[key] }
		if err == nil && inLayers.Model.OverwritesImages() {
			var holders map[int]bool
			holders, err = c.findReached(list, change)
			inLayers.HasImage = func(key int) bool { return holders[key] && isSelected(key) }
		}
		a.only = map[*document.Resource]bool{}
		for r := range list.All() {
			key := c.repository.keys[r]
			a.only[r] = err == nil && (c.isWhole(r) && isSelected(key) || inLayers.Action(key) != nil)
		}
		a.picks, a.reach = nil, allFiles
		a.apply = func(v *visit) (changed bool, err error) {
			if c.isWhole(v.cursor.Resource) && isSelected(v.key()) {
				changed, err = inResource(v)
			}
			if err != nil {
				return false, err
			}
			changedToo, err := v.runIfAny(inLayers.Action(v.key()))
			return changed || changedToo, err
		}
		return err
	}
	return action{accepts: transform.MayHavePods, apply: inResource, extent: content, prepare: prepare, preparesIf: c.hasLayers}, err
}

// findReached returns the keys of the resources in which an action would find something.
func (c *Call) findReached(list *document.List, action edit.Action) (map[int]bool, error) {
	reached := map[int]bool{}
	return reached, list.EachInOrder(func(cursor *document.Cursor) error {
		trial := edit.Env{Budget: c.Budget, Memory: cursor.Memory()}
		root, err := cursor.Root()
		if err == nil && c.isWhole(cursor.Resource) {
			_, err = trial.Run(action, root)
		}
		reached[c.repository.keys[cursor.Resource]] = trial.Reached > 0
		return cursor.Blame(cursor.ID, err)
	})
}

// findImageUses tells a change which containers there are, and which of them an edit is for.
func (c *Call) findImageUses(list *document.List, picks *selector.Selector, container string, change *kustomize.ImageChange) error {
	resources := list.Resources()
	uses, selected := make([][]kustomize.ImageUse, len(resources)), make([]bool, len(resources))
	err := list.Each(func(cursor *document.Cursor) error {
		matches, err := picks.Matches(cursor)
		isWhole := c.isWhole(cursor.Resource)
		selected[cursor.Index] = matches && (isWhole || c.isNamed(cursor.Resource, picks))
		if err != nil || !isWhole || !cursor.MayContain("image") {
			return cursor.Blame(cursor.ID, err)
		}
		root, err := cursor.Root()
		transform.EachContainer(root, func(name, image string) {
			uses[cursor.Index] = append(uses[cursor.Index], kustomize.ImageUse{Name: image, IsSelected: matches && (container == "" || container == name)})
		})
		return cursor.Blame(cursor.ID, err)
	})
	change.Uses, change.IsSelected = map[int][]kustomize.ImageUse{}, map[int]bool{}
	for i, r := range resources {
		key := c.repository.keys[r]
		change.Uses[key], change.IsSelected[key] = uses[i], selected[i]
	}
	return err
}
