package edit

import (
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// Type is what a schema says of the values at one place. It must be comparable, since a value is fitted once for each type.
type Type interface {
	// Fit returns value as the place takes it, or value itself if it fits. It stands where old did, which may be nil.
	Fit(old, value *yaml.Node) *yaml.Node
	// TakesAnything reports whether the schema leaves the place open, so that only old can decide.
	TakesAnything() bool
	// TakesOnlyStrings reports whether a number, a boolean or null would be a mistake there.
	TakesOnlyStrings() bool
}

// TreeType is the type of a whole tree, which knows those of the places in it.
type TreeType interface {
	Type
	// OfValue returns the type of the value at a place.
	OfValue(place keypath.Trail) Type
	// OfElement returns the type of the elements of the list at a place.
	OfElement(place keypath.Trail) Type
}

func (e *Env) fits() bool { return e.FitType && e.Type != nil }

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

	mu     sync.Mutex
	byType map[Type]keypath.Change
}

// along returns the action that makes the change at each place on a path.
func (f *fitting) along(path keypath.Path, mode keypath.Mode, weight tree.Weight) Action {
	f.asGiven = f.with(f.budget, f.value)
	unfitted := Along(path, mode, f.asGiven, weight)
	return func(env *Env, root *yaml.Node) (*yaml.Node, error) {
		if !env.fits() {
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
func (f *fitting) typeAt(env *Env) Type {
	if f.isElement {
		return env.Type.OfElement(env.trail)
	}
	return env.Type.OfValue(env.trail)
}

// over fits the value to what it is to replace, which decides where no type is known.
// The collections that are not compared are left to the fitting of the action's result.
func (f *fitting) over(t Type, old *yaml.Node) (value *yaml.Node, differs bool) {
	given := f.value
	switch {
	case old == nil, f.isElement:
		return nil, false
	case f.isEnforced:
		given = tree.Replace(f.budget, old, given)
	case !tree.IsScalar(given), !t.TakesAnything():
		return nil, false
	}
	value = t.Fit(old, given)
	return value, value != given
}

// changeFor fits the value once for each type, however many places have that type.
func (f *fitting) changeFor(t Type) (keypath.Change, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if change := f.byType[t]; change != nil {
		return change, nil
	}
	change := f.asGiven
	if fitted := t.Fit(nil, f.value); fitted != f.value {
		if err := f.budget.Reserve(tree.Weigh(fitted, f.budget.ResultBytes).Nodes * budget.NodeBytes); err != nil {
			return nil, err
		}
		change = f.with(f.budget, fitted)
	}
	if f.byType == nil {
		f.byType = map[Type]keypath.Change{}
	}
	f.byType[t] = change
	return change, nil
}
