package mask

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// firstDocument returns the length of the first document of a stream of YAML or of JSON values.
func firstDocument(text string) (length int, isJSON bool) {
	if length := jsonLength(text); length > 0 {
		return length, true
	}
	// directivesAt is where the directives start that belong to the next "---".
	at, directivesAt := 0, -1
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "%YAML ") || strings.HasPrefix(line, "%TAG "):
			if directivesAt < 0 {
				directivesAt = at
			}
		case content == "" || content[0] == '#':
		case !syntax.IsMarker(line, "---") || at == 0 || directivesAt == 0:
			directivesAt = -1
		case directivesAt > 0:
			return directivesAt, false
		default:
			return at, false
		}
		at += len(line)
	}
	return len(text), false
}

// jsonLength returns the length of the object or array that opens a text, if
// only another one or nothing follows it. Otherwise the text is YAML, and it returns 0.
func jsonLength(text string) int {
	if !opensCollection(text) {
		return 0
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text))
	if decoder.SkipValue() != nil {
		return 0
	}
	length := int(decoder.InputOffset())
	if rest := strings.TrimLeft(text[length:], jsonSpace); rest != "" && !opensCollection(rest) {
		return 0
	}
	return length
}

const jsonSpace = " \t\r\n"

func opensCollection(text string) bool {
	text = strings.TrimLeft(text, jsonSpace)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}
