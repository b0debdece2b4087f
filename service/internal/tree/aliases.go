package tree

import "sigs.k8s.io/kustomize/kyaml/yaml"

// An alias points at the node that its anchor had when the text was read. An edit
// puts another node in that one's place, so the alias goes on showing the old value.

// Rewritten is an anchored node, and the node that an edit has put in its place.
type Rewritten struct{ Old, New *yaml.Node }

// RewrittenAnchors returns the anchored nodes of before that are written at or inside of in after.
func RewrittenAnchors(before, after *yaml.Node) []Rewritten {
	return appendRewritten(nil, before, after)
}

func appendRewritten(found []Rewritten, before, after *yaml.Node) []Rewritten {
	// A write through an alias changes a copy, and leaves the anchor alone.
	if before == nil || before == after || before.Alias != nil {
		return found
	}
	if before.Anchor != "" {
		found = append(found, Rewritten{before, after})
	}
	for change := range Changes(before, after) {
		found = appendRewritten(found, change.Old, change.New)
	}
	return found
}

// AliasTargets adds to targets the nodes that the aliases in n point at.
func AliasTargets(n *yaml.Node, targets map[*yaml.Node]bool) {
	if n.Alias != nil {
		targets[n.Alias] = true
	}
	for _, child := range n.Content {
		AliasTargets(child, targets)
	}
}

// Successors knows the nodes that have taken the places of anchored ones.
type Successors struct{ predecessors map[*yaml.Node]*yaml.Node }

// NewSuccessors indexes rewritten nodes.
func NewSuccessors(rewritten []Rewritten) Successors {
	s := Successors{make(map[*yaml.Node]*yaml.Node, len(rewritten))}
	for _, r := range rewritten {
		s.predecessors[r.New] = r.Old
	}
	return s
}

// Follow returns root with the aliases of rewritten nodes pointing at the new ones.
func (s Successors) Follow(root *yaml.Node) *yaml.Node {
	return follower{s.predecessors, map[*yaml.Node]*yaml.Node{}}.visit(root, false)
}

type follower struct {
	predecessors map[*yaml.Node]*yaml.Node
	// successors has only the anchors that the walk has left behind, since an alias cannot stand before or inside its anchor.
	successors map[*yaml.Node]*yaml.Node
}

// visit returns n with its aliases redirected. merged is whether a merge key names n.
func (f follower) visit(n *yaml.Node, merged bool) *yaml.Node {
	result := f.visitContent(n, merged)
	if target := f.successors[n.Alias]; target != nil && (!merged || TypeOf(target) == TypeOf(n)) {
		result = pointedAt(n, target)
	}
	// An anchored node that holds a redirected alias has changed too, and its own aliases follow in turn.
	old := f.predecessors[n]
	if old == nil && result != n && n.Anchor != "" {
		old = n
	}
	if old == nil || f.successors[old] != nil {
		return result
	}
	f.successors[old] = withAnchorOf(old, result)
	return f.successors[old]
}

func pointedAt(alias, target *yaml.Node) *yaml.Node {
	pointed := *alias
	pointed.Alias = target
	return &pointed
}

func withAnchorOf(old, n *yaml.Node) *yaml.Node {
	anchored := *Resolve(n)
	anchored.Anchor = old.Anchor
	takePlace(&anchored, old)
	return &anchored
}

func (f follower) visitContent(n *yaml.Node, merged bool) *yaml.Node {
	content := replaced(n.Content, func(i int, child *yaml.Node) *yaml.Node {
		underMergeKey := n.Kind == yaml.MappingNode && i%2 == 1 && isMerge(n.Content[i-1])
		return f.visit(child, underMergeKey || merged && n.Kind == yaml.SequenceNode)
	})
	if content == nil {
		return n
	}
	if n.Kind == yaml.MappingNode {
		return withMerges(n, content)
	}
	return WithContent(n, content)
}
