// Package memory admits work by the bytes that it will hold.
package memory

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"github.com/krmd/krmd/proto/apierror"
)

const (
	// maxWaiting bounds the queue, whose members hold a little memory themselves.
	maxWaiting = 1024
	// After a burst of at least this size, the heap goes back to the system once the pool is idle.
	burstBytes = 64 << 20
	idleAfter  = 2 * time.Second
)

// Pool is the memory that all calls share.
type Pool struct {
	capacity int
	wait     time.Duration

	mu                  sync.Mutex
	used, peak, waiting int
	// freed is closed and replaced when memory comes back to a pool with a queue.
	freed chan struct{}
	idle  *time.Timer
}

// NewPool returns a pool in which a call waits at most wait for its share.
func NewPool(capacity int, wait time.Duration) *Pool {
	return &Pool{capacity: capacity, wait: wait, freed: make(chan struct{})}
}

// Capacity is the size of the pool.
func (p *Pool) Capacity() int { return p.capacity }

// Used is how much of it is held.
func (p *Pool) Used() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.used
}

// Ticket is one call's share. It is safe for concurrent use.
type Ticket struct {
	pool *Pool
	mu   sync.Mutex
	// held is what the pool has given, of which spare is not yet spoken for.
	held, spare int
}

// Ticket returns an empty share.
func (p *Pool) Ticket() *Ticket { return &Ticket{pool: p} }

// Reserve adds to the share. It fails with OVERLOADED if others hold the memory
// for too long, and with LIMIT_EXCEEDED if the pool could never be enough.
func (t *Ticket) Reserve(ctx context.Context, bytes int) error { return t.grow(ctx, bytes, false) }

// Admit is Reserve for a request that is still arriving. It leaves room for the
// calls under way to grow, or all could starve half done.
func (t *Ticket) Admit(ctx context.Context, bytes int) error { return t.grow(ctx, bytes, true) }

func (t *Ticket) grow(ctx context.Context, bytes int, arriving bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if bytes <= t.spare {
		t.spare -= bytes
		return nil
	}
	need := bytes - t.spare
	if t.held+need > t.pool.capacity {
		return apierror.Newf(apierror.LimitExceeded,
			"the call needs more than the %d bytes of memory that the server has for calls (the limit memory-limit); send less at once", t.pool.capacity)
	}
	// Taking a little extra keeps the many small reservations off the pool's lock.
	const chunk = 128 << 10
	take := min(need+chunk, t.pool.capacity-t.held)
	// Small calls get further than large ones, so that a burst of those does not shut them out.
	limit := t.pool.capacity
	if total := t.held + take; arriving && total <= limit/100 {
		limit = limit / 10 * 9
	} else if arriving {
		limit = max(total, limit/3*2)
	}
	if err := t.pool.take(ctx, take, limit); err != nil {
		return err
	}
	t.held, t.spare = t.held+take, take-need
	return nil
}

// Split moves up to bytes of the share to a new ticket, for memory that outlives the call.
func (t *Ticket) Split(bytes int) *Ticket {
	t.mu.Lock()
	defer t.mu.Unlock()
	part := &Ticket{pool: t.pool, held: min(bytes, t.held)}
	t.held, t.spare = t.held-part.held, 0
	return part
}

// Release returns the share to the pool.
func (t *Ticket) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pool.give(t.held)
	t.held, t.spare = 0, 0
}

func (p *Pool) take(ctx context.Context, bytes, limit int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var timeout <-chan time.Time
	for p.used+bytes > limit {
		if timeout == nil {
			timeout = time.After(p.wait)
		}
		if err := p.await(ctx, timeout); err != nil {
			return err
		}
	}
	p.used += bytes
	p.peak = max(p.peak, p.used)
	return nil
}

// await is called with the lock held, and gives it up meanwhile.
func (p *Pool) await(ctx context.Context, timeout <-chan time.Time) error {
	overloaded := &apierror.Error{Reason: apierror.Overloaded, Message: "the server is busy with other calls; try again shortly", RetryAfter: time.Second}
	if p.waiting >= maxWaiting {
		return overloaded
	}
	freed := p.freed
	p.waiting++
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		p.waiting--
	}()
	select {
	case <-freed:
		return nil
	case <-timeout:
		return overloaded
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Pool) give(bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.used -= bytes; p.waiting > 0 {
		close(p.freed)
		p.freed = make(chan struct{})
	}
	if p.used == 0 && p.peak >= burstBytes && p.idle == nil {
		p.idle = time.AfterFunc(idleAfter, p.returnHeap)
	}
}

// returnHeap hands memory back, which the runtime by itself takes minutes to do when nothing allocates.
func (p *Pool) returnHeap() {
	p.mu.Lock()
	quiet := p.used < burstBytes/4
	if p.idle = nil; quiet {
		p.peak = 0
	}
	p.mu.Unlock()
	if quiet {
		debug.FreeOSMemory()
	}
}
