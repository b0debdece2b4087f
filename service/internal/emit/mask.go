package emit

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// Mask returns text with *** on each line of the given scalars. Its lines stay where they are.
func Mask(text string, scalars []*yaml.Node) string {
	w := &writer{Original: Original{Text: text}}
	slices.SortFunc(scalars, func(a, b *yaml.Node) int { return tree.Origin(a) - tree.Origin(b) })
	var out strings.Builder
	at := 0
	for _, scalar := range slices.Compact(scalars) {
		start, end := w.body(scalar), w.end(scalar)
		if isBlockScalar(scalar) {
			start = nextLine(text, start)
		}
		if start < at || start >= end {
			continue
		}
		out.WriteString(text[at:start])
		for line := range strings.Lines(text[start:end]) {
			if content := strings.TrimSpace(line); content != "" {
				line = strings.Replace(line, content, "***", 1)
			}
			out.WriteString(line)
		}
		at = end
	}
	return out.String() + text[at:]
}
