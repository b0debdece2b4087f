package merge

import (
	"strings"

	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

const marker = "---"

func beginsWithMarker(t *Text) bool {
	documents := documentsOf(t)
	return len(documents) > 0 && syntax.IsMarker(documents[0].Source.Text, marker)
}

// mayBeginWithMarker reports whether our file does, or they have given it one.
func mayBeginWithMarker(f File) bool {
	return beginsWithMarker(f.Ours) || beginsWithMarker(f.Theirs) && (f.Ours == nil || !beginsWithMarker(f.Base))
}

// joinDocuments gives each document but the first a marker. The first keeps its own only if keepsFirstMarker is set.
func joinDocuments(all []merged, eol string, keepsFirstMarker bool) string {
	var out strings.Builder
	if len(all) > 0 && all[0].from.IsHeader {
		out.WriteString(all[0].text)
		all = all[1:]
	}
	for i, d := range all {
		text := d.text
		switch isMarked := syntax.IsMarker(text, marker) || syntax.IsDirective(text); {
		case i == 0 && !keepsFirstMarker:
			text = strings.TrimPrefix(text, marker+eol)
		case i > 0 && !isMarked && (!d.from.Source.JSON || !all[0].from.Source.JSON):
			text = marker + eol + text
		}
		if i < len(all)-1 && !d.from.Source.JSON {
			text = terminated(text, eol)
		}
		out.WriteString(text)
	}
	return out.String()
}

func terminated(text, eol string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + eol
}
