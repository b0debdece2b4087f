package tree

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Reattach returns root with each alias pointing at what its anchor holds now, wherever that changes no data.
// So a merge key stays as it is written if its mapping overrides all that was written at the anchor, or was given the same.
// The aliases that still point at an old node afterwards are those whose data depend on a write.
func Reattach(root *yaml.Node) *yaml.Node {
	targets := map[*yaml.Node]bool{}
	AliasTargets(root, targets)
	r := reattacher{anchored: map[anchoredAs]*yaml.Node{}, holders: map[int]*yaml.Node{}}
	for target := range targets {
		r.anchored[anchoredAs{Origin(target), target.Kind}] = target
	}
	return r.visit(root)
}

// reattacher knows an anchor by its origin, which each node that takes its place inherits.
type reattacher struct {
	// anchored holds a node that has had each anchor. Some aliases may point at its old value, and some at a new one of another kind.
	anchored map[anchoredAs]*yaml.Node
	// holders holds the nodes that have them now, for the anchors that the walk has left behind.
	holders map[int]*yaml.Node
}

type anchoredAs struct {
	origin int
	kind   yaml.Kind
}

func (r reattacher) visit(n *yaml.Node) *yaml.Node {
	if n.Alias != nil {
		if redirected := r.redirect(n); redirected != n && Equal(redirected, n) {
			return redirected
		}
		return n
	}
	result := r.visitContent(n)
	if n.Kind == yaml.MappingNode && hasMerge(n.Content) {
		result = r.followMerges(result)
	}
	anchored := r.anchored[anchoredAs{Origin(n), n.Kind}]
	if anchored == nil || r.holders[Origin(n)] != nil {
		return result
	}
	if result.Anchor == "" {
		result = withAnchorOf(anchored, result)
	}
	r.holders[Origin(n)] = result
	return result
}

func (r reattacher) visitContent(n *yaml.Node) *yaml.Node {
	content := replaced(n.Content, func(_ int, child *yaml.Node) *yaml.Node { return r.visit(child) })
	if content == nil {
		return n
	}
	return WithContent(n, content)
}

// redirect returns an alias, or the list of them under a merge key, pointing at the present holders of their anchors.
func (r reattacher) redirect(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.SequenceNode {
		sources := make([]*yaml.Node, len(n.Content))
		for i, source := range n.Content {
			sources[i] = r.redirect(source)
		}
		return WithContentIfChanged(n, sources)
	}
	if n.Alias == nil {
		return n
	}
	if holder := r.holders[Origin(n.Alias)]; holder != nil && holder != n.Alias && TypeOf(holder) == TypeOf(n) {
		return pointedAt(n, holder)
	}
	return n
}

// followMerges returns a mapping with its merge keys redirected and without the added keys that they now supply, if its data stay the same.
func (r reattacher) followMerges(m *yaml.Node) *yaml.Node {
	pairs := slices.Clone(m.Content)
	for i := 0; i < len(pairs); i += 2 {
		if isMerge(pairs[i]) {
			pairs[i+1] = r.redirect(pairs[i+1])
		}
	}
	supplied := Inherited(WithContent(m, pairs))
	var needed []*yaml.Node
	for pair := range slices.Chunk(pairs, 2) {
		if Origin(pair[0]) >= 0 || !Equal(supplied[Spelling(pair[0])], pair[1]) {
			needed = append(needed, pair...)
		}
	}
	if slices.Equal(needed, m.Content) {
		return m
	}
	// Where kubectl takes the merged value over the mapping's own, its data do depend on the anchor.
	formerly := Inherited(m)
	for key := range disputed(m) {
		if !Equal(formerly[key], supplied[key]) {
			return m
		}
	}
	if followed := withMerges(m, needed); Equal(followed, m) {
		return followed
	}
	return m
}
