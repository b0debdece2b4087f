// Package budget holds what one call may spend, and the warnings that it collects.
package budget

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/krmd/krmd/proto/apierror"
)

// NodeBytes is the memory that one tree node takes, with the pointer to it.
const NodeBytes = 176

const (
	maxWarnings    = 100
	longestWarning = 400
)

// Limits are the bounds of one call.
type Limits struct {
	ResultBytes    int
	Depth          int
	AliasNodes     int
	Edits          int
	ExpressionCost int
}

// Budget is safe for concurrent use, but for its warnings.
type Budget struct {
	Limits
	ctx      context.Context
	reserve  func(bytes int) error
	aliased  atomic.Int64
	grown    atomic.Int64
	warnings []string
	warned   map[string]bool
	unlisted int
	step     string
}

// New returns the budget of a call. reserve, which may be nil, is asked before memory is spent.
func New(ctx context.Context, limits Limits, reserve func(bytes int) error) *Budget {
	return &Budget{Limits: limits, ctx: ctx, reserve: reserve}
}

// Context is the call's context.
func (b *Budget) Context() context.Context { return b.ctx }

// Err is not nil once the call is cancelled or out of time.
func (b *Budget) Err() error { return b.ctx.Err() }

// Reserve asks for memory that the call will hold until it ends.
func (b *Budget) Reserve(bytes int) error {
	if b.reserve == nil || bytes <= 0 {
		return nil
	}
	return b.reserve(bytes)
}

// Grow accounts for text that the call adds to its result.
func (b *Budget) Grow(bytes int) error {
	if bytes <= 0 {
		return nil
	}
	if b.grown.Add(int64(bytes)) > int64(b.ResultBytes) {
		return b.TooLarge()
	}
	// Once in its resource, once in the joined result and once on the way out.
	return b.Reserve(3 * bytes)
}

// CountAliased accounts for nodes that are reached through aliases.
func (b *Budget) CountAliased(nodes int) error {
	if b.aliased.Add(int64(nodes)) > int64(b.AliasNodes) {
		return b.TooAliased()
	}
	return nil
}

// TooLarge is the error for a result over its limit.
func (b *Budget) TooLarge() error {
	return Exceeded("the result is larger than %d bytes", b.ResultBytes, "max-result-bytes")
}

// TooDeep is the error for nesting over its limit.
func (b *Budget) TooDeep() error {
	return Exceeded("the nesting is deeper than %d levels", b.Depth, "max-depth")
}

// TooAliased is the error for aliases that expand beyond their limit.
func (b *Budget) TooAliased() error {
	return Exceeded("aliases expand to more than %d nodes", b.AliasNodes, "max-alias-nodes")
}

// Exceeded returns a LIMIT_EXCEEDED error that gives the limit's value and name.
func Exceeded(format string, value int, name string) error {
	return apierror.Newf(apierror.LimitExceeded, "%s (the limit %s)", fmt.Sprintf(format, value), name)
}

// WarnWithin names a step in the warnings that follow, or none if index is negative.
func (b *Budget) WarnWithin(index int) {
	if b.step = ""; index >= 0 {
		b.step = fmt.Sprintf("step %d: ", index)
	}
}

// Warnf adds a warning, unless the same one was given before.
func (b *Budget) Warnf(format string, args ...any) {
	text := b.step + fmt.Sprintf(format, args...)
	if len(text) > longestWarning {
		text = strings.ToValidUTF8(text[:longestWarning], "") + "…"
	}
	switch {
	case b.warned[text]:
	case len(b.warnings) == maxWarnings:
		b.unlisted++
	default:
		if b.warned == nil {
			b.warned = map[string]bool{}
		}
		b.warned[text] = true
		b.warnings = append(b.warnings, text)
	}
}

// Warnings returns the warnings in the order given.
func (b *Budget) Warnings() []string {
	if b.unlisted > 0 {
		return append(b.warnings, fmt.Sprintf("and %d more warnings", b.unlisted))
	}
	return b.warnings
}
