package keypath

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// Change returns what is to stand where old does: old itself for no change, nil
// to remove it. old is nil where nothing stands yet.
type Change func(old *yaml.Node) (*yaml.Node, error)

// Mode says what a missing member means.
type Mode uint8

// The modes of Rewrite.
const (
	// Create makes missing and null parents.
	Create Mode = iota
	// Insert is Create, but a final index names the gap before that element.
	Insert
	// Require fails.
	Require
	// RequireUnmarked fails unless the member is marked "?".
	RequireUnmarked
	// Ignore leaves the tree alone.
	Ignore
	// Find is Ignore, and also passes over a field match that finds nothing.
	Find
)

// Walk is how a path is followed.
type Walk struct {
	// Budget is asked at each place whether the call has been cancelled.
	Budget *budget.Budget
	Mode   Mode
	// Advice is added to the error for a missing key.
	Advice string
}

// Rewrite returns root with change applied at every place that the path names.
func (p Path) Rewrite(root *yaml.Node, how Walk, change Change) (*yaml.Node, error) {
	w := walker{p, how, change}
	result, err := w.at(root, 0)
	if err != nil {
		return nil, fault.InPath(err, p.text)
	}
	return result, nil
}

type walker struct {
	Path
	Walk
	change Change
}

// creates reports whether a missing member is made.
func (w *walker) creates() bool { return w.Mode == Create || w.Mode == Insert }

// parent names the node that member i is looked up in.
func (w *walker) parent(i int) string {
	if i == 0 {
		return "the resource"
	}
	return w.text[:w.members[i-1].end]
}

// at rewrites n, which is nil if missing, from member i on.
func (w *walker) at(n *yaml.Node, i int) (*yaml.Node, error) {
	var result *yaml.Node
	err := w.Budget.Err()
	switch {
	case err != nil:
	case i == len(w.members):
		result, err = w.change(n)
	case tree.IsMap(n):
		result, err = w.inMapping(n, i)
	case tree.IsList(n):
		result, err = w.inList(n, i)
	case tree.IsUnset(n):
		result, err = w.inNothing(n, i)
	default:
		err = w.mismatch(n, i, "a mapping or a list")
	}
	if err != nil && n != nil {
		err = fault.OnLine(err, n.Line)
	}
	return result, err
}

func (w *walker) mismatch(n *yaml.Node, i int, want string) error {
	return apierror.Newf(apierror.TypeMismatch, "%s is %s, where the path needs %s", w.parent(i), tree.TypeOf(n), want)
}

// missing decides about a member that is not there and is not created.
func (w *walker) missing(i, length int) error {
	m := w.members[i]
	switch {
	case w.Mode == Find, m.kind == matchMember && m.optional:
		return nil
	case m.kind == matchMember:
		return apierror.Newf(apierror.KeyNotFound, "no element of %s matches; add ? after the bracket if that is fine", w.parent(i))
	case w.Mode == Ignore, w.Mode == RequireUnmarked && m.optional:
		return nil
	case i+1 < len(w.members) && w.members[i+1].kind == matchMember && w.members[i+1].optional:
		// A missing list has no matching element either.
		return nil
	case length >= 0:
		return apierror.Newf(apierror.IndexOutOfRange, "the index is out of range: %s has %d elements", w.parent(i), length)
	}
	advice := w.Advice
	if w.Mode == RequireUnmarked {
		advice = "add ? after it if that is fine"
	}
	if advice != "" {
		advice = "; " + advice
	}
	return apierror.Newf(apierror.KeyNotFound, "%s has no key %q%s", w.parent(i), m.key, advice)
}

// inNothing treats a missing or null parent as an empty one of the kind needed.
func (w *walker) inNothing(n *yaml.Node, i int) (*yaml.Node, error) {
	empty := tree.List()
	if w.members[i].kind == keyMember {
		empty = tree.Map()
	}
	result, err := w.at(empty, i)
	if err == nil && result == empty {
		return n, nil
	}
	return result, err
}

