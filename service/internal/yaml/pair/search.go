package pair

import (
	"slices"
	"sort"

	"github.com/krmd/krmd/service/internal/budget"
)

// The search is Myers's, in linear space ("An O(ND) Difference Algorithm and Its
// Variations", 1986). A diff is a path through a grid: a step in x removes a line,
// a step in y adds one, and a diagonal step keeps one and is free. Paths grow from
// both corners, by one change in each round. Where they meet, the grid is split in two.
//
// The time grows with the square of the rounds, so the rounds are limited. If they
// run out, the diff is still correct but may not be the shortest. The grid is then
// split at the lines that are unique in both versions, and after that wherever a
// path got furthest.
//
// It is written here because the libraries at hand cannot be cancelled, and
// either have no such limit or one so low that ordinary edits exceed it.

const (
	// The rounds of one split are stepsPerFile divided by the number of lines, within these bounds.
	fewestRounds, mostRounds = 64, 4096
	stepsPerFile             = 1 << 27

	unreached = -1
)

// point is a number of lines into the earlier version (x) and the later one (y).
type point struct{ x, y int }

func between(from, to point) Region { return Region{Span{from.x, to.x}, Span{from.y, to.y}} }

func (r Region) first() point { return point{r.Before.Start, r.After.Start} }

func (r Region) last() point { return point{r.Before.End, r.After.End} }

type search struct {
	budget        *budget.Budget
	before, after []int
	// partners holds, for each line of before, the line of after that it is kept as.
	partners          []int
	rounds            int
	forward, backward frontier
}

// matchLines returns, for each line of before, the line of after that it is kept as, or None.
func matchLines(b *budget.Budget, before, after []int, isUnique func(line int) bool) ([]int, error) {
	lines := len(before) + len(after) + 1
	rounds := min(max(stepsPerFile/lines, fewestRounds), mostRounds, lines)
	s := search{
		budget: b, before: before, after: after, rounds: rounds,
		partners: slices.Repeat([]int{None}, len(before)),
		forward:  newFrontier(rounds, 1),
		backward: newFrontier(rounds, -1),
	}
	pending := []Region{between(point{}, point{len(before), len(after)})}
	for isWhole := true; len(pending) > 0; isWhole = false {
		r := s.keepCommonEnds(pending[len(pending)-1])
		pending = pending[:len(pending)-1]
		if r.Before.Length() == 0 || r.After.Length() == 0 {
			continue
		}
		middle, isBest, err := s.split(r)
		if err != nil {
			return nil, err
		}
		if isWhole && !isBest {
			pending = s.splitAtUniqueLines(r, isUnique)
			continue
		}
		pending = append(pending, between(r.first(), middle), between(middle, r.last()))
	}
	return s.partners, nil
}

// keepCommonEnds keeps the lines with which both sides of r begin and end, and returns the rest.
func (s *search) keepCommonEnds(r Region) Region {
	from, to := r.first(), r.last()
	for from.x < to.x && from.y < to.y && s.before[from.x] == s.after[from.y] {
		s.partners[from.x] = from.y
		from = point{from.x + 1, from.y + 1}
	}
	for from.x < to.x && from.y < to.y && s.before[to.x-1] == s.after[to.y-1] {
		to = point{to.x - 1, to.y - 1}
		s.partners[to.x] = to.y
	}
	return between(from, to)
}

// split returns a point within r, and whether a shortest path is known to pass through it.
func (s *search) split(r Region) (middle point, isBest bool, err error) {
	before, after := s.before[r.Before.Start:r.Before.End], s.after[r.After.Start:r.After.End]
	s.forward.reset(r.first())
	s.backward.reset(r.last())
	for range s.rounds {
		if err := s.budget.Err(); err != nil {
			return point{}, false, err
		}
		if meeting, met := s.forward.advance(before, after, &s.backward); met {
			return meeting, true, nil
		}
		if meeting, met := s.backward.advance(before, after, &s.forward); met {
			return meeting, true, nil
		}
	}
	if s.backward.furthest.x+s.backward.furthest.y > s.forward.furthest.x+s.forward.furthest.y {
		return s.backward.inGrid(s.backward.furthest), false, nil
	}
	return s.forward.inGrid(s.forward.furthest), false, nil
}

