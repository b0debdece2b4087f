package emit

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// blockRoot writes a whole text whose root is a block collection.
func (w *writer) blockRoot(old, root *yaml.Node) {
	root = tree.Resolve(root)
	if root.Kind != old.Kind {
		w.fail(ErrLayout)
		return
	}
	layout := w.layOut(old, len(w.Text))
	w.copy(0, layout.Start())
	if len(root.Content) == 0 {
		w.spaces(layout.Column)
		w.renderFlow(root, flowStyle{})
		w.endLine()
	}
	w.arrange(layout, w.members(old), w.members(root))
	w.copy(layout.End(), len(w.Text))
}

// arrange writes the members of a block collection. Those that were there
// before fill the places of the survivors, so the gaps stay where they are.
// Moving c to the front gives:
//
//	a: 1      c: 3
//
//	b: 2  =>  a: 1
//	c: 3      b: 2
func (w *writer) arrange(layout syntax.Block, before, after []member) {
	after = w.withNewAboveOpenEnd(layout, after)
	sources, kept := w.trace(before, after)
	if len(after) > 0 && !w.atLineStart() && !layout.Inline {
		w.fail(ErrLayout)
	}
	separate := w.Separate != nil && before[0].value == w.Separate.Content[0]
	merge := soleMerge(after)
	// slot is the first place whose gap has not been written.
	slot := 0
	for i, m := range after {
		if w.stopped() {
			return
		}
		if i > 0 {
			w.endLine()
		}
		source := sources[i]
		if source < 0 {
			w.takeEOLFrom(layout.Entries[max(slot, 1)-1].End)
			w.renderMember(m, layout.Column)
			continue
		}
		if kept[source] {
			place := slot + slices.Index(kept[slot:], true)
			w.copyGaps(layout, kept, slot, place+1)
			slot = place + 1
		}
		if separate && len(w.anchors) > 0 {
			// Clearing the map would take as long as it once was large, for every element.
			w.anchors = map[string]*yaml.Node{}
		}
		if i == merge && w.spellOutMerge(layout.Entries[source], m, after, layout.Column) {
			continue
		}
		w.blockMember(layout.Entries[source], m, layout.Column, layout.Inline && source == 0)
	}
	w.copyGaps(layout, kept, slot, len(before))
}

// withNewAboveOpenEnd moves the entries that were added below a text's last one above it, if that ends in a block scalar without a line break.
// kubectl and kustomize read such a scalar differently, so no line can follow it without changing its value for one of them.
func (w *writer) withNewAboveOpenEnd(layout syntax.Block, after []member) []member {
	last := layout.Entries[len(layout.Entries)-1]
	if last.End < len(w.Text) || last.Key == nil || strings.HasSuffix(w.Text, "\n") {
		return after
	}
	scalar := lastValue(last.Value)
	if !syntax.IsBlockScalar(scalar) || w.End(scalar) < len(w.Text) || strings.Contains(w.slice(w.Body(scalar), w.headerEnd(scalar)), "-") {
		return after
	}
	at := slices.IndexFunc(after, func(m member) bool { return m.origin() == tree.Origin(last.Key) })
	if at < 0 || slices.ContainsFunc(after[at+1:], func(m member) bool { return m.origin() >= 0 }) {
		return after
	}
	return slices.Concat(after[:at], after[at+1:], after[at:at+1])
}

// copyGaps copies the gap above each entry from first up to limit. A gap without
// a comment is dropped if it parted two removed entries, or would follow a dash.
func (w *writer) copyGaps(layout syntax.Block, kept []bool, first, limit int) {
	for i := max(first, 1); i < limit; i++ {
		from, to := layout.Entries[i-1].End, layout.Entries[i].Lead
		needed := (kept[i-1] || kept[i]) && w.atLineStart()
		if needed || w.HasComment(from, to) {
			w.atSeam = w.atSeam || !kept[i]
			w.copyLines(from, to)
		}
	}
}

