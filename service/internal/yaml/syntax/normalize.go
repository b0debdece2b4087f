package syntax

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// normalizer gives kyaml's nodes the origins and tags that the scanner would,
// and checks them before anything else walks them.
type normalizer struct {
	budget   *budget.Budget
	src      Source
	places   places
	anchored map[*yaml.Node]extent
	aliased  int
	// untagged is the last node visited, if a "!" follows its start, at the offset tagAt.
	untagged *yaml.Node
	tagAt    int
}

// normalize returns the tree of src from the root that kyaml read.
func normalize(b *budget.Budget, src Source, root *yaml.Node) (Tree, error) {
	z := normalizer{budget: b, src: src, places: newPlaces(src.Text), anchored: map[*yaml.Node]extent{}}
	if _, err := z.visit(root, src.Depth); err != nil {
		return Tree{}, err
	}
	z.settleBareTag(len(src.Text))
	return Tree{Root: root, Aliased: z.aliased}, nil
}

// bytesPerAliasNode is how much of a scalar counts as one more node. Without
// it, a few aliases of one long scalar could stand for any amount of text.
const bytesPerAliasNode = 64

// extent is the size of a node with its aliases expanded.
type extent struct{ nodes, depth int }

func (z *normalizer) visit(n *yaml.Node, depth int) (extent, error) {
	tree.SetOrigin(n, z.places.offset(n.Line, n.Column))
	n.Line += z.src.Line - 1
	n.HeadComment, n.LineComment, n.FootComment = "", "", ""
	z.settleBareTag(tree.Origin(n))
	z.findBareTag(n)
	size := extent{nodes: 1}
	switch n.Kind {
	case yaml.AliasNode:
		return z.visitAlias(n, depth)
	case yaml.ScalarNode:
		retag(n)
		size.nodes += len(n.Value) / bytesPerAliasNode
	default:
		size.depth = 1
		if depth >= z.budget.Depth {
			return size, fault.OnLine(z.budget.TooDeep(), n.Line)
		}
	}
	for i, child := range n.Content {
		merges := n.Kind == yaml.MappingNode && i%2 == 0 && child.Tag == tree.MergeTag && child.Value == "<<"
		inner, err := z.visit(child, depth+1)
		if err != nil {
			return size, err
		}
		if merges {
			child.Tag = tree.MergeTag
		}
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			if err := checkPair(n.Content[i-1], child); err != nil {
				return size, err
			}
		}
		size = extent{size.nodes + inner.nodes, max(size.depth, inner.depth+1)}
	}
	if n.Anchor != "" {
		z.anchored[n] = size
	}
	return size, nil
}

func (z *normalizer) visitAlias(n *yaml.Node, depth int) (extent, error) {
	size, finished := z.anchored[n.Alias]
	z.aliased += size.nodes
	switch {
	case !finished:
		return size, fault.At(n.Line, apierror.InvalidDocument, "an alias stands inside its own anchor")
	case z.aliased > z.budget.AliasNodes:
		return size, fault.OnLine(z.budget.TooAliased(), n.Line)
	case depth+size.depth > z.budget.Depth:
		return size, fault.OnLine(z.budget.TooDeep(), n.Line)
	}
	return size, nil
}

// findBareTag looks for the tag "!", of which kyaml keeps no record:
//
//	port: ! 80
//	port: &name ! 80
func (z *normalizer) findBareTag(n *yaml.Node) {
	if n.Style&yaml.TaggedStyle != 0 {
		return
	}
	text, at := z.src.Text, tree.Origin(n)
	if n.Anchor != "" && strings.HasPrefix(text[at:], "&") {
		at = tokenFrom(text, at+len("&")+len(n.Anchor))
	}
	if strings.HasPrefix(text[at:], "!") {
		z.untagged, z.tagAt = n, at
	}
}

// settleBareTag gives the last node the tag that findBareTag saw, unless the next
// node starts with that tag. In "! a: b", the tag is the key's and not the mapping's.
func (z *normalizer) settleBareTag(nextOrigin int) {
	n := z.untagged
	z.untagged = nil
	if n == nil || nextOrigin <= z.tagAt {
		return
	}
	n.Style |= yaml.TaggedStyle
	if n.Kind == yaml.ScalarNode && n.Tag != tree.MergeTag {
		n.Tag = tree.StringTag
	}
}

// retag gives a scalar the type that Kubernetes reads it as.
func retag(n *yaml.Node) {
	switch kind := tree.TagType(n.Tag); {
	case n.Style == 0:
		n.Tag = tree.PlainTag(n.Value)
	case n.Tag == tree.MergeTag:
		n.Tag = tree.StringTag
	case kind != tree.StringType && kind != tree.TagType(tree.PlainTag(n.Value)):
		// A scalar that does not fit its tag, as in "!!int many", counts as a string.
		tree.SetUnfitTag(n, n.Tag)
		n.Tag = tree.StringTag
	}
}

// checkPair refuses a key that is not a scalar, and a merge key with nothing to merge.
func checkPair(key, value *yaml.Node) error {
	if !tree.IsScalar(key) {
		return fault.At(key.Line, apierror.InvalidDocument,
			"a key is not a scalar; if this is a {{ template }}, render it first or put it in quotes")
	}
	if key.Tag != tree.MergeTag || tree.IsMap(value) {
		return nil
	}
	mergeable := tree.IsList(value)
	for _, element := range tree.Elements(value) {
		mergeable = mergeable && tree.IsMap(element)
	}
	if !mergeable {
		return fault.At(key.Line, apierror.InvalidDocument, "a merge key (<<) needs a mapping or a list of mappings")
	}
	return nil
}
