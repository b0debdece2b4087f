// Package daemon puts the server together, runs it, and stops it without losing a call.
package daemon

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/pprof"
	"os"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/server/internal/admission"
	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/credentials"
	"github.com/krmd/krmd/server/internal/gateway"
	"github.com/krmd/krmd/server/internal/memory"
	"github.com/krmd/krmd/server/internal/openapi"
	"github.com/krmd/krmd/server/internal/playground"
	"github.com/krmd/krmd/server/internal/telemetry"
	"github.com/krmd/krmd/server/internal/web"
	"github.com/krmd/krmd/service"
)

type daemon struct {
	*Config
	version  string
	log      *slog.Logger
	service  *service.Service
	runner   call.Runner
	health   *health.Server
	stopping atomic.Bool

	admissionPool *memory.Pool
}

// Run serves until ctx ends, and then finishes the calls in flight.
func Run(ctx context.Context, config *Config, version string, log *slog.Logger) error {
	d := &daemon{Config: config, version: version, log: log, service: service.New(config.limits), health: health.NewServer()}
	d.health.SetServingStatus(krmdv1.KRMService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	limit := d.limitMemory()
	// The heap at rest is so small that the collector would run several times in one
	// call. This slice is never touched, so it raises that threshold without being resident.
	defer runtime.KeepAlive(make([]byte, min(limit/16, 64<<20)))

	// What the pools leave of the limit is for garbage, buffers and the program itself. The webhooks have
	// a pool of their own, because they take no token, and a cluster's writes must not wait for other callers.
	pool := memory.NewPool(limit/5*3, d.queueWait)
	d.admissionPool = memory.NewPool(limit/16, d.queueWait)
	// A dense object is held as two trees, each up to 88 times its size, so the largest need most of the server's memory.
	d.admissionPool.BorrowFrom(pool)
	if pool.LargestCall() < call.MostCopies*d.maxRequestBytes {
		log.Warn("the memory limit is too low for the largest request", "largest_that_fits", pool.LargestCall()/call.MostCopies)
	}
	metrics := telemetry.NewMetrics(map[string]*memory.Pool{"api": pool, "admission": d.admissionPool})
	d.runner = call.Runner{Pool: pool, MaxRequestBytes: d.maxRequestBytes, IOTimeout: d.ioTimeout, Log: log, OnRoute: metrics.StartAtZero}
	if traces := telemetry.NewTracerProvider(ctx, version, log); traces != nil {
		d.runner = d.runner.With(telemetry.Trace(traces, log))
		defer d.flush(traces.Shutdown)
	}
	d.runner = d.runner.With(telemetry.Log(log)).With(metrics.Count)

	endpoints, err := d.endpoints(ctx, metrics.Handler)
	if err != nil {
		return err
	}
	return d.serve(ctx, endpoints)
}

func (d *daemon) flush(shutdown func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if err := shutdown(ctx); err != nil {
		d.log.Warn("some traces were not sent", "error", err)
	}
}

// limitMemory returns the memory to stay within, and tells the garbage collector.
func (d *daemon) limitMemory() int {
	if d.memoryLimit == 0 {
		// Each of these returns 0 if it fails.
		cgroup, _ := memlimit.FromCgroup()
		system, _ := memlimit.FromSystem()
		limit := cmp.Or(cgroup, system, 1<<30)
		if system > 0 {
			limit = min(limit, system)
		}
		d.memoryLimit = int(limit) //nolint:gosec // It is at most the machine's memory.
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(d.memoryLimit / 4 * 3))
	}
	if os.Getenv("GOGC") == "" {
		// Most of a large call's heap is text, which is cheap to mark, so collecting sooner lowers the peak for little time.
		debug.SetGCPercent(50)
	}
	return d.memoryLimit
}

func (d *daemon) endpoints(ctx context.Context, metrics http.Handler) ([]*endpoint, error) {
	guard, err := credentials.NewGuard(d.api, d.log)
	if err != nil {
		return nil, err
	}
	routes, err := d.routes(guard, metrics)
	if err != nil {
		return nil, err
	}
	if d.playground {
		routes = playground.Handler(routes)
	}
	all := []*endpoint{d.httpEndpoint("http", d.httpAddr, routes, guard.TLS()), d.grpcEndpoint(guard)}
	for _, e := range all {
		e.open = guard.IsOpen()
	}

	if d.admissionAddr != "" {
		webhooks, err := d.admissionEndpoint(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, webhooks)
	}
	if d.pprofAddr != "" {
		mux := http.NewServeMux()
		mux.HandleFunc("/debug/pprof/", pprof.Index)
		mux.HandleFunc("/debug/pprof/profile", pprof.Profile)
		mux.HandleFunc("/debug/pprof/symbol", pprof.Symbol)
		mux.HandleFunc("/debug/pprof/trace", pprof.Trace)
		profiles := d.httpEndpoint("pprof", d.pprofAddr, mux, nil)
		profiles.open = true
		all = append(all, profiles)
	}
	return all, nil
}

func (d *daemon) routes(guard *credentials.Guard, metrics http.Handler) (http.Handler, error) {
	mux := http.NewServeMux()
	guarded := func(pattern string, serve http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := guard.Authenticate(&call.Call{Header: r.Header.Get, TLS: r.TLS}); err != nil {
				web.WriteStatus(w, call.Status(err))
				return
			}
			serve(w, r)
		})
	}
	guarded("GET /metrics", metrics.ServeHTTP)
	guarded("GET /openapi.json", openapi.Handler(openapi.V2, d.version))
	guarded("GET /openapi.v3.json", openapi.Handler(openapi.V3, d.version))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if d.stopping.Load() {
			http.Error(w, "stopping", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	return mux, gateway.Register(mux, d.runner.With(guard.Intercept), d.service)
}

func (d *daemon) admissionEndpoint(ctx context.Context) (*endpoint, error) {
	var pipeline *service.Pipeline
	if name := d.admissionPipeline; name != "" {
		data, err := os.ReadFile(name) //nolint:gosec // The operator names the file.
		if err != nil {
			return nil, err
		}
		text, _, err := service.DecodeText(name, data)
		if err != nil {
			return nil, err
		}
		pipeline, err = d.service.ParsePipeline(ctx, name, text)
		if err != nil {
			return nil, err
		}
		if err := admission.CheckPipeline(ctx, d.service, name, pipeline); err != nil {
			return nil, err
		}
	}
	guard, err := credentials.NewGuard(d.admission, d.log)
	if err != nil {
		return nil, err
	}
	runner := d.runner.With(guard.Intercept)
	runner.Pool = d.admissionPool
	return d.httpEndpoint("admission", d.admissionAddr, admission.Handler(runner, d.service, d.admissionProfile, pipeline), guard.TLS()), nil
}
