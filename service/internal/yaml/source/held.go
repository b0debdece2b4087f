package source

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Held is a document that a string holds.
type Held struct {
	Value
	// InBlock is set if the string is a block scalar, whose header says how many line breaks it ends in.
	InBlock bool
	// closer is the "---" after the document, if there is one.
	closer   string
	encoding syntax.Encoding
}

// OpenHeld parses the text of a string, which starts on the given line. Root is nil if it has no content.
// preferJSON decides for a text that is blank or one scalar, since that could be either.
func OpenHeld(parser *syntax.Parser, text string, line int, preferJSON bool) (Held, error) {
	content, encoding := syntax.Normalize(text)
	content, closer := syntax.CutClosingMarker(content)
	h := Held{closer: closer, encoding: encoding}
	if preferJSON && strings.TrimSpace(content) == "" {
		content = ""
	}
	isJSON := syntax.LooksLikeJSON(content) || preferJSON && (content == "" || json.Valid([]byte(content)))
	var err error
	h.Value, err = Open(parser, syntax.Source{Text: content, Line: line, JSON: isJSON})
	return h, err
}

// Write returns the string's text, changed to say what root says. afresh is whether it lost its layout.
func (h *Held) Write(root *yaml.Node) (text string, afresh bool, err error) {
	written, err := h.Value.Write(root, Options{Plain: true})
	if err != nil {
		return "", false, err
	}
	return h.encoding.Restore(h.withOldEnd(written.Text, root) + h.closer), written.Afresh, nil
}

// withOldEnd drops the blank lines that a removal has left at the end of a block scalar, since they would turn its "|" into "|+".
func (h *Held) withOldEnd(text string, root *yaml.Node) string {
	oldEnd := h.Text[len(strings.TrimRight(h.Text, "\n")):]
	if !h.InBlock || h.Root == nil || h.closer != "" || len(oldEnd) > 1 {
		return text
	}
	trimmed := strings.TrimRight(text, "\n") + oldEnd
	if len(trimmed) >= len(text) {
		return text
	}
	// The line breaks may belong to the document's last value.
	if _, err := h.Verify(trimmed, root); err != nil {
		return text
	}
	return trimmed
}
