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
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) } //nolint:gosec // see above

func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64(bytesOf(text)[i : i+8]) }

// endOfSpaces returns the end of the run of spaces at i.
func endOfSpaces(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if other := wordAt(text, i) ^ ' '*ones; other != 0 {
			return i + bits.TrailingZeros64(other)/8
		}
	}
	for i < len(text) && text[i] == ' ' {
		i++
	}
	return i
}

// nextSpecial returns the first byte from i on that is a, b, a control character or not ASCII, or else the end.
func nextSpecial(text string, i int, a, b byte) int {
	allA, allB := uint64(a)*ones, uint64(b)*ones
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		if found := (word | (word - ' '*ones) | ((word ^ allA) - ones) | ((word ^ allB) - ones)) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] < 0x80 && text[i] != a && text[i] != b {
		i++
	}
	return i
}

// NextLineWith returns the start of the first line that begins after from and starts with prefix, or -1.
func NextLineWith(text string, from int, prefix string) int {
	first, second := uint64(prefix[0])*ones, uint64(prefix[1])*ones
	for ; from+10 <= len(text); from += 8 {
		differs := (wordAt(text, from) ^ '\n'*ones) | (wordAt(text, from+1) ^ first) | (wordAt(text, from+2) ^ second)
		if (differs-ones)&^differs&highs == 0 {
			continue
		}
		for i := from; i < from+8; i++ {
			if text[i] == '\n' && strings.HasPrefix(text[i+1:], prefix) {
				return i + 1
			}
		}
	}
	if i := strings.Index(text[from:], "\n"+prefix); i >= 0 {
		return from + i + 1
	}
	return -1
}

// SkipIndented moves from the start of a line over those that are indented by
// more than column and end in a visible character. It also returns their number.
func SkipIndented(text string, at, column int) (next, lines int) {
	if column >= 8 {
		return at, 0
	}
	mask := uint64(1)<<(8*column+8) - 1
	for at+8 <= len(text) && (wordAt(text, at)^' '*ones)&mask == 0 {
		length := strings.IndexByte(text[at:], '\n')
		if length < 0 || text[at+length-1] <= ' ' {
			break
		}
		at += length + 1
		lines++
	}
	return at, lines
}
