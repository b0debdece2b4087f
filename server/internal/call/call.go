// Package call is the path that every request takes, whether it came by gRPC,
// REST or admission: the same interceptors, and the same way into memory.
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

// Path holds what calls share.
type Path struct {
	Pool            *memory.Pool
	MaxRequestBytes int
	// IOTimeout is the time that a client has to send its request, and again to take the answer.
	IOTimeout time.Duration
	Log       *slog.Logger
	// Interceptors run in order, before a byte of the body is read.
	Interceptors []Interceptor
}

// With returns the path with one more interceptor, the innermost.
func (p Path) With(interceptor Interceptor) Path {
	p.Interceptors = append(slices.Clip(p.Interceptors), interceptor)
	return p
}

// Do takes a call through the interceptors to its handler.
func (p Path) Do(ctx context.Context, c *Call, handler Handler) error {
	c.ID, c.Ticket = requestID(c.Header(RequestIDHeader)), p.Pool.Ticket()
	c.maxBytes, c.ioTimeout = p.MaxRequestBytes, p.IOTimeout
	defer c.Ticket.Release()
	next := func(ctx context.Context) (err error) {
		defer p.recoverInto(&err, c)
		return handler(service.WithMemory(ctx, func(bytes int) error { return c.Ticket.Reserve(ctx, bytes) }))
	}
	for _, interceptor := range slices.Backward(p.Interceptors) {
		inner := next
		next = func(ctx context.Context) error { return interceptor(ctx, c, inner) }
	}
	return next(ctx)
}

func requestID(given string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:"
	if given != "" && len(given) <= 64 && strings.Trim(given, allowed) == "" {
		return given
	}
	return rand.Text()
}

func (p Path) recoverInto(err *error, c *Call) {
	cause := recover()
	if cause == nil {
		return
	}
	// Only the runtime's own words are known to quote no document.
	described := fmt.Sprintf("%T", cause)
	if failure, ok := cause.(runtime.Error); ok {
		described = failure.Error()
	}
	p.Log.Error("panic", "request_id", c.ID, "cause", described, "stack", string(debug.Stack()))
	*err = apierror.Newf(apierror.Internal, "the server failed; its log has the details under the request id %s", c.ID)
}

// Status returns what a caller is told of an error.
func Status(err error) *status.Status {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return refusal.GRPCStatus()
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return status.FromContextError(err)
	}
	return apierror.Newf(apierror.Internal, "the server failed").GRPCStatus()
}

// Outcome names how a call ended, from a fixed set and without its message.
func Outcome(err error) string {
	refusal, refused := errors.AsType[*apierror.Error](err)
	switch {
	case err == nil:
		return "OK"
	case refused:
		return string(refusal.Reason)
	case errors.Is(err, context.Canceled):
		return "CANCELLED"
	case errors.Is(err, context.DeadlineExceeded):
		return "DEADLINE_EXCEEDED"
	}
	return string(apierror.Internal)
}
