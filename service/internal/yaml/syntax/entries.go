package syntax

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// This file says which comments are an entry's own.

// Entry is a member of a block collection and the lines that are its own:
//
//	# Lead is at the start of this line.
//	head:
//	  - value
//	  # End is after this line.
type Entry struct {
	// Key is nil for an element of a list.
	Key, Value *yaml.Node
	// Lead is where the comments directly above it begin, or its own line.
	Lead int
	// Head is its first token: the key or the dash.
	Head int
	// End is after its last line, and after comments that are indented under it.
	End int
}

// Block is where the entries of a block collection stand. The gaps
// between them, blank lines and detached comments, belong to no entry.
type Block struct {
	Entries []Entry
	Column  int
	// Inline is whether the first entry shares its line with a dash, as in "- a: 1".
	Inline bool
}

// Start returns where the first entry begins, with its comments.
func (b Block) Start() int { return b.Entries[0].Lead }

// End returns where the last entry ends, with its comments.
func (b Block) End() int { return b.Entries[len(b.Entries)-1].End }

// EntryCount returns the number of entries that a collection is written with.
func EntryCount(collection *yaml.Node) int {
	if collection.Kind == yaml.MappingNode {
		return len(collection.Content) / 2
	}
	return len(collection.Content)
}

// Block locates the entries of a collection whose lines end at limit, which is the End of its own entry. room has a place for each.
func (l *Layout) Block(collection *yaml.Node, limit int, room []Entry) Block {
	for i := range room {
		if collection.Kind == yaml.MappingNode {
			room[i].Key, room[i].Value = collection.Content[2*i], collection.Content[2*i+1]
		} else {
			room[i].Key, room[i].Value = nil, collection.Content[i]
		}
		room[i].Head = l.Head(room[i].Value)
	}
	from := max(l.Indicator(collection), 0)
	if HasProperties(collection) {
		from = l.PropertiesEnd(collection)
	}
	line := LineStart(l.Text, room[0].Head)
	block := Block{Entries: room, Column: room[0].Head - line, Inline: line < from}

	// A comment above the first entry can only be about that entry. So where it is
	// indented, comments like it are about the entry below them too, not the one above:
	//
	//	  # too hot
	//	- id: 1
	//	  # too cold
	//	- id: 2
	room[0].Lead = room[0].Head
	leadColumn := block.Column
	if !block.Inline {
		room[0].Lead = l.leadOf(from, line, len(l.Text))
		if room[0].Lead < line {
			leadColumn = max(leadColumn, l.indentAbove(line))
		}
	}
	for i := range room {
		tokensEnd, ownUpTo := l.linesEnd(room[i].Value), limit
		if i < len(room)-1 {
			line = room[i+1].Head - block.Column
			deepest := block.Column
			if leadColumn > deepest && l.indentAbove(line) > deepest {
				deepest = leadColumn
			}
			ownUpTo = l.leadOf(tokensEnd, line, deepest)
			room[i+1].Lead = ownUpTo
		}
		room[i].End = tokensEnd
		if room[i].Value.Kind != OpaqueKind {
			room[i].End = l.endOfIndentedComments(tokensEnd, ownUpTo, block.Column)
		}
	}
	return block
}

// linesEnd returns the end of the last line that holds a token of n.
func (l *Layout) linesEnd(n *yaml.Node) int { return NextLine(l.Text, max(l.End(n)-1, 0)) }

// indentAbove returns the indentation of the line before the one that starts at line.
func (l *Layout) indentAbove(line int) int {
	above := l.Text[LineStart(l.Text, max(line-1, 0)):line]
	return len(above) - len(strings.TrimLeft(above, " \t"))
}

// leadOf returns where the run of comments directly above line begins. The run
// goes back no further than from, and has no comment at a column beyond deepest.
func (l *Layout) leadOf(from, line, deepest int) int {
	lead := line
	for _, c := range slices.Backward(l.Comments(from, line)) {
		if NextLine(l.Text, c.End()) != lead || !l.StandsAlone(c) || l.Column(c.Start()) > deepest {
			break
		}
		lead = LineStart(l.Text, c.Start())
	}
	return lead
}

// endOfIndentedComments returns the end of the comment lines between from and limit that are indented beyond column.
func (l *Layout) endOfIndentedComments(from, limit, column int) int {
	end := from
	for _, c := range l.Comments(from, limit) {
		if l.Column(c.Start()) <= column {
			break
		}
		end = NextLine(l.Text, c.End())
	}
	return end
}

// CommentLine returns an offset on the line whose comment is that of the entry which has this value.
func (l *Layout) CommentLine(value *yaml.Node) int {
	for IsBlock(value) {
		first := value.Content[len(value.Content)/EntryCount(value)-1]
		indicator := max(l.Indicator(value), 0)
		if strings.Contains(l.Text[indicator:l.Head(first)], "\n") {
			return indicator
		}
		// The collection begins on the line of its dash, so that line is its first entry's.
		value = first
	}
	if IsBlockScalar(value) {
		return l.Body(value)
	}
	return l.End(value)
}

// CommentsAbove returns the comments on the lines directly above that of an offset, but for any that are indented further than the offset.
func (l *Layout) CommentsAbove(at int) []Comment {
	// The search starts from the last comment, since the way back to the start of a line can be long.
	before := l.Comments(0, at)
	if len(before) == 0 {
		return nil
	}
	line := NextLine(l.Text, before[len(before)-1].End())
	if line > at || strings.Contains(l.Text[line:at], "\n") {
		return nil
	}
	return l.Comments(l.leadOf(0, line, at-line), line)
}

// OwnComment returns the comment on an entry's line, unless another entry of that line has a better claim to it.
func (l *Layout) OwnComment(value *yaml.Node) (c Comment, found bool) {
	at := l.CommentLine(value)
	switch afterBracket := l.Body(value) + len("["); {
	case IsBlock(value) && at != l.Indicator(value):
		// The line is that of its first entry, or of the document's top.
		return c, false
	case IsBlock(value), IsBlockScalar(value), l.endsLine(at):
		return l.CommentOnLine(at)
	case IsCollection(value) && l.endsLine(afterBracket):
		return l.CommentOnLine(afterBracket)
	}
	return c, false
}

// endsLine reports whether a comment follows an offset with no more than a comma between.
func (l *Layout) endsLine(at int) bool {
	return l.HasComment(at, len(l.Text)-len(strings.TrimLeft(l.Text[at:], ", \t"))+1)
}

// CommentsBefore returns the comments that have lines of their own between a token and the one before it.
func (l *Layout) CommentsBefore(token int) []Comment {
	all := l.Comments(0, token)
	first := len(all)
	for first > 0 && IsBlankLine(l.Text[all[first-1].End():token]) && l.StandsAlone(all[first-1]) {
		first--
		token = all[first].Start()
	}
	return all[first:]
}

// Lines returns comments with their #, one to a line.
func (l *Layout) Lines(comments []Comment) string {
	lines := make([]string, len(comments))
	for i, c := range comments {
		lines[i] = l.Text[c.start:c.end]
	}
	return strings.Join(lines, "\n")
}
