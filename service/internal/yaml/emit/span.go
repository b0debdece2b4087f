package emit

import "sigs.k8s.io/kustomize/kyaml/yaml"

// ValueSpan returns where a scalar or an alias is written in the text that it was
// parsed from. It leaves out an anchor, a tag and the header line of a block scalar.
func ValueSpan(text string, scalar *yaml.Node) (start, end int) {
	w := writer{Original: Original{Text: text}}
	start, end = w.body(scalar), w.end(scalar)
	if isBlockScalar(scalar) {
		start = nextLine(text, start)
	}
	return min(start, end), end
}
