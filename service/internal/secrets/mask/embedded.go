package mask

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

// deepestString is how many levels of strings within strings are parsed.
const deepestString = 4

// visitString masks the YAML or JSON that a string holds: a patch, a copy of an object, or a manifest in a ConfigMap.
func (f *finder) visitString(n *yaml.Node, r role) {
	if !mayHoldValues(n.Value, r) {
		return
	}
	if f.level == deepestString {
		f.hideValue(n)
		return
	}
	masked, err := f.masker.stream(n.Value, origin{line: n.Line, level: f.level + 1, role: r})
	switch {
	case fault.Is(err, apierror.InvalidDocument):
		// This may be a template or a script, in which the values cannot be told from the rest.
		if r == secret || r == unaimedPatch || namesSecretKind(n.Value) || hasKey(n.Value, "stringData") {
			f.hideValue(n)
		}
	case err != nil:
		f.err = err
	case masked == n.Value:
	case n.Style&yaml.LiteralStyle != 0:
		f.showLiteral(n, masked)
	default:
		f.hideValue(n)
	}
}

// showLiteral shows a literal block with masked as its value. Its lines are those of its value, indented.
func (f *finder) showLiteral(n *yaml.Node, masked string) {
	start, end := f.layout.Content(n)
	written := slices.Collect(strings.Lines(f.text[start:end]))
	lines, maskedLines := strings.Split(n.Value, "\n"), strings.Split(masked, "\n")
	for i, line := range lines {
		if line == maskedLines[i] {
			continue
		}
		if i >= len(written) || !strings.HasSuffix(strings.TrimRight(written[i], "\r\n"), line) {
			f.hideValue(n)
			return
		}
		at := strings.LastIndex(written[i], line)
		written[i] = written[i][:at] + maskedLines[i] + written[i][at+len(line):]
	}
	f.hidden[n] = true
	f.show(start, end, strings.Join(written, ""))
}

// mayHoldValues spares parsing the many strings that cannot hold a Secret's values.
func mayHoldValues(text string, r role) bool {
	switch {
	case !strings.Contains(text, ":"):
		return false
	case r == secret, hasKey(text, "stringData"), strings.Contains(text, "/stringData"), strings.Contains(strings.ToLower(text), "secretgenerator"):
		return true
	case !hasKey(text, "data") && !strings.Contains(text, "/data"):
		return false
	}
	return r == unaimedPatch || strings.Contains(text, "Secret") || hasKey(text, "patch")
}

// quoting is what may stand around a key or a value, even in JSON within JSON.
const quoting = "\"'\\ \t"

// hasKey reports whether a text has something like `key:` or `"key":`. The key may end a longer one.
func hasKey(text, key string) bool {
	return hasField(text, key, "")
}

func namesSecretKind(text string) bool {
	return hasField(text, yaml.KindField, "Secret")
}

// hasField reports whether a text has a key whose value starts with prefix.
func hasField(text, key, prefix string) bool {
	for {
		_, rest, found := strings.Cut(text, key)
		if !found {
			return false
		}
		value, isKey := strings.CutPrefix(strings.TrimLeft(rest, quoting), ":")
		if isKey && strings.HasPrefix(strings.TrimLeft(value, quoting), prefix) {
			return true
		}
		text = rest
	}
}
