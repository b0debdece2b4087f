// Package telemetry reports calls in logs, metrics and traces. It is given a
// call's outcome but never its message, so nothing of a document can get out.
package telemetry

import (
	"context"
	"log/slog"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/krmd/krmd/server/internal/call"
)

// Log returns the interceptor that logs a line for each call.
func Log(log *slog.Logger) call.Interceptor {
	return func(ctx context.Context, c *call.Call, next call.Handler) error {
		start := time.Now()
		err := next(ctx)
		attributes := []slog.Attr{
			slog.String("request_id", c.ID), slog.String("method", c.Method), slog.String("transport", c.Transport),
			slog.String("outcome", call.Outcome(err)), slog.Float64("seconds", time.Since(start).Seconds()),
			slog.Int("received", c.Received), slog.Int("sent", c.Sent),
		}
		if span := trace.SpanContextFromContext(ctx); span.IsValid() {
			attributes = append(attributes, slog.String("trace_id", span.TraceID().String()))
		}
		log.LogAttrs(ctx, slog.LevelInfo, "call", attributes...)
		return err
	}
}
