package emit

import (
	"cmp"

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
	w.note(m.value)
	if m.value.Kind == tree.ExcerptKind && m.value.Tag == elementForm {
		w.renderElement(m.value.Value, column)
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
		w.renderKey(m.key, ownStyle(m.key), false)
		w.write(":")
	}
	w.renderValue(m, column)
}

// renderValue writes what follows an entry's colon or dash.
func (w *writer) renderValue(m member, column int) {
	if w.isExcerpt(m.value) {
		w.excerptInBlock(m.value, m.key != nil, column)
		return
	}
	value := tree.Resolve(m.value)
	if !hasEntries(value) {
		w.write(" ")
		w.renderLeaf(value, ownStyle(value), "", column)
		return
	}
	step := w.stepTo(value, m.key != nil)
	switch {
	case hasCustomTag(value):
		w.write(" " + value.Tag)
		w.endLine()
	case m.key != nil:
		w.endLine()
	default:
		w.spaces(step - len("-"))
	}
	w.renderBlock(value, column+step)
}

// ownStyle returns n if it was copied or moved, and so has quotes of its own to keep, and else nil.
func ownStyle(n *yaml.Node) *yaml.Node {
	if tree.IsBorrowed(n) {
		return n
	}
	return nil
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
	if !style.json {
		w.customTag(value)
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
	w.note(m.value)
	if m.key != nil {
		if !w.JSON && len(tree.Spelling(m.key)) > longestSimpleKey {
			w.write("? ")
		}
		if style.json && m.key.Tag != tree.MergeTag {
			w.doubleQuoted(tree.Spelling(m.key))
		} else {
			w.renderKey(m.key, ownStyle(m.key), true)
		}
		w.write(":")
		if !style.compact {
			w.write(" ")
		}
	}
	switch value := tree.Resolve(m.value); {
	case w.isExcerpt(m.value) && m.value.Tag == flowForm && !style.json:
		w.write(m.value.Value)
		w.noteAnchorsIn(value)
	case syntax.IsCollection(value):
		w.renderFlow(value, style)
	default:
		w.renderFlowScalar(value, cmp.Or(ownStyle(value), like), style)
	}
}
