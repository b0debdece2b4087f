package memory

import (
	"slices"
	"time"

	"github.com/krmd/krmd/proto/apierror"
)

// schedule decides every claim that can be decided now. Like all the methods in
// this file, it needs the pool's lock.
func (p *Pool) schedule() {
	var largeCallWaits bool
	if p.growing > 0 {
		largeCallWaits = p.scheduleLarge()
		p.scheduleSmall()
	}
	for _, t := range slices.Clone(p.small.queue) {
		// Small calls may spread into the shared part, but not while a large call under way needs it back.
		inKeptPart := p.small.held+t.claim.bytes <= p.keptForSmall*3/4
		p.decide(t, p.fitsLeaving(t, p.keptForSmall/4) && (inKeptPart || !largeCallWaits))
	}
	for _, t := range slices.Clone(p.large.queue) {
		p.decide(t, !largeCallWaits && p.mayReceiveLarge(t))
	}
}

// scheduleLarge serves the large calls under way, oldest first, and reports whether one still waits.
func (p *Pool) scheduleLarge() bool {
	var workWaits, bodyWaits bool
	for i, t := range p.runningIn(&p.large) {
		oldest := i == 0
		switch {
		case t.claim == nil:
			continue
		case workWaits:
			// Whatever comes free is for the older call.
			p.decide(t, false)
		case t.claim.forBody && !oldest:
			p.decide(t, !bodyWaits && p.mayReceiveLarge(t))
			bodyWaits = bodyWaits || t.claim != nil
		case p.shortfall(t) <= 0:
			p.grant(t)
		default:
			roomIsComing := p.evictFor(t)
			if !roomIsComing && !oldest {
				p.decide(t, false)
			}
			workWaits = t.claim != nil
		}
	}
	return workWaits || bodyWaits
}

// scheduleSmall serves the small calls under way. None is evicted. Instead, all
// other calls leave room for one whole small call, so that the oldest can finish.
func (p *Pool) scheduleSmall() {
	for i, t := range p.runningIn(&p.small) {
		oldest := i == 0
		switch {
		case t.claim == nil:
			continue
		case oldest:
			if p.fitsLeaving(t, 0) {
				p.grant(t)
			}
		case t.claim.forBody:
			// A body that keeps growing may turn out to be large, so it stops before new small calls do.
			p.decide(t, p.fitsLeaving(t, p.keptForSmall/2))
		default:
			p.decide(t, p.fitsLeaving(t, p.smallCall))
		}
	}
}

// runningIn returns a new slice of the running calls of one class, oldest first.
func (p *Pool) runningIn(c *class) []*Ticket {
	return slices.DeleteFunc(slices.Clone(p.running), func(t *Ticket) bool { return t.class != c })
}

// fitsLeaving reports whether the pool would still have room bytes free after granting t's claim.
func (p *Pool) fitsLeaving(t *Ticket, room int) bool {
	return p.used()+t.claim.bytes+room <= p.Capacity()
}

// shortfall returns how many bytes must come free before the claim of a large call fits.
func (p *Pool) shortfall(t *Ticket) int {
	return t.claim.bytes + max(p.large.held-p.shared, p.used()+p.smallCall-p.Capacity())
}

// mayReceiveLarge reports whether there is room for a large request to arrive.
// It must leave a third of the shared part to the other large calls, if there are any.
func (p *Pool) mayReceiveLarge(t *Ticket) bool {
	alone := p.large.held == t.held
	return p.shortfall(t) <= 0 && (alone || p.large.held+t.claim.bytes <= p.shared/3*2)
}

// evictFor evicts as many younger large calls as t's claim needs, and reports whether
// that will be enough. If it would not be, it evicts none. The youngest go first, as they have done the least work.
func (p *Pool) evictFor(t *Ticket) bool {
	missing := p.shortfall(t) - p.leaving
	var victims []*Ticket
	for _, other := range slices.Backward(p.runningIn(&p.large)) {
		if missing <= 0 || other == t {
			break
		}
		victims = append(victims, other)
		missing -= other.held
	}
	if missing > 0 {
		return false
	}
	for _, victim := range victims {
		p.refuse(victim)
	}
	return true
}

// decide grants t's claim if it fits, refuses it if it is overdue, and otherwise lets it wait.
func (p *Pool) decide(t *Ticket, fits bool) {
	switch {
	case fits:
		p.grant(t)
	case t.claim.overdue:
		p.refuse(t)
	}
}

func (p *Pool) grant(t *Ticket) {
	t.held += t.claim.bytes
	t.class.held += t.claim.bytes
	p.peak = max(p.peak, p.used())
	p.closeClaim(t)
	if !t.admitted {
		t.admitted = true
		p.running = append(p.running, t)
	}
}

// refuse ends a call, whether it is waiting or working. Its memory counts until the call releases it.
func (p *Pool) refuse(t *Ticket) {
	if t.refused {
		return
	}
	t.refused = true
	t.cancel(&apierror.Error{Reason: apierror.Overloaded, Message: "the server is busy with other calls; try again shortly", RetryAfter: time.Second})
	if t.class == &p.large {
		p.leaving += t.held
	}
	if t.claim != nil {
		p.closeClaim(t)
	}
	p.running = without(p.running, t)
}

func (p *Pool) closeClaim(t *Ticket) {
	if t.admitted {
		p.growing--
	} else {
		t.class.queue = without(t.class.queue, t)
	}
	close(t.claim.decided)
	t.claim = nil
}

func without(tickets []*Ticket, t *Ticket) []*Ticket {
	return slices.DeleteFunc(tickets, func(other *Ticket) bool { return other == t })
}
