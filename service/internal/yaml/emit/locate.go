package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// A parser says only where a node starts. This file finds the rest in the text,
// for just the nodes next to a change.

func isCollection(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode
}

func isBlock(n *yaml.Node) bool {
	return isCollection(n) && n.Style&yaml.FlowStyle == 0 && len(n.Content) > 0
}

func isBlockScalar(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func hasProperties(n *yaml.Node) bool { return n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 }

// isUnwritten reports whether n is a null for which nothing was typed.
func isUnwritten(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// nextLine returns the offset after the line break of the line that holds offset.
func nextLine(text string, offset int) int {
	if offset >= 0 && offset < len(text) {
		if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
			return offset + i + 1
		}
	}
	return len(text)
}

// at returns the byte at offset, and a line break outside the text.
func (w *writer) at(offset int) byte {
	if offset < 0 || offset >= len(w.Text) {
		return '\n'
	}
	return w.Text[offset]
}

func (w *writer) lineStart(offset int) int {
	return strings.LastIndexByte(w.slice(0, offset), '\n') + 1
}

// indentOf returns the white space that the line of offset starts with.
func (w *writer) indentOf(offset int) string {
	indent, _ := splitIndent(w.slice(w.lineStart(offset), offset))
	return indent
}

// restOfLine returns the text from offset up to its line's break.
func (w *writer) restOfLine(offset int) string {
	return strings.TrimRight(strings.TrimSuffix(w.slice(offset, nextLine(w.Text, offset)), "\n"), "\r")
}

// nextToken skips white space and comments.
func (w *writer) nextToken(offset int) int {
	for offset < len(w.Text) {
		switch c := w.Text[offset]; {
		case c == '#':
			offset = nextLine(w.Text, offset)
		case isSpace(c):
			offset++
		default:
			return offset
		}
	}
	return len(w.Text)
}

// start returns where n begins, with its anchor and tag.
func (w *writer) start(n *yaml.Node) int { return max(0, min(tree.Origin(n), len(w.Text))) }

// propertiesEnd returns where the anchor and tag of n end.
func (w *writer) propertiesEnd(n *yaml.Node) int {
	end, count := w.start(n), 0
	if n.Anchor != "" {
		count++
	}
	if n.Style&yaml.TaggedStyle != 0 {
		count++
	}
	for range count {
		end = w.nextToken(end)
		if w.at(end) == '&' {
			end += len("&") + len(n.Anchor)
		} else {
			end = w.wordEnd(end)
		}
	}
	return min(end, len(w.Text))
}

// wordEnd returns the offset of the next white space.
func (w *writer) wordEnd(offset int) int {
	for !isSpace(w.at(offset)) {
		offset++
	}
	return offset
}

// body returns where n begins after its anchor and tag.
func (w *writer) body(n *yaml.Node) int {
	if hasProperties(n) {
		return w.nextToken(w.propertiesEnd(n))
	}
	return w.start(n)
}

// end returns where the last token of n ends. A block scalar ends after its last line break.
func (w *writer) end(n *yaml.Node) int {
	switch {
	case n.Kind == verbatimKind:
		return w.start(n) + len(n.Value)
	case n.Kind == yaml.AliasNode:
		return w.start(n) + 1 + len(n.Value)
	case isCollection(n):
		return w.collectionEnd(n)
	case isBlockScalar(n):
		return w.blockScalarEnd(n)
	case n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		return w.quotedEnd(w.body(n))
	case n.Value == "":
		return w.propertiesEnd(n)
	}
	return w.skipValue(w.body(n), n.Value)
}

func (w *writer) collectionEnd(n *yaml.Node) int {
	var end int
	switch last := len(n.Content) - 1; {
	case last < 0:
		end = w.body(n) + 1
	case n.Kind == yaml.MappingNode:
		end = w.memberEnd(member{n.Content[last-1], n.Content[last]})
	default:
		end = w.end(n.Content[last])
	}
	if !w.isBracketed(n) {
		return end
	}
	end = w.nextToken(end)
	if w.at(end) == ',' {
		end = w.nextToken(end + 1)
	}
	return min(end+1, len(w.Text))
}

// isBracketed tells a flow collection from a block one, and from the bare pair in [a: b].
func (w *writer) isBracketed(n *yaml.Node) bool {
	c := w.at(w.body(n))
	return isCollection(n) && n.Style&yaml.FlowStyle != 0 && (c == '[' || c == '{')
}

// afterColon returns the offset after the colon that follows key, or -1 if there is none.
func (w *writer) afterColon(key *yaml.Node) int {
	if colon := w.nextToken(w.end(key)); w.at(colon) == ':' {
		return colon + 1
	}
	return -1
}

// memberEnd returns where the last token of an entry ends: its value, or else its colon or its key.
func (w *writer) memberEnd(m member) int {
	if m.key != nil && isUnwritten(m.value) {
		return max(w.afterColon(m.key), w.end(m.key))
	}
	return w.end(m.value)
}

// quotedEnd returns the offset after the quote that closes the one at start.
func (w *writer) quotedEnd(start int) int {
	quote := w.at(start)
	for i := start + 1; i < len(w.Text); i++ {
		switch c := w.Text[i]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && w.at(i+1) == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(w.Text)
}

// skipValue moves over the text of a scalar without escapes. Folding changes
// only white space, so counting the other bytes finds the end.
func (w *writer) skipValue(offset int, value string) int {
	if strings.HasPrefix(w.slice(offset, len(w.Text)), value) && !isSpace(value[len(value)-1]) {
		return offset + len(value)
	}
	for i := range len(value) {
		if isSpace(value[i]) {
			continue
		}
		for offset < len(w.Text) && isSpace(w.Text[offset]) {
			offset++
		}
		offset++
	}
	return min(offset, len(w.Text))
}

// headerEnd returns the offset after a header such as "|2-".
func (w *writer) headerEnd(blockScalar *yaml.Node) int {
	end := w.body(blockScalar) + 1
	for strings.IndexByte("+-123456789", w.at(end)) >= 0 {
		end++
	}
	return min(end, len(w.Text))
}

// blockScalarEnd returns the end of the last line that adds to the value. With "|+", that may be a blank line.
func (w *writer) blockScalarEnd(n *yaml.Node) int {
	end := nextLine(w.Text, w.body(n))
	if n.Value == "" {
		return end
	}
	text := strings.TrimRight(n.Value, " \t\n")
	if text != "" {
		end = w.skipValue(end, text)
	}
	for range strings.Count(strings.TrimSuffix(n.Value[len(text):], "\n"), "\n") + 1 {
		end = nextLine(w.Text, end)
	}
	return end
}
