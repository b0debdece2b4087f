package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// respell copies the text from start to end, with the scalar old in it changed by Respell. It reports whether it could.
func (w *writer) respell(old, value *yaml.Node, start, end int) bool {
	if w.Respell == nil || old.Kind != yaml.ScalarNode || value.Tag != tree.StringTag {
		return false
	}
	from, to, special := w.body(old), w.end(old), []string{"\n", `"`, "'", `\`}
	if isBlockScalar(old) {
		from, special = nextLine(w.Text, from), special[:1]
	} else if quoteStyle(old) == 0 {
		special = []string{"\n", ": ", " #"}
	}
	before := w.slice(from, to)
	if before == old.Value {
		return false // a plain word, which may now need quotes
	}
	after := w.Respell(before)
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
