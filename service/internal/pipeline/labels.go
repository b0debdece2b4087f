package pipeline

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

func (c *Call) setLabels(spec *krmdv1.SetLabels) (action, error) {
	labels, err := transform.SetLabels(c.Budget, spec)
	apply := func(v *visit) (bool, error) { return v.run(labels.Action(v.id)) }
	if !spec.GetTemplates() && !spec.GetSelectors() {
		return action{apply: apply, inMetadata: true, extent: markings}, err
	}
	prepare := func(list *document.List, a *action) error { return c.takeSelectorsAlong(list, a, labels.NewPods()) }
	return action{apply: apply, prepare: prepare, extent: content}, err
}

// takeSelectorsAlong extends an action that labels pods to the selectors that would lose them, be their resources selected or not.
func (c *Call) takeSelectorsAlong(list *document.List, a *action, pods *transform.Pods) error {
	if list.IsPlain() {
		return nil
	}
	resources, err := c.findPods(list, a, pods)
	if err != nil || !pods.LoseLabels() {
		return err
	}
	follows, err := c.findFollowers(list, resources, pods)
	if err != nil {
		return err
	}
	only := map[*document.Resource]bool{}
	for i, r := range list.Resources() {
		only[r] = resources[i].Selected || follows[i]
	}
	label := a.apply
	a.picks, a.only = nil, only
	a.apply = func(v *visit) (followed bool, err error) {
		r := resources[v.cursor.Index]
		if follows[v.cursor.Index] {
			followed, err = v.run(pods.Follow(r))
		}
		if err != nil || !r.Selected {
			return followed, err
		}
		labelled, err := label(v)
		return followed || labelled, err
	}
	return nil
}

// findPods adds the pods of a list to pods, and returns its resources with whether the action is for them.
func (c *Call) findPods(list *document.List, a *action, pods *transform.Pods) ([]transform.Resource, error) {
	resources := make([]transform.Resource, list.Len())
	var mu sync.Mutex
	return resources, list.Each(func(cursor *document.Cursor) (err error) {
		r := &resources[cursor.Index]
		*r = transform.Resource{ID: cursor.ID, File: cursor.File(), Selected: a.only == nil || a.only[cursor.Resource]}
		if r.Selected && a.picks != nil {
			r.Selected, err = a.picks.Matches(cursor)
		}
		if err != nil || !transform.MayMakePods(cursor.ID, cursor.MayContain) {
			return cursor.Blame(cursor.ID, err)
		}
		root, err := cursor.Root()
		if err != nil {
			return cursor.Blame(cursor.ID, err)
		}
		mu.Lock()
		defer mu.Unlock()
		return pods.Add(c.Budget, *r, root)
	})
}

// findFollowers returns, for each resource, whether it has a selector that must follow.
func (c *Call) findFollowers(list *document.List, resources []transform.Resource, pods *transform.Pods) ([]bool, error) {
	follows := make([]bool, len(resources))
	return follows, list.Each(func(cursor *document.Cursor) error {
		if !transform.MaySelectPods(cursor.ID, cursor.MayContain) {
			return nil
		}
		var followed *yaml.Node
		trial := edit.Env{Budget: c.Budget, Memory: cursor.Memory()}
		root, err := cursor.Root()
		if err == nil {
			followed, err = trial.Run(pods.Follow(resources[cursor.Index]), root)
		}
		follows[cursor.Index] = followed != root || len(trial.Findings) > 0
		return cursor.Blame(cursor.ID, err)
	})
}
