package emit

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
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
	open, first := w.body(collection), collection.Content[0]
	if collection.Kind == yaml.MappingNode {
		style.json = w.JSON || first.Style&yaml.DoubleQuotedStyle != 0
		style.compact = style.json && !isSpace(w.at(w.afterColon(first)))
	} else if first.Kind == verbatimKind {
		style.compact = !strings.Contains(first.Value, `": `)
	}
	style.step = ""
	if start := w.start(first); strings.Contains(w.slice(open, start), "\n") {
		style.indent = w.indentOf(start)
		if style.json {
			style.step = cmp.Or(strings.TrimPrefix(style.indent, w.indentOf(open)), "  ")
		}
	}
	return style
}

// flowValue writes value in the place of old, which is a flow collection or stands in one.
func (w *writer) flowValue(old, value *yaml.Node, style flowStyle) {
	if old.Kind == verbatimKind {
		w.write(value.Value)
		return
	}
	if w.unchanged(old, value) {
		w.copy(w.start(old), w.end(old))
		return
	}
	value = tree.Resolve(value)
	switch {
	case old.Kind == value.Kind && len(old.Content) > 0 && w.isBracketed(old):
		w.arrangeFlow(old, value, w.flowStyleAt(old, style))
		w.noteAnchor(old, value)
	case isCollection(value):
		w.keepProperties(old, value)
		w.renderFlow(value, style)
	case !w.respell(old, value, w.start(old), w.end(old)):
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
	w.copy(w.start(old), layout.open)
	inComment := layout.open > w.body(old)+1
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
		switch first := layout.entries[0].before; {
		case strings.Contains(e.before, "#"):
			space(e.before)
		case i == 0 && !strings.Contains(first, "#"):
			space(first)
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
		if comma || strings.Contains(e.beforeComma, "#") {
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
		if detached := detachedComments(e.before); detached != "" {
			space(detached)
			inComment = true
		}
	}
	if len(after) > 0 || inComment || strings.Contains(layout.closing, "#") {
		space(layout.closing)
	}
	w.copy(w.end(old)-1, w.end(old))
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
	if e.key != nil && isUnwritten(e.value) {
		w.flowKeyAlone(e, m, style)
		return
	}
	from := e.start
	if e.key != nil {
		from = w.renameKey(from, e.key, m.key, true)
	}
	w.copy(from, w.start(e.value))
	w.flowValue(e.value, m.value, style)
	if w.endsOpen(e) && w.copiedTo == w.end(e.value) {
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
	key := w.slice(w.start(e.key), w.end(e.key))
	marked := e.start < w.start(e.key)
	if !marked && (strings.Contains(key, "\n") || len(key) > longestSimpleKey) {
		w.write("? ")
	}
	w.copy(w.renameKey(e.start, e.key, m.key, true), w.end(e.key))
	w.write(": ")
	w.renderFlow(m.value, style)
}
