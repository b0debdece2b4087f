package document

import (
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file cuts YAML text by its lines alone. If a cut is wrong, one of the parts fails to parse.

const marker = "---"

func firstLine(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

// lineBefore returns the start of the line that ends at end.
func lineBefore(text string, end int) int { return strings.LastIndexByte(text[:end-1], '\n') + 1 }

func isBareMarker(line string) bool { return strings.TrimRight(line, " \t\r\n") == marker }

// isMarked reports whether a document's text opens with its own "---".
func isMarked(text string) bool { return syntax.IsDirective(text) || syntax.IsMarker(text, marker) }

// headerLength returns the length of the comments that a blank line sets off from a file's first content.
func headerLength(text string) int {
	header, at := 0, 0
	for line := range strings.Lines(text) {
		switch {
		case syntax.IsBlankLine(line):
			header = at + len(line)
		case syntax.IsCommentLine(line), at == 0 && isBareMarker(line):
		case isMarked(line) || syntax.IsMarker(line, "..."):
			return 0
		default:
			return header
		}
		at += len(line)
	}
	return 0
}

// commentsAbove returns the run of comment lines that ends at offset, back to floor at most.
func commentsAbove(text string, floor, offset int) string {
	start := offset
	for start > floor && syntax.IsCommentLine(text[lineBefore(text, start):start]) {
		start = lineBefore(text, start)
	}
	return text[start:offset]
}

// itemCutter finds the elements of a block list.
type itemCutter struct {
	text string
	// column is that of the dashes, or -1 before the first.
	column int
	// leadColumn is that of the comment directly above the first item, or 0.
	leadColumn int
	spans      []syntax.Span
}

// findItemsKey returns where the first document of a stream has the top-level key "items".
// If it has none, the offset is one that the document goes on beyond.
func findItemsKey(text string) (offset int, found bool) {
	if syntax.IsDirective(text) {
		return 0, false
	}
	for !strings.HasPrefix(text[offset:], krm.ItemsField+":") {
		next := syntax.NextOutdented(text, offset, 0)
		if next == len(text) || syntax.IsMarker(text[next:], marker) {
			return next - 1, false
		}
		offset = next
	}
	return offset, true
}

// cutItems finds the block list under the key at an offset. It calls reserve as the
// list grows. It returns nil if there is no such list, or if its lines are not enough to cut it.
func cutItems(src syntax.Source, keyAt int, reserve func(items int) error) (*itemList, error) {
	const batch = 256
	text := src.Text
	c := itemCutter{text: text, column: -1}
	at := keyAt + len(firstLine(text[keyAt:]))
	line := src.Line + strings.Count(text[:at], "\n")
lines:
	for at < len(text) {
		current := firstLine(text[at:])
		indent := 0
		for indent < len(current)-1 && current[indent] == ' ' {
			indent++
		}
		first := current[indent]
		blank := first == '\n' || first == '\r' || first == ' '
		switch {
		case !blank && c.column >= 0 && (indent > c.column || first == '\t'):
			current = c.withDeeperLines(at, len(current))
			c.last().End = at + len(current)
		case blank || first == '#':
			// This line may be in no item, and then no parser checks its characters.
			if first != '\n' && !syntax.IsOrdinaryText(current) {
				return nil, nil
			}
		case syntax.IsMarker(current[indent:], "-") && (c.column < 0 || indent == c.column):
			if c.column < 0 {
				c.column = indent
				c.leadColumn = max(commentColumn(text[lineBefore(text, at):at]), 0)
			} else if !c.releaseLead(at) {
				return nil, nil
			}
			c.closeItem()
			if len(c.spans)%batch == 0 {
				if err := reserve(batch); err != nil {
					return nil, err
				}
			}
			if len(c.spans) == cap(c.spans) {
				// Left to itself, append would grow a long list in many small steps.
				c.spans = slices.Grow(c.spans, len(c.spans))
			}
			current = c.withDeeperLines(at, len(current))
			c.spans = append(c.spans, syntax.Span{Start: at, End: at + len(current), Line: line})
		case indent > 0:
			return nil, nil
		default:
			break lines
		}
		at += len(current)
		line += strings.Count(current, "\n")
	}
	if len(c.spans) == 0 {
		return nil, nil
	}
	c.closeItem()
	return &itemList{spans: c.spans, at: keyAt}, nil
}

func (c *itemCutter) last() *syntax.Span { return &c.spans[len(c.spans)-1] }

// withDeeperLines returns the line at an offset, and those after it that are indented beyond the dashes, but for blank ones at their end.
func (c *itemCutter) withDeeperLines(at, length int) string {
	end := syntax.NextOutdented(c.text, at+length-1, c.column)
	for end > at+length && (c.text[end-1] == ' ' || c.text[end-1] == '\r' || c.text[end-1] == '\n') {
		end--
	}
	return c.text[at : end-1+len(firstLine(c.text[end-1:]))]
}

// commentColumn returns the column of the comment that line holds after nothing but spaces, or -1.
func commentColumn(line string) int {
	content := strings.TrimLeft(line, " ")
	if !strings.HasPrefix(content, "#") {
		return -1
	}
	return len(line) - len(content)
}

// releaseLead takes the comments directly above the dash line at offset out of the
// last item, if the first item shows that this file indents the comments about an item:
//
//	items:
//	  # about A
//	- kind: A
//	  # about B
//	- kind: B
//
// It returns false if only a parser can tell what those lines are.
func (c *itemCutter) releaseLead(offset int) bool {
	item := c.last()
	if c.leadColumn <= c.column || item.End != offset {
		return true
	}
	lead, deepest := offset, 0
	for {
		above := lineBefore(c.text, lead)
		column := commentColumn(c.text[above:lead])
		if column < 0 || column > c.leadColumn {
			break
		}
		lead, deepest = above, max(deepest, column)
	}
	if lead == offset {
		return true
	}
	// A line that is deeper than the item's keys could be part of a block scalar, now or after an edit.
	if deepest > syntax.ItemColumn(c.text[item.Start:lead]) {
		return false
	}
	content := strings.TrimRight(c.text[:lead], " \r\n")
	item.End = len(content) + len(firstLine(c.text[len(content):]))
	return syntax.IsOrdinaryText(c.text[item.End:offset])
}

// closeItem adds to the last item the blank lines after it, if they might be part of a block scalar.
func (c *itemCutter) closeItem() {
	if len(c.spans) == 0 {
		return
	}
	item := c.last()
	if strings.HasPrefix(c.text[item.End:], "-") {
		return
	}
	end, deep := item.End, false
	for line := range strings.Lines(c.text[end:]) {
		if !syntax.IsBlankLine(line) {
			break
		}
		end += len(line)
		deep = deep || len(strings.TrimRight(line, "\r\n")) > c.column
	}
	if end > item.End && (deep || syntax.MayKeepBlankLines(c.text[item.Start:item.End])) {
		item.End = end
	}
}

// envelope returns a list's document with filler in place of its items.
func (d *doc) envelope(filler string) syntax.Source {
	src, spans := d.Source, d.list.spans
	src.Text = d.Text[:spans[0].Start] + filler + d.Text[spans[len(spans)-1].End:]
	return src
}
