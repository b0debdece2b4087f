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

func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64(bytesOf(text)[i : i+8]) }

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

// endOfBlanks returns the end of the run of spaces and tabs at i.
func endOfBlanks(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

// specials marks the bytes of word that are a, b, control characters or not ASCII.
func specials(word uint64, a, b byte) uint64 {
	return (word | (word - ' '*ones) | ((word ^ uint64(a)*ones) - ones) | ((word ^ uint64(b)*ones) - ones)) & highs
}

// toSpecial moves towards the first byte from i on that specials marks. It stops short of it only within the last eight bytes.
// It is small enough to be inlined, which makes a and b constants.
func toSpecial(data []byte, i int, a, b byte) int {
	for ; i+8 <= len(data); i += 8 {
		if found := specials(binary.LittleEndian.Uint64(data[i:]), a, b); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
	return i
}

// block is as many bytes as the searches below look at between two branches.
const block = 32

// zeroBytes has the high bit of each byte of word that is zero, and no other bit.
func zeroBytes(word uint64) uint64 { return ^((word&^highs + 0x7F*ones) | word) & highs }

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

// skipBlocksOfIndented moves over the blocks in which a space follows every line feed.
func skipBlocksOfIndented(text string, from int) int {
	outdents := func(pair *[9]byte) uint64 {
		return zeroBytes(binary.LittleEndian.Uint64(pair[:8])^'\n'*ones) &^ zeroBytes(binary.LittleEndian.Uint64(pair[1:])^' '*ones)
	}
	for data := bytesOf(text); from+block < len(data); from += block {
		b := (*[block + 1]byte)(data[from:])
		if outdents((*[9]byte)(b[0:]))|outdents((*[9]byte)(b[8:]))|outdents((*[9]byte)(b[16:]))|outdents((*[9]byte)(b[24:])) != 0 {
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
		b := (*[block]byte)(data[from:])
		if (others(b[0:])|others(b[8:])|others(b[16:])|others(b[24:]))&highs != 0 {
			break
		}
	}
	return from
}
