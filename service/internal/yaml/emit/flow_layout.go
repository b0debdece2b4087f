package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// flowEntry is a member of a flow collection and the text around it:
//
//	[<before>entry<beforeComma>,<comment>
//	 <before>entry<closing>]
type flowEntry struct {
	member
	start, end int
	// before runs from the last comma or line comment to start.
	before          string
	commentedBefore bool
	// beforeComma runs from end to the comma.
	beforeComma string
	// comment is the rest of its line, if that is a comment.
	comment string
}

// flowLayout is where the entries of a flow collection stand.
type flowLayout struct {
	entries []flowEntry
	// open is after the bracket and a comment on its line.
	open int
	// closing is the text before the closing bracket.
	closing       string
	trailingComma bool
}

// lineComment returns the rest of the line at offset if that is a comment, with the spaces before it.
func (w *writer) lineComment(offset int) string {
	if c, found := w.CommentOnLine(offset); found && c.End()-len(w.Padded(c)) <= offset {
		return w.slice(offset, c.End())
	}
	return ""
}

func (w *writer) layOutFlow(collection *yaml.Node) flowLayout {
	all := w.members(collection)
	layout := flowLayout{entries: w.Workspace.flowEntries.Take(len(all)), open: w.Body(collection) + 1}
	layout.open += len(w.lineComment(layout.open))
	at := layout.open
	for i, m := range all {
		e := flowEntry{member: m, start: w.Head(m.value), end: w.End(m.value)}
		if w.endsOpen(e) && w.at(e.end) == ' ' {
			e.end++
		}
		e.before, e.commentedBefore = w.slice(at, e.start), w.HasComment(at, e.start)
		at = e.end
		comma := w.Comma(m.value)
		layout.trailingComma = comma >= 0
		if layout.trailingComma {
			e.beforeComma = w.slice(at, comma)
			at = comma + 1
		}
		e.comment = w.lineComment(at)
		at += len(e.comment)
		layout.entries[i] = e
	}
	layout.closing = w.slice(at, w.End(collection)-1)
	return layout
}

// endsOpen reports whether an entry ends in a colon or a tag, as in {a: , b: ! }.
// The space after that is part of the entry, since a comma or a bracket must not touch it.
func (w *writer) endsOpen(e flowEntry) bool {
	if e.value.Kind != yaml.ScalarNode || e.value.Value != "" {
		return false
	}
	return e.value.Style == yaml.TaggedStyle || w.at(e.end-1) == ':'
}

// separator returns the white space that an entry without a place of its own gets after a comma.
func (l flowLayout) separator(style flowStyle) string {
	sample := l.entries[len(l.entries)-1].before
	if lineBreak := lastLineBreak(sample); lineBreak != "" {
		return lineBreak
	}
	switch {
	case len(l.entries) > 1:
		return sample
	case style.compact:
		return ""
	}
	return " "
}

// lostLineBreak returns the line break and indentation of the first removed entry that
// began a line, in the run of removed entries that starts at first. It returns "" if none did.
func (l flowLayout) lostLineBreak(kept []bool, first int) string {
	for i := first; i < len(kept) && !kept[i]; i++ {
		if lineBreak := lastLineBreak(l.entries[i].before); lineBreak != "" {
			return lineBreak
		}
	}
	return ""
}

// lastLineBreak returns the last line break in space with the indentation after it, or "".
func lastLineBreak(space string) string {
	feed := strings.LastIndexByte(space, '\n')
	if feed < 0 {
		return ""
	}
	return LineEnding(space) + space[feed+1:]
}

// detachedComments returns the comments in the space before an entry that a blank line sets off from it.
func (w *writer) detachedComments(e flowEntry) string {
	blank := max(strings.LastIndex(e.before, "\n\n"), strings.LastIndex(e.before, "\n\r\n"), 0)
	if from := e.start - len(e.before); !w.HasComment(from, from+blank) {
		return ""
	}
	return strings.TrimRight(e.before[:blank], " \r\n")
}
