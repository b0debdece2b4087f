package budget

import (
	"io"
	"strings"
)

// Runes returns a reader of text that fails once the call has ended, which stops a regular expression that is matching it.
func (b *Budget) Runes(text string) io.RuneReader {
	return cancellableText{strings.NewReader(text), b}
}

type cancellableText struct {
	text   *strings.Reader
	budget *Budget
}

func (t cancellableText) ReadRune() (rune, int, error) {
	if err := t.budget.Err(); err != nil {
		return 0, 0, err
	}
	return t.text.ReadRune()
}
