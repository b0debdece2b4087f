package emit

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// blockEntry is a member of a block collection and the lines that are its own.
type blockEntry struct {
	member
	// lead is where the comments directly above it begin, or its own line.
	lead int
	// head is its first token: the key or the dash.
	head int
	// end is after its last line, and after comments that are indented under it.
	end int
}

// blockLayout is where the entries of a block collection stand. The gaps
// between them, blank lines and detached comments, belong to none.
type blockLayout struct {
	entries []blockEntry
	column  int
	// inline is whether the first entry shares its line with a dash.
	inline bool
}

func (l blockLayout) start() int { return l.entries[0].lead }
func (l blockLayout) end() int   { return l.entries[len(l.entries)-1].end }

// layOut locates the entries of a collection whose text begins at or after from.
func (w *writer) layOut(collection *yaml.Node, from int) blockLayout {
	all := members(collection)
	layout := blockLayout{entries: make([]blockEntry, len(all))}
	if hasProperties(collection) {
		from = w.propertiesEnd(collection)
	}
	head := w.nextToken(w.body(collection))
	layout.column = head - w.lineStart(head)
	if layout.inline = w.lineStart(head) < from; !layout.inline && w.at(from-1) != '\n' {
		from = nextLine(w.Text, from)
	}
	for i, m := range all {
		e := blockEntry{member: m, head: w.nextToken(max(from, head))}
		switch {
		case i > 0:
			e.lead = w.leadOf(from, e.head, layout.column)
		case layout.inline:
			e.lead = e.head
		default:
			e.lead = w.leadOf(from, e.head, len(w.Text))
		}
		switch {
		case m.value.Kind == verbatimKind:
			e.end = w.end(m.value)
		case m.key != nil:
			e.end = w.endOfEntry(w.pairEnd(m.key, m.value), layout.column)
		default:
			e.end = w.endOfEntry(w.end(m.value), layout.column)
		}
		layout.entries[i], from = e, e.end
	}
	return layout
}

// leadOf returns where the run of comments directly above head begins.
func (w *writer) leadOf(from, head, deepest int) int {
	lead := w.lineStart(head)
	for lead > from {
		above := w.lineStart(lead - 1)
		content := strings.TrimLeft(w.Text[above:lead], " \t")
		if content[0] != '#' || lead-above-len(content) > deepest {
			break
		}
		lead = above
	}
	return lead
}

func (w *writer) endOfEntry(lastToken, column int) int {
	end := nextLine(w.Text, max(lastToken-1, 0))
	for at := end; at < len(w.Text); {
		next := nextLine(w.Text, at)
		content := strings.TrimLeft(w.Text[at:next], " \t\r\n")
		if content != "" {
			if content[0] != '#' || next-at-len(content) <= column {
				break
			}
			end = next
		}
		at = next
	}
	return end
}

func (w *writer) blockRoot(old, root *yaml.Node) {
	if root = tree.Resolve(root); root.Kind != old.Kind {
		w.fail(ErrLayout)
		return
	}
	layout := w.layOut(old, 0)
	w.copy(0, layout.start())
	if len(root.Content) == 0 {
		w.spaces(layout.column)
		w.renderFlow(root, flowStyle{})
		w.endLine()
	}
	w.arrange(layout, members(old), members(root))
	w.copy(layout.end(), len(w.Text))
}

// arrange writes the members of a block collection. Those that were there
// before fill the places of the survivors, so gaps stay where they are.
func (w *writer) arrange(layout blockLayout, before, after []member) {
	sources, kept := trace(before, after)
	// A key that is renamed and moved gives up its place, or the others would shift across the gaps.
	furthest := 0
	for i, source := range sources {
		if furthest = max(furthest, source); source >= 0 && source < furthest && tree.Spelling(after[i].key) != tree.Spelling(before[source].key) {
			kept[source] = false
		}
	}
	slot := 0
	gapsUpTo := func(limit int) {
		for ; slot < limit; slot++ {
			if slot == 0 {
				continue
			}
			from, to := layout.entries[slot-1].end, layout.entries[slot].lead
			// Blank lines go if they parted two removed entries, or would follow a dash.
			if (kept[slot-1] || kept[slot]) && w.atLineStart() || strings.Contains(w.slice(from, to), "#") {
				w.copyLines(from, to)
			}
		}
	}
	if len(after) > 0 && !w.atLineStart() && !layout.inline {
		w.fail(ErrLayout)
	}
	for i, m := range after {
		if i > 0 {
			w.endLine()
		}
		if sources[i] < 0 {
			w.renderMember(m, layout.column)
			continue
		}
		if next := slot; kept[sources[i]] {
			for !kept[next] {
				next++
			}
			gapsUpTo(next + 1)
		}
		if w.Separate != nil && before[0].value == w.Separate.Content[0] {
			clear(w.anchors)
		}
		if w.spellOutMerge(layout.entries[sources[i]], m, after, layout.column) {
			continue
		}
		w.blockMember(layout.entries[sources[i]], m, layout.column, layout.inline && sources[i] == 0)
	}
	gapsUpTo(len(before))
}

