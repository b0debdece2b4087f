package rpc

import (
	"context"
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
	if err != nil {
		return nil, err
	}
	c.Sent = len(data)
	const worthTracking = 32 << 10
	if len(data) < worthTracking {
		return &answer{data: data}, nil
	}
	// gRPC hands the buffer back as soon as it has a compressed copy, which nothing could then account for.
	const mostToCompress = 1 << 20
	if len(data) > mostToCompress {
		_ = grpc.SetSendCompressor(ctx, encoding.Identity) // It fails only if the stream is gone.
	}
	client, _ := peer.FromContext(ctx)
	ticket := c.Ticket.KeepAnswer(len(data))
	deadline := time.AfterFunc(timeout, func() {
		// The client has stopped reading, and only closing its connection drops what is queued.
		if addr, ok := client.Addr.(clientAddr); ok {
			_ = addr.connection.Close()
		}
		ticket.Release()
	})
	return &answer{data: data, ticket: ticket, deadline: deadline}, nil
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
