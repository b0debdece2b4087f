package versions

import (
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// A licence or a description at the top belongs to the file, and stays there when another resource becomes the first.
// So it is merged as a document of its own, and not as a comment of that resource.

// headerOf returns the comments that open a text, through the last blank line among them. It is empty if a marker already sets them apart.
func headerOf(text string) string {
	text, _ = syntax.Normalize(text)
	passed, end := 0, 0
	for line := range strings.Lines(text) {
		switch {
		case syntax.IsBlankLine(line):
			end = passed + len(line)
		case syntax.IsMarker(line, "---"), syntax.IsDirective(line):
			return ""
		case !syntax.IsCommentLine(line):
			return text[:end]
		}
		passed += len(line)
	}
	return ""
}

// documentsBelow reads a text that begins with a header, which may be empty.
func (r *reader) documentsBelow(file, header, text string) ([]*pair.Document, error) {
	documents, err := r.documents(file, syntax.Documents(text[len(header):], 1+strings.Count(header, "\n")))
	if header == "" || err != nil {
		return documents, err
	}
	value, err := source.Open(r.parser, syntax.Source{Text: header, Line: 1})
	first := &pair.Document{Source: &value, File: file, Identity: "header of " + file, IsHeader: true}
	return slices.Insert(documents, 0, first), err
}
