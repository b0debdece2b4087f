package memory

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/krmd/krmd/proto/apierror"
)

const borrowersShared = shared / 10

func withLender(t *testing.T, test func(t *testing.T, own, lender *Pool)) {
	withPool(t, func(t *testing.T, lender *Pool) {
		own := NewPool(borrowersShared, queueWait)
		own.BorrowFrom(lender)
		test(t, own, lender)
		if own.Used() != 0 || lender.Used() != 0 {
			t.Errorf("%d and %d bytes were never returned", own.Used(), lender.Used())
		}
	})
}

func wantReserve(t *testing.T, ticket *Ticket, bytes int, want apierror.Reason) {
	t.Helper()
	var got apierror.Reason
	if refusal, ok := errors.AsType[*apierror.Error](ticket.Reserve(bytes)); ok {
		got = refusal.Reason
	}
	if got != want {
		t.Fatalf("reserving %d bytes: got %q, want %q", bytes, got, want)
	}
}

func TestACallThatOutgrowsItsPoolMovesToTheLender(t *testing.T) {
	withLender(t, func(t *testing.T, own, lender *Pool) {
		ticket, _ := own.Ticket(t.Context())
		wantReserve(t, ticket, borrowersShared, "")
		if lender.Used() != 0 {
			t.Error("a call that fits has borrowed")
		}
		wantReserve(t, ticket, 1, "")
		if own.Used() != 0 || lender.Used() != borrowersShared+1 {
			t.Errorf("the pools hold %d and %d", own.Used(), lender.Used())
		}
		wantReserve(t, ticket, shared-lender.Used(), "")
		wantReserve(t, ticket, 1, apierror.LimitExceeded)
		ticket.Reuse(5)
		wantReserve(t, ticket, 5, "")

		answer := ticket.KeepAnswer(100)
		ticket.Release()
		if lender.Used() != 100 {
			t.Errorf("the answer holds %d", lender.Used())
		}
		answer.Release()
	})
}

func TestOnlyOneCallBorrowsAtATime(t *testing.T) {
	withLender(t, func(t *testing.T, own, _ *Pool) {
		first, _ := own.Ticket(t.Context())
		wantReserve(t, first, 2*borrowersShared, "")
		second, _ := own.Ticket(t.Context())
		wantReserve(t, second, 2*borrowersShared, apierror.Overloaded)
		second.Release()

		third, _ := own.Ticket(t.Context())
		reserved := make(chan error)
		go func() { reserved <- third.Reserve(2 * borrowersShared) }()
		synctest.Wait()
		first.Release()
		if err := <-reserved; err != nil {
			t.Error(err)
		}
		third.Release()
	})
}

func TestAnOlderCallOfTheLenderEvictsABorrower(t *testing.T) {
	withLender(t, func(t *testing.T, own, lender *Pool) {
		older, _ := lender.Ticket(t.Context())
		defer older.Release()
		wantReserve(t, older, 100, "")
		borrower, ctx := own.Ticket(t.Context())
		wantReserve(t, borrower, shared/2, "")
		context.AfterFunc(ctx, borrower.Release)
		wantReserve(t, older, shared-100, "")

		// A call that the lender has refused must pass its turn on.
		refused, _ := own.Ticket(t.Context())
		wantReserve(t, refused, shared/2, apierror.Overloaded)
		refused.Release()
		older.Release()
		next, _ := own.Ticket(t.Context())
		wantReserve(t, next, shared/2, "")
		next.Release()
	})
}
