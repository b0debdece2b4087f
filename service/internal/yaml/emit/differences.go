package emit

import "strings"

// hunk is a range of an old sequence, and the range of a new one that takes its place.
type hunk struct{ oldFrom, oldTo, newFrom, newTo int }

// differences returns the hunks that turn one list of lines or words into another, in linear time.
// It finds its way back after a change at the next entry that both have exactly once.
func differences(before, after []string) []hunk {
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	inBefore, inAfter := positionsOfUnique(before), positionsOfUnique(after)
	var hunks []hunk
	for i, j := 0, 0; i < len(before) || j < len(after); {
		if i < len(before) && j < len(after) && before[i] == after[j] {
			i, j = i+1, j+1
			continue
		}
		h := hunk{oldFrom: i, oldTo: len(before), newFrom: j, newTo: j}
		for ; h.newTo < len(after); h.newTo++ {
			at, found := inBefore[after[h.newTo]]
			if found && at >= i && inAfter[after[h.newTo]] >= 0 {
				h.oldTo = at
				break
			}
		}
		i, j = h.oldTo, h.newTo
		for h.oldTo > h.oldFrom && h.newTo > h.newFrom && before[h.oldTo-1] == after[h.newTo-1] {
			h.oldTo, h.newTo = h.oldTo-1, h.newTo-1
		}
		hunks = append(hunks, h)
	}
	return hunks
}

// positionsOfUnique returns the position of each entry, or -1 for one that is repeated.
func positionsOfUnique(entries []string) map[string]int {
	positions := make(map[string]int, len(entries))
	for i, entry := range entries {
		if _, repeated := positions[entry]; repeated {
			i = -1
		}
		positions[entry] = i
	}
	return positions
}

// differingWords returns the byte ranges in which two texts differ. No range begins or ends amid white space.
func differingWords(before, after string) []hunk {
	oldWords, oldOffsets := words(before)
	newWords, newOffsets := words(after)
	hunks := differences(oldWords, newWords)
	for i, h := range hunks {
		hunks[i] = hunk{oldOffsets[h.oldFrom], oldOffsets[h.oldTo], newOffsets[h.newFrom], newOffsets[h.newTo]}
	}
	return hunks
}

// words cuts text into runs of white space, single punctuation marks, and what is between those.
// offsets has the start of each, and then the end of the text.
func words(text string) (all []string, offsets []int) {
	const space, punctuation = " \t\r\n", `{}[],:"`
	for at := 0; at < len(text); {
		rest := text[at:]
		length := strings.IndexAny(rest, space+punctuation)
		switch {
		case isSpace(rest[0]):
			length = len(rest) - len(strings.TrimLeft(rest, space))
		case length == 0:
			length = 1
		case length < 0:
			length = len(rest)
		}
		all, offsets = append(all, rest[:length]), append(offsets, at)
		at += length
	}
	return all, append(offsets, len(text))
}
