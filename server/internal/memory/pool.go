// Package memory admits calls by the bytes that they will hold.
//
// A call learns what it needs only as it works, so a pool that merely counted
// could fill up with calls that are all half done. Two rules prevent that:
//
//   - Part of the pool is kept for small calls. Large calls cannot take it, and
//     no small call is ever evicted. Every call counts as small until it asks for
//     more than a small call may hold.
//   - A large call that is under way takes memory from younger large calls, which
//     are evicted. The oldest is never refused, so some call always finishes.
package memory

import (
	"runtime/debug"
	"sync"
	"time"
)

const (
	// After a burst of at least burstBytes, the heap goes back to the system once the pool is idle.
	burstBytes = 64 << 20
	idleAfter  = 2 * time.Second
)

// Pool is the memory that all calls share. It is safe for concurrent use.
type Pool struct {
	// shared is open to all calls, and is also the most that one call can hold.
	shared int
	// keptForSmall comes on top of shared.
	keptForSmall int
	// smallCall is the most that a call can hold and still count as small.
	smallCall int
	wait      time.Duration
	// lender takes the calls that outgrow the pool, if it is not nil. borrowing is full while it has one.
	lender    *Pool
	borrowing chan struct{}

	mu           sync.Mutex
	small, large class
	// running has the tickets of the admitted calls, oldest first. A call leaves it when it is answered or refused.
	running []*Ticket
	// growing is how many of them wait for more memory.
	growing int
	// leaving is what large calls still hold although they have been refused. It will be free shortly.
	leaving int
	peak    int
	idle    *time.Timer
}

// class is the account of the small calls, or of the large ones.
type class struct {
	held int
	// queue has the tickets of the calls that wait to be admitted, in order of arrival.
	queue []*Ticket
}

// NewPool returns a pool of shared bytes for all calls, and a twelfth more for
// small ones. A call that finds no room is refused once it has waited for wait.
func NewPool(shared int, wait time.Duration) *Pool {
	keptForSmall := shared / 12
	return &Pool{shared: shared, keptForSmall: keptForSmall, smallCall: keptForSmall / 16, wait: wait}
}

// Capacity returns the most that all calls together can hold.
func (p *Pool) Capacity() int { return p.shared + p.keptForSmall }

// LargestCall returns the most that one call can hold.
func (p *Pool) LargestCall() int { return p.shared }

// Used returns what all calls together hold now.
func (p *Pool) Used() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used()
}

func (p *Pool) used() int { return p.small.held + p.large.held }

// returnHeapWhenIdle arranges for the heap to shrink after a burst. The runtime
// takes minutes to do that by itself when nothing allocates.
func (p *Pool) returnHeapWhenIdle() {
	if p.used() == 0 && p.peak >= burstBytes && p.idle == nil {
		p.idle = time.AfterFunc(idleAfter, p.returnHeap)
	}
}

func (p *Pool) returnHeap() {
	p.mu.Lock()
	p.idle = nil
	quiet := p.used() < burstBytes/4
	if quiet {
		p.peak = 0
	}
	p.mu.Unlock()
	if quiet {
		debug.FreeOSMemory()
	}
}
