package restjson

import (
	"encoding/binary"
	"io"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// A YAML document in a JSON string is most of an answer. This copies eight bytes at
// once, where jsontext goes byte by byte. With jsontext, a REST call with one edit on
// 1,000 resources takes 1.2 times the instructions. BenchmarkQuote compares the two.

// WriteString writes text as Marshal writes a string. It works piece by piece, and so needs no copy of a large text.
func WriteString(w io.Writer, text string) error {
	const pieceBytes = 128 << 10
	text = validUTF8(text)
	out := append(make([]byte, 0, min(len(text), pieceBytes)*9/8+16), '"')
	for len(text) > pieceBytes {
		out = appendEscaped(out, text[:pieceBytes])
		if _, err := w.Write(out); err != nil {
			return err
		}
		out, text = out[:0], text[pieceBytes:]
	}
	_, err := w.Write(append(appendEscaped(out, text), '"'))
	return err
}

func appendString(out []byte, text string) []byte {
	return append(appendEscaped(append(out, '"'), validUTF8(text)), '"')
}

func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\ufffd")
}

func appendEscaped(out []byte, text string) []byte {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	data := unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // It is only read.
	for i := 0; i < len(data); i++ {
		for ; i+8 <= len(data); i += 8 {
			word := binary.LittleEndian.Uint64(data[i : i+8])
			out = binary.LittleEndian.AppendUint64(out, word)
			// The lowest bit of found marks the first quote, backslash or control character.
			found := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & highs
			if found != 0 {
				plain := bits.TrailingZeros64(found) / 8
				out = out[:len(out)-8+plain]
				i += plain
				break
			}
		}
		if i == len(data) {
			break
		}
		const hex = "0123456789abcdef"
		switch c := data[i]; {
		case c == '\n':
			out = append(out, `\n`...)
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c == '\r':
			out = append(out, `\r`...)
		case c == '\t':
			out = append(out, `\t`...)
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return out
}
