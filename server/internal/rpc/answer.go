package rpc

import (
	"context"
	"io"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/peer"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/server/internal/memory"
)

// answer is an encoded response. gRPC queues it and ends the call at once, so a
// large one keeps its share of memory until gRPC hands the buffer back.
type answer struct {
	mem.NopBufferPool
	data     []byte
	ticket   *memory.Ticket
	deadline *time.Timer
}

func newAnswer(ctx context.Context, c *call.Call, timeout time.Duration, response proto.Message) (*answer, error) {
	data, err := proto.Marshal(response)
	a := &answer{data: data}
	const worthTracking = 32 << 10
	if c.Sent = len(data); err != nil || len(data) < worthTracking {
		return a, err
	}
	// gRPC hands the buffer back as soon as it has a compressed copy, which nothing could then account for.
	const mostToCompress = 1 << 20
	if len(data) > mostToCompress {
		_ = grpc.SetSendCompressor(ctx, encoding.Identity) // it fails only if the stream is gone
	}
	client, _ := peer.FromContext(ctx)
	ticket := c.Ticket.Split(len(data))
	a.ticket, a.deadline = ticket, time.AfterFunc(timeout, func() {
		// The client has stopped reading, and only closing its connection drops what is queued.
		if connection, ok := client.Addr.(io.Closer); ok {
			_ = connection.Close()
		}
		ticket.Release()
	})
	return a, nil
}

// Put is called by gRPC when the answer has been sent or dropped.
func (a *answer) Put(*[]byte) {
	if a.ticket != nil {
		a.deadline.Stop()
		a.ticket.Release()
	}
}

// codec passes answers through, and leaves health and reflection to the usual codec.
type codec struct{ encoding.CodecV2 }

func (c codec) Marshal(message any) (mem.BufferSlice, error) {
	if a, ok := message.(*answer); ok {
		return mem.BufferSlice{mem.NewBuffer(&a.data, a)}, nil
	}
	return c.CodecV2.Marshal(message)
}

// Listener lets a call close its own connection, by way of the peer's address.
type Listener struct{ net.Listener }

// Accept returns the next connection.
func (l Listener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return reachableConn{conn}, nil
}

type reachableConn struct{ net.Conn }

type closableAddr struct {
	net.Addr
	io.Closer
}

func (c reachableConn) RemoteAddr() net.Addr { return closableAddr{c.Conn.RemoteAddr(), c.Conn} }
