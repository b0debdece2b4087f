package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// New text never has anchors, aliases or merge keys: what they stand for is spelled out.

// content returns the members of a collection, with merge keys expanded.
func content(n *yaml.Node) []member {
	if n = tree.Resolve(n); n.Kind == yaml.MappingNode {
		return members(&yaml.Node{Kind: n.Kind, Content: tree.Pairs(n)})
	}
	return members(n)
}

func hasEntries(n *yaml.Node) bool { return len(tree.Elements(n)) > 0 || len(tree.Pairs(n)) > 0 }

// renderBlock writes a collection that has entries, from the current position on.
func (w *writer) renderBlock(collection *yaml.Node, column int) {
	for _, m := range content(collection) {
		if w.err != nil {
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
	if value := tree.Resolve(m.value); hasEntries(value) {
		w.openCollection(m.key != nil, "", "", value, column)
	} else {
		w.write(" ")
		w.renderLeaf(value, nil, "", column)
	}
}

// longestSimpleKey leaves room for escapes within the 1,024 characters that YAML allows before a colon.
const longestSimpleKey = 500

// openCollection writes a collection after a colon or dash, and keeps the
// comments that stood before (gap) and after the value that it replaces.
func (w *writer) openCollection(underKey bool, gap, comment string, collection *yaml.Node, column int) {
	style := w.fileStyle()
	step := style.dashWidth
	if underKey && collection.Kind == yaml.MappingNode {
		step = style.indent
	} else if underKey {
		step = style.listIndent - 1
	}
	commented := strings.Contains(comment, "#")
	switch {
	case strings.Contains(gap, "#"):
		w.write(gap[:strings.LastIndexByte(gap, '\n')+1])
		if commented {
			w.spaces(column + step)
			w.write(strings.TrimLeft(comment, " \t"))
		}
		w.endLine()
	case underKey || commented:
		w.write(comment)
		w.endLine()
	default:
		w.spaces(step - 1)
	}
	w.renderBlock(collection, column+step)
}

// renderForeign writes a document as an element of a block list.
func (w *writer) renderForeign(document string, column int) {
	width, begun := w.fileStyle().dashWidth, false
	for line := range strings.Lines(document) {
		text := strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimLeft(text, " \t")
		switch {
		case text == "" || !begun && trimmed == "":
			if !begun {
				continue
			}
		case begun:
			w.spaces(column + width)
		case trimmed[0] == '#':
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
	w.open = openScalar{active: true, keeps: MayKeepBlankLines(document), column: column}
}

// renderFlow writes any value without block syntax.
func (w *writer) renderFlow(value *yaml.Node, style flowStyle) {
	if value = tree.Resolve(value); !isCollection(value) {
		w.renderFlowScalar(value, nil, style)
		return
	}
	brackets := "[]"
	if value.Kind == yaml.MappingNode {
		brackets = "{}"
	}
	w.write(brackets[:1])
	all, inner := content(value), style
	inner.indent += style.step
	for i, m := range all {
		if w.err != nil {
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

// renderFlowMember writes an entry whose value, if a string, is quoted like like.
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
		if w.write(":"); !style.compact {
			w.write(" ")
		}
	}
	if value := tree.Resolve(m.value); isCollection(value) {
		w.renderFlow(value, style)
	} else {
		w.renderFlowScalar(value, like, style)
	}
}
