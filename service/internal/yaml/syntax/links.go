package syntax

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// linkChecker checks the aliases and merge keys of a tree before anything else walks it, and settles the types of its scalars.
type linkChecker struct {
	budget   *budget.Budget
	anchored map[*yaml.Node]expansion
	aliased  int
}

// checkLinks returns the number of nodes that are reached through aliases. depth is the number of collections around root.
func checkLinks(b *budget.Budget, root *yaml.Node, depth int) (aliased int, err error) {
	z := linkChecker{budget: b, anchored: map[*yaml.Node]expansion{}}
	_, err = z.visit(root, depth)
	return z.aliased, err
}

// bytesPerAliasNode is how much of a scalar counts as one more node. Without
// it, a few aliases of one long scalar could stand for any amount of text.
const bytesPerAliasNode = 64

// expansion is the size of a node with its aliases expanded.
type expansion struct{ nodes, depth int }

func (z *linkChecker) visit(n *yaml.Node, depth int) (expansion, error) {
	size := expansion{nodes: 1}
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
		size = expansion{size.nodes + inner.nodes, max(size.depth, inner.depth+1)}
	}
	if n.Anchor != "" {
		z.anchored[n] = size
	}
	return size, nil
}

func (z *linkChecker) visitAlias(n *yaml.Node, depth int) (expansion, error) {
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

// retag gives a scalar the type that Kubernetes reads it as.
func retag(n *yaml.Node) {
	switch kind := tree.TagType(n.Tag); {
	case n.Style == 0:
		n.Tag = tree.PlainTag(n.Value)
	case n.Tag == tree.MergeTag:
		n.Tag = tree.StringTag
	case kind != tree.StringType && kind != tree.TagType(tree.PlainTag(n.Value)):
		// A scalar that does not fit its tag, as in "!!int many", counts as a string.
		n.Tag = tree.UnfitTag(n.Tag)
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
