package emit

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// flowStyle is how new text looks inside brackets.
type flowStyle struct {
	json bool
	// compact leaves out the spaces after commas and colons.
	compact bool
	// step is the indentation per level of JSON that has a line for each entry, or "".
	step string
	// indent is that of the current line.
	indent string
}

// flowStyleAt returns the style of the entries of a flow collection.
func (w *writer) flowStyleAt(collection *yaml.Node, outer flowStyle) flowStyle {
	style := outer
	if len(collection.Content) == 0 {
		return style
	}
	open, first := w.Body(collection), collection.Content[0]
	if collection.Kind == yaml.MappingNode {
		style.json = w.JSON || first.Style&yaml.DoubleQuotedStyle != 0
		style.compact = style.json && !isSpace(w.at(w.Indicator(collection.Content[1])))
	} else if first.Kind == syntax.OpaqueKind {
		style.compact = !strings.Contains(first.Value, `": `)
	}
	style.step = ""
	if start := w.Start(first); strings.Contains(w.slice(open, start), "\n") {
		style.indent = w.indentOf(start)
		if style.json {
			style.step = cmp.Or(strings.TrimPrefix(style.indent, w.indentOf(open)), "  ")
		}
	}
	return style
}

// flowValue writes value in the place of old, which is a flow collection or stands in one.
func (w *writer) flowValue(old, value *yaml.Node, style flowStyle) {
	if old.Kind == syntax.OpaqueKind {
		w.write(value.Value)
		return
	}
	if w.unchanged(old, value) {
		w.copy(w.Start(old), w.End(old))
		return
	}
	value = tree.Resolve(value)
	switch {
	case old.Kind == value.Kind && len(old.Content) > 0 && w.isBracketed(old):
		w.arrangeFlow(old, value, w.flowStyleAt(old, style))
		w.noteAnchor(old, value)
	case syntax.IsCollection(value):
		w.keepProperties(old, value)
		w.renderFlow(value, style)
	case !w.changeInScalar(old, value, w.Start(old), w.End(old)):
		w.keepProperties(old, value)
		w.renderFlowScalar(value, old, style)
	}
}

// startsLine reports whether space begins with a line break, after any blanks.
func startsLine(space string) bool {
	space = strings.TrimLeft(space, " \t")
	return space != "" && (space[0] == '\n' || space[0] == '\r')
}

// arrangeFlow writes the members of value between the brackets of old.
func (w *writer) arrangeFlow(old, value *yaml.Node, style flowStyle) {
	layout, after := w.layOutFlow(old), w.members(value)
	sources, kept := w.trace(w.members(old), after)
	w.copy(w.Start(old), layout.open)
	inComment := layout.open > w.Body(old)+1
	// space writes the space before a token, which must not land in a comment.
	space := func(text string) {
		if inComment && !startsLine(text) {
			w.newline()
			text = style.indent + strings.TrimLeft(text, " ")
		}
		w.write(text)
		inComment = false
	}
	separator := layout.separator(style)
	lostBreak := layout.lostLineBreak(kept, 0)
	for i, m := range after {
		if w.stopped() {
			return
		}
		var e flowEntry
		source := sources[i]
		if source >= 0 {
			e = layout.entries[source]
		}
		switch first := layout.entries[0]; {
		case e.commentedBefore:
			space(e.before)
		case i == 0 && !first.commentedBefore:
			space(first.before)
		case lostBreak != "" && !strings.Contains(e.before, "\n"):
			// The entry that began this line is gone, so this one begins it:
			//
			//	[a,         [a,
			//	 b, c]  =>   c]
			space(lostBreak)
		case i > 0 && source > 0:
			space(e.before)
		default:
			space(separator)
		}
		if source >= 0 {
			w.flowMember(e, m, style)
			lostBreak = layout.lostLineBreak(kept, source+1)
		} else {
			w.renderFlowMember(m, quotedLike(old), style)
			lostBreak = ""
		}
		comma := i < len(after)-1 || layout.trailingComma
		if comma || w.HasComment(e.end, e.end+len(e.beforeComma)) {
			w.write(e.beforeComma)
		}
		if comma {
			w.write(",")
		}
		w.write(e.comment)
		inComment = e.comment != ""
	}
	for i, e := range layout.entries {
		if kept[i] {
			continue
		}
		if detached := w.detachedComments(e); detached != "" {
			space(detached)
			inComment = true
		}
	}
	if len(after) > 0 || inComment || w.HasComment(w.End(old)-len(layout.closing)-1, w.End(old)) {
		space(layout.closing)
	}
	w.copy(w.End(old)-1, w.End(old))
}

// quotedLike returns an element whose quotes a new one should follow, if all of a list's have them.
func quotedLike(list *yaml.Node) *yaml.Node {
	if list.Kind != yaml.SequenceNode {
		return nil
	}
	first, last := list.Content[0], list.Content[len(list.Content)-1]
	if first.Style != last.Style {
		return nil
	}
	return first
}

// flowMember writes an entry that was there before.
func (w *writer) flowMember(e flowEntry, m member, style flowStyle) {
	w.note(m.value)
	if e.key != nil && isUnwritten(e.value) {
		w.flowKeyAlone(e, m, style)
		return
	}
	from := e.start
	if e.key != nil {
		from = w.renameKey(from, e.key, m.key, true)
	}
	w.copy(from, w.Start(e.value))
	w.flowValue(e.value, m.value, style)
	if w.endsOpen(e) && w.copiedTo == w.End(e.value) {
		w.copy(w.copiedTo, e.end)
	}
}

// flowKeyAlone writes an entry that had no value, such as those in {a, b: }.
func (w *writer) flowKeyAlone(e flowEntry, m member, style flowStyle) {
	if w.unchanged(e.value, m.value) {
		w.copy(w.renameKey(e.start, e.key, m.key, true), e.end)
		return
	}
	// Before a colon, a key that is wrapped or long has to be marked as a key:
	//
	//	{slow     =>  {? slow
	//	 cool}         cool: x}
	key := w.slice(w.Start(e.key), w.End(e.key))
	marked := e.start < w.Start(e.key)
	if !marked && (strings.Contains(key, "\n") || len(key) > longestSimpleKey) {
		w.write("? ")
	}
	w.copy(w.renameKey(e.start, e.key, m.key, true), w.End(e.key))
	w.write(": ")
	w.renderFlow(m.value, style)
}