// spellOutMerge writes the keys that a "<<: *alias" supplied as plain keys, if its anchor has changed or gone.
func (w *writer) spellOutMerge(e blockEntry, m member, siblings []member, column int) bool {
	if m.key == nil || m.key.Tag != tree.MergeTag || e.value.Kind != yaml.AliasNode ||
		w.unchanged(e.value, m.value) || strings.Contains(w.slice(e.head, e.end), "#") {
		return false
	}
	own := map[string]bool{}
	for _, sibling := range siblings {
		if sibling.key.Tag == tree.MergeTag && sibling != m {
			return false
		}
		own[tree.Spelling(sibling.key)] = true
	}
	supplied := slices.DeleteFunc(content(m.value), func(merged member) bool { return merged.key == nil || own[tree.Spelling(merged.key)] })
	if len(supplied) == 0 {
		return false
	}
	w.copyLines(e.lead, e.head)
	for _, merged := range supplied {
		w.renderMember(merged, column)
	}
	return true
}

// copyLines copies text that began a line, to a place that may follow a dash.
func (w *writer) copyLines(from, to int) {
	for !w.atLineStart() && from < to && isSpace(w.at(from)) {
		from++
	}
	w.copy(from, to)
}

// blockMember writes an entry that was there before.
func (w *writer) blockMember(e blockEntry, m member, column int, wasInline bool) {
	if wasInline && w.atLineStart() {
		w.spaces(column)
	}
	if e.value.Kind == verbatimKind {
		w.copy(e.lead, w.start(e.value))
		w.write(m.value.Value)
		w.open = openScalar{active: true, keeps: MayKeepBlankLines(m.value.Value), column: column}
		return
	}
	w.copyLines(e.lead, e.head)
	from, indicator := e.head, e.head+1
	if e.key != nil {
		indicator = w.afterColon(e.key)
		if !w.unchanged(e.key, m.key) {
			w.copy(from, w.start(e.key))
			w.renderKey(m.key, e.key, false)
			from = w.end(e.key)
		}
	}
	if w.unchanged(e.value, m.value) {
		w.copy(from, e.end)
		w.noteTail(e.value, column, e.end)
		return
	}
	if indicator < 0 { // an explicit key that had no value
		w.copy(from, e.end)
		w.endLine()
		w.spaces(column)
		w.write(":")
		w.renderValue(m, column)
		return
	}
	w.copy(from, indicator)
	old, value := e.value, tree.Resolve(m.value)
	switch alike := old.Kind == value.Kind && len(old.Content) > 0; {
	case alike && isBlock(old) && len(value.Content) > 0:
		layout := w.layOut(old, indicator)
		w.copy(indicator, layout.start())
		w.arrange(layout, members(old), members(value))
		w.copy(layout.end(), e.end)
		w.noteAnchor(old, value)
	case alike && isBlock(old):
		w.emptyBlock(e, value, indicator)
	case alike:
		w.copy(indicator, w.start(old))
		w.flowValue(old, value, flowStyle{})
		w.copy(w.end(old), e.end)
	case w.respell(old, value, indicator, e.end):
		w.noteTail(old, column, e.end)
	default:
		w.replaceInBlock(e, value, column, indicator)
	}
}

// commentAfter returns the comment, with the spaces before it, on the line of an indicator.
func (w *writer) commentAfter(indicator int) string {
	rest := w.restOfLine(indicator)
	if hash := strings.IndexByte(rest, '#'); hash > 0 && isSpace(rest[hash-1]) {
		return rest[len(strings.TrimRight(rest[:hash], " \t")):]
	}
	return ""
}

// emptyBlock writes {} or [] for a collection that lost its last entry, and
// keeps the comments that were no entry's own.
func (w *writer) emptyBlock(e blockEntry, value *yaml.Node, indicator int) {
	layout := w.layOut(e.value, indicator)
	w.write(" ")
	w.renderFlow(value, flowStyle{})
	if !layout.inline {
		w.write(w.commentAfter(indicator))
	}
	w.endLine()
	if from := nextLine(w.Text, indicator); !layout.inline && strings.Contains(w.slice(from, layout.start()), "#") {
		w.copy(from, layout.start())
	}
	w.arrange(layout, members(e.value), nil)
	w.copy(layout.end(), e.end)
}

// replaceInBlock writes a value of another shape, or another scalar, after an indicator.
func (w *writer) replaceInBlock(e blockEntry, value *yaml.Node, column, indicator int) {
	old := e.value
	gap, comment, resume := " ", "", e.end
	switch {
	case isBlock(old):
		if !w.layOut(old, indicator).inline {
			comment = w.commentAfter(indicator)
		}
	case isUnwritten(old):
		comment, resume = w.restOfLine(indicator), nextLine(w.Text, indicator)
	case isBlockScalar(old):
		gap, comment, resume = w.slice(indicator, w.start(old)), w.restOfLine(w.headerEnd(old)), w.end(old)
	default:
		end := w.end(old)
		gap, comment, resume = w.slice(indicator, w.start(old)), w.restOfLine(end), nextLine(w.Text, end)
	}
	if strings.HasPrefix(comment, "#") {
		comment = " " + comment
	}
	if hasEntries(value) {
		w.openCollection(e.key != nil, gap, comment, value, column)
	} else {
		w.write(gap)
		w.keepProperties(old, value)
		w.renderLeaf(value, old, comment, column)
	}
	w.copy(resume, e.end)
}

// keepProperties writes the anchor of a replaced node, and its tag if that still fits.
func (w *writer) keepProperties(old, value *yaml.Node) {
	switch {
	case old.Style&yaml.TaggedStyle != 0 && tree.TypeOf(old) == tree.StringType && value.Tag == tree.StringTag:
		w.write(w.slice(w.start(old), w.propertiesEnd(old)) + " ")
	case old.Anchor != "":
		w.write("&" + old.Anchor + " ")
	}
	w.noteAnchor(old, value)
}
