package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// copyingCounterparts returns the action that writes the values of a source to a target, and warns of those of either that have no counterpart.
func copyingCounterparts(shape pair.Shape, source, target *party) edit.Action {
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		walk := newCounterparts(env, source)
		result, err := walk.copyInto(shape, root)
		if err != nil {
			return nil, err
		}
		env.Reached += len(walk.taken)
		for _, place := range source.places {
			if !walk.taken[place.path] {
				env.Report(fault.Findingf(fault.NoMatch, "it has no counterpart of %s in %s, so that was not copied", place.name, source.label()))
			}
		}
		for _, place := range target.places {
			if !walk.written[place.path] {
				env.Report(fault.Findingf(fault.NoMatch, "%s is left as it is: it has no counterpart in %s", place.name, source.label()).At("", place.line))
			}
		}
		return result, nil
	}
}

// counterparts walks the trees of a source and a target side by side, towards the source's places.
type counterparts struct {
	env    *edit.Env
	pairer *pair.Pairer
	source *party
	// isPlace holds the paths of the source's places, and isOnTheWay those and all that they begin with.
	isPlace, isOnTheWay map[string]bool
	// taken and written hold the paths of the pairs so far, in the source and in the target.
	taken, written map[string]bool
}

// position is where the walk is in each tree.
type position struct {
	inSource, inTarget keypath.Trail
	shape              pair.Shape
}

func (at position) below(inSource, inTarget keypath.Hop, shape pair.Shape) position {
	return position{append(slices.Clip(at.inSource), inSource), append(slices.Clip(at.inTarget), inTarget), shape}
}

func newCounterparts(env *edit.Env, source *party) *counterparts {
	w := &counterparts{
		env: env, pairer: pair.New(env.Budget), source: source,
		isPlace: map[string]bool{}, isOnTheWay: map[string]bool{"": true}, taken: map[string]bool{}, written: map[string]bool{},
	}
	for _, place := range source.places {
		w.isPlace[place.path] = true
		w.isOnTheWay[place.path] = true
		for i, character := range place.path {
			if character == '.' || character == '[' {
				w.isOnTheWay[place.path[:i]] = true
			}
		}
	}
	return w
}

// copyInto returns a tree with the values of the source, or the tree itself if it has them already.
func (w *counterparts) copyInto(shape pair.Shape, root *yaml.Node) (*yaml.Node, error) {
	return w.value(position{shape: shape}, w.source.root, root)
}

// value returns what is to stand in the place of old, whose counterpart is given.
func (w *counterparts) value(at position, given, old *yaml.Node) (*yaml.Node, error) {
	path := at.inSource.String()
	switch {
	case given == nil || old == nil || !w.isOnTheWay[path]:
		return old, w.env.Budget.Err()
	case w.isPlace[path]:
		return w.write(at, given, old)
	case tree.IsMap(given) && tree.IsMap(old):
		return w.inMappings(at, given, old)
	case tree.IsList(given) && tree.IsList(old):
		return w.inLists(at, given, old)
	case tree.TypeOf(given) == tree.StringType && tree.TypeOf(old) == tree.StringType:
		return w.inStrings(at, given, old)
	}
	return old, nil
}

func (w *counterparts) write(at position, given, old *yaml.Node) (*yaml.Node, error) {
	w.taken[at.inSource.String()] = true
	w.written[at.inTarget.String()] = true
	if tree.Equal(given, old) {
		return old, nil
	}
	if err := w.env.Charge(w.env.Weigh(given)); err != nil {
		return nil, err
	}
	// A value from inside a string would bring the positions of that string along.
	return tree.Reconcile(w.env.Budget, old, bareCopy(given)), nil
}

func (w *counterparts) inMappings(at position, given, old *yaml.Node) (*yaml.Node, error) {
	givenFields, oldFields := tree.Index(given), tree.Index(old)
	var changed []*yaml.Node
	for key, field := range tree.Fields(old) {
		if oldFields[key] != field {
			// Of a repeated key, the last counts.
			continue
		}
		hop := keypath.Hop{Key: key, IsKey: true}
		value, err := w.value(at.below(hop, hop, at.shape.Field(key)), givenFields[key], field)
		if err != nil {
			return nil, err
		}
		if value != field {
			changed = append(changed, tree.String(key), value)
		}
	}
	if changed == nil {
		return old, nil
	}
	changes := tree.WithContent(old, changed)
	result := tree.Overlay(old, changes, func(_ string, _, value *yaml.Node) *yaml.Node { return value })
	return result, keypath.CheckUniqueKeys(old, changes)
}

func (w *counterparts) inLists(at position, given, old *yaml.Node) (*yaml.Node, error) {
	givenItems, oldItems := pair.ItemsOf(at.shape, given), pair.ItemsOf(at.shape, old)
	pairing, err := w.pairer.Items(givenItems, oldItems)
	if err != nil {
		return nil, err
	}
	elements := slices.Clone(tree.Elements(old))
	for i, element := range elements {
		partner := pairing.Earlier[i]
		if partner == pair.None {
			continue
		}
		inner := at.below(keypath.Hop{Position: partner}, keypath.Hop{Position: i}, at.shape.Element(element))
		value, err := w.value(inner, givenItems[partner].Value, element)
		if err != nil {
			return nil, err
		}
		if value != element {
			elements[i] = tree.InPlaceOf(element, value)
		}
	}
	if slices.Equal(elements, tree.Elements(old)) {
		return old, nil
	}
	return tree.WithContent(old, elements), nil
}

// inStrings goes on in what two strings hold, in the format in which the path has entered the source's.
func (w *counterparts) inStrings(at position, given, old *yaml.Node) (*yaml.Node, error) {
	for _, format := range []keypath.Format{keypath.YAML, keypath.JSON, keypath.Base64} {
		hop := keypath.Hop{Format: format}
		inner := at.below(hop, hop, at.shape.Field(""))
		if !w.isOnTheWay[inner.inSource.String()] {
			continue
		}
		holderOf := func(n *yaml.Node) keypath.Holder {
			return keypath.Holder{Node: n, Format: format, Depth: len(at.inTarget)}
		}
		result := old
		_, err := w.env.Inside(holderOf(given), func(heldByGiven *yaml.Node) (*yaml.Node, error) {
			var err error
			result, err = w.env.Inside(holderOf(old), func(heldByOld *yaml.Node) (*yaml.Node, error) {
				// The parser of a string takes its nodes back, so the pairer must not remember them.
				inside := *w
				inside.pairer = pair.New(w.env.Budget)
				return inside.value(inner, heldByGiven, heldByOld)
			})
			return heldByGiven, err
		})
		return result, err
	}
	return old, nil
}
