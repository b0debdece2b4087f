package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// identity is what a cluster knows a resource by. The version is no part of it.
type identity struct{ group, kind, namespace, name string }

// identityOf returns false for a resource without a name, such as one with generateName, which is nothing's twin.
func identityOf(id krm.ID) (identity, bool) {
	return identity{id.Group(), id.Kind, id.Namespace, id.Name}, id.Name != ""
}

// reportDuplicates reports each of the wanted identities that several resources of a list have.
func (c *Call) reportDuplicates(list *document.List, wanted []*document.Resource, advice string) {
	seen := map[identity]int{}
	for _, r := range wanted {
		if id, named := identityOf(r.ID); named {
			seen[id] = 0
		}
	}
	for _, r := range list.Resources() {
		id, _ := identityOf(r.ID)
		count, isWanted := seen[id]
		if !isWanted {
			continue
		}
		seen[id]++
		if count == 1 {
			c.Log.Add(r.Locate(fault.Findingf(fault.Duplicate, "another resource has the same kind, namespace and name; %s", advice)))
		}
	}
}

// replaceIn gives each resource of an addition the place of its twin, and appends those that have none.
func (c *Call) replaceIn(list, addition *document.List) ([]*krmdv1.Outcome, error) {
	count := len(addition.Resources())
	if err := c.dropRepetitions(addition); err != nil {
		return nil, err
	}
	successors := pairTwins(list, addition)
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
	return outcome(count, changed), list.Append(addition)
}

// dropRepetitions leaves the last of the added resources that have one identity, as if each had replaced the one before.
func (c *Call) dropRepetitions(addition *document.List) error {
	resources := addition.Resources()
	c.reportDuplicates(addition, resources, "only the last of those that were added is kept")
	drop, seen := make([]bool, len(resources)), map[identity]bool{}
	for i, r := range slices.Backward(resources) {
		id, named := identityOf(r.ID)
		drop[i] = named && seen[id]
		seen[id] = true
	}
	return addition.Remove(drop)
}

// pairTwins returns the added resources by those that they replace.
// Of several twins, as overlays have, it takes the one in the same file, or else the first.
func pairTwins(list, addition *document.List) map[*document.Resource]*document.Resource {
	added := map[identity]*document.Resource{}
	for _, r := range addition.Resources() {
		if id, named := identityOf(r.ID); named {
			added[id] = r
		}
	}
	twins := map[*document.Resource]*document.Resource{}
	for _, r := range list.Resources() {
		id, _ := identityOf(r.ID)
		successor := added[id]
		if successor == nil {
			continue
		}
		if first := twins[successor]; first == nil || first.File() != successor.File() && r.File() == successor.File() {
			twins[successor] = r
		}
	}
	successors := make(map[*document.Resource]*document.Resource, len(twins))
	for successor, old := range twins {
		successors[old] = successor
	}
	return successors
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
			root, err = copyOut(c.Budget, root)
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
