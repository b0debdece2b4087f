package budget

// Scratch is memory that one goroutine uses again and again, such as for one
// resource after another. Only its greatest need is reserved in the budget.
type Scratch struct {
	budget         *Budget
	used, reserved int
}

// Scratch returns a Scratch that holds nothing yet.
func (b *Budget) Scratch() Scratch { return Scratch{budget: b} }

// Reserve asks for memory that lasts until the next Reset.
func (s *Scratch) Reserve(bytes int) error {
	s.used += bytes
	if s.used <= s.reserved {
		return nil
	}
	// Taking a little extra keeps the many small reservations off the budget's lock.
	const extra = 16 << 10
	more := s.used - s.reserved + extra
	s.reserved += more
	return s.budget.Reserve(more)
}

// Reset makes all that was reserved free for the next use of the Scratch.
func (s *Scratch) Reset() { s.used = 0 }

// Release hands all memory back to the budget.
func (s *Scratch) Release() {
	s.budget.Release(s.reserved)
	s.used, s.reserved = 0, 0
}

// Reserver is a Budget or a Scratch: memory that lasts as long as the call, or as one use.
type Reserver interface{ Reserve(bytes int) error }
