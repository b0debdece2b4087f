package mask

import (
	"iter"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
)

// An expression or a variable can make a Secret's value part of a longer text, and a copied value can bring
// its comment. So what the edit has written is also searched for the beginning of each hidden string.

const (
	// A shorter string would be found by chance.
	shortestFragment = 6
	// Only so much of a string is looked for, which bounds the work at each position.
	longestFragment = 32
)

// fragments is a set of texts to look for.
type fragments struct {
	all map[string]bool
	// starts holds the first bytes of each, so that most positions take one look-up.
	starts map[string]bool
}

// in iterates over the fragments in a text, each with its offset.
func (f *fragments) in(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at+shortestFragment <= len(text) && len(f.all) > 0; at++ {
			if !f.starts[text[at:at+shortestFragment]] {
				continue
			}
			for end := at + shortestFragment; end <= min(at+longestFragment, len(text)); end++ {
				if f.all[text[at:end]] && !yield(at, text[at:end]) {
					return
				}
			}
		}
	}
}

// collectFragments takes the hidden strings, but for those that the earlier texts show anyway.
func (m *Masker) collectFragments() error {
	m.fragments = &fragments{all: map[string]bool{}, starts: map[string]bool{}}
	for text, s := range m.known {
		if text = strings.TrimSpace(text); s.isHidden() && len(text) >= shortestFragment {
			m.fragments.all[text[:min(len(text), longestFragment)]] = true
			m.fragments.starts[text[:shortestFragment]] = true
		}
	}
	for _, text := range m.earlier {
		for line := range strings.Lines(text) {
			if err := m.budget.Err(); err != nil {
				return err
			}
			for _, fragment := range m.fragments.in(line) {
				delete(m.fragments.all, fragment)
			}
		}
	}
	return m.budget.Reserve(2 * budget.MaskedStringBytes * len(m.fragments.all))
}

// findFragment returns where a hidden string begins in a text, or -1.
func (m *Masker) findFragment(text string) (int, error) {
	if m.fragments == nil {
		if err := m.collectFragments(); err != nil {
			return -1, err
		}
	}
	for at := range m.fragments.in(text) {
		return at, nil
	}
	return -1, m.budget.Err()
}

// Added takes a line of After's result that the edit has added, and hides it from the first hidden string on.
func (m *Masker) Added(line string) (string, error) {
	at, err := m.findFragment(line)
	if at < 0 {
		return line, err
	}
	return line[:at] + Lines(line[at:]), nil
}
