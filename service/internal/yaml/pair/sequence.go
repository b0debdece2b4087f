package pair

import (
	"slices"

	"github.com/krmd/krmd/service/internal/budget"
)

// Span is the lines from start up to end, counted from zero.
type Span struct{ Start, End int }

// Length returns the number of lines.
func (s Span) Length() int { return s.End - s.Start }

// Moved returns the span some lines further down.
func (s Span) Moved(by int) Span { return Span{s.Start + by, s.End + by} }

// Region is some lines of the earlier version, and the lines in their place in the later one.
type Region struct{ Before, After Span }

// Sequence returns the regions in which two series of lines, or of anything else, differ. They hold the fewest lines
// possible, unless finding those would take too long: see search.
func Sequence[T comparable](b *budget.Budget, before, after []T) ([]Region, error) {
	numbers := map[T]int{}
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

	var changes []Region
	var next point
	closeChangeAt := func(kept point) {
		if kept != next {
			changes = append(changes, between(next, kept))
		}
		next = point{kept.x + 1, kept.y + 1}
	}
	for x, y := range partners {
		if y != None {
			closeChangeAt(point{placesBefore[x], placesAfter[y]})
		}
	}
	closeChangeAt(point{len(before), len(after)})
	return tidy(changes, numberedBefore, numberedAfter), nil
}

// number gives equal lines equal numbers, which are quicker to compare.
func number[T comparable](b *budget.Budget, lines []T, numbers map[T]int) ([]int, error) {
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
func tidy(changes []Region, before, after []int) []Region {
	var tidied []Region
	for i, change := range changes {
		for len(tidied) > 0 {
			previous := tidied[len(tidied)-1]
			gap := change.Before.Start - previous.Before.End
			if !canSlideUp(change, gap, before, after) {
				break
			}
			change = Region{Span{previous.Before.Start, change.Before.End - gap}, Span{previous.After.Start, change.After.End - gap}}
			tidied = tidied[:len(tidied)-1]
		}
		limit := len(before)
		if i+1 < len(changes) {
			limit = changes[i+1].Before.Start
		}
		for change.Before.End < limit && canSlideDown(change, before, after) {
			change = Region{change.Before.Moved(1), change.After.Moved(1)}
		}
		tidied = append(tidied, change)
	}
	return tidied
}

// oneSided returns the lines of a change that only adds or only removes, and the version that has them.
func oneSided(change Region, before, after []int) (lines Span, version []int, ok bool) {
	if change.Before.Length() == 0 {
		return change.After, after, true
	}
	return change.Before, before, change.After.Length() == 0
}

func canSlideUp(change Region, by int, before, after []int) bool {
	lines, version, ok := oneSided(change, before, after)
	return by == 0 || ok && slices.Equal(version[lines.Start-by:lines.Start], version[lines.End-by:lines.End])
}

func canSlideDown(change Region, before, after []int) bool {
	lines, version, ok := oneSided(change, before, after)
	return ok && version[lines.Start] == version[lines.End]
}
