// Package slab hands out short-lived slices without asking the garbage collector for each.
package slab

// most is the number of items beyond which a Slab does not grow. That keeps it too small to need accounting.
const most = 512

// Slab hands out parts of one array, which it uses again after Reset. The zero Slab is ready to use.
type Slab[T any] struct {
	items []T
	// used is how many have been handed out, and wanted how many were asked for.
	used, wanted int
}

// Take returns count items that are zero. They come from the heap if the slab has no more.
func (s *Slab[T]) Take(count int) []T {
	s.wanted += count
	if s.used+count > len(s.items) {
		return make([]T, count)
	}
	s.used += count
	return s.items[s.used-count : s.used : s.used]
}

// Reset ends the life of all that Take has returned. The slab grows to what its last use needed.
func (s *Slab[T]) Reset() {
	if s.wanted > len(s.items) && len(s.items) < most {
		s.items = make([]T, min(2*s.wanted, most))
	} else {
		clear(s.items[:s.used])
	}
	s.used, s.wanted = 0, 0
}
