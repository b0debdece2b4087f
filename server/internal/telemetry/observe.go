// Package telemetry reports calls in logs, metrics and traces. It is given a
// call's outcome but never its message, so nothing of a document can get out.
package telemetry

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/trace"

	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/memory"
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

// Metrics returns the interceptor that counts calls, and the handler that shows the counts.
func Metrics(pools map[string]*memory.Pool) (call.Interceptor, http.Handler) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	labels := []string{"method", "transport"}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	calls := counter("krmd_calls_total", "Calls that have ended.", labels...)
	refusals := counter("krmd_refusals_total", "Calls that have failed, by reason.", "method", "transport", "reason")
	received := counter("krmd_received_bytes_total", "Bytes of requests, uncompressed.", labels...)
	sent := counter("krmd_sent_bytes_total", "Bytes of answers, uncompressed.", labels...)
	latency := with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "krmd_call_duration_seconds", Help: "Time from a call's headers to its answer.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 3, 12),
	}, labels)
	running := with.NewGauge(prometheus.GaugeOpts{Name: "krmd_calls_in_flight", Help: "Calls that are running or waiting."})
	for name, pool := range pools {
		gauge := func(metric, help string, value func() int) {
			with.NewGaugeFunc(prometheus.GaugeOpts{Name: metric, Help: help, ConstLabels: prometheus.Labels{"pool": name}},
				func() float64 { return float64(value()) })
		}
		gauge("krmd_memory_reserved_bytes", "Memory that calls hold.", pool.Used)
		gauge("krmd_memory_capacity_bytes", "Memory that calls may hold.", pool.Capacity)
	}

	return func(ctx context.Context, c *call.Call, next call.Handler) error {
		start := time.Now()
		running.Inc()
		err := next(ctx)
		running.Dec()
		calls.WithLabelValues(c.Method, c.Transport).Inc()
		received.WithLabelValues(c.Method, c.Transport).Add(float64(c.Received))
		sent.WithLabelValues(c.Method, c.Transport).Add(float64(c.Sent))
		latency.WithLabelValues(c.Method, c.Transport).Observe(time.Since(start).Seconds())
		if err != nil {
			refusals.WithLabelValues(c.Method, c.Transport, call.Outcome(err)).Inc()
		}
		return err
	}, promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}
