package merge

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/compare"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// The problems of conflicts.
const (
	bothChanged        = "both sides changed it"
	bothAdded          = "both sides added it, with different values"
	bothChangedComment = "both sides changed its comment"
)

// documentMerger merges the data of a document that both sides have changed. The result is derived from our tree.
type documentMerger struct {
	*merger
	versions
	theirText source.Reader
	links     source.Links
	comments  tally
	// sources holds the versions of each value of the result, for its comments.
	sources map[*yaml.Node]values
	// successors holds what has become of each of our anchored nodes.
	successors map[*yaml.Node]*yaml.Node
	// isDetached is set if a mapping had to override what its merge key has come to supply.
	isDetached bool
}

// values are the versions of one. One in which it does not exist is nil.
type values = Three[*yaml.Node]

// place is where a value stands. line is the nearest one in our text.
type place struct {
	path  *pair.Path
	shape pair.Shape
	line  int
}

func newDocumentMerger(m *merger, v versions, links source.Links) *documentMerger {
	return &documentMerger{
		merger: m, versions: v, theirText: v.Theirs.Source.Reader(), links: links, comments: newTally(v),
		sources: map[*yaml.Node]values{}, successors: map[*yaml.Node]*yaml.Node{},
	}
}

func (d *documentMerger) mergeRoots() *yaml.Node {
	return d.value(place{shape: d.Ours.Shape, line: d.Ours.Root.Line}, values{d.Base.Root, d.Ours.Root, d.Theirs.Root})
}

// value returns nil for one that is removed.
func (d *documentMerger) value(at place, v values) *yaml.Node {
	if d.err = cmp.Or(d.err, d.budget.Reserve(budget.MergedValueBytes)); d.failed() {
		return v.Ours
	}
	result := d.combine(at, v)
	if _, isKnown := d.sources[result]; !isKnown {
		d.sources[result] = v
	}
	if v.Ours != nil && v.Ours.Anchor != "" && result != nil {
		d.successors[v.Ours] = result
	}
	return result
}

func (d *documentMerger) combine(at place, v values) *yaml.Node {
	allAre := func(test func(*yaml.Node) bool) bool { return test(v.Base) && test(v.Ours) && test(v.Theirs) }
	switch {
	case v.Base != nil && (v.Ours == nil) != (v.Theirs == nil):
		return d.removal(at, v)
	case isUnlinked(v.Base, v.Ours, v.Theirs), isUnlinked(v.Base, v.Theirs, v.Ours):
		d.conflict(at.path, at.line, "one side spelled out the alias, and the other changed what it stands for")
	case d.isRestyled(v):
		return d.take(v)
	case allAre(tree.IsMap):
		return d.mapping(at, v)
	case allAre(tree.IsList):
		return d.list(at, v)
	case compare.IsSame(v.Base, v.Theirs), compare.IsSame(v.Ours, v.Theirs):
		return d.keep(at, v)
	case compare.IsSame(v.Base, v.Ours):
		return d.take(v)
	case v.Base == nil:
		d.conflict(at.path, at.line, bothAdded)
	case allAre(func(n *yaml.Node) bool { return strings.Contains(tree.Text(n), "\n") }):
		text, clashes := d.lines(tree.Text(v.Base), tree.Text(v.Ours), tree.Text(v.Theirs))
		if clashes != nil {
			d.conflict(at.path, at.line, "both sides changed the same lines of it")
		}
		return tree.InPlaceOf(v.Ours, tree.Revision(text))
	default:
		d.conflict(at.path, at.line, bothChanged)
	}
	return d.decide(v)
}

// isUnlinked reports whether one side has put an alias's value in its place, and the alias of the other has come to stand for another.
func isUnlinked(base, one, other *yaml.Node) bool {
	isAlias := func(n *yaml.Node) bool { return n != nil && n.Kind == yaml.AliasNode }
	return isAlias(base) && isAlias(other) && !isAlias(one) && tree.Equal(base, one) && !tree.Equal(base, other)
}

// keep returns our value. If both sides have added it, they may have commented on its parts.
func (d *documentMerger) keep(at place, v values) *yaml.Node {
	if v.Base == nil && v.Theirs != nil && !tree.IsScalar(v.Theirs) {
		return d.combine(at, values{tree.Expand(v.Ours), v.Ours, v.Theirs})
	}
	return v.Ours
}

// isRestyled reports whether they alone have changed a collection, and have taken it out of its brackets, as one does to fill or to comment it.
func (d *documentMerger) isRestyled(v values) bool {
	if v.Base == nil || v.Ours == nil || !syntax.IsCollection(v.Ours) || !syntax.IsBlock(v.Theirs) || syntax.IsBlock(v.Ours) {
		return false
	}
	ours := d.Ours.Source
	if syntax.IsBlock(v.Base) || !tree.Equal(v.Base, v.Ours) || ours.JSON || !ours.Layout.Has(v.Ours) {
		return false
	}
	return !ours.Layout.HasComment(ours.Layout.Start(v.Ours), ours.Layout.End(v.Ours))
}

