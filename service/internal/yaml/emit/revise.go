package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// This file writes a string whose document was edited. Only what differs is
// written, so the wrapping, escapes and blank lines of the rest stay as they are.

// patch is new text for the span of the original from one offset to another.
type patch struct {
	from, to int
	text     string
}

// revise copies the text from start to end, with the string old in it changed to value. It reports whether it could.
func (w *writer) revise(old, value *yaml.Node, start, end int) bool {
	patches, possible := w.patchesFor(old, value.Value)
	if !possible {
		return false
	}
	w.copy(start, w.Body(old))
	copied := w.Body(old)
	for _, p := range patches {
		w.append(w.slice(copied, p.from))
		w.append(p.text)
		copied = p.to
	}
	w.append(w.slice(copied, w.End(old)))
	w.copy(w.End(old), end)
	w.noteAnchor(old, value)
	return true
}

// patchesFor returns the changes that make the scalar old say text.
func (w *writer) patchesFor(old *yaml.Node, text string) (patches []patch, possible bool) {
	if !syntax.IsBlockScalar(old) {
		return w.patchWords(old, text)
	}
	// A changed line of a folded scalar keeps its wrapping only if it is patched word by word.
	if quoteStyle(old) == yaml.FoldedStyle && strings.Count(old.Value, "\n") == strings.Count(text, "\n") {
		patches, possible = w.patchWords(old, text)
	}
	if possible {
		return patches, true
	}
	return w.patchLines(old, text)
}

// patchWords revises a quoted, plain or folded scalar.
func (w *writer) patchWords(old *yaml.Node, text string) (patches []patch, possible bool) {
	spelled := w.spellingOf(old)
	// Plain text on one line has no spelling to keep, and may now need quotes.
	isPlainLine := spelled.style == 0 && spelled.text == old.Value
	if isPlainLine || strings.TrimSpace(old.Value) == "" {
		return nil, false
	}
	memory := w.budget.Scratch()
	defer memory.Release()
	w.fail(memory.Reserve(budget.RevisionBytesPerByte * (len(old.Value) + len(text))))
	if w.stopped() {
		return nil, false
	}
	for _, h := range differingWords(old.Value, text) {
		added, ok := w.spellLike(spelled, text[h.newFrom:h.newTo])
		if !ok {
			return nil, false
		}
		from := spelled.locate(h.oldFrom)
		patches = append(patches, patch{from, spelled.locate(h.oldTo), added})
		possible = !spelled.lost
	}
	return patches, possible
}

// spellLike returns text as a part of a scalar has to spell it.
func (w *writer) spellLike(scalar *spelling, text string) (spelled string, possible bool) {
	if scalar.style == yaml.DoubleQuotedStyle {
		quoter := newWriter(w.budget, Original{})
		quoter.doubleQuoted(text)
		return strings.TrimSuffix(strings.TrimPrefix(string(quoter.out), `"`), `"`), quoter.err == nil
	}
	if scalar.style == yaml.SingleQuotedStyle {
		text = strings.ReplaceAll(text, "'", "''")
	}
	if !strings.Contains(text, "\n") {
		return text, isPrintable(text, false)
	}
	// The other styles spell a line break as an empty line, and cannot have white space next to it.
	eol, indent := scalar.eol, scalar.indent
	if scalar.style == yaml.FoldedStyle || eol == "" || strings.Contains(text, "\n ") {
		return "", false
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		content, broken := strings.CutSuffix(line, "\n")
		if out.Len() > 0 && content != "" {
			out.WriteString(eol + indent)
		}
		out.WriteString(content)
		if broken {
			out.WriteString(eol)
		}
	}
	if strings.HasSuffix(text, "\n") {
		out.WriteString(eol + indent)
	}
	return out.String(), isPrintable(text, true)
}
