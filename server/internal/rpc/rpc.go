// Package rpc is the gRPC form of the service.
package rpc

import (
	"context"
	"crypto/tls"
	"net"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/encoding"
	_ "google.golang.org/grpc/encoding/gzip" // It lets the server compress its answer to a compressed request.
	protocodec "google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/server/internal/call"
)

// transport names gRPC in logs and metrics.
const transport = "grpc"

// Options are what a gRPC server needs beside its call.Runner.
type Options struct {
	// TLS is nil for plain text.
	TLS *tls.Config
	// Authenticate guards reflection. Health stays open.
	Authenticate func(*call.Call) error
	Health       *health.Server
	IdleTimeout  time.Duration
}

// Server serves the service, with health and reflection.
type Server struct {
	grpc         *grpc.Server
	authenticate func(*call.Call) error
	// draining is closed when the server stops taking calls.
	draining chan struct{}
	// handshakes ends when connections that are not yet set up must be closed.
	handshakes    context.Context
	endHandshakes context.CancelFunc
}

// NewServer returns a server that runs each call of svc through runner.
func NewServer(runner call.Runner, svc krmdv1.KRMServiceServer, options Options) *Server {
	s := &Server{authenticate: options.Authenticate, draining: make(chan struct{})}
	s.handshakes, s.endHandshakes = context.WithCancel(context.Background()) //nolint:gosec // Drain calls it.
	serverOptions := []grpc.ServerOption{
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2(protocodec.Name)}),
		// A fixed window bounds what a waiting call can have sent. It opens once the call is admitted.
		grpc.StaticStreamWindowSize(64 << 10),
		grpc.StaticConnWindowSize(4 << 20),
		// A larger buffer takes fewer system calls. A connection holds it only while it writes.
		grpc.WriteBufferSize(128 << 10),
		grpc.MaxConcurrentStreams(128),
		grpc.MaxHeaderListSize(64 << 10),
		// This bounds only health and reflection, since receive reads the service's requests.
		grpc.MaxRecvMsgSize(16 << 10),
		grpc.ConnectionTimeout(runner.IOTimeout),
		// Ending each connection after a while makes clients look for new replicas.
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle: options.IdleTimeout, MaxConnectionAge: 5 * time.Minute, MaxConnectionAgeGrace: 5 * time.Minute, Time: time.Minute,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.StreamInterceptor(s.interceptStream),
		grpc.StatsHandler(handshakeWatcher{}),
	}
	if options.TLS != nil {
		serverOptions = append(serverOptions, grpc.Creds(credentials.NewTLS(options.TLS)))
	}
	s.grpc = grpc.NewServer(serverOptions...)

	description := krmdv1.KRMService_ServiceDesc
	description.Methods = nil
	for _, method := range krmdv1.KRMService_ServiceDesc.Methods {
		description.Methods = append(description.Methods, grpc.MethodDesc{MethodName: method.MethodName, Handler: withInterceptors(runner, method)})
	}
	s.grpc.RegisterService(&description, svc)
	grpc_health_v1.RegisterHealthServer(s.grpc, options.Health)
	reflection.Register(s.grpc)
	return s
}

// Serve takes connections from l until the server is drained.
func (s *Server) Serve(l net.Listener) error {
	return s.grpc.Serve(listener{Listener: l, handshakes: s.handshakes})
}

// Drain stops taking calls, and waits for those in flight until ctx ends.
func (s *Server) Drain(ctx context.Context) {
	close(s.draining)
	// gRPC waits for every handshake before it stops, even for that of a client that sends nothing.
	grace := time.AfterFunc(handshakeGrace, s.endHandshakes)
	defer grace.Stop()
	cancelStop := context.AfterFunc(ctx, s.grpc.Stop)
	defer cancelStop()
	s.grpc.GracefulStop()
}

// interceptStream serves health watches and reflection, which never end by themselves and must not hold up a shutdown.
func (s *Server) interceptStream(srv any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	if !strings.HasPrefix(info.FullMethod, "/grpc.health.") {
		if err := s.authenticate(newCall(stream.Context(), "")); err != nil {
			return err
		}
	}
	ended := make(chan error, 1)
	go func() { ended <- handler(srv, stream) }()
	select {
	case err := <-ended:
		return err
	case <-s.draining:
		return status.Error(codes.Unavailable, "the server is stopping")
	}
}

func newCall(ctx context.Context, method string) *call.Call {
	c := &call.Call{Method: method, Transport: transport, Header: func(name string) string {
		if values := metadata.ValueFromIncomingContext(ctx, name); len(values) > 0 {
			return values[0]
		}
		return ""
	}}
	if client, ok := peer.FromContext(ctx); ok {
		if secure, ok := client.AuthInfo.(credentials.TLSInfo); ok {
			c.TLS = &secure.State
		}
	}
	return c
}

// withInterceptors runs a generated handler inside the interceptors. gRPC's own interceptors
// would run only after the whole request is in memory, which is too late to refuse it.
func withInterceptors(runner call.Runner, method grpc.MethodDesc) grpc.MethodHandler {
	runner.OnRoute(method.MethodName, transport)
	return func(svc any, ctx context.Context, _ func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		c := newCall(ctx, method.MethodName)
		var reply *answer
		err := runner.Do(ctx, c, func(ctx context.Context) error {
			decode := func(into any) error { return receive(ctx, c, runner.IOTimeout, into.(proto.Message)) }
			response, err := method.Handler(svc, ctx, decode, nil)
			if err != nil {
				return err
			}
			reply, err = newAnswer(ctx, c, runner.IOTimeout, response.(proto.Message))
			return err
		})
		// Setting metadata fails only if the stream is gone.
		id := metadata.Pairs(call.RequestIDHeader, c.ID)
		if err != nil {
			// The id goes in the trailer, because a client that has received headers does not retry.
			_ = grpc.SetTrailer(ctx, id)
			return nil, call.Status(err).Err()
		}
		_ = grpc.SetHeader(ctx, id)
		return reply, nil
	}
}
