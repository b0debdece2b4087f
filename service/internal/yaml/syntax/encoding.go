package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

// byteOrderMark may open a text.
const byteOrderMark = "\ufeff"

// IsPrintable reports whether YAML allows r to be written as it is, within a line.
func IsPrintable(r rune) bool {
	return r == '\t' || r >= ' ' && r <= '~' ||
		r >= 0xA0 && !isRareBreak(r) && r != 0xFEFF && r != 0xFFFE && r != 0xFFFF
}

// isRareBreak reports whether r is one of the line breaks that only YAML 1.1 has.
func isRareBreak(r rune) bool { return r == 0x85 || r == 0x2028 || r == 0x2029 }

func isAnyBreak(r rune) bool { return r == '\n' || r == '\r' || isRareBreak(r) }

// IsOrdinaryText reports whether text is printable UTF-8 whose lines end in LF or CRLF.
func IsOrdinaryText(text string) bool {
	for i := 0; i < len(text); {
		i = skipPlainASCII(text, i)
		// The last block overlaps the one before it, which saves going through the rest byte by byte.
		if last := len(text) - block; last >= 0 && i > last && skipPlainASCII(text, last) == len(text) {
			return true
		}
		for end := min(i+block, len(text)); i < end; {
			if c := text[i]; c-' ' <= '~'-' ' || c == '\n' {
				i++
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			i += size
			if r == utf8.RuneError && size == 1 || !IsPrintable(r) && (r != '\r' || i == len(text) || text[i] != '\n') {
				return false
			}
		}
	}
	return true
}

// checkEncoding refuses the characters that kyaml would refuse, and names their line, which kyaml does not.
func checkEncoding(src Source) error {
	for i, r := range src.Text {
		var problem string
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(src.Text[i:], "\ufffd"):
			problem = "the text is not valid UTF-8; save the file as UTF-8"
		case r == 0xFEFF:
			problem = "a byte order mark stands in the middle of the text; remove it"
		case !IsPrintable(r) && !isRareBreak(r) && r != '\n' && r != '\r':
			problem = "the text holds a control character; remove it, or write it as an escape in double quotes"
		default:
			continue
		}
		return fault.At(src.lineAt(i), apierror.InvalidDocument, "%s", problem)
	}
	return nil
}

func (src Source) lineAt(offset int) int {
	return src.Line + strings.Count(src.Text[:min(offset, len(src.Text))], "\n")
}

// Encoding is what Normalize has taken from a text.
type Encoding struct {
	marks  string
	crOnly bool
}

// Restore gives a normalized text its byte order marks and line ends back.
func (e Encoding) Restore(text string) string {
	if e.crOnly {
		text = strings.ReplaceAll(text, "\n", "\r")
	}
	return e.marks + text
}

// Normalize returns text as the parsers take it: without byte order marks, and
// with LF where lines end in a lone CR.
func Normalize(text string) (normal string, encoding Encoding) {
	normal = strings.TrimLeft(text, byteOrderMark)
	encoding.marks = text[:len(text)-len(normal)]
	encoding.crOnly = !strings.Contains(normal, "\n") && strings.Contains(normal, "\r")
	if encoding.crOnly {
		normal = strings.ReplaceAll(normal, "\r", "\n")
	}
	return normal, encoding
}