func (w *walker) inMapping(m *yaml.Node, i int) (*yaml.Node, error) {
	key := w.members[i].key
	switch w.members[i].kind {
	case indexMember:
		return nil, w.mismatch(m, i, "a list; put digits in quotes to use them as a key")
	case matchMember:
		return nil, w.mismatch(m, i, "a list")
	case everyMember:
		return w.inEveryValue(m, i)
	}
	if err := CheckUnique(m, key); err != nil {
		return nil, err
	}
	old := tree.Get(m, key)
	if old == nil && !w.creates() {
		return m, w.missing(i, -1)
	}
	value, err := w.at(old, i+1)
	if err != nil || value == old {
		return m, err
	}
	return tree.Put(m, key, value), nil
}

// CheckUnique refuses a key that a mapping has twice, since readers differ on which one counts.
func CheckUnique(m *yaml.Node, key string) error {
	if twin := tree.Repeated(m, key); twin != nil {
		return fault.At(twin.Line, apierror.InvalidDocument, "the key %q appears twice; remove one", key)
	}
	return nil
}

// CheckUniqueKeys is CheckUnique for every key of a patch, in linear time.
func CheckUniqueKeys(m, patch *yaml.Node) error {
	if tree.AnyRepeated(m) == nil {
		return nil
	}
	counts := map[string]int{}
	for key := range tree.Fields(m) {
		counts[key]++
	}
	for key := range tree.Fields(patch) {
		if counts[key] > 1 {
			return CheckUnique(m, key)
		}
	}
	return nil
}

func (w *walker) inEveryValue(m *yaml.Node, i int) (*yaml.Node, error) {
	if twin := tree.AnyRepeated(m); twin != nil {
		return nil, CheckUnique(m, tree.Spelling(twin))
	}
	var err error
	result := tree.Overlay(m, m, func(_ string, old, _ *yaml.Node) *yaml.Node {
		if err == nil {
			old, err = w.at(old, i+1)
		}
		return old
	})
	return result, err
}

func (w *walker) inList(list *yaml.Node, i int) (*yaml.Node, error) {
	m, elements := w.members[i], tree.Elements(list)
	if m.kind == indexMember {
		return w.atIndex(list, i, m.index)
	}
	result := make([]*yaml.Node, 0, len(elements))
	matched := false
	for _, element := range elements {
		value, err := element, error(nil)
		switch {
		case m.kind == keyMember && !tree.IsMap(element):
			err = fault.At(element.Line, apierror.TypeMismatch,
				"an element of %s is %s, where the path needs a mapping", w.parent(i), tree.TypeOf(element))
		case m.kind == keyMember:
			value, err = w.at(element, i)
		case m.kind == everyMember:
			value, err = w.at(element, i+1)
		case m.matches(element):
			matched = true
			err = CheckUnique(element, m.key)
			if err == nil {
				value, err = w.at(element, i+1)
			}
		}
		if err != nil {
			return nil, err
		}
		if value != nil {
			result = append(result, tree.InPlaceOf(element, value))
		}
	}
	if m.kind == matchMember && !matched {
		return list, w.missing(i, len(elements))
	}
	if slices.Equal(result, elements) {
		return list, nil
	}
	return tree.WithContent(list, result), nil
}

func (m member) matches(element *yaml.Node) bool {
	field := tree.Get(element, m.key)
	return tree.IsScalar(field) && tree.Spelling(field) == m.value
}

func (w *walker) atIndex(list *yaml.Node, i, index int) (*yaml.Node, error) {
	elements := tree.Elements(list)
	if index > len(elements) || index == len(elements) && !w.creates() {
		return list, w.missing(i, len(elements))
	}
	var old *yaml.Node
	rest := elements[index:]
	if len(rest) > 0 && (w.Mode != Insert || i < len(w.members)-1) {
		old, rest = rest[0], rest[1:]
	}
	value, err := w.at(old, i+1)
	if err != nil || value == old {
		return list, err
	}
	var placed []*yaml.Node
	if value != nil {
		placed = append(placed, tree.InPlaceOf(old, value))
	}
	return tree.WithContent(list, slices.Concat(elements[:index], placed, rest)), nil
}
