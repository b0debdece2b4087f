// Package compare lists how the data of two values differ. Layout, comments, the order of keys and spelling make no difference.
package compare

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Kind is what has happened at a place.
type Kind string

// The kinds of changes. Reordered is for a list whose elements stand in another order.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Reordered Kind = "reordered"
)

// Change is one difference.
type Change struct {
	Kind Kind
	// Path and Line are those of the later version, unless something was removed.
	Path string
	Line int
	// Before and After are nil where there is no value, and for a new order.
	Before, After *yaml.Node
	// IsInString is whether the values are those of a document that a string holds.
	IsInString bool
}

// Comparer compares the values of one call. It is not safe for concurrent use.
type Comparer struct {
	Budget *budget.Budget
	Pairer *pair.Pairer
	// Parser reads the documents in strings. Its nodes have to last as long as the changes.
	Parser *syntax.Parser
	// MayShow reports whether a value of the earlier or the later version may be looked into, or stand in a path.
	MayShow func(n *yaml.Node, isLater bool) bool

	changes []Change
	// strings counts those around the value that is being compared.
	strings int
}

// place is where two values stand. line is that of the later one's key.
type place struct {
	// The paths differ where an element with no identity has moved.
	earlier, later *pair.Path
	shape          pair.Shape
	line           int
}

// Compare returns the changes that turn one value into another, in the order of the text.
func (c *Comparer) Compare(shape pair.Shape, before, after *yaml.Node) ([]Change, error) {
	c.changes = nil
	err := c.value(place{shape: shape, line: after.Line}, before, after)
	return c.changes, err
}

// IsSame reports whether two values have the same data, under the same tags.
func IsSame(a, b *yaml.Node) bool {
	return tree.Equal(a, b) && (!hasOwnTag(a) && !hasOwnTag(b) || haveSameTags(a, b))
}

func hasOwnTag(n *yaml.Node) bool {
	return n != nil && (tree.OwnTag(n) != "" || slices.ContainsFunc(tree.Resolve(n).Content, hasOwnTag))
}

func haveSameTags(a, b *yaml.Node) bool {
	return tree.OwnTag(a) == tree.OwnTag(b) && slices.EqualFunc(tree.Elements(a), tree.Elements(b), haveSameTags) &&
		maps.EqualFunc(tree.Index(a), tree.Index(b), haveSameTags)
}

func (c *Comparer) add(kind Kind, at place, before, after *yaml.Node) error {
	where := at.later
	if kind == Removed {
		where = at.earlier
	}
	change := Change{kind, where.String(), at.line, before, after, c.strings > 0}
	c.changes = append(c.changes, change)
	return cmp.Or(c.Budget.Reserve(budget.ChangeBytes), c.Budget.CountGrowth(len(change.Path)), c.Budget.Err())
}

func (c *Comparer) mayShow(n *yaml.Node, isLater bool) bool {
	return c.strings > 0 || c.MayShow(n, isLater)
}

func (c *Comparer) value(at place, before, after *yaml.Node) error {
	switch {
	case before == nil:
		return c.add(Added, at, nil, after)
	case after == nil:
		return c.add(Removed, at, before, nil)
	case IsSame(before, after):
		return c.Budget.Err()
	case !c.mayShow(before, false) || !c.mayShow(after, true), tree.OwnTag(before) != tree.OwnTag(after):
	case tree.IsMap(before) && tree.IsMap(after):
		return c.mappings(at, before, after)
	case tree.IsList(before) && tree.IsList(after):
		return c.lists(at, before, after)
	case tree.TypeOf(before) == tree.StringType && tree.TypeOf(after) == tree.StringType:
		return c.texts(at, before, after)
	}
	return c.add(Changed, at, before, after)
}

func (c *Comparer) mappings(at place, before, after *yaml.Node) error {
	earlier, later := tree.Index(before), tree.Index(after)
	visit := func(pairs []*yaml.Node, own map[string]*yaml.Node, isWanted func(key string) bool) error {
		for i := 0; i < len(pairs); i += 2 {
			key := tree.Spelling(pairs[i])
			// Of a repeated key, the last counts.
			if own[key] != pairs[i+1] || !isWanted(key) {
				continue
			}
			if err := c.value(place{at.earlier.Field(key), at.later.Field(key), at.shape.Field(key), cmp.Or(pairs[i].Line, at.line)}, earlier[key], later[key]); err != nil {
				return err
			}
		}
		return nil
	}
	if err := visit(tree.Pairs(before), earlier, func(key string) bool { return later[key] == nil }); err != nil {
		return err
	}
	return visit(tree.Pairs(after), later, func(key string) bool { return !IsSame(earlier[key], later[key]) })
}

