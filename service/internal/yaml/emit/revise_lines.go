package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// patchLines revises a literal or folded scalar line by line, if its header can stay.
func (w *writer) patchLines(old *yaml.Node, text string) (patches []patch, possible bool) {
	before, after := strings.TrimRight(old.Value, "\n"), strings.TrimRight(text, "\n")
	sameHeader := len(old.Value)-len(before) == len(text)-len(after) && leadingSpace(before) == leadingSpace(after)
	if !sameHeader || !canBeBlock(before) || !canBeBlock(after) {
		return nil, false
	}
	oldLines, newLines := blockLines(quoteStyle(old), before), blockLines(quoteStyle(old), after)
	ends, indent := w.locateLines(old, oldLines)
	eol := w.slice(ends[0], syntax.NextLine(w.Text, ends[0]))
	for _, h := range differences(oldLines, newLines) {
		var added strings.Builder
		for _, line := range newLines[h.newFrom:h.newTo] {
			added.WriteString(eol)
			if line != "" {
				added.WriteString(indent + line)
			}
		}
		patches = append(patches, patch{ends[h.oldFrom], ends[h.oldTo], added.String()})
	}
	return patches, true
}

// blockLines returns the lines that spell text in a block scalar, before any is wrapped.
// A folded scalar needs one more empty line between two lines if neither is indented:
//
//	"a:\n  b: 1\nc: 2\nd: 3"  =>  "a:", "  b: 1", "c: 2", "", "d: 3"
func blockLines(style yaml.Style, text string) []string {
	if style == yaml.LiteralStyle {
		return strings.Split(text, "\n")
	}
	var lines []string
	aboveFolds := false
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			folds := !isSpace(line[0])
			if folds && aboveFolds {
				lines = append(lines, "")
			}
			aboveFolds = folds
		}
		lines = append(lines, line)
	}
	return lines
}

// locateLines returns where a block scalar's header and each of its blockLines end, and how far they are indented.
// Each line counts from the line break above it, so that the last one needs none of its own.
func (w *writer) locateLines(scalar *yaml.Node, lines []string) (ends []int, indent string) {
	end := w.lineEnd(w.Body(scalar))
	ends = append(ends, end)
	for _, line := range lines {
		begin := syntax.NextLine(w.Text, end)
		end = w.lineEnd(begin)
		if line != "" && indent == "" {
			indent = strings.Repeat(" ", max(countSpaces(w.slice(begin, end))-countSpaces(line), 0))
		}
		// A wrapped line goes on below, and each of its breaks stands for a space.
		for length := end - begin - len(indent); line != "" && length < len(line) && end < len(w.Text); {
			begin = syntax.NextLine(w.Text, end)
			end = w.lineEnd(begin)
			length += len(" ") + end - begin - len(indent)
		}
		ends = append(ends, end)
	}
	return ends, indent
}

func (w *writer) lineEnd(offset int) int { return offset + len(w.restOfLine(offset)) }

func countSpaces(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// leadingSpace reports whether a block scalar of this text needs its indentation in its header.
func leadingSpace(text string) bool { return strings.HasPrefix(strings.TrimLeft(text, "\n"), " ") }
