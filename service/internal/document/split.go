package document

import (
	"strings"

	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/syntax"
)

// This file cuts YAML text by its lines alone. Parsing the parts proves the cuts right.

const marker = "---"

func firstLine(text string) string {
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

// lineBefore returns the start of the line that ends at end.
func lineBefore(text string, end int) int { return strings.LastIndexByte(text[:end-1], '\n') + 1 }

func isBlank(line string) bool { return strings.Trim(line, " \t\r\n") == "" }

func isComment(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

func isBareMarker(line string) bool { return strings.TrimRight(line, " \t\r\n") == marker }

func isDirective(line string) bool {
	return strings.HasPrefix(line, "%YAML ") || strings.HasPrefix(line, "%TAG ")
}

// isMarked reports whether a document's text opens with its own "---".
func isMarked(text string) bool { return isDirective(text) || syntax.IsMarker(text, marker) }

// documentLength returns the length of the first document of a stream.
func documentLength(text string) int {
	ownMarkerAhead := isDirective(text)
	for at := 0; ; {
		if at = syntax.NextLineWith(text, at, marker); at < 0 {
			return len(text)
		}
		if !syntax.IsMarker(text[at:], marker) {
			continue
		}
		if ownMarkerAhead {
			ownMarkerAhead = false
			continue
		}
		// Directives above a marker belong to the document that it opens.
		end := at
		for above := at; above > 0; {
			above = lineBefore(text, above)
			if line := firstLine(text[above:]); isDirective(line) && above > 0 {
				end = above
			} else if !isBlank(line) && !isComment(line) {
				break
			}
		}
		return end
	}
}

// headerLength returns the length of the comments that a blank line sets off from a file's first content.
func headerLength(text string) int {
	header, at := 0, 0
	for line := range strings.Lines(text) {
		switch {
		case isBlank(line):
			header = at + len(line)
		case isComment(line), at == 0 && isBareMarker(line):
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
	for start > floor && isComment(text[lineBefore(text, start):start]) {
		start = lineBefore(text, start)
	}
	return text[start:offset]
}

// itemCutter finds the elements of a block list.
type itemCutter struct {
	text   string
	column int
	spans  []syntax.Span
}

// cutItems finds the block list under a top-level "items" key. It calls reserve
// as the list grows, and returns nil if there is no such list.
func cutItems(src syntax.Source, reserve func(items int) error) (*itemList, error) {
	const key, batch = itemsField + ":", 256
	text := src.Text
	keyAt := max(syntax.NextLineWith(text, 0, key), 0)
	if !strings.HasPrefix(text[keyAt:], key) || isDirective(text) {
		return nil, nil
	}
	c := itemCutter{text: text, column: -1}
	at := keyAt + len(firstLine(text[keyAt:]))
	line := src.Line + strings.Count(text[:at], "\n")
lines:
	for ; at < len(text); line++ {
		if c.column >= 0 {
			if next, lines := syntax.SkipIndented(text, at, c.column); lines > 0 {
				c.spans[len(c.spans)-1].End, at, line = next, next, line+lines-1
				continue
			}
		}
		current := firstLine(text[at:])
		indent := 0
		for indent < len(current)-1 && current[indent] == ' ' {
			indent++
		}
		first := current[indent]
		blank := first == '\n' || first == '\r' || first == ' '
		switch {
		case !blank && c.column >= 0 && (indent > c.column || first == '\t'):
			c.spans[len(c.spans)-1].End = at + len(current)
		case blank || first == '#':
			// No parser may get to see this line.
			if first != '\n' && !syntax.IsOrdinaryText(current) {
				return nil, nil
			}
		case syntax.IsMarker(current[indent:], "-") && (c.column < 0 || indent == c.column):
			c.closeItem()
			if len(c.spans)%batch == 0 {
				if err := reserve(batch); err != nil {
					return nil, err
				}
			}
			c.column = indent
			c.spans = append(c.spans, syntax.Span{Start: at, End: at + len(current), Line: line})
		case indent > 0:
			return nil, nil
		default:
			break lines
		}
		at += len(current)
	}
	if c.closeItem(); len(c.spans) == 0 {
		return nil, nil
	}
	return &itemList{spans: c.spans, keyAt: keyAt, listAt: c.spans[0].Start + c.column}, nil
}

// closeItem adds to the last item the blank lines after it, if they might be part of a block scalar.
func (c *itemCutter) closeItem() {
	if len(c.spans) == 0 {
		return
	}
	item := &c.spans[len(c.spans)-1]
	end, deep := item.End, false
	for line := range strings.Lines(c.text[end:]) {
		if !isBlank(line) {
			break
		}
		end += len(line)
		deep = deep || len(strings.TrimRight(line, "\r\n")) > c.column
	}
	if end > item.End && (deep || emit.MayKeepBlankLines(c.text[item.Start:item.End])) {
		item.End = end
	}
}

// envelope returns a list's document with filler in place of its items.
func (d *doc) envelope(filler string) syntax.Source {
	src, spans := d.Source, d.list.spans
	src.Text = d.Text[:spans[0].Start] + filler + d.Text[spans[len(spans)-1].End:]
	return src
}
