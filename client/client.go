// Package client calls a krmd server over gRPC.
//
// A Client is the generated stub on a connection that takes large messages,
// spreads calls over replicas, retries, and returns errors of type *Error.
package client

import (
	"context"
	"crypto/tls"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding/gzip"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// Error is a refusal by the server, to be found with errors.As. Package apierror has the reasons.
type Error = apierror.Error

// Client is safe for concurrent use.
type Client struct {
	krmdv1.KRMServiceClient
	conn *grpc.ClientConn
}

type settings struct {
	transport credentials.TransportCredentials
	token     string
	attempts  int
	dial      []grpc.DialOption
}

// Option changes how Dial connects.
type Option func(*settings)

// WithTLS uses TLS. For mutual TLS, give config a certificate. A nil config trusts the system's roots.
func WithTLS(config *tls.Config) Option {
	return func(s *settings) { s.transport = credentials.NewTLS(config) }
}

// WithToken sends a bearer token. Without TLS, anyone on the way can read it.
func WithToken(token string) Option { return func(s *settings) { s.token = token } }

// WithGzip compresses requests, and answers of up to 1 MiB.
func WithGzip() Option {
	return WithDialOptions(grpc.WithDefaultCallOptions(grpc.UseCompressor(gzip.Name)))
}

// WithAttempts sets how often a call is tried while servers are unreachable or overloaded. The default is 5.
func WithAttempts(attempts int) Option { return func(s *settings) { s.attempts = attempts } }

// WithDialOptions passes options to gRPC, after the client's own.
func WithDialOptions(options ...grpc.DialOption) Option {
	return func(s *settings) { s.dial = append(s.dial, options...) }
}

// Dial returns a client, which connects on its first call. target is host:port,
// or several with commas between. Calls go in turn to every address that the names have.
func Dial(target string, options ...Option) (*Client, error) {
	s := settings{transport: insecure.NewCredentials(), attempts: 5}
	for _, option := range options {
		option(&s)
	}
	reconnect := backoff.DefaultConfig
	reconnect.BaseDelay, reconnect.MaxDelay = 100*time.Millisecond, 5*time.Second
	dial := []grpc.DialOption{
		grpc.WithTransportCredentials(s.transport),
		grpc.WithDefaultServiceConfig(`{"loadBalancingConfig": [{"round_robin": {}}]}`),
		// Looking for a service config in DNS would only delay the first call.
		grpc.WithDisableServiceConfig(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithConnectParams(grpc.ConnectParams{Backoff: reconnect, MinConnectTimeout: 10 * time.Second}),
		// Messages are large and are always read whole, so small buffers and windows would only add system calls and round trips.
		grpc.WithWriteBufferSize(128 << 10),
		grpc.WithReadBufferSize(128 << 10),
		grpc.WithStaticStreamWindowSize(16 << 20),
		grpc.WithStaticConnWindowSize(16 << 20),
		grpc.WithChainUnaryInterceptor(s.intercept),
	}
	if addrs := strings.Split(target, ","); len(addrs) > 1 {
		var state resolver.State
		for _, addr := range addrs {
			addr = strings.TrimSpace(addr)
			state.Addresses = append(state.Addresses, resolver.Address{Addr: addr, ServerName: addr})
		}
		replicas := manual.NewBuilderWithScheme("replicas")
		replicas.InitialState(state)
		target = "replicas:///" + state.Addresses[0].Addr
		dial = append(dial, grpc.WithResolvers(replicas))
	}
	conn, err := grpc.NewClient(target, append(dial, s.dial...)...)
	if err != nil {
		return nil, err
	}
	return &Client{KRMServiceClient: krmdv1.NewKRMServiceClient(conn), conn: conn}, nil
}

// Close ends the client's connections.
func (c *Client) Close() error { return c.conn.Close() }

// intercept adds the token and retries, which is safe since calls change nothing. gRPC's own retries give
// up on large requests, and on a server that dies in the middle of its answer.
func (s *settings) intercept(ctx context.Context, method string, request, reply any,
	conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
) error {
	if s.token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+s.token)
	}
	pause := 50 * time.Millisecond
	for attempt := 1; ; attempt++ {
		err := invoke(ctx, method, request, reply, conn, options...)
		if refusal := apierror.FromStatus(status.Convert(err)); refusal != nil {
			err = refusal
			// The server knows how long to wait, so its advice outweighs the doubling below.
			pause = max(refusal.RetryAfter, pause/2)
		}
		if status.Code(err) != codes.Unavailable || attempt >= s.attempts {
			return err
		}
		select {
		case <-time.After(pause + rand.N(pause)/2): //nolint:gosec // Jitter needs no secure randomness.
			pause = min(2*pause, 2*time.Second)
		case <-ctx.Done():
			return err
		}
	}
}
