package kube

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/tree"
)

// shield keeps from kyaml's merge what the patch does not speak of. kyaml tidies
// all that it is shown: it drops empty fields and repeated list elements.
type shield struct {
	budget *budget.Budget
	// hidden holds the keys and values taken from list elements, each of which has its index under hiddenKey.
	hidden [][]*yaml.Node
}

const hiddenKey = "\x00hidden"

func mergesByKey(n, patch *yaml.Node) bool {
	return tree.IsMap(n) && tree.IsMap(patch) && tree.Get(patch, "$patch") == nil
}

// addressed returns the part of n that the patch speaks of.
func (s *shield) addressed(n, patch *yaml.Node) (*yaml.Node, error) {
	switch {
	case widthOf(patch) > widest || len(tree.Elements(n)) > widest:
		return nil, tooWide()
	case tree.IsList(n) && tree.IsList(patch):
		return s.list(n, patch)
	case !mergesByKey(n, patch):
		return n, nil
	}
	if err := keypath.CheckUniqueKeys(n, patch); err != nil {
		return nil, err
	}
	own := tree.Index(n)
	var fields []tree.Field
	for key, given := range tree.Fields(patch) {
		field, err := s.addressed(own[key], given)
		if err != nil {
			return nil, err
		}
		fields = append(fields, tree.F(key, field))
	}
	return tree.Map(fields...), s.budget.Err()
}

// list hides the collections of each element that the patch leaves alone. Only
// kyaml knows the merge key, so any scalar field that both have may be it.
func (s *shield) list(n, patch *yaml.Node) (*yaml.Node, error) {
	elements := slices.Clone(tree.Elements(n))
	for i, element := range elements {
		if !tree.IsMap(element) {
			continue
		}
		own, spokenOf := tree.Index(element), map[string]bool{}
		for _, given := range tree.Elements(patch) {
			if sharesScalar(own, given) {
				for key := range tree.Fields(given) {
					spokenOf[key] = true
				}
			}
		}
		var shown []tree.Field
		var hidden []*yaml.Node
		for key, value := range tree.Fields(element) {
			if tree.IsScalar(value) || spokenOf[key] {
				shown = append(shown, tree.F(key, value))
			} else {
				hidden = append(hidden, tree.String(key), value)
			}
		}
		if hidden != nil {
			elements[i] = tree.Map(append(shown, tree.F(hiddenKey, tree.Int(int64(len(s.hidden)))))...)
			s.hidden = append(s.hidden, hidden)
		}
		if err := s.budget.Err(); err != nil {
			return nil, err
		}
	}
	return tree.List(elements...), nil
}

func sharesScalar(own map[string]*yaml.Node, given *yaml.Node) bool {
	for key, value := range tree.Fields(given) {
		if tree.IsScalar(value) && tree.IsScalar(own[key]) && tree.Spelling(own[key]) == tree.Spelling(value) {
			return true
		}
	}
	return false
}

// putBack returns what was hidden to the elements of kyaml's private result.
func (s *shield) putBack(merged *yaml.Node) {
	for _, child := range merged.Content {
		s.putBack(child)
	}
	if index, marked := tree.Whole(tree.Get(merged, hiddenKey)); marked && index >= 0 && index < int64(len(s.hidden)) {
		merged.Content = slices.Concat(tree.Put(merged, hiddenKey, nil).Content, s.hidden[index])
	}
}

// restore puts the merged part back into n.
func (s *shield) restore(n, patch, merged *yaml.Node) *yaml.Node {
	switch {
	case merged == nil:
		return nil
	case !mergesByKey(n, patch) || !tree.IsMap(merged):
		return tree.Reconcile(s.budget, n, merged)
	}
	return tree.Overlay(n, patch, func(key string, field, given *yaml.Node) *yaml.Node {
		return s.restore(field, given, tree.Get(merged, key))
	})
}
