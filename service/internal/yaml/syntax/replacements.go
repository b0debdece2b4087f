package syntax

import (
	"slices"
	"strings"
)

// Replacements are changes to parts of a text.
type Replacements []replacement

type replacement struct {
	start, end int
	text       string
}

// Add has text take the place of what lies from start up to end.
func (r *Replacements) Add(start, end int, text string) {
	*r = append(*r, replacement{start, end, text})
}

// ApplyTo returns the changed text. Of changes that overlap, each new text is written, in the order in which they begin.
func (r *Replacements) ApplyTo(text string) string {
	slices.SortStableFunc(*r, func(a, b replacement) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for _, change := range *r {
		out.WriteString(text[copied:max(copied, change.start)])
		out.WriteString(change.text)
		copied = max(copied, change.end)
	}
	return out.String() + text[copied:]
}
