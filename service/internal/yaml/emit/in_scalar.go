package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// changeInScalar copies the text from start to end, with the scalar old in it changed in its own spelling. It reports whether it could.
func (w *writer) changeInScalar(old, value *yaml.Node, start, end int) bool {
	fillsTag := tree.FillsTag(old, value)
	switch {
	case w.WholeScalars || old.Kind != yaml.ScalarNode || value.Tag != tree.StringTag && !fillsTag:
		return false
	case tree.IsRevision(value):
		return w.revise(old, value, start, end)
	case w.ReplaceInText == nil:
		return false
	}
	from, to := w.Body(old), w.End(old)
	// special is what has a meaning in this style of scalar, so the change must not add or remove it.
	var special []string
	switch {
	case syntax.IsBlockScalar(old):
		from = syntax.NextLine(w.Text, from)
		special = []string{"\n"}
	case quoteStyle(old) == 0:
		special = []string{"\n", ": ", " #"}
	default:
		special = []string{"\n", `"`, "'", `\`}
	}
	before := w.slice(from, to)
	if before == old.Value && !fillsTag {
		// Plain text on one line has no spelling to keep, and may now need quotes.
		return false
	}
	after := w.ReplaceInText(before)
	for _, text := range special {
		if strings.Count(before, text) != strings.Count(after, text) {
			return false
		}
	}
	w.copy(start, from)
	w.append(after)
	w.copy(to, end)
	w.noteAnchor(old, value)
	return true
}
