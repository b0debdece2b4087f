package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// What blank lines and comments mean depends on the value above them. This file
// copies them so that they still mean nothing after that value has changed.

// openScalar describes a block scalar that the output ends in, which would
// swallow blank lines and deep comments that came to stand after it:
//
//	script: |
//	  run
//	  # This would be part of the script.
type openScalar struct {
	active bool
	// keeps is whether its header has a "+", which makes the blank lines after it part of its value.
	keeps bool
	// column is that of a collection around it. A comment there is safe.
	column int
	// header is the output offset of the | or > of a scalar that lacks a final line break, or 0.
	header int
}

// copy adds original text. Only its first blank lines and comments may be altered.
func (w *writer) copy(from, to int) {
	text := w.slice(from, to)
	if text == "" {
		return
	}
	continues := from == w.copiedTo
	if w.open.active {
		text = w.copyAfterScalar(text, continues, to == len(w.Text))
	}
	if w.tabbed {
		w.atSeam = w.atSeam || !continues
		text = w.copyTabbedLines(text, to == len(w.Text))
	}
	w.append(text)
	w.copiedTo = to
	if w.open.active && !continues {
		w.copiedTo = -1
	}
}

// splitIndent returns the spaces and tabs that line starts with, and the rest.
func splitIndent(line string) (indent, content string) {
	width := 0
	for width < len(line) && (line[width] == ' ' || line[width] == '\t') {
		width++
	}
	return line[:width], line[width:]
}

// untabIndent turns the tabs that line starts with into spaces.
func untabIndent(line string) string {
	indent, content := splitIndent(line)
	return strings.ReplaceAll(indent, "\t", " ") + content
}

// isBlankLine reports whether content, which follows an indentation, ends its line.
// Empty content is followed by a token, unless the text ends there.
func isBlankLine(content string, atEnd bool) bool {
	if content == "" {
		return atEnd
	}
	return content[0] == '\n' || content[0] == '\r'
}

// copyAfterScalar copies the blank lines that text starts with, less what the open
// block scalar would swallow, and returns the rest. If text continues what was
// copied last, those lines stood after the scalar before, and are safe as they are.
func (w *writer) copyAfterScalar(text string, continues, atEnd bool) string {
	for text != "" {
		line := text[:syntax.NextLine(text, 0)]
		indent, content := splitIndent(line)
		harmful := !continues && (len(indent) > w.open.column || strings.Contains(indent, "\t"))
		switch {
		case !isBlankLine(content, atEnd):
			if harmful && syntax.IsCommentLine(content) {
				w.spaces(w.open.column)
				text = text[len(indent):]
			}
			w.open = openScalar{}
			return text
		case w.open.keeps && !continues:
			// Even an empty line would add to the value.
		case harmful:
			w.append(content)
		default:
			w.append(line)
		}
		text = text[len(line):]
	}
	return ""
}

// copyTabbedLines copies the blank lines and comments that text starts with at a
// seam, and returns the rest. kyaml allows a tab in their indentation only under a plain
// scalar, or for a comment under a comment. Any other tab has to go.
func (w *writer) copyTabbedLines(text string, atEnd bool) string {
	for text != "" && w.err == nil {
		indent, rest := splitIndent(text)
		blank := isBlankLine(rest, atEnd)
		if !blank && !syntax.IsCommentLine(rest) {
			w.atSeam, w.tabColumn = false, 0
			return text
		}
		line := text[:syntax.NextLine(text, 0)]
		text = text[len(line):]
		tab := strings.IndexByte(indent, '\t')
		switch {
		case tab < 0, !w.atSeam, !w.atLineStart(), w.tabColumn > 0 && tab >= w.tabColumn:
			w.append(line)
		case blank:
			w.append(line[len(indent):])
		case w.endsInCommentLine():
			w.append(line)
		default:
			w.append(untabIndent(line))
		}
		if !blank {
			w.tabColumn = 0
		}
	}
	return ""
}

// noteTail records what kind of scalar n ends in. n is a value in a collection
// at a column, and has just been copied up to end.
func (w *writer) noteTail(n *yaml.Node, column, end int) {
	last := lastValue(n)
	isNested := last != n
	n = last
	plain := w.tabbed && n.Kind == yaml.ScalarNode && quoteStyle(n) == 0 && n.Value != ""
	if !plain && !syntax.IsBlockScalar(n) {
		return
	}
	scalarEnd := w.End(n)
	if strings.TrimSpace(w.slice(min(scalarEnd, end), end)) != "" {
		return // A comment has ended the scalar.
	}
	if isNested {
		column = w.Column(w.Head(n))
	}
	if plain {
		w.tabColumn = column + 1
		return
	}
	header := w.Body(n)
	w.open = openScalar{active: true, column: column, keeps: strings.Contains(w.slice(header, w.headerEnd(n)), "+")}
	if scalarEnd == len(w.Text) && !strings.HasSuffix(w.Text, "\n") && !strings.HasSuffix(n.Value, "\n") {
		w.open.header = len(w.out) - (end - header)
	}
}

// lastValue returns the value on which the lines of n end.
func lastValue(n *yaml.Node) *yaml.Node {
	for syntax.IsBlock(n) {
		n = n.Content[len(n.Content)-1]
	}
	return n
}

// noteItemTail is noteTail for a list item of which only the text is known. It assumes a block scalar.
func (w *writer) noteItemTail(item string) {
	w.open = openScalar{active: true, keeps: syntax.MayKeepBlankLines(item), column: syntax.ItemColumn(item)}
}
