package transform

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// keepMerges lets a merge key take the new value of its anchor wherever that gives the same data.
// Otherwise each user of "<<: *base" would get its own copy of a change that was made at &base too.
func (w walker) keepMerges(before, after *yaml.Node) (*yaml.Node, error) {
	rewritten := tree.RewrittenAnchors(before, after)
	if len(rewritten) == 0 {
		return after, nil
	}
	m := merger{walker: w, predecessors: map[*yaml.Node]*yaml.Node{}, successors: map[*yaml.Node]*yaml.Node{}}
	for _, r := range rewritten {
		m.predecessors[r.New] = r.Old
	}
	return m.visit(after), w.Budget.Err()
}

type merger struct {
	walker
	// predecessors holds the anchored nodes by the nodes that took their places.
	predecessors map[*yaml.Node]*yaml.Node
	// successors is the reverse, for the anchors that the walk has passed.
	successors map[*yaml.Node]*yaml.Node
}

func (m merger) visit(n *yaml.Node) *yaml.Node {
	if n.Alias != nil || len(n.Content) == 0 || m.Budget.Err() != nil {
		return n
	}
	content := make([]*yaml.Node, len(n.Content))
	for i, child := range n.Content {
		content[i] = m.visit(child)
	}
	result := tree.WithContentIfChanged(n, content)
	if tree.IsMap(result) {
		result = m.follow(result)
	}
	if anchored := m.predecessors[n]; anchored != nil {
		m.successors[anchored] = result
	} else if n.Anchor != "" && result != n {
		m.successors[n] = result
	}
	return result
}

// follow returns a mapping with its merge keys redirected and without the added keys that they now supply, if its data stay the same.
func (m merger) follow(mapping *yaml.Node) *yaml.Node {
	pairs := slices.Clone(mapping.Content)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i].Tag == tree.MergeTag {
			pairs[i+1] = m.redirect(pairs[i+1])
		}
	}
	if slices.Equal(pairs, mapping.Content) {
		return mapping
	}
	inherited := tree.Inherited(tree.WithContent(mapping, pairs))
	var needed []*yaml.Node
	for pair := range slices.Chunk(pairs, 2) {
		supplied := inherited[tree.Spelling(pair[0])]
		if tree.Origin(pair[0]) >= 0 || supplied == nil || !tree.Equal(supplied, pair[1]) {
			needed = append(needed, pair...)
		}
	}
	if followed := tree.WithContent(mapping, needed); tree.Equal(followed, mapping) {
		return followed
	}
	return mapping
}

// redirect returns the value of a merge key, with the successor of each anchor that it names.
func (m merger) redirect(source *yaml.Node) *yaml.Node {
	if successor := m.successors[source.Alias]; successor != nil {
		return tree.InPlaceOf(source, successor)
	}
	if source.Kind != yaml.SequenceNode {
		return source
	}
	sources := make([]*yaml.Node, len(source.Content))
	for i, element := range source.Content {
		sources[i] = m.redirect(element)
	}
	return tree.WithContentIfChanged(source, sources)
}
