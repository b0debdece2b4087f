package mask

import (
	"cmp"
	"encoding/base64"
	"iter"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// An edit can copy a Secret's value to a place where nothing marks it as one. So the
// strings that were hidden before the edit are remembered, and looked for after it.

// bytesPerString is the memory that it takes to remember a string, beside its text.
const bytesPerString = 64

// traceStrings remembers which strings were hidden before the edit, and hides those after it.
func (f *finder) traceStrings(root *yaml.Node) {
	for n := range stringValues(root) {
		if f.failed() {
			return
		}
		switch {
		case !f.masker.isAfterEdit:
			f.err = f.masker.remember(n.Value, f.hidden[n])
		case !f.hidden[n]:
			f.hideCopy(n)
		}
	}
}

// hideCopy hides a string that only Secrets held before the edit, or a new one that has such a string inside it.
func (f *finder) hideCopy(n *yaml.Node) {
	if wasHidden, isKnown := f.masker.isHidden[n.Value]; isKnown {
		if wasHidden {
			f.hideScalar(n)
		}
		return
	}
	holdsCopy, err := f.masker.holdsHiddenString(n.Value)
	if err != nil || !holdsCopy {
		f.err = err
		return
	}
	if n.Style&yaml.LiteralStyle != 0 && f.level < deepestString {
		masked, err := f.masker.stream(n.Value, origin{line: n.Line, level: f.level + 1})
		if err == nil && masked != n.Value {
			f.showLiteral(n, masked)
			return
		}
	}
	f.hideScalar(n)
}

// remember notes a string from before the edit. A path can read into a hidden one, so what that holds is noted too.
func (m *Masker) remember(text string, hidden bool) error {
	isNew := m.note(text, hidden)
	if !isNew {
		return nil
	}
	if err := m.budget.Reserve(bytesPerString); err != nil || !hidden {
		return err
	}
	held, err := m.stringsInside(text)
	for _, inner := range held {
		m.note(inner, true)
	}
	return err
}

// note records one place of a string. The string counts as hidden only if it was so in every place.
func (m *Masker) note(text string, hidden bool) (isNew bool) {
	wasHidden, isKnown := m.isHidden[text]
	m.isHidden[text] = hidden && (wasHidden || !isKnown)
	m.hasHidden = m.hasHidden || hidden
	return !isKnown
}

// holdsHiddenString reports whether a text has a string inside it that only Secrets held before the edit.
func (m *Masker) holdsHiddenString(text string) (bool, error) {
	if !m.hasHidden {
		return false, nil
	}
	held, err := m.stringsInside(text)
	if err != nil {
		return false, err
	}
	for _, inner := range held {
		if !m.isHidden[inner] {
			continue
		}
		if err := m.openShownStrings(); err != nil {
			return false, err
		}
		if !m.insideShown[inner] {
			return true, nil
		}
	}
	return false, nil
}

// openShownStrings fills insideShown. That takes a parse of many strings, so it waits until a copy is suspected.
func (m *Masker) openShownStrings() error {
	if m.insideShown != nil {
		return nil
	}
	m.insideShown = map[string]bool{}
	for text, hidden := range m.isHidden {
		if hidden {
			continue
		}
		held, err := m.stringsInside(text)
		if err != nil {
			return err
		}
		for _, inner := range held {
			m.insideShown[inner] = true
		}
	}
	return nil
}

// stringsInside returns the strings that a path can reach in a text through [base64], [yaml] and [json].
func (m *Masker) stringsInside(text string) ([]string, error) {
	var all []string
	outer := []string{text}
	for range deepestString {
		start := len(all)
		for _, holder := range outer {
			held, err := m.open(holder)
			if err != nil {
				return nil, err
			}
			all = append(all, held...)
		}
		outer = all[start:]
	}
	return all, nil
}

// open returns what a text decodes to from base64, or else the strings of the document that it holds.
func (m *Masker) open(text string) ([]string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && len(decoded) > 0 && utf8.Valid(decoded) {
		return []string{string(decoded)}, m.budget.Reserve(bytesPerString + len(decoded))
	}
	if !strings.ContainsAny(text, ":[\n") {
		return nil, m.budget.Err()
	}
	m.opener.Reset()
	root, err := m.opener.ParseValue(text)
	if err != nil {
		// No path can read into a text that does not parse.
		return nil, m.budget.Err()
	}
	var held []string
	for n := range stringValues(root) {
		held = append(held, n.Value)
	}
	return held, cmp.Or(m.budget.Err(), m.budget.Reserve(bytesPerString*len(held)))
}

// stringValues iterates over the strings of a tree that are neither keys nor empty. It follows no alias.
func stringValues(root *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) { yieldStrings(root, yield) }
}

func yieldStrings(n *yaml.Node, yield func(*yaml.Node) bool) bool {
	if n.Kind == yaml.ScalarNode && tree.Text(n) != "" {
		return yield(n)
	}
	for i, child := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if !isKey && !yieldStrings(child, yield) {
			return false
		}
	}
	return true
}