// take returns their value, with its text, in the place of ours.
func (d *documentMerger) take(v values) *yaml.Node {
	if v.Theirs == nil {
		return nil
	}
	d.err = cmp.Or(d.err, d.budget.Reserve(tree.Weigh(v.Theirs, d.budget.ResultBytes).Nodes*budget.TakenNodeBytes))
	return tree.InPlaceOf(v.Ours, d.theirText.Borrow(v.Theirs, d.links))
}

func (d *documentMerger) decide(v values) *yaml.Node {
	if d.side == Theirs {
		return d.take(v)
	}
	return v.Ours
}

// removal is for a value that one side has removed. A new comment in it is a change too.
func (d *documentMerger) removal(at place, v values) *yaml.Node {
	kept, text := v.Ours, d.Ours.Source
	if kept == nil {
		kept, text = v.Theirs, d.Theirs.Source
	}
	if compare.IsSame(v.Base, kept) && !d.comments.hasNewCommentAt(text, kept) {
		return nil
	}
	d.conflict(at.path, at.line, removalProblem(v.Ours == nil))
	return d.decide(v)
}

func (d *documentMerger) mapping(at place, v values) *yaml.Node {
	if d.pairer.SuspectsRenames {
		v = d.withRenamedKeys(v)
	}
	base, ours, theirs := tree.Index(v.Base), tree.Index(v.Ours), tree.Index(v.Theirs)
	ourKeys, theirKeys := keysOf(v.Ours), keysOf(v.Theirs)
	var pairs []*yaml.Node
	for _, key := range interleave(ourKeys.order, theirKeys.order, func(key string) bool { return base[key] == nil && theirs[key] == nil }) {
		keyNode, line := ourKeys.nodes[key], at.line
		if keyNode == nil {
			keyNode = tree.Expand(theirKeys.nodes[key])
		} else {
			line = keyNode.Line
		}
		value := ours[key]
		if at.path != nil || key != d.file.OurField || key == "" {
			value = d.value(place{at.path.Field(key), at.shape.Field(key), line}, values{base[key], ours[key], theirs[key]})
		}
		if value != nil {
			pairs = append(pairs, keyNode, value)
		}
	}
	if tree.Inherited(v.Ours) != nil {
		return d.withMergeKeys(v, pairs)
	}
	return tree.WithContentIfChanged(v.Ours, pairs)
}

type keys struct {
	order []string
	nodes map[string]*yaml.Node
}

func keysOf(mapping *yaml.Node) keys {
	all := keys{nodes: map[string]*yaml.Node{}}
	for entry := range slices.Chunk(tree.Pairs(mapping), 2) {
		all.order = append(all.order, tree.Spelling(entry[0]))
		all.nodes[tree.Spelling(entry[0])] = entry[0]
	}
	return all
}

// withMergeKeys returns a mapping with the merged pairs that keeps our merge keys, and so spells out only what those do not supply.
func (d *documentMerger) withMergeKeys(v values, pairs []*yaml.Node) *yaml.Node {
	spelledOut := tree.WithContent(v.Ours, pairs)
	wanted, isOwn := tree.Index(spelledOut), map[string]bool{}
	var content []*yaml.Node
	for entry := range slices.Chunk(tree.Resolve(v.Ours).Content, 2) {
		switch key := tree.Spelling(entry[0]); {
		case entry[0].Tag == tree.MergeTag:
			content = append(content, entry[0], d.following(entry[1]))
		case wanted[key] != nil:
			content, isOwn[key] = append(content, entry[0], wanted[key]), true
		}
	}
	inherited, theirOwn := tree.Inherited(tree.WithContent(v.Ours, content)), tree.Positions(tree.Resolve(v.Theirs).Content)
	for entry := range slices.Chunk(pairs, 2) {
		key := tree.Spelling(entry[0])
		if isOwn[key] || tree.Equal(inherited[key], entry[1]) {
			continue
		}
		_, isTheirOwn := theirOwn[key]
		d.isDetached = d.isDetached || !isTheirOwn
		content = append(content, tree.Expand(entry[0]), tree.Expand(entry[1]))
	}
	if result := tree.WithContentIfChanged(v.Ours, content); tree.Equal(result, spelledOut) {
		return result
	}
	return tree.InPlaceOf(v.Ours, tree.Expand(spelledOut))
}

// following returns the value of a merge key, with its aliases pointing at what their anchors hold now.
func (d *documentMerger) following(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.SequenceNode {
		elements := slices.Clone(n.Content)
		for i, element := range elements {
			elements[i] = d.following(element)
		}
		return tree.WithContentIfChanged(n, elements)
	}
	successor := d.successors[n.Alias]
	if successor == n.Alias || !tree.IsMap(successor) {
		return n
	}
	alias := *n
	alias.Alias = tree.Resolve(successor)
	return &alias
}
