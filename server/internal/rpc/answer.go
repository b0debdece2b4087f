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

// worthTracking is the size from which an answer counts as large.
const worthTracking = 32 << 10

// answer is an encoded response. gRPC queues it and ends the call at once, so a
// large one keeps its share of memory until gRPC hands the buffer back.
type answer struct {
	mem.NopBufferPool
	// head is sent first, and may be empty. gRPC hands back data.
	head, data []byte
	ticket     *memory.Ticket
	deadline   *time.Timer
}

func newAnswer(ctx context.Context, c *call.Call, timeout time.Duration, response proto.Message) (*answer, error) {
	head, list, err := marshal(response)
	if err != nil {
		return nil, err
	}
	c.Sent = len(head) + len(list)
	a, held := &answer{data: head}, len(head)
	if list != "" {
		a.head, a.data = head, call.AsBytes(list)
		held += call.HeldBy(list, c.Received)
	}
	if c.Sent < worthTracking {
		return a, nil
	}
	// gRPC hands the buffer back as soon as it has a compressed copy, which nothing could then account for.
	const mostToCompress = 1 << 20
	if c.Sent > mostToCompress {
		_ = grpc.SetSendCompressor(ctx, encoding.Identity) // It fails only if the stream is gone.
	}
	client, _ := peer.FromContext(ctx)
	ticket := c.Ticket.KeepAnswer(held)
	a.ticket = ticket
	a.deadline = time.AfterFunc(timeout, func() {
		// The client has stopped reading, and only closing its connection drops what is queued.
		if addr, ok := client.Addr.(clientAddr); ok {
			_ = addr.connection.Close()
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
		return mem.BufferSlice{mem.SliceBuffer(a.head), mem.NewBuffer(&a.data, a)}, nil
	}
	return c.CodecV2.Marshal(message)
}
