package gateway

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// jsontext could find the end of the list, and unescape it. On 1,000 resources each would add a fifth
// or more to the instructions of a call with one edit, and jsontext may not unescape a string over itself.

// These functions take eight bytes at once as a word. A byte times ones is a word with that byte in each place.
const ones, highs = 0x0101010101010101, 0x8080808080808080

// valueLength returns the length of the JSON string, object or array that data starts with, and otherwise 0.
// It checks nothing: the length is right only if the value is valid.
func valueLength(data []byte) int {
	if len(data) == 0 {
		return 0
	}
	switch data[0] {
	case '"':
		return stringLength(data)
	case '{':
		return bracketedLength(data, '{', '}')
	case '[':
		return bracketedLength(data, '[', ']')
	}
	return 0
}

func stringLength(data []byte) int {
	for end := 1; ; end++ {
		next := bytes.IndexByte(data[end:], '"')
		if next < 0 {
			return 0
		}
		end += next
		backslashes := 0
		for data[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end + 1
		}
	}
}

// bracketedLength counts the brackets of one kind outside strings, until the first one is closed.
func bracketedLength(data []byte, opening, closing byte) int {
	// inString is 1 within a string, and 0 outside.
	var depth, inString uint64
	for i := 0; i < len(data); {
		for ; i+8 <= len(data); i += 8 {
			word := binary.LittleEndian.Uint64(data[i : i+8])
			// Multiplying by ones adds to each byte all those before it, so an odd byte of quotes is within a string.
			quotes := (matches(word, '"') + inString) * ones
			closed := (matches(word, closing) &^ quotes) * ones >> 56
			if closed >= depth || matches(word, '\\') != 0 {
				break
			}
			depth += (matches(word, opening)&^quotes)*ones>>56 - closed
			inString = quotes >> 56 & 1
		}
		// A word that has an escape, or may have the end, is read byte by byte.
		for end := min(i+8, len(data)); i < end; i++ {
			switch c := data[i]; {
			case c == '\\':
				i++
			case c == '"':
				inString ^= 1
			case inString == 1:
			case c == opening:
				depth++
			case c == closing && depth == 1:
				return i + 1
			case c == closing:
				depth--
			}
		}
	}
	return 0
}

// matches returns a word whose bytes are 1 where word has c, and 0 elsewhere.
func matches(word uint64, c byte) uint64 {
	differences := word ^ uint64(c)*ones
	return ^((differences&^highs + 0x7F*ones) | differences) >> 7 & ones
}

// unescape decodes the inside of a JSON string over itself. If the string is invalid, the part before the
// fault is already overwritten. That part is then filled with letters, so that restjson finds the same fault in the same place.
func unescape(data []byte) (text []byte, valid bool) {
	read, written := 0, 0
	for {
		// A whole word is stored even if only its start is plain. So the writing must be a word behind the reading.
		for read+8 <= len(data) && written+8 <= read {
			word := binary.LittleEndian.Uint64(data[read : read+8])
			binary.LittleEndian.PutUint64(data[written:written+8], word)
			// The lowest bit of found marks the first backslash or control character.
			found := ((word - ' '*ones) | ((word ^ '\\'*ones) - ones)) &^ word & highs
			if found != 0 {
				plain := bits.TrailingZeros64(found) / 8
				read, written = read+plain, written+plain
				break
			}
			read, written = read+8, written+8
		}
		if read == len(data) {
			return data[:written], true
		}
		switch c := data[read]; {
		case c == '\\' && read+1 < len(data) && data[read+1] == 'n':
			data[written] = '\n'
			read, written = read+2, written+1
		case c != '\\' && c >= ' ':
			data[written] = c
			read, written = read+1, written+1
		default:
			r, length := decodeEscape(data[read:])
			if length == 0 {
				for i := range read {
					data[i] = 'x'
				}
				return nil, false
			}
			read, written = read+length, written+utf8.EncodeRune(data[written:], r)
		}
	}
}

// decodeEscape reads the escape that data starts with. The length is 0 if there is no valid one.
func decodeEscape(data []byte) (r rune, length int) {
	if len(data) < 2 || data[0] != '\\' {
		return 0, 0
	}
	const letters, meanings = `"\/bfnrt`, "\"\\/\b\f\n\r\t"
	for i := range len(letters) {
		if data[1] == letters[i] {
			return rune(meanings[i]), 2
		}
	}
	first, valid := codeUnit(data)
	if !valid {
		return 0, 0
	}
	if !utf16.IsSurrogate(first) {
		return first, 6
	}
	second, _ := codeUnit(data[6:])
	r = utf16.DecodeRune(first, second)
	if r == utf8.RuneError {
		return 0, 0
	}
	return r, 12
}

// codeUnit reads an escape such as \u00e9.
func codeUnit(data []byte) (unit rune, valid bool) {
	if len(data) < 6 || data[0] != '\\' || data[1] != 'u' {
		return 0, false
	}
	var pair [2]byte
	if _, err := hex.Decode(pair[:], data[2:6]); err != nil {
		return 0, false
	}
	return rune(binary.BigEndian.Uint16(pair[:])), true
}
