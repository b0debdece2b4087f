package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// New text never has anchors, aliases or merge keys: what they stand for is spelled out.

// content returns the members of a collection, with merge keys expanded.
func (w *writer) content(n *yaml.Node) []member {
	n = tree.Resolve(n)
	if n.Kind == yaml.MappingNode {
		return w.pairs(tree.Pairs(n))
	}
	return w.members(n)
}

func hasEntries(n *yaml.Node) bool { return len(tree.Elements(n)) > 0 || len(tree.Pairs(n)) > 0 }

// renderBlock writes a collection that has entries, from the current position on.
func (w *writer) renderBlock(collection *yaml.Node, column int) {
	w.renderMembers(w.content(collection), column)
}

func (w *writer) renderMembers(all []member, column int) {
	for _, m := range all {
		if w.stopped() {
			return
		}
		w.renderMember(m, column)
	}
}

// renderMember writes the lines of one entry. The first may have been begun by a dash.
func (w *writer) renderMember(m member, column int) {
	if m.value.Kind == foreignKind {
		w.renderForeign(m.value.Value, column)
		return
	}
	if w.atLineStart() {
		w.spaces(column)
	}
	switch {
	case m.key == nil:
		w.write("-")
	case len(tree.Spelling(m.key)) > longestSimpleKey:
		w.write("? ")
		w.renderKey(m.key, nil, false)
		w.newline()
		w.spaces(column)
		w.write(":")
	default:
		w.renderKey(m.key, nil, false)
		w.write(":")
	}
	w.renderValue(m, column)
}

// renderValue writes what follows an entry's colon or dash.
func (w *writer) renderValue(m member, column int) {
	value := tree.Resolve(m.value)
	if !hasEntries(value) {
		w.write(" ")
		w.renderLeaf(value, nil, "", column)
		return
	}
	step := w.stepTo(value, m.key != nil)
	if m.key != nil {
		w.endLine()
	} else {
		w.spaces(step - len("-"))
	}
	w.renderBlock(value, column+step)
}

// stepTo returns how much further a collection is indented than the key or the dash that it is under.
func (w *writer) stepTo(collection *yaml.Node, underKey bool) int {
	style := w.fileStyle()
	switch {
	case !underKey:
		return style.DashWidth
	case collection.Kind == yaml.MappingNode:
		return style.Indent
	}
	return style.ListIndent - 1
}

// longestSimpleKey leaves room for escapes within the 1,024 characters that YAML allows before a colon.
const longestSimpleKey = 500

// renderForeign writes a document as an element of a block list:
//
//	# about it      # about it
//	kind: A     =>  - kind: A
//	spec: {}          spec: {}
func (w *writer) renderForeign(document string, column int) {
	width, begun := w.fileStyle().DashWidth, false
	for line := range strings.Lines(document) {
		text := strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimLeft(text, " \t")
		switch {
		case !begun && trimmed == "":
			continue
		case text == "":
			// An empty line gets no indentation.
		case begun:
			w.spaces(column + width)
		case syntax.IsCommentLine(trimmed):
			w.spaces(column)
			text = trimmed
		default:
			w.spaces(column)
			w.write("-")
			w.spaces(width - 1)
			begun = true
		}
		w.write(text)
		w.newline()
	}
	w.open = openScalar{active: true, keeps: syntax.MayKeepBlankLines(document), column: column + width}
}

// renderFlow writes any value without block syntax.
func (w *writer) renderFlow(value *yaml.Node, style flowStyle) {
	value = tree.Resolve(value)
	if !syntax.IsCollection(value) {
		w.renderFlowScalar(value, nil, style)
		return
	}
	brackets := "[]"
	if value.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	w.write(brackets[:1])
	all, inner := w.content(value), style
	inner.indent += style.step
	for i, m := range all {
		if w.stopped() {
			return
		}
		if i > 0 {
			w.write(",")
		}
		if style.step != "" {
			w.newline()
			w.write(inner.indent)
		} else if i > 0 && !style.compact {
			w.write(" ")
		}
		w.renderFlowMember(m, nil, inner)
	}
	if style.step != "" && len(all) > 0 {
		w.newline()
		w.write(style.indent)
	}
	w.write(brackets[1:])
}

// renderFlowMember writes an entry inside brackets. A string value gets the quotes of like, which may be nil.
func (w *writer) renderFlowMember(m member, like *yaml.Node, style flowStyle) {
	if m.key != nil {
		if !w.JSON && len(tree.Spelling(m.key)) > longestSimpleKey {
			w.write("? ")
		}
		if style.json && m.key.Tag != tree.MergeTag {
			w.doubleQuoted(tree.Spelling(m.key))
		} else {
			w.renderKey(m.key, nil, true)
		}
		w.write(":")
		if !style.compact {
			w.write(" ")
		}
	}
	if value := tree.Resolve(m.value); syntax.IsCollection(value) {
		w.renderFlow(value, style)
	} else {
		w.renderFlowScalar(value, like, style)
	}
}
