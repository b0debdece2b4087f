package syntax

import (
	"cmp"
	"strings"
)

// This file answers questions about texts that have been checked, without building their trees.

// Habits is how a text is indented. A habit that it does not show is zero.
type Habits struct {
	// Indent is the step from a key to the keys under it.
	Indent int
	// ListIndent is one more than the step from a key to the dashes under it, because that step is often 0.
	ListIndent int
	// DashWidth is the step from a dash to what follows it.
	DashWidth int
}

// Or fills in what h does not know from other.
func (h Habits) Or(other Habits) Habits {
	return Habits{cmp.Or(h.Indent, other.Indent), cmp.Or(h.ListIndent, other.ListIndent), cmp.Or(h.DashWidth, other.DashWidth)}
}

// IsComplete reports whether every habit is known.
func (h Habits) IsComplete() bool { return h.Indent > 0 && h.ListIndent > 0 && h.DashWidth > 0 }

// skimmer returns a scanner that builds nothing.
func skimmer(text string) scanner {
	const kyamlDepth = 10_000
	return scanner{builder: builder{Parser: &Parser{}, skipped: 1, maxDepth: kyamlDepth}, src: text}
}

// HabitsOf takes each habit from its first occurrence in a stream, and reads no further than it has to.
func HabitsOf(text string) Habits {
	var habits Habits
	for text != "" && !habits.IsComplete() {
		s := skimmer(text)
		s.habits, s.stopsAtHabits = habits, true
		s.document()
		habits = s.habits
		if !habits.IsComplete() {
			text = text[DocumentLength(text, 0):]
		}
	}
	return habits
}

// MayKeepBlankLines reports whether text might end in a block scalar with "+", to whose value the blank lines after it belong.
func MayKeepBlankLines(text string) bool {
	if !hasKeepHeader(text) {
		return false
	}
	s := skimmer(text)
	return !IsOrdinaryText(text) || !s.document() || s.keptUpTo == len(text)
}

// hasKeepHeader spares nearly every text the scan. It looks for something like "|+" or ">2+".
func hasKeepHeader(text string) bool {
	for {
		before, after, found := strings.Cut(text, "+")
		if !found {
			return false
		}
		before = strings.TrimRight(before, "123456789")
		if strings.HasSuffix(before, "|") || strings.HasSuffix(before, ">") {
			return true
		}
		text = after
	}
}

// ItemColumn returns the column of the keys of a mapping that is a block list's
// element. item is its lines from the dash on. No block scalar in it can
// take in a comment at that column.
func ItemColumn(item string) int {
	s := skimmer(item)
	afterDash := strings.IndexByte(item, '-') + 1
	s.pos = afterDash
	if s.atLineEnd() {
		s.finishLine()
	}
	if s.pos == len(item) || s.atProperty() {
		// The keys may be on a later line, where they can be as close as this to the dash.
		return afterDash
	}
	return s.pos - s.lineStart
}
