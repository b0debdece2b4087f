package merge

import (
	"slices"
)

// interleave returns all of the leader in its order, with each thing that only the follower has after the one that it follows there.
// Where both have put something new at one place, isFirst says which of the leader's go before the follower's.
func interleave[T comparable](leader, follower []T, isFirst func(T) bool) []T {
	positions := make(map[T]int, len(leader))
	for i, thing := range leader {
		positions[thing] = i
	}
	// before holds the follower's things by the position of the leader's next one.
	before, next := map[int][]T{}, 0
	for _, thing := range follower {
		if position, isShared := positions[thing]; isShared {
			next = position + 1
		} else {
			before[next] = append(before[next], thing)
		}
	}
	// What the follower ends with stays at the end, wherever the leader has put the thing before it.
	last := before[next]
	delete(before, next)
	all := make([]T, 0, len(leader))
	var waiting []T
	for i, thing := range leader {
		waiting = append(waiting, before[i]...)
		if !isFirst(thing) {
			all, waiting = append(all, waiting...), nil
		}
		all = append(all, thing)
	}
	return slices.Concat(all, waiting, before[len(leader)], last)
}
