package telemetry

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/memory"
)

// Metrics counts calls.
type Metrics struct {
	// Handler shows the counts to Prometheus.
	Handler http.Handler

	calls, refusals, received, sent *prometheus.CounterVec
	latency                         *prometheus.HistogramVec
	running                         prometheus.Gauge
}

// NewMetrics returns metrics that also show the memory of the named pools.
func NewMetrics(pools map[string]*memory.Pool) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	for name, pool := range pools {
		gauge := func(metric, help string, value func() int) {
			with.NewGaugeFunc(prometheus.GaugeOpts{Name: metric, Help: help, ConstLabels: prometheus.Labels{"pool": name}},
				func() float64 { return float64(value()) })
		}
		gauge("krmd_memory_reserved_bytes", "Memory that calls hold.", pool.Used)
		gauge("krmd_memory_capacity_bytes", "Memory that calls may hold.", pool.Capacity)
	}
	labels := []string{"method", "transport"}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &Metrics{
		Handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		calls:    counter("krmd_calls_total", "Calls that have ended.", labels...),
		refusals: counter("krmd_refusals_total", "Calls that have failed, by reason.", "method", "transport", "reason"),
		received: counter("krmd_received_bytes_total", "Bytes of requests, uncompressed.", labels...),
		sent:     counter("krmd_sent_bytes_total", "Bytes of answers, uncompressed.", labels...),
		latency: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "krmd_call_duration_seconds", Help: "Time from a call's headers to its answer.",
			Buckets: prometheus.ExponentialBuckets(0.00025, 3, 12),
		}, labels),
		running: with.NewGauge(prometheus.GaugeOpts{Name: "krmd_calls_in_flight", Help: "Calls that are running or waiting."}),
	}
}

// StartAtZero creates every series of a route. Prometheus sees no increase in a series
// that first appears with a value, so an alert would otherwise miss the first burst.
func (m *Metrics) StartAtZero(method, transport string) {
	m.calls.WithLabelValues(method, transport)
	m.received.WithLabelValues(method, transport)
	m.sent.WithLabelValues(method, transport)
	m.latency.WithLabelValues(method, transport)
	for _, failure := range call.Failures() {
		m.refusals.WithLabelValues(method, transport, failure)
	}
}

// Count is the interceptor that counts a call.
func (m *Metrics) Count(ctx context.Context, c *call.Call, next call.Handler) error {
	start := time.Now()
	m.running.Inc()
	err := next(ctx)
	m.running.Dec()
	m.calls.WithLabelValues(c.Method, c.Transport).Inc()
	m.received.WithLabelValues(c.Method, c.Transport).Add(float64(c.Received))
	m.sent.WithLabelValues(c.Method, c.Transport).Add(float64(c.Sent))
	m.latency.WithLabelValues(c.Method, c.Transport).Observe(time.Since(start).Seconds())
	if err != nil {
		m.refusals.WithLabelValues(c.Method, c.Transport, call.Outcome(err)).Inc()
	}
	return err
}
