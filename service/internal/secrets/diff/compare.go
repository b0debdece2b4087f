package diff

import (
	"slices"

	"github.com/krmd/krmd/service/internal/budget"
)

// span is the lines from start up to end, counted from zero.
type span struct{ start, end int }

func (s span) length() int { return s.end - s.start }

func (s span) moved(by int) span { return span{s.start + by, s.end + by} }

// region is some lines of the earlier version, and the lines in their place in the later one.
type region struct{ before, after span }

// compare returns the regions that differ, in order. They hold the fewest lines
// possible, unless finding those would take too long: see search.
func compare(b *budget.Budget, before, after []string) ([]region, error) {
	numbers := map[string]int{}
	numberedBefore, err := number(b, before, numbers)
	if err != nil {
		return nil, err
	}
	numberedAfter, err := number(b, after, numbers)
	if err != nil {
		return nil, err
	}

	// A line that only one version has is a change for certain. Most changed lines
	// are of that kind, so leaving them out spares the search most of its work.
	countsBefore, countsAfter := count(numberedBefore, len(numbers)), count(numberedAfter, len(numbers))
	sharedBefore, placesBefore := onlyCounted(numberedBefore, countsAfter)
	sharedAfter, placesAfter := onlyCounted(numberedAfter, countsBefore)
	isUnique := func(line int) bool { return countsBefore[line] == 1 && countsAfter[line] == 1 }
	partners, err := matchLines(b, sharedBefore, sharedAfter, isUnique)
	if err != nil {
		return nil, err
	}

	var changes []region
	var next point
	closeChangeAt := func(kept point) {
		if kept != next {
			changes = append(changes, between(next, kept))
		}
		next = point{kept.x + 1, kept.y + 1}
	}
	for x, y := range partners {
		if y != noPartner {
			closeChangeAt(point{placesBefore[x], placesAfter[y]})
		}
	}
	closeChangeAt(point{len(before), len(after)})
	return tidy(changes, before, after), nil
}

// number gives equal lines equal numbers, which are quicker to compare.
func number(b *budget.Budget, lines []string, numbers map[string]int) ([]int, error) {
	numbered := make([]int, len(lines))
	for i, line := range lines {
		if err := b.Err(); err != nil {
			return nil, err
		}
		n, seen := numbers[line]
		if !seen {
			n = len(numbers)
			numbers[line] = n
		}
		numbered[i] = n
	}
	return numbered, nil
}

func count(lines []int, distinct int) []int {
	counts := make([]int, distinct)
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

// onlyCounted returns the lines whose count is not zero, and where each of them stood.
func onlyCounted(lines, counts []int) (kept, places []int) {
	kept, places = make([]int, 0, len(lines)), make([]int, 0, len(lines))
	for i, line := range lines {
		if counts[line] > 0 {
			kept = append(kept, line)
			places = append(places, i)
		}
	}
	return kept, places
}

// tidy chooses among equally short diffs. Lines that are only added or only removed
// can slide over equal neighbours. They join another change if they can reach
// one, and else go as far down as they can, where a new block reads as one piece.
func tidy(changes []region, before, after []string) []region {
	var tidied []region
	for i, change := range changes {
		for len(tidied) > 0 {
			previous := tidied[len(tidied)-1]
			gap := change.before.start - previous.before.end
			if !canSlideUp(change, gap, before, after) {
				break
			}
			change = region{span{previous.before.start, change.before.end - gap}, span{previous.after.start, change.after.end - gap}}
			tidied = tidied[:len(tidied)-1]
		}
		limit := len(before)
		if i+1 < len(changes) {
			limit = changes[i+1].before.start
		}
		for change.before.end < limit && canSlideDown(change, before, after) {
			change = region{change.before.moved(1), change.after.moved(1)}
		}
		tidied = append(tidied, change)
	}
	return tidied
}

// oneSided returns the lines of a change that only adds or only removes, and the version that has them.
func oneSided(change region, before, after []string) (lines span, version []string, ok bool) {
	if change.before.length() == 0 {
		return change.after, after, true
	}
	return change.before, before, change.after.length() == 0
}

func canSlideUp(change region, by int, before, after []string) bool {
	lines, version, ok := oneSided(change, before, after)
	return by == 0 || ok && slices.Equal(version[lines.start-by:lines.start], version[lines.end-by:lines.end])
}

func canSlideDown(change region, before, after []string) bool {
	lines, version, ok := oneSided(change, before, after)
	return ok && version[lines.start] == version[lines.end]
}
