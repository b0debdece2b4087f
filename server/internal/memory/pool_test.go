package memory

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/krmd/krmd/proto/apierror"
)

// These tests run on synctest's clock, with a pool so small that it grants exactly what is asked.
const (
	shared       = 1920
	keptForSmall = 160
	smallCall    = 10
	queueWait    = time.Second
)

// A call's state is one of these, or the reason of its error.
const (
	waiting    = "waiting"
	granted    = "granted"
	overloaded = string(apierror.Overloaded)
)

type testCall struct {
	*Ticket
	ctx context.Context

	mu sync.Mutex
	// outcome is that of the last request for memory.
	outcome string
}

func withPool(t *testing.T, test func(t *testing.T, p *Pool)) {
	synctest.Test(t, func(t *testing.T) { test(t, NewPool(shared, queueWait)) })
}

// arrive starts a call with a request that needs the given memory.
func arrive(ctx context.Context, p *Pool, bytes int) *testCall {
	ticket, ctx := p.Ticket(ctx)
	c := &testCall{Ticket: ticket, ctx: ctx}
	c.request(c.Admit, bytes)
	return c
}

// request asks for memory, and returns once the pool has done all that it can do without time passing.
func (c *testCall) request(ask func(int) error, bytes int) {
	c.setOutcome(waiting)
	go func() { c.setOutcome(describe(ask(bytes))) }()
	synctest.Wait()
}

func (c *testCall) setOutcome(outcome string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcome = outcome
}

func describe(err error) string {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return string(refusal.Reason)
	}
	if err != nil {
		return err.Error()
	}
	return granted
}

// want checks the call's state. A call that was evicted after its last request is overloaded too.
func (c *testCall) want(t *testing.T, want string) {
	t.Helper()
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	got := c.outcome
	if got == granted {
		got = describe(context.Cause(c.ctx))
	}
	if got != want {
		t.Fatalf("the call is %s, want %s", got, want)
	}
}

func wantUsed(t *testing.T, p *Pool, want int) {
	t.Helper()
	if got := p.Used(); got != want {
		t.Fatalf("%d bytes are used, want %d", got, want)
	}
}

func TestOneCallCanHaveTheSharedPartAndNoMore(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		c := arrive(t.Context(), p, shared)
		c.want(t, granted)
		c.request(c.Reserve, 1)
		c.want(t, string(apierror.LimitExceeded))
		wantUsed(t, p, shared)
		c.Release()
		c.Release()
		wantUsed(t, p, 0)
	})
}

func TestLargeCallsLeaveRoomForThoseUnderWay(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		first := arrive(t.Context(), p, shared/3)
		arrive(t.Context(), p, shared/3).want(t, granted)
		third := arrive(t.Context(), p, smallCall+1)
		time.Sleep(queueWait - time.Nanosecond)
		third.want(t, waiting)
		time.Sleep(time.Nanosecond)
		third.want(t, overloaded)

		fourth := arrive(t.Context(), p, shared/3)
		fifth := arrive(t.Context(), p, shared/3)
		first.Release()
		fourth.want(t, granted)
		fifth.want(t, waiting)
	})
}

func TestTheOldestCallEvictsOnlyAsManyAsItMustYoungestFirst(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		oldest := arrive(t.Context(), p, 400)
		middle := arrive(t.Context(), p, 400)
		youngest := arrive(t.Context(), p, 400)
		small := arrive(t.Context(), p, smallCall)

		oldest.request(oldest.Reserve, 1000)
		youngest.want(t, overloaded)
		// An evicted call's memory is in use until the call has stopped, however long that takes.
		time.Sleep(10 * queueWait)
		oldest.want(t, waiting)
		wantUsed(t, p, 1200+smallCall)
		youngest.Release()
		oldest.want(t, granted)
		middle.want(t, granted)

		oldest.request(oldest.Reserve, shared-1400)
		middle.want(t, overloaded)
		middle.Release()
		oldest.want(t, granted)
		small.want(t, granted)
	})
}

func TestTheOldestCallEvictsForABodyOfUnknownSizeToo(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		oldest := arrive(t.Context(), p, 1)
		oldest.request(oldest.Admit, 599)
		younger := arrive(t.Context(), p, 600)
		younger.request(younger.Admit, 600)
		younger.want(t, waiting)

		oldest.request(oldest.Admit, shared-600)
		younger.want(t, overloaded)
		younger.Release()
		oldest.want(t, granted)
	})
}

func TestAYoungerCallNeverEvictsAnOlderOne(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		older := arrive(t.Context(), p, 600)
		younger := arrive(t.Context(), p, 600)
		younger.request(younger.Reserve, 800)
		younger.want(t, waiting)
		time.Sleep(queueWait)
		younger.want(t, overloaded)
		older.want(t, granted)
	})
}

