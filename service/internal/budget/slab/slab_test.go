package slab

import (
	"slices"
	"testing"
)

func TestSlicesAreZeroAndApart(t *testing.T) {
	var s Slab[int]
	for range 3 {
		var taken [][]int
		for _, count := range []int{3, 0, most, 5} {
			items := s.Take(count)
			if len(items) != count || cap(items) != count || slices.ContainsFunc(items, func(item int) bool { return item != 0 }) {
				t.Fatalf("asked for %d, got %v with room for %d", count, items, cap(items))
			}
			for i := range items {
				items[i] = count
			}
			taken = append(taken, items)
		}
		for _, items := range taken {
			if slices.ContainsFunc(items, func(item int) bool { return item != len(items) }) {
				t.Fatalf("the slice of %d was overwritten", len(items))
			}
		}
		s.Reset()
	}
}

func TestASecondUseAllocatesNothing(t *testing.T) {
	var s Slab[int]
	use := func() {
		s.Take(10)[0] = 1
		s.Reset()
	}
	if allocations := testing.AllocsPerRun(10, use); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
