package emit

import (
	"cmp"
	"strings"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Style is how a file is laid out. Zero fields are not known.
type Style struct {
	EOL string
	syntax.Habits
	// Plain is whether a boolean that a request spells as a word, such as "no", is written so. Otherwise it is true or false.
	Plain bool
}

// LineEnding returns the first line break in text, or "".
func LineEnding(text string) string {
	switch i := strings.IndexByte(text, '\n'); {
	case i < 0:
		return ""
	case i > 0 && text[i-1] == '\r':
		return "\r\n"
	}
	return "\n"
}

// DetectStyle takes each habit from its first occurrence in text.
func DetectStyle(text string) Style {
	return Style{EOL: LineEnding(text), Habits: syntax.HabitsOf(text)}
}

// Or fills in what s does not know from other.
func (s Style) Or(other Style) Style {
	return Style{cmp.Or(s.EOL, other.EOL), s.Habits.Or(other.Habits), s.Plain}
}

// fileStyle takes each habit from the text, or else from its file, or else from kubectl.
func (w *writer) fileStyle() Style {
	if w.style.EOL != "" {
		return w.style
	}
	style := Style{EOL: LineEnding(w.Text), Habits: w.Habits}
	if w.Whole != "" && !style.IsComplete() {
		style = DetectStyle(w.Whole)
	}
	if w.Style != nil && (style.EOL == "" || !style.IsComplete()) {
		style = style.Or(w.Style())
	}
	w.style = style.Or(Style{EOL: "\n", Habits: syntax.Habits{Indent: 2, ListIndent: 1, DashWidth: 2}})
	return w.style
}
