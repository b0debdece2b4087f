package syntax

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// These searches look at eight bytes at once. In each, a subtraction sets the
// high bit of a byte that was smaller, and the lowest such bit is exact.

const ones, highs = 0x0101010101010101, 0x8080808080808080

// bytesOf views text as bytes without a copy. They must not be modified.
func bytesOf(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // The bytes are only read.
}

// wordAt returns the eight bytes at i. The compiler makes no copy of them.
func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }

// endOfSpaces returns the end of the run of spaces at i.
func endOfSpaces(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if other := wordAt(text, i) ^ ' '*ones; other != 0 {
			return i + bits.TrailingZeros64(other)>>3
		}
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

// toWordEnd moves towards the first colon, space or control character from i on. It may stop
// short of it at a byte that is not ASCII, and within the last eight bytes.
func toWordEnd(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		if found := ((word - '!'*ones) | ((word ^ ':'*ones) - ones)) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return i
}

// endOfBlanks returns the end of the run of spaces and tabs at i.
func endOfBlanks(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

// toSpecial moves towards the first colon, #, control character or byte beyond ASCII from i on.
// It stops short of it only within the last eight bytes.
func toSpecial(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		if found := (word | (word - ' '*ones) | ((word ^ ':'*ones) - ones) | ((word ^ '#'*ones) - ones)) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return i
}

// toSpecialInJSON is toSpecial for a quote and a backslash, in place of the colon and the #.
func toSpecialInJSON(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		// Flipping one bit puts the quote directly above the control characters. A byte beyond ASCII passes one test or the other.
		word := binary.LittleEndian.Uint64(data[i : i+8 : i+8])
		if found := (((word ^ ('"'^' ')*ones) - '!'*ones) | ((word ^ '\\'*ones) - ones)) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return i
}

// block is as many bytes as the searches below look at between two branches.
const block = 32

// NextOutdented returns the start of the first line after the offset from that is not indented by more than column, or the end.
func NextOutdented(text string, from, column int) int {
	if column == 0 {
		from = skipBlocksOfIndented(text, from)
	}
	for {
		length := strings.IndexByte(text[from:], '\n')
		if length < 0 {
			return len(text)
		}
		from += length + 1
		if endOfSpaces(text, from) <= from+column {
			return from
		}
	}
}

// skipBlocksOfIndented moves over the blocks of ASCII in which a space follows every line feed.
func skipBlocksOfIndented(text string, from int) int {
	outdents := func(pair *[9]byte) uint64 {
		word, next := binary.LittleEndian.Uint64(pair[:8]), binary.LittleEndian.Uint64(pair[1:])
		feeds := (word ^ '\n'*ones) - ones
		notSpaces := next | ((next ^ ' '*ones) + 0x7F*ones)
		return feeds & notSpaces
	}
	for data := bytesOf(text); from+block < len(data); from += block {
		b := (*[block + 1]byte)(data[from : from+block+1])
		if (outdents((*[9]byte)(b[0:]))|outdents((*[9]byte)(b[8:]))|outdents((*[9]byte)(b[16:]))|outdents((*[9]byte)(b[24:])))&highs != 0 {
			break
		}
	}
	return from
}

// skipPlainASCII moves over whole blocks of printable ASCII and line feeds.
func skipPlainASCII(text string, from int) int {
	others := func(bytes []byte) uint64 {
		word := binary.LittleEndian.Uint64(bytes)
		visible := word + (0x80-' ')*ones
		notFeed := (word ^ '\n'*ones) + 0x7F*ones
		// Adding one makes DEL stand out as the bytes beyond ASCII do.
		return word | (word + ones) | notFeed&^visible
	}
	for data := bytesOf(text); from+block <= len(data); from += block {
		b := (*[block]byte)(data[from : from+block])
		if (others(b[0:])|others(b[8:])|others(b[16:])|others(b[24:]))&highs != 0 {
			break
		}
	}
	return from
}
