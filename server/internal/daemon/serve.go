package daemon

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"github.com/krmd/krmd/server/internal/credentials"
	"github.com/krmd/krmd/server/internal/rpc"
)

// endpoint is a server and its address.
type endpoint struct {
	name, addr string
	// open is whether it has neither TLS nor tokens.
	open  bool
	serve func(net.Listener) error
	// drain stops taking calls, and waits for those in flight until ctx ends.
	drain    func(ctx context.Context)
	listener net.Listener
}

func (d *daemon) httpEndpoint(name, addr string, handler http.Handler, security *tls.Config) *endpoint {
	var connections atomic.Int64
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// A client that is told to reconnect loses no call to the shutdown, and leaves a place for the probes.
			crowded := 4*connections.Load() > 3*int64(d.maxConnections)
			if d.stopping.Load() || crowded {
				w.Header().Set("Connection", "close")
			}
			handler.ServeHTTP(w, r)
		}),
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				connections.Add(1)
			case http.StateClosed:
				connections.Add(-1)
			}
		},
		TLSConfig:         security,
		ReadHeaderTimeout: min(d.ioTimeout, 10*time.Second),
		ReadTimeout:       d.ioTimeout + d.queueWait,
		WriteTimeout:      d.longestCall(),
		IdleTimeout:       d.idleTimeout,
		// This leaves room for edits in a query. It is no larger, because headers are read before a call is admitted.
		MaxHeaderBytes: 128 << 10,
		HTTP2:          &http.HTTP2Config{MaxConcurrentStreams: 128, MaxReceiveBufferPerStream: 256 << 10, MaxReceiveBufferPerConnection: 2 << 20},
		ErrorLog:       slog.NewLogLogger(d.log.Handler(), slog.LevelDebug),
	}
	e := &endpoint{name: name, addr: addr, serve: server.Serve}
	if security != nil {
		e.serve = func(l net.Listener) error { return server.ServeTLS(l, "", "") }
	}
	e.drain = func(ctx context.Context) {
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	}
	return e
}

func (d *daemon) grpcEndpoint(guard *credentials.Guard) *endpoint {
	options := rpc.Options{TLS: guard.TLS(), Authenticate: guard.Authenticate, Health: d.health, IdleTimeout: d.idleTimeout}
	server := rpc.NewServer(d.runner.With(guard.Intercept), d.service, options)
	return &endpoint{name: "grpc", addr: d.grpcAddr, serve: server.Serve, drain: server.Drain}
}

// longestCall returns the time that a call may take to wait, arrive, work and be answered.
func (d *daemon) longestCall() time.Duration { return d.queueWait + 2*d.ioTimeout + d.limits.Timeout }

func (d *daemon) serve(ctx context.Context, endpoints []*endpoint) error {
	started := []slog.Attr{slog.String("version", d.version), slog.Int("memory_limit", d.memoryLimit)}
	for _, e := range endpoints {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", e.addr)
		if err != nil {
			return fmt.Errorf("--%s-addr: %w", e.name, err)
		}
		defer listener.Close()
		if addr, ok := listener.Addr().(*net.TCPAddr); ok && e.open && !addr.IP.IsLoopback() {
			d.log.Warn("listening beyond loopback with neither TLS nor tokens", "listener", e.name, "addr", addr.String())
		}
		e.listener = netutil.LimitListener(listener, d.maxConnections)
		started = append(started, slog.String(e.name, listener.Addr().String()))
	}
	failed := make(chan error, len(endpoints))
	for _, e := range endpoints {
		go func() { failed <- fmt.Errorf("serving %s: %w", e.name, e.serve(e.listener)) }()
	}
	d.log.LogAttrs(ctx, slog.LevelInfo, "serving", started...)

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	d.stopping.Store(true)
	d.health.Shutdown()
	d.log.Info("stopping")
	// Calls go on arriving until every proxy has seen that this replica is not ready.
	time.Sleep(d.shutdownDelay)

	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), d.longestCall())
	defer cancel()
	var draining sync.WaitGroup
	for _, e := range endpoints {
		draining.Go(func() { e.drain(deadline) })
	}
	draining.Wait()
	d.log.Info("stopped")
	return err
}
