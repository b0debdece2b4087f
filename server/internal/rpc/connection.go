package rpc

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc/stats"
)

// handshakeGrace is how long a stopping server lets a new connection finish its handshake.
const handshakeGrace = time.Second

// listener gives out connections that the server can close one by one, which gRPC does not offer.
type listener struct {
	net.Listener
	// When handshakes ends, each connection that has not finished its handshake is closed.
	handshakes context.Context
}

func (l listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	cancelClose := context.AfterFunc(l.handshakes, func() { _ = conn.Close() })
	return &connection{Conn: conn, cancelClose: cancelClose}, nil
}

type connection struct {
	net.Conn
	// cancelClose exempts the connection from being closed for an unfinished handshake.
	cancelClose func() bool
}

func (c *connection) Close() error {
	c.cancelClose()
	return c.Conn.Close()
}

func (c *connection) RemoteAddr() net.Addr {
	return clientAddr{Addr: c.Conn.RemoteAddr(), connection: c}
}

// clientAddr leads back to its connection. The address is all that gRPC shows of a connection.
type clientAddr struct {
	net.Addr
	connection *connection
}

// handshakeWatcher is a stats.Handler that notes when a connection has finished its handshake.
type handshakeWatcher struct{}

func (handshakeWatcher) TagConn(ctx context.Context, info *stats.ConnTagInfo) context.Context {
	if addr, ok := info.RemoteAddr.(clientAddr); ok {
		addr.connection.cancelClose()
	}
	return ctx
}

func (handshakeWatcher) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (handshakeWatcher) HandleConn(context.Context, stats.ConnStats)                     {}
func (handshakeWatcher) HandleRPC(context.Context, stats.RPCStats)                       {}