func (c *Comparer) lists(at place, before, after *yaml.Node) error {
	earlier, later := pair.ItemsOf(at.shape, before), pair.ItemsOf(at.shape, after)
	pairing, err := c.Pairer.Items(earlier, later)
	if err == nil && !pairing.KeepsOrder() {
		err = c.add(Reordered, at, nil, nil)
	}
	element := func(earlierIndex, laterIndex int, id pair.Identity, n *yaml.Node, isLater bool) place {
		if id.Key != "" && !c.mayShow(tree.Get(n, id.Key), isLater) {
			id = pair.Identity{}
		}
		return place{at.earlier.Element(earlierIndex, id), at.later.Element(laterIndex, id), at.shape.Element(n), cmp.Or(n.Line, at.line)}
	}
	for i, item := range earlier {
		if err == nil && pairing.Later[i] == pair.None {
			err = c.add(Removed, element(i, pair.None, pairing.EarlierIdentities[i], item.Value, false), item.Value, nil)
		}
	}
	for i, item := range later {
		var old *yaml.Node
		if partner := pairing.Earlier[i]; partner != pair.None {
			old = earlier[partner].Value
		}
		if err == nil && !IsSame(old, item.Value) {
			err = c.value(element(pairing.Earlier[i], i, pairing.LaterIdentities[i], item.Value, true), old, item.Value)
		}
	}
	return err
}

// texts compares two strings inside, if both hold a mapping or a list.
func (c *Comparer) texts(at place, before, after *yaml.Node) error {
	const deepestString = 4
	earlier, err := c.open(before)
	if err != nil {
		return err
	}
	later, err := c.open(after)
	if err != nil {
		return err
	}
	if earlier == nil || later == nil || c.strings == deepestString {
		return c.add(Changed, at, before, after)
	}
	format := keypath.YAML
	if earlier.JSON && later.JSON {
		format = keypath.JSON
	}
	if format == keypath.YAML && !isNamedAsYAML(at.later.Key()) && mayHideChange(earlier, later) {
		return c.add(Changed, at, before, after)
	}
	first := len(c.changes)
	c.strings++
	err = c.value(place{at.earlier.Inside(format), at.later.Inside(format), at.shape.Field(""), 0}, earlier.Root, later.Root)
	c.strings--
	for i := first; i < len(c.changes); i++ {
		c.changes[i].Line = lineInString(c.changes[i], before, after, at.line)
	}
	return err
}

// lineInString returns the line of a change within a string, given that of the string's key. Only a literal block has lines of its own.
func lineInString(change Change, before, after *yaml.Node, keyLine int) int {
	holder := tree.Resolve(after)
	if change.Kind == Removed {
		holder = tree.Resolve(before)
		keyLine = holder.Line
	}
	if holder.Style&yaml.LiteralStyle == 0 {
		return keyLine
	}
	return holder.Line + change.Line
}

// mayHideChange is for a text that may read as YAML by chance, as a script does. What YAML takes for its comments or layout may then matter.
func mayHideChange(earlier, later *source.Held) bool {
	commentsOf := func(h *source.Held) string { return h.Layout.Lines(h.Layout.Comments(0, len(h.Text))) }
	return IsSame(earlier.Root, later.Root) || commentsOf(earlier) != commentsOf(later) || hasProseKey(earlier.Root) || hasProseKey(later.Root)
}

func hasProseKey(root *yaml.Node) bool {
	for key := range tree.Fields(root) {
		if strings.Contains(key, " ") {
			return true
		}
	}
	return false
}

func isNamedAsYAML(key string) bool {
	return path.Ext(key) == ".yaml" || path.Ext(key) == ".yml" || key == "patch" || key == "values"
}

// open returns nil unless a string is JSON, or several lines of YAML, and holds a collection with no repeated key.
func (c *Comparer) open(text *yaml.Node) (*source.Held, error) {
	if !strings.Contains(tree.Text(text), "\n") && !syntax.LooksLikeJSON(tree.Text(text)) {
		return nil, nil
	}
	held, err := source.OpenHeld(c.Parser, tree.Text(text), 1, false)
	if fault.Is(err, apierror.InvalidDocument) {
		return nil, nil
	}
	if err != nil || held.Root == nil || tree.IsScalar(held.Root) || tree.RepeatedAtAnyDepth(held.Root) != nil {
		return nil, err
	}
	return &held, c.Budget.CountAliased(held.Aliased)
}
