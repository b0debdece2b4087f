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

// flowEntry is a member of a flow collection and the text around it.
type flowEntry struct {
	member
	start, end int
	// before runs from the last comma or line comment to start.
	before string
	// beforeComma runs from end to the comma.
	beforeComma string
	// comment is the rest of its line, if that is a comment.
	comment string
}

type flowLayout struct {
	entries []flowEntry
	// open is after the bracket and a comment on its line.
	open int
	// closing is the text before the closing bracket.
	closing       string
	trailingComma bool
}

func (w *writer) lineComment(offset int) string {
	at := offset
	for w.at(at) == ' ' || w.at(at) == '\t' {
		at++
	}
	if w.at(at) != '#' {
		return ""
	}
	return w.restOfLine(offset)
}

func (w *writer) layOutFlow(collection *yaml.Node) flowLayout {
	all := members(collection)
	layout := flowLayout{entries: make([]flowEntry, len(all)), open: w.body(collection) + 1}
	layout.open += len(w.lineComment(layout.open))
	at := layout.open
	for i, m := range all {
		e := flowEntry{member: m, start: w.nextToken(at)}
		if m.key == nil {
			e.end = w.end(m.value)
		} else {
			e.end = w.pairEnd(m.key, m.value)
		}
		if m.value.Kind == yaml.ScalarNode && m.value.Value == "" && w.at(e.end) == ' ' && w.at(e.end-1) == ':' {
			e.end++ // without the space, the colon would be part of the key
		}
		e.before, at = w.slice(at, e.start), e.end
		comma := w.nextToken(at)
		if layout.trailingComma = w.at(comma) == ','; layout.trailingComma {
			e.beforeComma, at = w.slice(at, comma), comma+1
		}
		e.comment = w.lineComment(at)
		at += len(e.comment)
		layout.entries[i] = e
	}
	layout.closing = w.slice(at, w.nextToken(at))
	return layout
}

// indentOf returns the white space that the line of offset starts with.
func (w *writer) indentOf(offset int) string {
	line := w.slice(w.lineStart(offset), offset)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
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
	switch value = tree.Resolve(value); {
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

func startsLine(space string) bool {
	space = strings.TrimLeft(space, " \t")
	return space != "" && (space[0] == '\n' || space[0] == '\r')
}

// separator returns the white space that an entry without a place of its own gets after a comma.
func (l flowLayout) separator(style flowStyle) string {
	sample := l.entries[len(l.entries)-1].before
	if feed := strings.LastIndexByte(sample, '\n'); feed >= 0 {
		return LineEnding(sample) + sample[feed+1:]
	}
	switch {
	case len(l.entries) > 1:
		return sample
	case style.compact:
		return ""
	}
	return " "
}

func (w *writer) arrangeFlow(old, value *yaml.Node, style flowStyle) {
	layout, after := w.layOutFlow(old), members(value)
	sources, kept := trace(members(old), after)
	w.copy(w.start(old), layout.open)
	inComment := layout.open > w.body(old)+1
	space := func(text string) {
		if inComment && !startsLine(text) {
			w.newline()
			text = style.indent + strings.TrimLeft(text, " ")
		}
		w.write(text)
		inComment = false
	}
	separator := layout.separator(style)
	for i, m := range after {
		var e flowEntry
		if sources[i] >= 0 {
			e = layout.entries[sources[i]]
		}
		switch first := layout.entries[0].before; {
		case strings.Contains(e.before, "#"), i > 0 && sources[i] > 0:
			space(e.before)
		case i == 0 && !strings.Contains(first, "#"):
			space(first)
		default:
			space(separator)
		}
		if sources[i] >= 0 {
			w.flowMember(e, m, style)
		} else {
			w.renderFlowMember(m, quotedLike(old), style)
		}
		if comma := i < len(after)-1 || layout.trailingComma; comma || strings.Contains(e.beforeComma, "#") {
			w.write(e.beforeComma)
			if comma {
				w.write(",")
			}
		}
		w.write(e.comment)
		inComment = e.comment != ""
	}
	for i, e := range layout.entries {
		if detached := detachedComments(e.before); !kept[i] && detached != "" {
			space(detached)
			inComment = true
		}
	}
	if len(after) > 0 || inComment || strings.Contains(layout.closing, "#") {
		space(layout.closing)
	}
	w.copy(w.end(old)-1, w.end(old))
}

// detachedComments returns the comments in the space before an entry that a blank line sets off from it.
func detachedComments(before string) string {
	blank := max(strings.LastIndex(before, "\n\n"), strings.LastIndex(before, "\n\r\n"), 0)
	if !strings.Contains(before[:blank], "#") {
		return ""
	}
	return strings.TrimRight(before[:blank], " \r\n")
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

func (w *writer) flowMember(e flowEntry, m member, style flowStyle) {
	from := e.start
	if e.key != nil {
		if !w.unchanged(e.key, m.key) {
			w.copy(from, w.start(e.key))
			w.renderKey(m.key, e.key, true)
			from = w.end(e.key)
		}
		if isUnwritten(e.value) {
			if w.unchanged(e.value, m.value) {
				w.copy(from, e.end)
				return
			}
			w.copy(from, w.end(e.key))
			w.write(": ")
			w.renderFlow(m.value, style)
			return
		}
	}
	w.copy(from, w.start(e.value))
	w.flowValue(e.value, m.value, style)
}
