package syntax

import (
	"sort"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// Layout says where the nodes and comments of a text stand. The scanner records it as it reads,
// and all that needs to know of layout asks it. A node's origin is its row in the table.
//
//	key: &anchor !tag value, # comment
//	^   ^^           ^^    ^
//	|   |Start       |Body End, and here Comma
//	Head Indicator   PropertiesEnd
//
// A Layout lives as long as the nodes. That of an outline has only what was built, and no comments.
type Layout struct {
	Text   string
	Habits Habits

	extents  table
	comments []Comment
}

// extent is one row. head, indicator and comma are those of the entry whose value the node is.
type extent struct {
	start, propertiesEnd, body, end int32
	head, indicator, comma          int32
}

// table holds the rows of one tree, from first on in pages that all the trees of a parser share.
// It grows by pages, since doubling would leave a large text with much memory unused.
type table struct {
	pages       []*page
	first, rows int
}

type page [32]extent

// pageBytes is the memory of a page, with its share of the slices that have pointed to it.
const pageBytes = len(page{})*28 + 40

func (t *table) at(row int) *extent {
	i := uint(t.first + row)
	return &t.pages[i/uint(len(page{}))][i%uint(len(page{}))]
}

func (t *table) isFull() bool { return t.first+t.rows == len(t.pages)*len(page{}) }

// none stands for an indicator or a comma that an entry does not have.
const none = -1

// Comment is the text from a # up to its line break.
type Comment struct{ start, end int32 }

// Start is the offset of the #.
func (c Comment) Start() int { return int(c.start) }

// End is the offset of the line break.
func (c Comment) End() int { return int(c.end) }

// offset narrows a position. A parser refuses any text in which one would not fit.
func offset(position int) int32 { return int32(position) } //nolint:gosec // See above.

// IsKnown is false for the rare text that kyaml can read and the scanner cannot follow.
func (l *Layout) IsKnown() bool { return l != nil && l.extents.rows > 0 }

// Has reports whether n has an origin in the table.
func (l *Layout) Has(n *yaml.Node) bool {
	return l != nil && tree.Origin(n) >= 0 && tree.Origin(n) < l.extents.rows
}

func (l *Layout) row(n *yaml.Node) extent {
	if !l.Has(n) {
		return extent{}
	}
	return *l.extents.at(tree.Origin(n))
}

// Start returns where n begins, with its anchor and tag. A null for which nothing was typed is at its indicator.
func (l *Layout) Start(n *yaml.Node) int { return int(l.row(n).start) }

// PropertiesEnd returns where the anchor and tag of n end. It is Start if n has neither.
func (l *Layout) PropertiesEnd(n *yaml.Node) int { return int(l.row(n).propertiesEnd) }

// Body returns where n begins after its anchor and tag.
func (l *Layout) Body(n *yaml.Node) int { return int(l.row(n).body) }

// End returns where the last token of n ends. A block scalar ends after the last line that adds to its value.
func (l *Layout) End(n *yaml.Node) int { return int(l.row(n).end) }

// Head returns the first token of the entry that has this value: its key, its dash, or else the value itself.
func (l *Layout) Head(value *yaml.Node) int { return int(l.row(value).head) }

// Indicator returns the offset after the colon or dash of the entry that has this value, or -1.
func (l *Layout) Indicator(value *yaml.Node) int { return int(l.row(value).indicator) }

// Comma returns the offset of the comma after the entry that has this value, or -1.
func (l *Layout) Comma(value *yaml.Node) int { return int(l.row(value).comma) }

// Content returns where the text of a scalar or an alias stands, without an anchor, a tag and the header line of a block scalar.
func (l *Layout) Content(n *yaml.Node) (start, end int) {
	start, end = l.Body(n), l.End(n)
	if IsBlockScalar(n) {
		start = NextLine(l.Text, start)
	}
	return min(start, end), end
}

// Comments returns the comments that begin from one offset up to another. Do not modify the result.
func (l *Layout) Comments(from, to int) []Comment {
	if len(l.comments) == 0 || from >= to {
		return nil
	}
	first := sort.Search(len(l.comments), func(i int) bool { return l.comments[i].Start() >= from })
	rest := l.comments[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Start() >= to })]
}

// HasComment reports whether a comment begins from one offset up to another.
func (l *Layout) HasComment(from, to int) bool { return len(l.Comments(from, to)) > 0 }

// CommentsAfter returns the comments from the end of a token up to the next key or value.
func (l *Layout) CommentsAfter(end int) []Comment {
	next := sort.Search(l.extents.rows, func(i int) bool { return int(l.extents.at(i).start) >= end })
	for next < l.extents.rows && l.extents.at(next).start == l.extents.at(next).end {
		// Nothing was typed for this null.
		next++
	}
	if next == l.extents.rows {
		return l.Comments(end, len(l.Text))
	}
	return l.Comments(end, int(l.extents.at(next).start))
}

// TokenAround returns where the key or value stands that has an offset inside it and holds no other, such as a wrapped string.
func (l *Layout) TokenAround(at int) (start, end int, found bool) {
	next := sort.Search(l.extents.rows, func(i int) bool { return int(l.extents.at(i).body) >= at })
	if next == 0 {
		return 0, 0, false
	}
	row := l.extents.at(next - 1)
	holdsNext := next < l.extents.rows && l.extents.at(next).body < row.end
	return int(row.body), int(row.end), at < int(row.end) && !holdsNext
}

// CommentOnLine returns the comment that ends the line of an offset, if it begins there or later.
func (l *Layout) CommentOnLine(at int) (c Comment, found bool) {
	rest := l.Comments(at, len(l.Text))
	if len(rest) == 0 || strings.IndexByte(l.Text[at:rest[0].Start()], '\n') >= 0 {
		return Comment{}, false
	}
	return rest[0], true
}

// Padded returns a comment with the spaces and tabs before it.
func (l *Layout) Padded(c Comment) string {
	return l.Text[len(strings.TrimRight(l.Text[:c.start], " \t")):c.end]
}

// Words returns a comment without its #.
func (l *Layout) Words(c Comment) string { return l.Text[c.start+1 : c.end] }

// StandsAlone reports whether a comment is all that its line holds.
func (l *Layout) StandsAlone(c Comment) bool {
	return LineStart(l.Text, c.Start()) == c.End()-len(l.Padded(c))
}

// Column returns how far an offset is from the start of its line, in bytes.
func (l *Layout) Column(at int) int { return at - LineStart(l.Text, at) }

// LineStart returns the start of the line that holds an offset.
func LineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// NextLine returns the offset after the line break of the line that holds an offset, or the end of the text.
func NextLine(text string, at int) int {
	if at >= 0 && at < len(text) {
		if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
			return at + i + 1
		}
	}
	return len(text)
}

// IsCollection reports whether n is a mapping or a list. Unlike the tests of the package tree, it does not follow an alias.
func IsCollection(n *yaml.Node) bool {
	return n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode
}

// IsBlock reports whether n is a collection that is written without brackets.
func IsBlock(n *yaml.Node) bool {
	return IsCollection(n) && n.Style&yaml.FlowStyle == 0 && len(n.Content) > 0
}

// IsBlockScalar reports whether n is written with | or >.
func IsBlockScalar(n *yaml.Node) bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

// HasProperties reports whether n is written with an anchor or a tag.
func HasProperties(n *yaml.Node) bool { return n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 }
