package keypath

import (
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
	// Extend is Create for a change that keeps some of what is there, so a search goes on into that.
	Extend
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
	// Arena, if set, makes the nodes on the way to a change.
	Arena *tree.Arena
	Mode  Mode
	// IfPresent passes over each place where a part of the path is missing, whatever the Mode.
	IfPresent bool
	// Unsearched, if set, is a key whose value a search does not enter. The path itself may lead into it.
	Unsearched string
	// Advice, or else Remedy, is added to the error for a missing key, unless that seems to be mistyped.
	Advice string
	Remedy apierror.Remedy
	// Seen, if set, collects the keys among which those of the path were looked for.
	Seen SeenKeys
	// Strings opens the strings that the path enters.
	Strings Opener
	// Account, if set, is charged Weight for each place that changes.
	Account Account
	Weight  tree.Weight
	// Reached, if set, counts the places at which the change applied.
	Reached *int
	// Trail, if set, leads to the place at hand whenever the change is called. Only Read gives it the positions and lines of keys.
	Trail *Trail
}

// Account pays for what is written.
type Account interface{ Charge(tree.Weight) error }

// Rewrite returns root with change applied at every place that the path names.
func (p Path) Rewrite(root *yaml.Node, how Walk, change Change) (*yaml.Node, error) {
	w := walker{Path: p, Walk: how, change: change}
	return w.from(root)
}

type walker struct {
	Path
	Walk
	change Change
	// depth is the number of collections around the node at hand.
	depth int
	// search is set while the walk is below a "..".
	search *searchState
	// reading is set for Read.
	reading bool
}

func (w *walker) from(root *yaml.Node) (*yaml.Node, error) {
	result, err := w.at(root, 0)
	if err != nil && w.text != "" {
		err = fault.InPath(err, w.text)
	}
	if err != nil {
		return nil, err
	}
	if result == nil {
		return tree.Null(), nil
	}
	return result, nil
}

// creates reports whether a missing member is made.
func (w *walker) creates() bool {
	return !w.IfPresent && (w.Mode == Create || w.Mode == Extend || w.Mode == Insert)
}

// passesOver reports whether a place that does not fit the path is left alone, instead of being an error.
func (w *walker) passesOver() bool { return w.IfPresent || w.search != nil }

// parent names the node that member i is looked up in.
func (w *walker) parent(i int) string {
	if i == 0 {
		return "the resource"
	}
	return w.text[:w.members[i-1].end]
}