func TestTheOldestCallWaitsForAnAnswerAndNobodyOvertakesIt(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		answered := arrive(t.Context(), p, 600)
		oldest := arrive(t.Context(), p, 100)
		answer := answered.KeepAnswer(200)
		answered.Release()
		wantUsed(t, p, 300)

		oldest.request(oldest.Reserve, shared-100)
		newcomer := arrive(t.Context(), p, 100)
		time.Sleep(10 * queueWait)
		newcomer.want(t, overloaded)
		oldest.want(t, waiting)
		answer.Release()
		oldest.want(t, granted)
	})
}

func TestSmallCallsAreServedWhileLargeOnesFillThePoolAndItsQueue(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		arrive(t.Context(), p, shared).want(t, granted)
		for range maxQueued {
			arrive(t.Context(), p, 100).want(t, waiting)
		}
		arrive(t.Context(), p, 100).want(t, overloaded)

		for range keptForSmall * 3 / 4 / smallCall {
			small := arrive(t.Context(), p, 1)
			small.want(t, granted)
			small.request(small.Reserve, smallCall-1)
			small.want(t, granted)
		}
		// Only other small calls stand in this one's way.
		arrive(t.Context(), p, 1).want(t, waiting)
	})
}

func TestABodyThatTurnsOutLargeGivesUpThePartForSmallCallsAtOnce(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		arrive(t.Context(), p, shared).want(t, granted)
		growing := arrive(t.Context(), p, smallCall)
		growing.want(t, granted)
		growing.request(growing.Admit, 1)
		growing.want(t, overloaded)
	})
}

func TestSmallCallsCannotStarveEachOther(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		arrive(t.Context(), p, shared).want(t, granted)
		var calls []*testCall
		for range keptForSmall * 3 / 4 {
			calls = append(calls, arrive(t.Context(), p, 1))
		}
		// The oldest asks last, when the others have taken all that they can.
		for _, c := range calls[1:] {
			c.request(c.Reserve, smallCall-1)
		}
		calls[0].request(calls[0].Reserve, smallCall-1)
		for _, c := range calls {
			c.want(t, granted)
			c.Release()
		}
	})
}

func TestACancelledCallStopsWaiting(t *testing.T) {
	withPool(t, func(t *testing.T, p *Pool) {
		holder := arrive(t.Context(), p, shared)
		ctx, cancel := context.WithCancel(t.Context())
		waiter := arrive(ctx, p, 100)
		cancel()
		waiter.want(t, context.Canceled.Error())
		holder.Release()
		wantUsed(t, p, 0)
	})
}

func TestUnderRandomLoadTheOldestAndTheSmallCallsAlwaysFinish(t *testing.T) {
	for seed := range uint64(50) {
		withPool(t, func(t *testing.T, p *Pool) {
			random := rand.New(rand.NewPCG(seed, 0))
			var group sync.WaitGroup
			for i := range 40 {
				plan := randomPlan(random, i%8 == 7)
				ticket, ctx := p.Ticket(t.Context())
				group.Go(func() {
					defer ticket.Release()
					err := plan.follow(ctx, ticket)
					if err != nil && (i == 0 || plan.small) {
						t.Errorf("seed %d: call %d failed: %v", seed, i, err)
					}
				})
				time.Sleep(10 * time.Millisecond)
			}
			group.Wait()
			wantUsed(t, p, 0)
			if p.peak > p.Capacity() || p.leaving != 0 || p.growing != 0 || len(p.running) != 0 {
				t.Errorf("seed %d: the pool ended as %+v", seed, p)
			}
		})
	}
}

// plan is what a call asks for: its body in bodySteps steps, and then the memory for its work.
type plan struct {
	small     bool
	steps     []int
	bodySteps int
	pause     time.Duration
}

func randomPlan(random *rand.Rand, small bool) plan {
	const steps = 5
	largestStep := shared / steps
	if small {
		largestStep = smallCall / steps
	}
	p := plan{small: small, bodySteps: 1 + random.IntN(3), pause: time.Duration(random.Int64N(int64(queueWait / 4)))}
	for range steps {
		p.steps = append(p.steps, 1+random.IntN(largestStep))
	}
	return p
}

func (p plan) follow(ctx context.Context, ticket *Ticket) error {
	for i, bytes := range p.steps {
		ask := ticket.Reserve
		if i < p.bodySteps {
			ask = ticket.Admit
		}
		if err := ask(bytes); err != nil {
			return err
		}
		time.Sleep(p.pause)
	}
	return context.Cause(ctx)
}
