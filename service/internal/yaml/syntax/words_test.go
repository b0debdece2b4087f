package syntax

import (
	"strings"
	"testing"
)

// A borrow or a carry between two bytes of a word could hide the second, so every pair is tried.
func TestNoSearchByWordsPassesWhatItLooksFor(t *testing.T) {
	const at = 11
	for pair := range 1 << 16 {
		first, second := byte(pair>>8), byte(pair)
		text := strings.Repeat("x", at) + string([]byte{first, second}) + strings.Repeat("x", 2*block)
		check := func(name string, stop int, isWanted func(i int) bool) {
			for i := at; i < min(stop, at+2); i++ {
				if isWanted(i) {
					t.Fatalf("%s passed offset %d of %q", name, i, text)
				}
			}
		}
		check("toWordEnd", toWordEnd(text, 0), func(i int) bool { return text[i] <= ' ' || text[i] == ':' })
		check("toSpecial", toSpecial(text, 0), func(i int) bool { return text[i] < ' ' || text[i] == ':' || text[i] == '#' })
		check("toSpecialInJSON", toSpecialInJSON(bytesOf(text), 0), func(i int) bool {
			return text[i] < ' ' || text[i] > 0x7F || text[i] == '"' || text[i] == '\\'
		})
		check("skipBlocksOfIndented", skipBlocksOfIndented(text, 0), func(i int) bool { return text[i] == '\n' && text[i+1] != ' ' })
	}
}
