package cli

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// excerpt returns a line as it is to be shown, and how many cells of a terminal lie before the
// character at column, which counts from 1. A long line is cut around that character.
func excerpt(line string, column int) (shown string, indent int) {
	const longest, ellipsis = 120, "..."
	characters := []rune(line)
	at := min(max(column-1, 0), len(characters))
	start := max(min(at-longest/2, len(characters)-longest), 0)
	end := min(start+longest, len(characters))

	before := visible(characters[start:at])
	if start > 0 {
		before = ellipsis + before
	}
	after := visible(characters[at:end])
	if end < len(characters) {
		after += ellipsis
	}
	return before + after, cellsOf(before)
}

// visible writes a tab as spaces, since its width would depend on the terminal and on the margin.
func visible(characters []rune) string {
	return printable(strings.ReplaceAll(string(characters), "\t", "    "))
}

// cellsOf returns how wide a printable text is on a terminal.
func cellsOf(text string) int {
	cells := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me):
			// A combining mark shares the cell of the character before it.
		case kind == width.EastAsianWide, kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
