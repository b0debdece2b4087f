package memory

import (
	"context"
	"sync"
	"time"

	"github.com/krmd/krmd/proto/apierror"
)

// maxQueued bounds each of the two queues, since a waiting call holds a little memory that is not counted.
const maxQueued = 512

// Ticket is one call's share of a pool. It is safe for concurrent use.
type Ticket struct {
	pool   *Pool
	ctx    context.Context
	cancel context.CancelCauseFunc

	// mu lets only one of the call's goroutines ask the pool at a time.
	mu sync.Mutex
	// spare is the part of held that the call has not yet asked for.
	spare int
	// loan is the call's share of the pool's lender, once the call has moved there.
	loan *Ticket

	// The pool's lock guards the remaining fields. Others change held only while the call waits for a claim.
	held  int
	class *class
	// admitted is whether the pool has ever granted the call a claim.
	admitted bool
	// claim is what the call is waiting for, or nil.
	claim   *claim
	refused bool
}

// claim is a call's request for more memory.
type claim struct {
	bytes int
	// forBody is whether the memory is for a request that is still arriving.
	forBody bool
	// overdue is whether the call has waited as long as it may.
	overdue bool
	// decided is closed when the claim has been granted or refused.
	decided chan struct{}
}

// Ticket returns an empty share, and the context for the call's work. If the pool
// refuses or evicts the call, that context ends with OVERLOADED as its cause.
func (p *Pool) Ticket(ctx context.Context) (*Ticket, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Ticket{pool: p, ctx: ctx, cancel: cancel, class: &p.small}, ctx
}

// Reserve adds to the share. It fails with OVERLOADED if other calls hold the
// memory, and with LIMIT_EXCEEDED if the pool could never be enough.
func (t *Ticket) Reserve(bytes int) error { return t.grow(bytes, false) }

// Admit is Reserve for a request that is still arriving. No work is lost if
// such a call is refused, so it leaves room for the calls under way to grow.
func (t *Ticket) Admit(bytes int) error { return t.grow(bytes, true) }

// Reuse lets the call reserve again bytes that it has reserved and no longer needs. They stay in its share.
func (t *Ticket) Reuse(bytes int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loan != nil {
		t.loan.Reuse(bytes)
		return
	}
	t.spare += bytes
}

func (t *Ticket) grow(bytes int, forBody bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loan != nil {
		return t.loan.grow(bytes, forBody)
	}
	if bytes <= t.spare {
		t.spare -= bytes
		return nil
	}
	need := bytes - t.spare
	if t.pool.lender != nil && need > t.pool.shared-t.held {
		return t.borrow(need, forBody)
	}
	c, err := t.ask(need, forBody)
	if err != nil {
		return err
	}
	if err := t.await(c); err != nil {
		return err
	}
	t.spare = c.bytes - need
	return nil
}

// ask makes a claim for at least need bytes, which the pool may decide at once.
func (t *Ticket) ask(need int, forBody bool) (*claim, error) {
	p := t.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := context.Cause(t.ctx); err != nil {
		return nil, err
	}
	if need > p.shared-t.held {
		return nil, apierror.Newf(apierror.LimitExceeded,
			"the call needs more than the %d bytes of memory that the server has for calls (the limit memory-limit); send less at once", p.shared)
	}

	c := &claim{forBody: forBody, decided: make(chan struct{})}
	if t.class == &p.small && t.held+need > p.smallCall {
		p.small.held -= t.held
		p.large.held += t.held
		t.class = &p.large
		// The call may not wait if it would meanwhile occupy memory that is kept for small calls.
		c.overdue = t.held > 0 && p.large.held > p.shared
	}
	ceiling := p.shared
	if t.class == &p.small {
		ceiling = p.smallCall
	}
	// Taking a little extra keeps the engine's many small reservations off the pool's lock.
	extra := min(128<<10, p.smallCall/16)
	c.bytes = min(need+extra, ceiling-t.held)

	t.claim = c
	if t.admitted {
		p.growing++
	} else {
		c.overdue = len(t.class.queue) >= maxQueued
		t.class.queue = append(t.class.queue, t)
	}
	p.schedule()
	return c, nil
}

// await returns nil once the claim is granted, or else the reason why the call has ended.
func (t *Ticket) await(c *claim) error {
	select {
	case <-c.decided:
		return context.Cause(t.ctx)
	default:
	}
	p := t.pool
	timeout := time.NewTimer(p.wait)
	defer timeout.Stop()
	for {
		select {
		case <-c.decided:
			return context.Cause(t.ctx)
		case <-timeout.C:
			p.mu.Lock()
			c.overdue = true
			p.schedule()
			p.mu.Unlock()
		case <-t.ctx.Done():
			p.mu.Lock()
			p.refuse(t)
			p.schedule()
			p.mu.Unlock()
			return context.Cause(t.ctx)
		}
	}
}

// KeepAnswer moves up to bytes of the share to a new ticket, which stands for an
// answer that is being sent. That ticket is never evicted, and can only be released.
func (t *Ticket) KeepAnswer(bytes int) *Ticket {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.loan != nil {
		return t.loan.KeepAnswer(bytes)
	}
	p := t.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	answer := &Ticket{pool: p, cancel: func(error) {}, class: t.class, held: min(bytes, t.held)}
	t.held -= answer.held
	t.spare = 0
	if t.refused && t.class == &p.large {
		p.leaving -= answer.held
	}
	return answer
}

// Release returns the share to the pool and ends the call's context. It may be called more than once.
func (t *Ticket) Release() {
	t.cancel(nil)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.repay()
	t.giveBack()
}

// giveBack returns all that the ticket holds to its pool.
func (t *Ticket) giveBack() {
	p := t.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.running = without(p.running, t)
	t.class.held -= t.held
	if t.refused && t.class == &p.large {
		p.leaving -= t.held
	}
	t.held, t.spare = 0, 0
	p.schedule()
	p.returnHeapWhenIdle()
}
