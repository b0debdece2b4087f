package memory

import (
	"context"
	"time"
)

// BorrowFrom lets a call that outgrows the pool move to a larger one, where it is a large call like any other.
// The two pools together hold no more than before. Only one call borrows at a time, so that the
// callers of this pool cannot crowd out those of the lender. It must be called before the pool is used.
func (p *Pool) BorrowFrom(lender *Pool) {
	p.lender = lender
	p.borrowing = make(chan struct{}, 1)
}

// borrow moves the share to the lender, with need bytes more. The caller holds t.mu.
func (t *Ticket) borrow(need int, forBody bool) error {
	p := t.pool
	if !t.awaitTurnToBorrow() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.refuse(t)
		p.schedule()
		return context.Cause(t.ctx)
	}
	loan := &Ticket{pool: p.lender, ctx: t.ctx, cancel: t.cancel, class: &p.lender.small}
	if err := loan.grow(t.held+need, forBody); err != nil {
		loan.giveBack()
		<-p.borrowing
		return err
	}
	t.loan = loan
	// The other calls of this pool need not wait for one that no longer fits in it.
	t.giveBack()
	return nil
}

func (t *Ticket) awaitTurnToBorrow() bool {
	select {
	case t.pool.borrowing <- struct{}{}:
		return true
	default:
	}
	select {
	case t.pool.borrowing <- struct{}{}:
		return true
	case <-time.After(t.pool.wait):
		return false
	case <-t.ctx.Done():
		return false
	}
}

// repay ends the loan, if there is one. The caller holds t.mu.
func (t *Ticket) repay() {
	if t.loan == nil {
		return
	}
	t.loan.Release()
	t.loan = nil
	<-t.pool.borrowing
}