// at rewrites n, which is nil if missing, from member i on.
func (w *walker) at(n *yaml.Node, i int) (*yaml.Node, error) {
	result := n
	err := w.Budget.Err()
	switch {
	case err != nil, w.search.wrote(n):
	case i == len(w.members):
		result, err = w.arrive(n)
	case w.members[i].kind == searchMember:
		result, err = w.startSearch(n, i)
	case w.members[i].kind == insideMember:
		result, err = w.inString(n, i)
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

// below is at for a node that lies one hop further down.
func (w *walker) below(h Hop, n *yaml.Node, i int) (*yaml.Node, error) {
	w.descend(h)
	result, err := w.at(n, i)
	w.ascend()
	return result, err
}

// arrive makes the change at a place that the whole path names.
func (w *walker) arrive(old *yaml.Node) (*yaml.Node, error) {
	if w.search != nil && !w.reading {
		return w.arriveInSearch(old)
	}
	w.countPlace()
	return w.changeAndCharge(old)
}

func (w *walker) changeAndCharge(old *yaml.Node) (*yaml.Node, error) {
	value, err := w.change(old)
	if err != nil || value == old || w.Account == nil {
		return value, err
	}
	return value, w.Account.Charge(w.Weight)
}

func (w *walker) countPlace() {
	if w.Reached != nil {
		*w.Reached++
	}
}

func (w *walker) mismatch(n *yaml.Node, i int, want string) error {
	if w.passesOver() {
		return nil
	}
	return apierror.Newf(apierror.TypeMismatch, "%s is %s, where the path needs %s", w.parent(i), tree.TypeOf(n), want)
}

// missing decides about a member that is not there and is not created. in is the mapping or list that lacks it.
func (w *walker) missing(in *yaml.Node, i int) error {
	m := w.members[i]
	switch {
	case w.passesOver(), w.Mode == Find, m.kind == matchMember && m.optional:
		return nil
	case m.kind == matchMember:
		return apierror.Newf(apierror.KeyNotFound, "no element of %s matches; add ? after the bracket if that is fine", w.parent(i))
	case w.Mode == Ignore, w.Mode == RequireUnmarked && m.optional:
		return nil
	case i+1 < len(w.members) && w.members[i+1].kind == matchMember && w.members[i+1].optional:
		// A missing list has no matching element either.
		return nil
	case tree.IsList(in):
		return apierror.Newf(apierror.IndexOutOfRange, "the index is out of range: %s has %d elements", w.parent(i), len(tree.Elements(in)))
	}
	return w.keyNotFound(in, i)
}

// keyNotFound returns the error for member i, with the advice that is most likely to help.
func (w *walker) keyNotFound(in *yaml.Node, i int) error {
	e := apierror.Newf(apierror.KeyNotFound, "%s has no key %q", w.parent(i), w.members[i].key)
	switch onSlip := w.adviceOnSlip(in, i); {
	case w.hasStars:
		e.Message += "; " + StarsAdvice
	case onSlip != "":
		e.Message += "; " + onSlip
	case w.Mode == RequireUnmarked:
		e.Message += "; add ? after it if that is fine"
	case w.first(searchMember) > i:
		// No action creates what lies before a search.
		return e.Offer(apierror.SetIfPresent)
	case w.Advice != "":
		e.Message += "; " + w.Advice
	case w.Remedy != "":
		return e.Offer(w.Remedy)
	}
	return e
}

// inNothing treats a missing or null parent as an empty one of the kind needed.
func (w *walker) inNothing(n *yaml.Node, i int) (*yaml.Node, error) {
	kind := tree.ListType
	if w.members[i].kind == keyMember {
		kind = tree.MapType
	}
	empty := w.Arena.Empty(kind)
	result, err := w.at(empty, i)
	if err == nil && result == empty {
		return n, nil
	}
	return w.search.noteWritten(n, result), err
}

func (w *walker) inMapping(m *yaml.Node, i int) (*yaml.Node, error) {
	key := w.members[i].key
	switch w.members[i].kind {
	case indexMember:
		return m, w.mismatch(m, i, "a list; put digits in quotes to use them as a key")
	case matchMember:
		return w.ifMappingMatches(m, i)
	case everyMember:
		return w.inEveryValue(m, i)
	}
	if err := w.checkUnique(m, key); err != nil {
		return nil, err
	}
	w.Seen.note(i, m)
	old := tree.Get(m, key)
	if old == nil && !w.creates() {
		return m, w.missing(m, i)
	}
	value, err := w.below(w.hopToKey(m, key), old, i+1)
	if err == nil && value == old && i == len(w.members)-1 && (w.Mode == Create || w.Mode == Require) {
		// The value is there already, but a merge key may hide it from some readers.
		return tree.Affirm(m, key), nil
	}
	if err != nil || value == old {
		return m, err
	}
	return w.Arena.Put(m, key, value), nil
}

// checkUnique is CheckUnique for an edit. A reader takes the last of repeated keys, as Kubernetes does.
func (w *walker) checkUnique(m *yaml.Node, key string) error {
	if w.reading {
		return nil
	}
	return CheckUnique(m, key)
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
	if twin := tree.AnyRepeated(m); twin != nil && !w.reading {
		return nil, CheckUnique(m, tree.Spelling(twin))
	}
	return w.eachValue(m, func(_ string, value *yaml.Node) (*yaml.Node, error) { return w.at(value, i+1) })
}

// eachValue returns a mapping with each value replaced by what visit makes of it. Of repeated keys it visits the last.
func (w *walker) eachValue(m *yaml.Node, visit func(key string, value *yaml.Node) (*yaml.Node, error)) (*yaml.Node, error) {
	var last map[string]*yaml.Node
	if tree.AnyRepeated(m) != nil {
		last = tree.Index(m)
	}
	var changed []*yaml.Node
	pairs := tree.Pairs(m)
	for position := 0; position < len(pairs); position += 2 {
		key, old := pairs[position], pairs[position+1]
		if last != nil && last[tree.Spelling(key)] != old {
			continue
		}
		w.descend(Hop{Key: tree.Spelling(key), IsKey: true, Position: position, Line: key.Line})
		value, err := visit(tree.Spelling(key), old)
		w.ascend()
		if err != nil {
			return nil, err
		}
		if value != old {
			changed = append(changed, key, value)
		}
	}
	if changed == nil {
		return m, nil
	}
	changes := tree.WithContent(m, changed)
	return tree.Overlay(m, changes, func(_ string, _, value *yaml.Node) *yaml.Node { return value }), CheckUniqueKeys(m, changes)
}
