package rpc

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/server/internal/call"
)

// wire is the part of gRPC's transport stream that lets a request's size be
// known before the request is taken in. gRPC has no public way to do that, nor
// to refuse an oversized request with error details. Every gRPC test fails if
// an upgrade changes these methods.
type wire interface {
	// ReadMessageHeader fills its argument, of any length, from the stream.
	ReadMessageHeader([]byte) error
	RecvCompress() string
	WriteStatus(*status.Status) error
}

// message reads one length-prefixed message's payload.
type message struct {
	wire
	left int
}

func (m *message) Read(into []byte) (int, error) {
	if m.left == 0 {
		return 0, io.EOF
	}
	into = into[:min(len(into), m.left)]
	if err := m.ReadMessageHeader(into); err != nil {
		return 0, io.ErrUnexpectedEOF
	}
	m.left -= len(into)
	return len(into), nil
}

func receive(ctx context.Context, c *call.Call, timeout time.Duration, into proto.Message) error {
	stream, ok := grpc.ServerTransportStreamFromContext(ctx).(wire)
	if !ok {
		return errors.ErrUnsupported
	}
	// Ending the stream is the only thing that interrupts a read.
	var ended atomic.Bool
	timer := time.AfterFunc(timeout, func() {
		ended.Store(true)
		_ = stream.WriteStatus(call.Status(call.CutOff(ctx))) // It fails only if the stream is gone.
	})
	setDeadline := func(deadline time.Time) {
		if deadline.IsZero() {
			timer.Stop()
		} else {
			timer.Reset(time.Until(deadline))
		}
	}
	data, err := readMessage(ctx, c, stream, setDeadline)
	timer.Stop()
	if ended.Load() {
		return call.CutOff(ctx)
	}
	if err != nil {
		return err
	}
	fieldsLeft := maxFields
	if err := checkFields(data, into.ProtoReflect().Descriptor(), &fieldsLeft, 0); err != nil {
		return err
	}
	rest := takeList(data, into)
	if len(rest) == len(data) {
		if err := c.ReserveCopies(); err != nil {
			return err
		}
	}
	if unmarshalRest(rest, into) != nil {
		return malformed()
	}
	return nil
}

func readMessage(ctx context.Context, c *call.Call, stream wire, setDeadline func(time.Time)) ([]byte, error) {
	var prefix [5]byte
	if stream.ReadMessageHeader(prefix[:]) != nil {
		return nil, errors.Join(ctx.Err(), malformed())
	}
	length := binary.BigEndian.Uint32(prefix[1:])
	var encoding string
	if prefix[0] != 0 {
		encoding = stream.RecvCompress()
	}
	return c.ReadBody(ctx, call.Body{Reader: &message{stream, int(length)}, Length: int64(length), Encoding: encoding, SetDeadline: setDeadline})
}

func malformed() error {
	return apierror.Newf(apierror.InvalidRequest, "the request is not a valid message; its strings must be UTF-8")
}

// maxFields bounds a request's messages and strings, each of which takes far more memory than its two bytes.
const maxFields = 100_000

// wireType returns how a field is encoded. Requests have only messages, strings, booleans, enums and integers.
func wireType(field protoreflect.FieldDescriptor) protowire.Type {
	if field.Message() != nil || field.Kind() == protoreflect.StringKind {
		return protowire.BytesType
	}
	return protowire.VarintType
}

// checkFields counts fields before they are decoded, and refuses unknown ones. If a
// selector's field from a later version were dropped, the selector would match too much.
func checkFields(data []byte, descriptor protoreflect.MessageDescriptor, left *int, depth int) error {
	// A message within itself could otherwise take far more stack than the request has bytes.
	const maxDepth = 64
	if depth > maxDepth {
		return apierror.Newf(apierror.LimitExceeded, "the request's fields nest more than %d deep (a fixed limit)", maxDepth)
	}
	for len(data) > 0 {
		number, kind, length := protowire.ConsumeField(data)
		if length < 0 {
			return malformed()
		}
		*left--
		if *left < 0 {
			return apierror.Newf(apierror.LimitExceeded, "the request has more than %d fields (a fixed limit)", maxFields)
		}
		field := descriptor.Fields().ByNumber(number)
		if field == nil || kind != wireType(field) {
			return apierror.Newf(apierror.InvalidRequest, "%s has an unknown field, number %d; the server may be older than the client", descriptor.Name(), number)
		}
		if field.Message() != nil {
			_, _, tagLength := protowire.ConsumeTag(data)
			inner, _ := protowire.ConsumeBytes(data[tagLength:])
			if err := checkFields(inner, field.Message(), left, depth+1); err != nil {
				return err
			}
		}
		data = data[length:]
	}
	return nil
}
