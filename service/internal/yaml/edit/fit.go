package edit

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// changeWith returns the change that an action makes with a value.
type changeWith func(b *budget.Budget, value *yaml.Node) keypath.Change

// fitting is the value of an action, fitted to the type of each place before the action sees it.
// To fit the result would be too late for enforce, drop and a unique append, which compare the value with what is there.
type fitting struct {
	budget *budget.Budget
	value  *yaml.Node
	with   changeWith
	// asGiven is the change for the places that the value fits already.
	asGiven keypath.Change
	// isElement is whether the value is meant for an element of the list at the place.
	isElement bool
	// isEnforced is whether all of the value is compared with what is at the place.
	isEnforced bool
	// stringEntry is the type of a label or the like, in a kind that is not known.
	stringEntry *schema.Type

	mu     sync.Mutex
	byType map[*schema.Type]keypath.Change
}

// along returns the action that makes the change at each place on a path.
func (f *fitting) along(path keypath.Path, mode keypath.Mode, weight tree.Weight) Action {
	f.asGiven, f.stringEntry = f.with(f.budget, f.value), schema.NewString()
	unfitted := Along(path, mode, f.asGiven, weight)
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		if !env.FitType {
			return unfitted(env, root)
		}
		change := func(old *yaml.Node) (*yaml.Node, error) {
			t := f.typeAt(env)
			if value, differs := f.over(t, old); differs {
				return f.with(f.budget, value)(old)
			}
			fitted, err := f.changeFor(t)
			if err != nil {
				return nil, err
			}
			return fitted(old)
		}
		return Along(path, mode, change, weight)(env, root)
	}
}

// typeAt returns the type that the value should have at the place where the walk is.
func (f *fitting) typeAt(env *Env) *schema.Type {
	t := env.Type.At(env.trail)
	switch {
	case f.isElement:
		return t.Element()
	case t == nil && env.Type != nil && schema.IsStringEntry(env.trail):
		return f.stringEntry
	}
	return t
}

// over fits the value to what it is to replace, which decides where no type is known.
// The collections that are not compared are left to the fitting of the action's result.
func (f *fitting) over(t *schema.Type, old *yaml.Node) (value *yaml.Node, differs bool) {
	given := f.value
	switch {
	case old == nil, f.isElement:
		return nil, false
	case f.isEnforced:
		given = tree.Replace(f.budget, old, given)
	case !tree.IsScalar(given), t.Shape() != schema.Any:
		return nil, false
	}
	value = schema.Fit(t, old, given)
	return value, value != given
}

// changeFor fits the value once for each type, however many places have that type.
func (f *fitting) changeFor(t *schema.Type) (keypath.Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if change := f.byType[t]; change != nil {
		return change, nil
	}
	change := f.asGiven
	if fitted := schema.Fit(t, nil, f.value); fitted != f.value {
		if err := f.budget.Reserve(tree.Weigh(fitted, f.budget.ResultBytes).Nodes * budget.NodeBytes); err != nil {
			return nil, err
		}
		change = f.with(f.budget, fitted)
	}
	if f.byType == nil {
		f.byType = map[*schema.Type]keypath.Change{}
	}
	f.byType[t] = change
	return change, nil
}
