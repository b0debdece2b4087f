package mask

import (
	"cmp"
	"encoding/base64"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// An edit can copy a Secret's value to a place where nothing marks it as one. So the
// strings that were hidden before the edit are remembered, and looked for after it.

// secrecy is what a string is taken for. If it is seen in several places, the greatest counts.
type secrecy int

const (
	unknown secrecy = iota
	// brought is a string that the edit has put in a Secret.
	brought
	// named is a string that is part of the identity of a resource that the edit has made.
	named
	// private is a string that a Secret held before the edit.
	private
	// public is a string that was shown before the edit.
	public
)

func (s secrecy) isHidden() bool { return s == brought || s == private }

// traceStrings remembers which strings are hidden, or in the last phase hides their copies.
func (f *finder) traceStrings(root *yaml.Node) {
	if f.masker.phase == readingLater && f.level == 0 {
		for _, keys := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}, {"metadata", "namespace"}} {
			f.masker.note(tree.Text(tree.Get(root, keys...)), named)
		}
	}
	for n, isKey := range nodes(root) {
		for _, text := range stringsOf(n) {
			switch {
			case f.failed():
				return
			case isKey && !f.hidden[n]:
				// Keys such as "password" would make a value of that spelling public.
				if f.masker.phase == showing && f.masker.known[text].isHidden() && !f.masker.keys[text] {
					f.hideValue(n)
				}
				f.err = cmp.Or(f.err, f.masker.rememberKey(text))
			case f.masker.phase != showing:
				f.err = f.masker.remember(text, f.hidden[n])
			case !f.hidden[n]:
				f.hideCopy(n, text)
			}
		}
	}
}

// rememberKey notes a key that was shown before the edit.
func (m *Masker) rememberKey(key string) error {
	if m.phase != readingEarlier || m.keys[key] {
		return nil
	}
	m.keys[key] = true
	return m.budget.Reserve(budget.MaskedStringBytes)
}

// hideCopy hides a node if one of its strings is a Secret's, or is new and has one of those inside it.
func (f *finder) hideCopy(n *yaml.Node, text string) {
	if s := f.masker.known[text]; s != unknown {
		if s.isHidden() {
			f.hideValue(n)
		}
		return
	}
	holdsCopy, err := f.masker.holdsHiddenString(text)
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
	f.hideValue(n)
}

// remember notes a string. A path can read into a hidden one, so what that holds is noted too.
func (m *Masker) remember(text string, hidden bool) error {
	s := public
	switch {
	case hidden && m.phase == readingLater:
		s = brought
	case hidden:
		s = private
	case m.phase == readingLater:
		// This may be the very copy that has to be hidden.
		return nil
	}
	if isNew := m.note(text, s); !isNew {
		return nil
	}
	if err := m.budget.Reserve(budget.MaskedStringBytes); err != nil || !hidden {
		return err
	}
	held, err := m.stringsInside(text)
	for _, inner := range held {
		m.note(inner, s)
	}
	return err
}

// note records one place of a string.
func (m *Masker) note(text string, s secrecy) (isNew bool) {
	old := m.known[text]
	m.known[text] = max(old, s)
	m.hasHidden = m.hasHidden || s.isHidden()
	return old == unknown
}

// holdsHiddenString reports whether a text has a string inside it that only Secrets hold.
func (m *Masker) holdsHiddenString(text string) (bool, error) {
	if !m.hasHidden {
		return false, nil
	}
	held, err := m.stringsInside(text)
	if err != nil {
		return false, err
	}
	for _, inner := range append(held, text) {
		if at, err := m.findFragment(inner); at >= 0 || err != nil {
			return true, err
		}
		if !m.known[inner].isHidden() {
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
	for text, s := range m.known {
		if s != public {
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

// open returns what a text decodes to from base64, or else the strings and comments of the document that it holds.
func (m *Masker) open(text string) ([]string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && len(decoded) > 0 && utf8.Valid(decoded) {
		return []string{string(decoded)}, m.budget.Reserve(budget.MaskedStringBytes + len(decoded))
	}
	if !strings.ContainsAny(text, ":[\n#'\"") {
		return nil, m.budget.Err()
	}
	m.opener.Reset()
	document, err := source.OpenHeld(m.opener, text, 1, false)
	if err != nil || document.Root == nil {
		// No path can read into a text that does not parse.
		return nil, m.budget.Err()
	}
	var held []string
	for _, c := range document.Layout.Comments(0, len(document.Text)) {
		held = append(held, spellingsOf(&document.Layout, c)...)
	}
	for n, isKey := range nodes(document.Root) {
		if !isKey {
			held = append(held, stringsOf(n)...)
		}
	}
	return held, cmp.Or(m.budget.Err(), m.budget.Reserve(budget.MaskedStringBytes*len(held)))
}

// stringsOf returns the spellings by which a copy of a node can be known: its value, its anchor and a tag of its own.
func stringsOf(n *yaml.Node) []string {
	// Any shorter number is in too many places to be taken for a copy.
	const shortestNumber = 3
	var all []string
	switch {
	case n.Kind == yaml.AliasNode:
		return nil
	case n.Kind != yaml.ScalarNode:
	case tree.TypeOf(n) == tree.NumberType && len(n.Value) >= shortestNumber:
		inJSON, _ := tree.JSONNumber(n)
		all = append(all, n.Value, inJSON)
	case tree.TypeOf(n) == tree.StringType:
		all = append(all, n.Value)
	}
	if n.Anchor != "" {
		all = append(all, "&"+n.Anchor)
	}
	if n.Style&yaml.TaggedStyle != 0 && !slices.Contains([]string{"!!str", "!!binary", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}, n.Tag) {
		all = append(all, n.Tag)
	}
	return slices.DeleteFunc(all, func(text string) bool { return text == "" })
}

// spellingsOf is stringsOf for a comment. With its #, even a short one is long enough to be found in a line.
func spellingsOf(layout *syntax.Layout, c syntax.Comment) []string {
	words := strings.TrimSpace(layout.Words(c))
	if words == "" {
		return nil
	}
	return []string{words, layout.Lines([]syntax.Comment{c})}
}

// nodes iterates over the nodes of a tree, and says which are keys. It follows no alias.
func nodes(root *yaml.Node) iter.Seq2[*yaml.Node, bool] {
	return func(yield func(*yaml.Node, bool) bool) { yieldNodes(root, false, yield) }
}

func yieldNodes(n *yaml.Node, isKey bool, yield func(*yaml.Node, bool) bool) bool {
	if !yield(n, isKey) {
		return false
	}
	for i, child := range n.Content {
		if !yieldNodes(child, n.Kind == yaml.MappingNode && i%2 == 0, yield) {
			return false
		}
	}
	return true
}
