package gateway

import (
	"fmt"
	"net/http"
	"strings"
	"unicode"
)

// mostWarnings is low because clients and proxies refuse an answer with very many headers.
const mostWarnings = 20

// addWarnings adds a Warning header for each of the first warnings.
func addWarnings(header http.Header, warnings []string) {
	for i, warning := range warnings {
		if i == mostWarnings {
			header.Add("Warning", warningHeader("there are more warnings; a JSON request gets them"))
			return
		}
		header.Add("Warning", warningHeader(warning))
	}
}

// warningHeader writes text as HTTP's quoted-string, in which a backslash only makes the next character literal.
// The text stays UTF-8, as in Kubernetes. What a header cannot hold, or a terminal would act on, is named by its code point.
func warningHeader(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteByte('\\')
			quoted.WriteRune(r)
		case unicode.IsGraphic(r):
			quoted.WriteRune(r)
		default:
			fmt.Fprintf(&quoted, "<%U>", r)
		}
	}
	return `299 - "` + quoted.String() + `"`
}
