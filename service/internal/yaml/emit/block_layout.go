package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// blockEntry is a member of a block collection and the lines that are its own:
//
//	# lead is at the start of this line.
//	head:
//	  - value
//	  # end is after this line.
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
// between them, blank lines and detached comments, belong to no entry.
type blockLayout struct {
	entries []blockEntry
	column  int
	// inline is whether the first entry shares its line with a dash, as in "- a: 1".
	inline bool
}

func (l blockLayout) start() int { return l.entries[0].lead }
func (l blockLayout) end() int   { return l.entries[len(l.entries)-1].end }

// layOut locates the entries of a collection whose lines lie between from and limit.
func (w *writer) layOut(collection *yaml.Node, from, limit int) blockLayout {
	all := w.members(collection)
	if hasProperties(collection) {
		from = w.propertiesEnd(collection)
	}
	head := w.nextToken(w.body(collection))
	line := w.lineStart(head)
	layout := blockLayout{entries: w.Workspace.blockEntries.Take(len(all)), column: head - line, inline: line < from}

	// A comment above the first entry can only be about that entry. So where it is
	// indented, comments like it are about the entry below them too, not the one above:
	//
	//	  # too hot
	//	- id: 1
	//	  # too cold
	//	- id: 2
	lead, leadColumn := head, layout.column
	if !layout.inline {
		if w.at(from-1) != '\n' {
			from = nextLine(w.Text, from)
		}
		lead = w.leadOf(from, line, len(w.Text))
		if lead < line {
			leadColumn = max(leadColumn, w.indentAbove(line))
		}
	}

	for i, m := range all {
		e := blockEntry{member: m, lead: lead, head: head}
		tokensEnd := w.linesEnd(m)
		ownUpTo := limit
		if i < len(all)-1 {
			head = w.nextToken(tokensEnd)
			line = w.lineStart(head)
			deepest := layout.column
			if leadColumn > deepest && w.indentAbove(line) > deepest {
				deepest = leadColumn
			}
			lead = w.leadOf(tokensEnd, line, deepest)
			ownUpTo = lead
		}
		e.end = tokensEnd
		if m.value.Kind != verbatimKind {
			e.end = w.endOfIndentedComments(tokensEnd, ownUpTo, layout.column)
		}
		layout.entries[i] = e
	}
	return layout
}

// linesEnd returns the end of the last line that holds a token of m.
func (w *writer) linesEnd(m member) int {
	if m.value.Kind == verbatimKind {
		return w.end(m.value)
	}
	return nextLine(w.Text, max(w.memberEnd(m)-1, 0))
}

// indentAbove returns the indentation of the line before the one that starts at line.
func (w *writer) indentAbove(line int) int { return len(w.indentOf(max(line-1, 0))) }

// leadOf returns where the run of comments directly above line begins. The run
// goes back no further than from, and has no comment at a column beyond deepest.
func (w *writer) leadOf(from, line, deepest int) int {
	lead := line
	for lead > from {
		above := w.lineStart(lead - 1)
		_, content := splitIndent(w.Text[above:lead])
		column := lead - above - len(content)
		if content[0] != '#' || column > deepest {
			break
		}
		lead = above
	}
	return lead
}

// endOfIndentedComments returns the end of the comment lines between from and limit that are indented beyond column.
func (w *writer) endOfIndentedComments(from, limit, column int) int {
	end := from
	for at := from; at < limit; {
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
