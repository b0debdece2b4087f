package syntax

import (
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
)

// A tag is copied with the prefix that a %TAG directive gives it.
const copiesOfTag = 5

// decodingBytes estimates from above how much memory kyaml takes to parse text.
func decodingBytes(text string) int {
	nodes, anchors, comments, tags := 2, 0, 0, 0
	for i := range len(text) {
		switch text[i] {
		case ':', '?', ',', '{':
			// Inside brackets, each of these can bring a key and a value with no space after it.
			nodes += 2
		case '[':
			nodes++
		case '-':
			// A byte that is not ASCII may begin a rare line break.
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] > '~' {
				nodes++
			}
		case '&':
			anchors++
		case '#':
			comments++
		case '!':
			tags++
		}
	}
	return nodes*budget.KyamlNodeBytes + anchors*budget.KyamlAnchorBytes + comments*budget.KyamlCommentBytes +
		tags*copiesOfTag*longestTagDirective(text) + len(text)*budget.KyamlBytesPerByte
}

// longestTagDirective returns the length of the longest %TAG directive in text, or 0.
func longestTagDirective(text string) int {
	longest := 0
	for {
		_, rest, found := strings.Cut(text, "%TAG")
		if !found {
			return longest
		}
		length := strings.IndexFunc(rest, isAnyBreak)
		if length < 0 {
			length = len(rest)
		}
		longest, text = max(longest, length), rest[length:]
	}
}

// unwindsSlowly reports whether text could keep kyaml busy for long without reading,
// which is the only time that it can be stopped. For each block collection that ends,
// kyaml goes over all the comments just before, and it allows 10,000 levels:
//
//	# Many levels, and then many comments at changing columns.
//	- - - - a
//	#
//	 #
func unwindsSlowly(text string, depthLimit int) bool {
	const mostSteps = 50_000_000
	comments := strings.Count(text, "#")
	if comments*len(text) <= mostSteps {
		return false
	}
	// Each level needs a column of its own, at which some line has a key or an indicator.
	levels := 0
	var used []bool
	for line := range strings.FieldsFuncSeq(text, isAnyBreak) {
		content := strings.TrimLeft(line, " -?:")
		for column := range min(len(line)-len(content)+1, len(line)) {
			if column == len(used) {
				used = append(used, false)
			}
			if !used[column] && line[column] != ' ' && line[column] != '#' {
				used[column] = true
				levels++
			}
		}
	}
	return levels > depthLimit && levels*comments > mostSteps
}
