package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// These are short forms of the questions that the writer asks of the original text and its layout.

// isUnwritten reports whether n is a null for which nothing was typed.
func isUnwritten(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// at returns the byte at offset, and a line break outside the text.
func (w *writer) at(offset int) byte {
	if offset < 0 || offset >= len(w.Text) {
		return '\n'
	}
	return w.Text[offset]
}

// indentOf returns the white space that the line of offset starts with.
func (w *writer) indentOf(offset int) string {
	indent, _ := splitIndent(w.slice(syntax.LineStart(w.Text, offset), offset))
	return indent
}

// restOfLine returns the text from offset up to its line's break.
func (w *writer) restOfLine(offset int) string {
	return strings.TrimRight(strings.TrimSuffix(w.slice(offset, syntax.NextLine(w.Text, offset)), "\n"), "\r")
}

// commentOnLine returns the comment that ends the line of an offset, with the spaces before it, or "".
func (w *writer) commentOnLine(offset int) string {
	if c, found := w.CommentOnLine(offset); found {
		return w.Padded(c)
	}
	return ""
}

// isBracketed tells a flow collection from a block one, and from the bare pair in [a: b].
func (w *writer) isBracketed(n *yaml.Node) bool {
	c := w.at(w.Body(n))
	return syntax.IsCollection(n) && n.Style&yaml.FlowStyle != 0 && (c == '[' || c == '{')
}

// headerEnd returns the offset after a header such as "|2-".
func (w *writer) headerEnd(blockScalar *yaml.Node) int {
	end := w.Body(blockScalar) + 1
	for strings.IndexByte("+-123456789", w.at(end)) >= 0 {
		end++
	}
	return min(end, len(w.Text))
}

// layOut locates the entries of a block collection whose lines end at limit.
func (w *writer) layOut(collection *yaml.Node, limit int) syntax.Block {
	return w.Block(collection, limit, w.Workspace.blockEntries.Take(syntax.EntryCount(collection)))
}
