// Package mask hides the values of Secrets in YAML and JSON text. Every line stays where it is.
//
// secrets.go says what counts as a Secret's value, embedded.go looks for more inside strings,
// copies.go finds the values that an edit has copied elsewhere, and fragments.go those that it has made part of a longer text.
package mask

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Stars stands for what is hidden on a line.
const Stars = "***"

// Masker masks the texts before and after an edit. It is not safe for concurrent use.
type Masker struct {
	budget *budget.Budget
	// parsers has one parser for the documents, and one for each level of strings within them.
	parsers [deepestString + 1]*syntax.Parser
	// opener parses the strings that are only searched for other strings.
	opener *syntax.Parser
	// known holds the strings that have been seen, and what they are taken for.
	known map[string]secrecy
	// keys holds the keys that were shown before the edit.
	keys map[string]bool
	// insideShown holds the strings inside those that were shown. It is nil until it is needed.
	insideShown map[string]bool
	// earlier holds the masked texts from before the edit.
	earlier []string
	// fragments is nil until it is needed.
	fragments *fragments
	// covered is what has been hidden in the last text.
	covered   Covered
	hasHidden bool
	phase     phase
}

// phase says which of an edit's texts a Masker is reading. They have to come in this order.
type phase int

const (
	readingEarlier phase = iota
	readingLater
	showing
)

// New returns a Masker that spends from b.
func New(b *budget.Budget) *Masker {
	m := &Masker{budget: b, opener: syntax.NewParser(b), known: map[string]secrecy{}, keys: map[string]bool{}}
	for i := range m.parsers {
		m.parsers[i] = syntax.NewParser(b)
	}
	return m
}

// Before masks a text as it was before the edit. Text that cannot be parsed is an
// error, since nothing can be said of what it holds.
func (m *Masker) Before(text string) (string, error) {
	m.phase = readingEarlier
	masked, err := m.file(text)
	m.earlier = append(m.earlier, masked)
	return masked, err
}

// Unchanged notes the Secrets of a text that the edit left alone, since it may have copied from them.
func (m *Masker) Unchanged(text string) error {
	m.phase = readingEarlier
	return m.learn(text)
}

// Later notes the Secrets of a text that the edit made, at its end or on its way. Their values may have come with the request.
func (m *Masker) Later(text string) error {
	m.phase = readingLater
	return m.learn(text)
}

// learn reads a text that is not shown, and so need not parse.
func (m *Masker) learn(text string) error {
	if !mayHoldValues(text, ordinary) {
		return nil
	}
	_, err := m.file(text)
	if fault.Is(err, apierror.InvalidDocument) {
		return nil
	}
	return err
}

// After masks a text that the edit made. It also hides each string that was
// found only in Secrets, wherever the edit has copied or moved it.
func (m *Masker) After(text string) (string, error) {
	m.phase = showing
	return m.file(text)
}

func (m *Masker) file(text string) (string, error) {
	// The masked documents, and the text that is joined from them.
	if err := m.budget.Reserve(2 * len(text)); err != nil {
		return "", err
	}
	m.covered = nil
	normal, encoding := syntax.Normalize(text)
	masked, err := m.stream(normal, origin{line: 1, role: unaimedPatch})
	if err != nil {
		return "", err
	}
	return encoding.Restore(withoutDisabledSecrets(masked)), nil
}

// origin says where a text comes from.
type origin struct {
	line, offset int
	// level is the number of strings around the text.
	level int
	role  role
}

// stream masks each document of a text.
func (m *Masker) stream(text string, from origin) (string, error) {
	var masked []string
	for source := range syntax.Documents(text, from.line) {
		document, err := m.document(source, from)
		if err != nil {
			return "", err
		}
		masked = append(masked, document)
		from.offset += len(source.Text)
	}
	return strings.Join(masked, ""), nil
}

func (m *Masker) document(source syntax.Source, from origin) (string, error) {
	if err := m.budget.Err(); err != nil {
		return "", err
	}
	parser := m.parsers[from.level]
	parser.Reset()
	parsed, err := parser.Parse(source)
	if err != nil || parsed.Root == nil {
		return source.Text, err
	}
	f := finder{masker: m, layout: &parsed.Layout, text: source.Text, level: from.level, visited: map[visit]bool{}, hidden: map[*yaml.Node]bool{}}
	f.visit(parsed.Root, from.role)
	f.traceStrings(parsed.Root)
	switch {
	case f.err != nil:
		return "", f.err
	case len(f.covers) == 0 && len(f.hidden) == 0 && !f.hidesComments:
		return source.Text, nil
	case !parsed.Layout.IsKnown(), !source.JSON && !syntax.IsOrdinaryText(source.Text):
		// With line breaks other than LF and CRLF, it is not certain where a value ends.
		m.noteCovers(from, []cover{{end: len(source.Text)}})
		return Lines(source.Text), nil
	}
	masked := withCovers(source.Text, f.covers)
	m.noteCovers(from, f.covers)
	return masked, nil
}

// Covered holds the parts of a text that are hidden, in order and apart. Its offsets are those of the text that syntax.Normalize gives.
type Covered []cover

// Covered returns what Before or After has hidden in the last text.
func (m *Masker) Covered() Covered { return m.covered }

// noteCovers takes those of a document, in order.
func (m *Masker) noteCovers(from origin, covers []cover) {
	if from.level > 0 {
		return
	}
	for _, c := range covers {
		start, end := from.offset+c.start, from.offset+c.end
		if last := len(m.covered) - 1; last >= 0 && start < m.covered[last].end {
			m.covered[last].end = max(m.covered[last].end, end)
		} else {
			m.covered = append(m.covered, cover{start: start, end: end})
		}
	}
}

// Hides reports whether some of the text from start up to end is hidden.
func (c Covered) Hides(start, end int) bool {
	i := sort.Search(len(c), func(i int) bool { return c[i].end > start })
	return i < len(c) && c[i].start < end
}

// cover is what is shown in place of a part of a text. That part is not empty, and has as many lines.
type cover struct {
	start, end int
	shown      string
}

// withCovers hides all of the text under covers that overlap and do not agree.
func withCovers(text string, covers []cover) string {
	slices.SortFunc(covers, func(a, b cover) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	at := 0
	for len(covers) > 0 {
		joined, agree := covers[0], true
		for len(covers) > 0 && covers[0].start < joined.end {
			agree = agree && covers[0] == joined
			joined.end = max(joined.end, covers[0].end)
			covers = covers[1:]
		}
		if !agree {
			joined.shown = Lines(text[joined.start:joined.end])
		}
		out.WriteString(text[at:joined.start])
		out.WriteString(joined.shown)
		at = joined.end
	}
	out.WriteString(text[at:])
	return out.String()
}

// Lines hides all of a text but its indentation and line breaks.
func Lines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if content := strings.Trim(line, " \t\r\n"); content != "" {
			line = strings.Replace(line, content, Stars, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}