// soleMerge returns the index of the only merge key among members, or -1.
func soleMerge(all []member) int {
	isMerge := func(m member) bool { return m.key != nil && m.key.Tag == tree.MergeTag }
	first := slices.IndexFunc(all, isMerge)
	if first < 0 || slices.ContainsFunc(all[first+1:], isMerge) {
		return -1
	}
	return first
}

// spellOutMerge writes the keys that a merge key supplied as plain keys, if its
// anchor has changed or gone. It reports whether it did.
//
//	<<: *base  =>  x: 1
//	y: 3           y: 3
func (w *writer) spellOutMerge(e syntax.Entry, m member, siblings []member, column int) bool {
	if e.Value.Kind != yaml.AliasNode || w.unchanged(e.Value, m.value) || w.HasComment(e.Head, e.End) {
		return false
	}
	own := map[string]bool{}
	for _, sibling := range siblings {
		own[tree.Spelling(sibling.key)] = true
	}
	supplied := slices.DeleteFunc(w.content(m.value), func(merged member) bool {
		return merged.key == nil || own[tree.Spelling(merged.key)]
	})
	if len(supplied) == 0 {
		return false
	}
	w.copyLines(e.Lead, e.Head)
	w.renderMembers(supplied, column)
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
func (w *writer) blockMember(e syntax.Entry, m member, column int, wasInline bool) {
	if wasInline && w.atLineStart() {
		w.spaces(column)
	}
	if e.Value.Kind == syntax.OpaqueKind {
		w.copy(e.Lead, w.Start(e.Value))
		w.write(m.value.Value)
		w.noteItemTail(m.value.Value)
		return
	}
	w.copyLines(e.Lead, e.Head)
	from, indicator := e.Head, w.Indicator(e.Value)
	if m.value != e.Value {
		w.note(m.value)
		w.takeEOLFrom(w.firstLineEnd(e))
	}
	if e.Key != nil {
		from = w.renameKey(from, e.Key, m.key, false)
	}
	switch {
	case w.unchanged(e.Value, m.value):
		w.copy(from, e.End)
		w.noteTail(e.Value, column, e.End)
	case indicator < 0:
		// An explicit key had no value, so it needs a line for one:
		//
		//	? key
		//	: value
		w.copy(from, e.End)
		w.endLine()
		w.spaces(column)
		w.write(":")
		w.renderValue(m, column)
	default:
		w.copy(from, indicator)
		w.changeInBlock(e, tree.Resolve(m.value), column, indicator)
	}
}

// firstLineEnd returns the end of the line on which a new value of an entry would begin.
func (w *writer) firstLineEnd(e syntax.Entry) int {
	if syntax.IsBlock(e.Value) {
		return syntax.NextLine(w.Text, e.Head)
	}
	return syntax.NextLine(w.Text, w.Start(e.Value))
}

// changeInBlock writes an entry from its indicator on, with a changed value.
func (w *writer) changeInBlock(e syntax.Entry, value *yaml.Node, column, indicator int) {
	old := e.Value
	sameShape := old.Kind == value.Kind && len(old.Content) > 0
	switch {
	case sameShape && syntax.IsBlock(old) && len(value.Content) > 0:
		layout := w.layOut(old, e.End)
		w.copy(indicator, layout.Start())
		w.arrange(layout, w.members(old), w.members(value))
		w.copy(layout.End(), e.End)
		w.noteAnchor(old, value)
	case sameShape && syntax.IsBlock(old):
		w.emptyBlock(e, value, indicator)
	case sameShape:
		w.copy(indicator, w.Start(old))
		w.flowValue(old, value, flowStyle{})
		w.copy(w.End(old), e.End)
	case w.changeInScalar(old, value, indicator, e.End):
		w.noteTail(old, column, e.End)
	default:
		w.replaceInBlock(e, value, column, indicator)
	}
}