// frontier is how far the paths from one corner have come. It measures points from that corner.
type frontier struct {
	corner point
	// direction is 1 from the first corner, and -1 from the last.
	direction int
	// reached holds the greatest x on each diagonal x-y, with diagonal 0 in the middle.
	reached []int
	// changes is the number of changes on each path, and so the outermost diagonal.
	changes  int
	furthest point
}

func newFrontier(rounds, direction int) frontier {
	return frontier{direction: direction, reached: make([]int, 2*rounds+1)}
}

// reset needs no free steps to be taken, since a region's common ends have been cut off.
func (f *frontier) reset(corner point) {
	f.corner, f.changes, f.furthest = corner, 0, point{}
	f.reached[len(f.reached)/2] = 0
}

func (f *frontier) inGrid(p point) point {
	return point{f.corner.x + f.direction*p.x, f.corner.y + f.direction*p.y}
}

// at returns how far the latest round came on a diagonal. A round visits only every other one.
func (f *frontier) at(diagonal int) int {
	if diagonal < -f.changes || diagonal > f.changes || (diagonal+f.changes)&1 != 0 {
		return unreached
	}
	return f.reached[len(f.reached)/2+diagonal]
}

// advance allows each path one more change, and reports where one meets a path from the other corner.
func (f *frontier) advance(before, after []int, other *frontier) (meeting point, met bool) {
	width, height := len(before), len(after)
	var first point
	if f.direction < 0 {
		first = point{width - 1, height - 1}
	}
	for diagonal := -f.changes - 1; diagonal <= f.changes+1; diagonal += 2 {
		x := unreached
		if left := f.at(diagonal - 1); left != unreached && left < width {
			x = left + 1
		}
		if above := f.at(diagonal + 1); above != unreached && above-diagonal <= height {
			x = max(x, above)
		}
		if x == unreached {
			f.reached[len(f.reached)/2+diagonal] = unreached
			continue
		}
		y := x - diagonal
		for x < width && y < height && before[first.x+f.direction*x] == after[first.y+f.direction*y] {
			x++
			y++
		}
		f.reached[len(f.reached)/2+diagonal] = x
		if x+y > f.furthest.x+f.furthest.y {
			f.furthest = point{x, y}
		}
		if opposite := other.at(width - height - diagonal); opposite != unreached && x+opposite >= width {
			return f.inGrid(point{x, y}), true
		}
	}
	f.changes++
	return point{}, false
}

// splitAtUniqueLines splits r at the longest series of unique lines that both sides have in the same order.
func (s *search) splitAtUniqueLines(r Region, isUnique func(line int) bool) []Region {
	places := map[int]int{}
	for y := r.After.Start; y < r.After.End; y++ {
		if isUnique(s.after[y]) {
			places[s.after[y]] = y
		}
	}
	type link struct {
		point
		previous *link
	}
	// ends[i] ends the series of i+1 lines whose last line is the earliest in after.
	var ends []*link
	for x := r.Before.Start; x < r.Before.End; x++ {
		y, found := places[s.before[x]]
		if !found {
			continue
		}
		i := sort.Search(len(ends), func(i int) bool { return ends[i].y > y })
		if i == len(ends) {
			ends = append(ends, nil)
		}
		ends[i] = &link{point: point{x, y}}
		if i > 0 {
			ends[i].previous = ends[i-1]
		}
	}
	if len(ends) == 0 {
		return []Region{r}
	}
	var parts []Region
	end := r.last()
	for unique := ends[len(ends)-1]; unique != nil; unique = unique.previous {
		parts = append(parts, between(unique.point, end))
		end = unique.point
	}
	return append(parts, between(r.first(), end))
}
