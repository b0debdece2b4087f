package source

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// Lines holds, for each node of a rewritten text in order, the line that it had
// in the input, or 0 if it is new. An error has to name a line of the text that
// the user sent, however far earlier steps have moved it. The line is negative for a literal
// scalar that was rewritten, since the lines inside it are no longer those of the input.
type Lines []int32

// Lines returns the input's lines for the nodes of the written text.
func (w Written) Lines() Lines { return appendLines(nil, w.readBack, w.meant) }

// appendLines walks two trees that hold the same data. They differ where the text spells out an alias or a merge key.
func appendLines(lines Lines, written, meant *yaml.Node) Lines {
	if meant == nil {
		meant = written
	}
	line := int32(meant.Line) //nolint:gosec // A text has fewer lines than that.
	if written.Style&yaml.LiteralStyle != 0 && !tree.HasInputLines(meant) {
		line = -line
	}
	lines = append(lines, line)
	if len(written.Content) == 0 {
		return lines
	}
	counterparts := tree.Resolve(meant).Content
	if written.Kind == yaml.MappingNode && !tree.SameKeys(written.Content, counterparts) {
		counterparts = pairsInOrder(meant, written.Content)
	}
	for i, child := range written.Content {
		var counterpart *yaml.Node
		if i < len(counterparts) {
			counterpart = counterparts[i]
		}
		lines = appendLines(lines, child, counterpart)
	}
	return lines
}

// pairsInOrder returns the keys and values of m in the order of other pairs, with nil for those that m lacks.
func pairsInOrder(m *yaml.Node, order []*yaml.Node) []*yaml.Node {
	pairs := tree.Pairs(m)
	position := tree.Positions(pairs)
	ordered := make([]*yaml.Node, len(order))
	for i := 0; i < len(order); i += 2 {
		if at, found := position[tree.Spelling(order[i])]; found {
			ordered[i], ordered[i+1] = pairs[at], pairs[at+1]
		}
	}
	return ordered
}

// Restore gives the nodes of a tree that was just parsed their lines. It does nothing if there are none.
func (lines Lines) Restore(root *yaml.Node) { lines.restore(root) }

func (lines Lines) restore(n *yaml.Node) (rest Lines) {
	if len(lines) == 0 {
		return nil
	}
	n.Line, rest = int(lines[0]), lines[1:]
	if n.Line < 0 {
		n.Line = -n.Line
		tree.MarkRewritten(n)
	}
	for _, child := range n.Content {
		rest = rest.restore(child)
	}
	return rest
}
