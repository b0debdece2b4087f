package tree

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget/slab"
)

// Arena makes nodes that live until it is reset, which is far cheaper than leaving them to the garbage collector.
// Its methods are the functions of the same names. A nil Arena makes nodes that last.
type Arena struct {
	nodes slab.Slab[yaml.Node]
	links slab.Slab[*yaml.Node]
}

// Reset ends the life of every node that the arena has made.
func (a *Arena) Reset() {
	a.nodes.Reset()
	a.links.Reset()
}

func (a *Arena) node() *yaml.Node {
	if a == nil {
		return &yaml.Node{}
	}
	return &a.nodes.Take(1)[0]
}

// Content returns room for the content of a collection.
func (a *Arena) Content(count int) []*yaml.Node {
	if a == nil {
		return make([]*yaml.Node, count)
	}
	return a.links.Take(count)
}

// Empty returns a mapping or a list with nothing in it.
func (a *Arena) Empty(kind Type) *yaml.Node {
	n := a.node()
	n.Kind, n.Tag = yaml.SequenceNode, yaml.NodeTagSeq
	if kind == MapType {
		n.Kind, n.Tag = yaml.MappingNode, yaml.NodeTagMap
	}
	return n
}

// WithContent returns a collection like n, in its place, with other content.
func (a *Arena) WithContent(n *yaml.Node, content []*yaml.Node) *yaml.Node {
	target, result := Resolve(n), a.node()
	result.Kind, result.Tag, result.Content = target.Kind, target.Tag, content
	result.Style = styleKeptBy(target)
	takePlace(result, n)
	if CarriesComments(n) {
		inheritComments(result, n)
	}
	return result
}

// InPlaceOf returns n with the origin of old, and the comments that old carries. old may be nil.
func (a *Arena) InPlaceOf(old, n *yaml.Node) *yaml.Node {
	if old == nil || Origin(old) == Origin(n) && (old == n || !CarriesComments(old)) {
		return n
	}
	placed := a.node()
	*placed = *n
	if CarriesComments(old) {
		*placed = *Carrier(n)
		inheritComments(placed, old)
	}
	takePlace(placed, old)
	return placed
}

// Put returns the mapping m with key set to value, or removed if value is nil.
func (a *Arena) Put(m *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	if value == nil {
		return a.without(m, key)
	}
	own := Resolve(m).Content
	i := find(own, key)
	if i >= 0 && own[i+1] == value {
		return m
	}
	if i >= 0 {
		pairs := a.Content(len(own))
		copy(pairs, own)
		pairs[i+1] = a.InPlaceOf(own[i+1], value)
		// Only a merge key below this one can hide it.
		if hasMerge(pairs[i:]) {
			pairs = belowMerges(pairs, func(written string) bool { return written == key })
		}
		return a.WithContent(m, pairs)
	}
	name := a.node()
	name.Kind, name.Tag, name.Value = yaml.ScalarNode, StringTag, key
	pairs := a.Content(len(own) + 2)
	copy(pairs, own)
	pairs[len(own)], pairs[len(own)+1] = name, value
	return a.WithContent(m, pairs)
}

func (a *Arena) without(m *yaml.Node, key string) *yaml.Node {
	if Get(m, key) == nil {
		return m
	}
	pairs := removablePairs(m, func(merged string) bool { return merged == key })
	content := a.Content(len(pairs) - 2)[:0]
	for i := 0; i < len(pairs); i += 2 {
		if Spelling(pairs[i]) != key || isMerge(pairs[i]) {
			content = append(content, pairs[i], pairs[i+1])
		}
	}
	return a.WithContent(m, content)
}
