// Package call runs every request in the same way, whether it came by gRPC,
// REST or admission. All pass the same interceptors, and reserve memory before they are read.
package call

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/server/internal/memory"
	"github.com/krmd/krmd/service"
)

// RequestIDHeader carries a call's id, in the request and in the answer.
const RequestIDHeader = "X-Request-Id"

// Call is one request. Its transport fills in the first fields.
type Call struct {
	// Method and Transport come from fixed sets, and so are fit to be metric labels.
	Method, Transport string
	Header            func(name string) string
	TLS               *tls.ConnectionState

	ID             string
	Received, Sent int
	Ticket         *memory.Ticket
	maxBytes       int
	ioTimeout      time.Duration
}

// Handler does a call's work.
type Handler func(context.Context) error

// Interceptor wraps a call's work.
type Interceptor func(ctx context.Context, c *Call, next Handler) error

// Runner runs calls, and holds what they share.
type Runner struct {
	Pool            *memory.Pool
	MaxRequestBytes int
	// IOTimeout is the time that a client has to send its request, and again to take the answer.
	IOTimeout time.Duration
	Log       *slog.Logger
	// Interceptors run in order, before a byte of the body is read.
	Interceptors []Interceptor
	// OnRoute is told by each transport, before it serves, of each method that it will pass to Do.
	OnRoute func(method, transport string)
}

// With returns a copy of the runner with one more interceptor, the innermost.
func (r Runner) With(interceptor Interceptor) Runner {
	r.Interceptors = append(slices.Clip(r.Interceptors), interceptor)
	return r
}

// Do takes a call through the interceptors to its handler.
func (r Runner) Do(ctx context.Context, c *Call, handler Handler) error {
	c.ID = requestID(c.Header(RequestIDHeader))
	c.maxBytes = r.MaxRequestBytes
	c.ioTimeout = r.IOTimeout
	next := func(ctx context.Context) error { return r.handle(ctx, c, handler) }
	for _, interceptor := range slices.Backward(r.Interceptors) {
		inner := next
		next = func(ctx context.Context) error { return interceptor(ctx, c, inner) }
	}
	return next(ctx)
}

// handle runs the handler with a share of memory.
func (r Runner) handle(ctx context.Context, c *Call, handler Handler) (err error) {
	defer r.recoverInto(&err, c)
	c.Ticket, ctx = r.Pool.Ticket(ctx)
	defer c.Ticket.Release()
	err = handler(service.WithMemory(ctx, c.Ticket.Reserve))
	// To its handler, an evicted call looks cancelled. The caller must learn that it can retry.
	if refusal := refusalByPool(ctx); err != nil && refusal != nil {
		return refusal
	}
	return err
}

// refusalByPool returns OVERLOADED if the pool has ended the call, and otherwise nil.
func refusalByPool(ctx context.Context) error {
	if refusal, ok := errors.AsType[*apierror.Error](context.Cause(ctx)); ok {
		return refusal
	}
	return nil
}

func requestID(given string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	if given != "" && len(given) <= 64 && strings.Trim(given, allowed) == "" {
		return given
	}
	return rand.Text()
}

func (r Runner) recoverInto(err *error, c *Call) {
	cause := recover()
	if cause == nil {
		return
	}
	// A panic's value may quote a document, so log only its type, unless it comes from the runtime.
	described := fmt.Sprintf("%T", cause)
	if failure, ok := cause.(runtime.Error); ok {
		described = failure.Error()
	}
	r.Log.Error("panic", "request_id", c.ID, "cause", described, "stack", string(debug.Stack()))
	*err = apierror.Newf(apierror.Internal, "the server failed; its log has the details under the request id %s", c.ID)
}

// Status returns the status that a caller gets for an error. The text of an unexpected error is left out.
func Status(err error) *status.Status {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return refusal.GRPCStatus()
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err)
	}
	return apierror.Newf(apierror.Internal, "the server failed").GRPCStatus()
}

// Failures returns every Outcome but OK.
func Failures() []string {
	failures := []string{cancelled, deadlineExceeded}
	for _, reason := range apierror.Reasons() {
		failures = append(failures, string(reason))
	}
	return failures
}

// These failures are the caller's own doing, and have no reason in the API.
const (
	cancelled        = "CANCELLED"
	deadlineExceeded = "DEADLINE_EXCEEDED"
)

// Outcome names how a call ended, from a fixed set and without its message.
func Outcome(err error) string {
	refusal, refused := errors.AsType[*apierror.Error](err)
	switch {
	case err == nil:
		return "OK"
	case refused:
		return string(refusal.Reason)
	case errors.Is(err, context.Canceled):
		return cancelled
	case errors.Is(err, context.DeadlineExceeded):
		return deadlineExceeded
	}
	return string(apierror.Internal)
}
