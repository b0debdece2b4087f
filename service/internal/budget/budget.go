// Package budget holds what one call may spend: its time, its memory and its limits.
//
// Memory is reserved before it is used, and released if it is dropped before the call ends.
// What has a limit of its own is counted.
package budget

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/krmd/krmd/proto/apierror"
)

// Limits are the bounds of one call.
type Limits struct {
	ResultBytes    int
	Depth          int
	AliasNodes     int
	Edits          int
	ExpressionCost int
}

// Budget is safe for concurrent use.
type Budget struct {
	Limits
	ctx     context.Context
	ask     func(bytes int) error
	aliased atomic.Int64
	growth  atomic.Int64

	mu sync.Mutex
	// inUse is the memory that is reserved now. granted is the most that it has
	// been, which the call keeps until it ends.
	inUse, granted int
}

// New returns the budget of a call. ask, which may be nil, grants the call more memory.
func New(ctx context.Context, limits Limits, ask func(bytes int) error) *Budget {
	return &Budget{Limits: limits, ctx: ctx, ask: ask}
}

// Context returns the call's context.
func (b *Budget) Context() context.Context { return b.ctx }

// Err is not nil once the call is cancelled or out of time. It costs a few
// nanoseconds, so every loop whose length the caller sets can afford to ask.
func (b *Budget) Err() error { return b.ctx.Err() }

// Reserve asks for memory, which the call holds until it ends or releases it.
func (b *Budget) Reserve(bytes int) error {
	if b.ask == nil || bytes <= 0 {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inUse += bytes
	if b.inUse <= b.granted {
		return nil
	}
	if err := b.ask(b.inUse - b.granted); err != nil {
		return err
	}
	b.granted = b.inUse
	return nil
}

// Release lets the call use reserved memory again for something else.
func (b *Budget) Release(bytes int) {
	if b.ask == nil || bytes <= 0 {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.inUse -= bytes
}

// CountGrowth counts bytes that the result has gained, or lost if they are
// negative. It stops a call early whose result cannot fit, since a result is
// at least as large as what it has gained.
func (b *Budget) CountGrowth(bytes int) error {
	// New text is held in its resource, in the joined result, and on the way out.
	const copies = 3
	after := int(b.growth.Add(int64(bytes)))
	if bytes > 0 && after > b.ResultBytes {
		return b.TooLarge()
	}
	change := copies * (max(after, 0) - max(after-bytes, 0))
	b.Release(-change)
	return b.Reserve(change)
}

// CountAliased counts nodes that are reached through aliases.
func (b *Budget) CountAliased(nodes int) error {
	if b.aliased.Add(int64(nodes)) > int64(b.AliasNodes) {
		return b.TooAliased()
	}
	return nil
}

// TooLarge returns the error for a result over its limit.
func (b *Budget) TooLarge() error {
	return Exceeded("the result is larger than %d bytes", b.ResultBytes, "max-result-bytes")
}

// TooDeep returns the error for nesting over its limit.
func (b *Budget) TooDeep() error {
	return Exceeded("the nesting is deeper than %d levels", b.Depth, "max-depth")
}

// TooAliased returns the error for aliases that expand beyond their limit.
func (b *Budget) TooAliased() error {
	return Exceeded("aliases expand to more than %d nodes", b.AliasNodes, "max-alias-nodes")
}

// Exceeded returns a LIMIT_EXCEEDED error that gives the limit's value and name.
func Exceeded(format string, value int, name string) error {
	return apierror.Newf(apierror.LimitExceeded, "%s (the limit %s)", fmt.Sprintf(format, value), name)
}
