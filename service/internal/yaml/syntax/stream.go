package syntax

import (
	"iter"
	"strings"
)

// This file cuts a stream by its lines alone. If a cut is wrong, one of the parts fails to parse.

// IsMarker reports whether a line begins with the document marker "---" or "...".
func IsMarker(line, marker string) bool {
	return strings.HasPrefix(line, marker) && (len(line) == len(marker) || line[len(marker)] <= ' ')
}

// IsDirective reports whether a line is one of the two directives that YAML has.
func IsDirective(line string) bool {
	return strings.HasPrefix(line, "%YAML ") || strings.HasPrefix(line, "%TAG ")
}

// IsBlankLine reports whether a line holds only white space.
func IsBlankLine(line string) bool {
	return !strings.ContainsFunc(line, func(c rune) bool { return c != ' ' && c != '\t' && c != '\r' && c != '\n' })
}

// IsCommentLine reports whether a line that is outside any scalar holds only a comment.
func IsCommentLine(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

// DocumentLength returns the length of the first document of a stream, which is known to go on beyond the offset at.
func DocumentLength(text string, at int) int {
	ownMarkerAhead := IsDirective(text)
	for {
		at = NextOutdented(text, at, 0)
		if at == len(text) {
			return len(text)
		}
		if !IsMarker(text[at:], "---") {
			continue
		}
		if ownMarkerAhead {
			ownMarkerAhead = false
			continue
		}
		// Directives above a marker belong to the document that it opens.
		end := at
		for above := at; above > 0; {
			above = LineStart(text, above-1)
			if line := text[above:NextLine(text, above)]; IsDirective(line) && above > 0 {
				end = above
			} else if !IsBlankLine(line) && !IsCommentLine(line) {
				break
			}
		}
		return end
	}
}

// Documents iterates over the documents of a stream of YAML, or the values of a text of JSON. Together they are all of the text.
func Documents(text string, line int) iter.Seq[Source] {
	return func(yield func(Source) bool) {
		start := 0
		emit := func(end int, isJSON bool) bool {
			src := Source{Text: text[start:end], Line: line, JSON: isJSON}
			start, line = end, line+strings.Count(src.Text, "\n")
			return yield(src)
		}
		if LooksLikeJSON(text) {
			emit(len(text), true)
			return
		}
		if IsObjectStream(text) {
			for span := range Objects(text) {
				if !emit(span.End, true) {
					return
				}
			}
		}
		for start < len(text) {
			if !emit(start+DocumentLength(text[start:], 0), false) {
				return
			}
		}
	}
}
