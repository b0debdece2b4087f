package transform

import (
	"strings"
	"unicode"
)

// FirstMention returns the first line on which a text has the old name of a renamed resource as a whole word, or 0.
// The text need not be valid YAML. Its comments do not count.
func (p *Plan) FirstMention(text string) int {
	if len(p.former.renamed) == 0 {
		return 0
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		for word := range strings.FieldsFuncSeq(withoutComment(line), endsName) {
			if p.former.hasRenamed(word) {
				return number
			}
		}
	}
	return 0
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:", r)
}

// hasRenamed also looks at the parts of a word, since dots and colons may be within a name or around it.
func (f former) hasRenamed(word string) bool {
	if f.renamed[strings.Trim(word, ".:")] {
		return true
	}
	for dotted := range strings.SplitSeq(word, ":") {
		if f.renamed[dotted] {
			return true
		}
		for part := range strings.SplitSeq(dotted, ".") {
			if f.renamed[part] {
				return true
			}
		}
	}
	return false
}

// withoutComment keeps the whole line if a quote is open at its number sign.
func withoutComment(line string) string {
	var quote byte
	for i := range len(line) {
		switch c := line[i]; {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			return line[:i]
		}
	}
	return line
}
