package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// replaceIn gives each resource of an addition the place of its twin, and appends those that have none.
func (c *Call) replaceIn(list, addition *document.List) ([]*krmdv1.Outcome, error) {
	count := len(addition.Resources())
	if err := c.dropRepetitions(addition); err != nil {
		return nil, err
	}
	successors, err := pairTwins(list, addition)
	if err != nil {
		return nil, err
	}
	replaced, err := c.readReplaced(list, successors)
	if err != nil {
		return nil, err
	}
	// A twin with the same data stays, with its own layout and comments.
	same := make([]bool, len(addition.Resources()))
	changed := len(same)
	err = addition.EachInOrder(func(cursor *document.Cursor) error {
		old, hasTwin := replaced[cursor.Resource]
		if !hasTwin {
			return nil
		}
		equal, err := c.inheritHostAnnotations(addition, cursor, old.root)
		if err != nil || !equal {
			return cursor.Blame(cursor.ID, err)
		}
		same[cursor.Index] = true
		delete(successors, old.Resource)
		if cursor.File() == "" || !old.MoveTo(krm.Placement{File: cursor.File()}) {
			changed--
		}
		return nil
	})
	if err != nil {
		return nil, inAddedText(err)
	}
	if err := addition.Remove(same); err != nil {
		return nil, err
	}
	if err := list.Replace(addition, successors); err != nil {
		return nil, err
	}
	for old, successor := range successors {
		c.repository.noteSuccessor(old, successor)
		// It takes over the old one's place, and so makes no new duplicate.
		c.arrivals[successor] = arrival{from: new(homeOf(list, old.ID, old.File()))}
	}
	return outcome(count, changed), list.Append(addition)
}

// dropRepetitions leaves the last of the added resources that have one identity, as if each had replaced the one before.
func (c *Call) dropRepetitions(addition *document.List) error {
	resources := addition.Resources()
	drop, seen := make([]bool, len(resources)), map[identity]bool{}
	for i, r := range slices.Backward(resources) {
		id, named := identityOf(r.ID)
		drop[i] = named && seen[id]
		seen[id] = true
		if drop[i] {
			c.Log.Add(r.Locate(fault.Findingf(fault.Duplicate, "a later one of those that are added has the same kind, namespace and name; remove one")))
		}
	}
	return addition.Remove(drop)
}

// pairTwins returns the added resources by those that they replace.
func pairTwins(list, addition *document.List) (map[*document.Resource]*document.Resource, error) {
	added, err := findTwins(addition, func(id krm.ID) bool { return id.Name != "" })
	if err != nil {
		return nil, inAddedText(err)
	}
	candidates := make(map[identity][]twin, len(added))
	for _, r := range added {
		id, _ := identityOf(r.ID)
		candidates[id] = nil
	}
	olds, err := findTwins(list, func(id krm.ID) bool {
		key, _ := identityOf(id)
		_, wanted := candidates[key]
		return wanted
	})
	if err != nil {
		return nil, err
	}
	for _, old := range olds {
		id, _ := identityOf(old.ID)
		candidates[id] = append(candidates[id], old)
	}
	successors := map[*document.Resource]*document.Resource{}
	for _, r := range added {
		id, _ := identityOf(r.ID)
		switch twins, err := meantBy(r.file, candidates[id]); {
		case err != nil:
			return nil, err
		case len(twins) > 1:
			return nil, twins[1].Blame(r.ID, apierror.Newf(apierror.Conflict, "it is there twice, and only one can be replaced; remove the other"))
		case len(twins) == 1:
			successors[twins[0].Resource] = r.Resource
		}
	}
	return successors, nil
}

// replacedResource is a resource with a copy of its tree.
type replacedResource struct {
	*document.Resource
	root *yaml.Node
}

// readReplaced returns the resources that are to be replaced, by their successors.
func (c *Call) readReplaced(list *document.List, successors map[*document.Resource]*document.Resource) (map[*document.Resource]replacedResource, error) {
	replaced := make(map[*document.Resource]replacedResource, len(successors))
	err := list.EachInOrder(func(cursor *document.Cursor) error {
		successor := successors[cursor.Resource]
		if successor == nil {
			return nil
		}
		root, err := cursor.Root()
		if err == nil {
			root, err = borrow(c.Budget, root, &source.Reader{})
		}
		if err != nil {
			return cursor.Blame(cursor.ID, err)
		}
		replaced[successor] = replacedResource{cursor.Resource, root}
		return nil
	})
	return replaced, err
}

// inheritHostAnnotations gives an added resource the annotations by which kpt and kustomize know its twin. It reports whether the two are then equal.
func (c *Call) inheritHostAnnotations(addition *document.List, cursor *document.Cursor, twin *yaml.Node) (equal bool, err error) {
	root, err := cursor.Root()
	if err != nil {
		return false, err
	}
	annotated := root
	if !addition.IsPlain() {
		annotated = krm.KeepHostAnnotations(twin, root)
	}
	if tree.Equal(annotated, twin) {
		return true, nil
	}
	if annotated == root {
		return false, nil
	}
	afresh, err := cursor.Store(annotated, nil)
	if afresh {
		c.Log.Add(cursor.Locate(document.WrittenAfresh()))
	}
	return false, err
}
