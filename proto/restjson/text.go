package restjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// A YAML document in a JSON string is most of a request and of its answer. These
// copy its plain runs whole, where jsontext goes byte by byte.

// unquote decodes a JSON string that has been checked.
func unquote(quoted []byte) string {
	var text strings.Builder
	text.Grow(len(quoted))
	for rest := quoted[1 : len(quoted)-1]; ; {
		run, escape, found := bytes.Cut(rest, []byte{'\\'})
		if text.Write(run); !found {
			return text.String()
		}
		if escape[0] != 'u' {
			text.WriteByte("\n\"\\/\t\r\b\f"[strings.IndexByte(`n"\/trbf`, escape[0])])
			rest = escape[1:]
			continue
		}
		// Take the whole run of \u escapes, since two may be one character.
		const width = len(`\u0000`)
		rest = rest[len(run):]
		length := width
		for bytes.HasPrefix(rest[length:], []byte(`\u`)) {
			length += width
		}
		decoded, _ := jsontext.AppendUnquote(nil, `"`+string(rest[:length])+`"`)
		text.Write(decoded)
		rest = rest[length:]
	}
}

// needsEscape returns the index of the first quote, backslash or control character, or the length.
func needsEscape(text []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		if found := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func appendString(out []byte, text string) []byte {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\ufffd")
	}
	out = append(out, '"')
	for rest := unsafe.Slice(unsafe.StringData(text), len(text)); ; rest = rest[1:] { //nolint:gosec // it is only read
		run := needsEscape(rest)
		if out, rest = append(out, rest[:run]...), rest[run:]; len(rest) == 0 {
			return append(out, '"')
		}
		const hex = "0123456789abcdef"
		switch c := rest[0]; c {
		case '\n':
			out = append(out, `\n`...)
		case '\r':
			out = append(out, `\r`...)
		case '\t':
			out = append(out, `\t`...)
		case '"', '\\':
			out = append(out, '\\', c)
		default:
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
}
