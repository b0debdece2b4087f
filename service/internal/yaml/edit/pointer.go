package edit

import (
	"strings"

	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// pointer is an RFC 6901 JSON Pointer.
type pointer struct {
	text   string
	tokens []string
}

// mostTokens is beyond any depth that a parser accepts.
const mostTokens = 10000

func parsePointer(text string) (pointer, error) {
	p := pointer{text: text}
	if text == "" {
		return p, nil
	}
	if text[0] != '/' {
		return p, keypath.Invalid(text, 0, "a JSON Pointer starts with /")
	}
	offset := 0
	for token := range strings.SplitSeq(text[1:], "/") {
		if strings.Count(token, "~") != strings.Count(token, "~0")+strings.Count(token, "~1") {
			return p, keypath.Invalid(text, offset, "~ is written ~0, and / is written ~1")
		}
		offset += 1 + len(token)
		p.tokens = append(p.tokens, strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		if len(p.tokens) > mostTokens {
			return p, keypath.Invalid(text, offset, "it has too many members")
		}
	}
	return p, nil
}

// parent names, for a message, the value in which token i is looked up.
func (p pointer) parent(i int) string {
	if i == 0 {
		return "the resource"
	}
	return strings.Join(strings.SplitN(p.text, "/", i+2)[:i+1], "/")
}
