// Package service is krmd's RPCs as plain Go, with no network. Its methods fail
// with an *apierror.Error, or with the context's error.
package service

import (
	"cmp"
	"context"
	"time"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/check"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// Limits bound what one call may do. A zero field takes its default.
type Limits struct {
	// ResultBytes is the size of the largest result.
	ResultBytes int
	// Depth is the deepest nesting of lists and mappings.
	Depth int
	// AliasNodes is the most nodes that the input's aliases may stand for.
	AliasNodes int
	// Edits is the most edits and steps, counted together.
	Edits int
	// ExpressionCost is the CEL cost of one evaluation.
	ExpressionCost int
	// Timeout is the time for one call.
	Timeout time.Duration
}

// DefaultLimits returns the limits that apply unless others are given.
func DefaultLimits() Limits {
	return Limits{
		ResultBytes:    64 << 20,
		Depth:          256,
		AliasNodes:     1_000_000,
		Edits:          1000,
		ExpressionCost: 1_000_000,
		Timeout:        30 * time.Second,
	}
}

// Service implements krmdv1.KRMServiceServer. It is safe for concurrent use.
type Service struct {
	krmdv1.UnimplementedKRMServiceServer
	limits      budget.Limits
	timeout     time.Duration
	expressions *expr.Compiler
	kinds       *schema.Table
	rules       *check.Rules
	keys        *Keys
}

// New returns a Service.
func New(limits Limits) *Service {
	defaults := DefaultLimits()
	return &Service{
		limits: budget.Limits{
			ResultBytes:    cmp.Or(limits.ResultBytes, defaults.ResultBytes),
			Depth:          cmp.Or(limits.Depth, defaults.Depth),
			AliasNodes:     cmp.Or(limits.AliasNodes, defaults.AliasNodes),
			Edits:          cmp.Or(limits.Edits, defaults.Edits),
			ExpressionCost: cmp.Or(limits.ExpressionCost, defaults.ExpressionCost),
		},
		timeout:     cmp.Or(limits.Timeout, defaults.Timeout),
		expressions: expr.NewCompiler(),
		kinds:       &schema.Table{},
		rules:       &check.Rules{},
		keys:        &Keys{},
	}
}

type reserveKey struct{}

// WithMemory returns a context under which a call asks reserve before it spends
// memory beyond a few copies of its request, and fails with reserve's error.
// reserve is called from several goroutines. The memory is free again when the call returns.
func WithMemory(ctx context.Context, reserve func(bytes int) error) context.Context {
	return context.WithValue(ctx, reserveKey{}, reserve)
}

// call runs work within the limits, and puts its error into words.
func call[T any](ctx context.Context, s *Service, work func(*pipeline.Call) (T, error)) (T, error) {
	limited, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	reserve, _ := ctx.Value(reserveKey{}).(func(int) error)
	b := budget.New(limited, s.limits, reserve)
	result, err := work(&pipeline.Call{Budget: b, Log: &fault.Log{}, Expressions: s.expressions, Table: s.kinds, PolicyOf: s.policies(b)})
	var none T
	// Some loops just stop when they are cancelled, so what work returns then must not be used.
	switch {
	case ctx.Err() != nil:
		return none, ctx.Err()
	case limited.Err() != nil:
		return none, apierror.Newf(apierror.LimitExceeded, "the call took longer than %s (the limit timeout)", s.timeout)
	case err != nil:
		return none, fault.Word(err)
	}
	return result, nil
}
