// Package rpc is the gRPC form of the service.
package rpc

import (
	"context"
	"crypto/tls"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/encoding"
	_ "google.golang.org/grpc/encoding/gzip" // answers in kind to clients that compress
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

// Options are what a gRPC server needs beside its call.Runner.
type Options struct {
	// TLS is nil for plain text.
	TLS *tls.Config
	// Authenticate guards reflection. Health stays open.
	Authenticate func(*call.Call) error
	Health       *health.Server
	IdleTimeout  time.Duration
	// Draining is closed when the server stops taking calls.
	Draining <-chan struct{}
}

// NewServer returns a server of the service, with health and reflection. Serve it on a Listener.
func NewServer(runner call.Runner, svc krmdv1.KRMServiceServer, options Options) *grpc.Server {
	serverOptions := []grpc.ServerOption{
		grpc.ForceServerCodecV2(codec{encoding.GetCodecV2(protocodec.Name)}),
		// A fixed window bounds what a waiting call can have sent. It opens once the call is admitted.
		grpc.StaticStreamWindowSize(64 << 10),
		grpc.StaticConnWindowSize(4 << 20),
		grpc.MaxConcurrentStreams(128),
		grpc.MaxHeaderListSize(64 << 10),
		grpc.MaxRecvMsgSize(16 << 10), // health and reflection; the service's requests are read by hand
		grpc.ConnectionTimeout(runner.IOTimeout),
		// An end to each connection makes clients look for new replicas.
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle: options.IdleTimeout, MaxConnectionAge: 5 * time.Minute, MaxConnectionAgeGrace: 5 * time.Minute, Time: time.Minute,
		}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
		grpc.StreamInterceptor(options.interceptStream),
	}
	if options.TLS != nil {
		serverOptions = append(serverOptions, grpc.Creds(credentials.NewTLS(options.TLS)))
	}
	server := grpc.NewServer(serverOptions...)

	description := krmdv1.KRMService_ServiceDesc
	description.Methods = nil
	for _, method := range krmdv1.KRMService_ServiceDesc.Methods {
		description.Methods = append(description.Methods, grpc.MethodDesc{MethodName: method.MethodName, Handler: withInterceptors(runner, method)})
	}
	server.RegisterService(&description, svc)
	grpc_health_v1.RegisterHealthServer(server, options.Health)
	reflection.Register(server)
	return server
}

// interceptStream serves health watches and reflection, which never end by themselves and must not hold up a shutdown.
func (o Options) interceptStream(srv any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	if !strings.HasPrefix(info.FullMethod, "/grpc.health.") {
		if err := o.Authenticate(newCall(stream.Context(), "")); err != nil {
			return err
		}
	}
	ended := make(chan error, 1)
	go func() { ended <- handler(srv, stream) }()
	select {
	case err := <-ended:
		return err
	case <-o.Draining:
		return status.Error(codes.Unavailable, "the server is stopping")
	}
}

func newCall(ctx context.Context, method string) *call.Call {
	c := &call.Call{Method: method, Transport: "grpc", Header: func(name string) string {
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

// withInterceptors runs a generated handler inside the interceptors. gRPC's own would run
// only after the whole request is in memory, which is too late to refuse it.
func withInterceptors(runner call.Runner, method grpc.MethodDesc) grpc.MethodHandler {
	return func(svc any, ctx context.Context, _ func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
		c := newCall(ctx, method.MethodName)
		var reply *answer
		err := runner.Do(ctx, c, func(ctx context.Context) error {
			response, err := method.Handler(svc, ctx, func(into any) error { return receive(ctx, c, runner.IOTimeout, into.(proto.Message)) }, nil)
			if err == nil {
				reply, err = newAnswer(ctx, c, runner.IOTimeout, response.(proto.Message))
			}
			return err
		})
		// Each fails only if the stream is gone. Headers before an error would keep clients from retrying.
		id := metadata.Pairs(call.RequestIDHeader, c.ID)
		if err != nil {
			_ = grpc.SetTrailer(ctx, id)
			return nil, call.Status(err).Err()
		}
		_ = grpc.SetHeader(ctx, id)
		return reply, nil
	}
}
