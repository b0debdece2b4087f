package call

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"

	"github.com/krmd/krmd/proto/apierror"
)

// Copies is how many times its own size a request takes on its way through: as
// it arrived, decoded, as edited resources, joined, and encoded, with some room.
const Copies = 6

// ReadBody reads the request once there is memory for it. length is -1 if unknown.
func (c *Call) ReadBody(ctx context.Context, body io.Reader, length int64, encoding string) ([]byte, error) {
	if length > int64(c.maxBytes) {
		return nil, c.tooLarge()
	}
	gzipped := encoding == "gzip"
	if !gzipped && encoding != "" && encoding != "identity" {
		return nil, apierror.Newf(apierror.InvalidRequest, "the request's encoding is not supported; use gzip or none")
	}
	// One byte more than expected, to see the end or the excess.
	size := int(length) + 1
	if length < 0 || gzipped {
		size = min(max(size, 16<<10), c.maxBytes+1)
	}
	if err := c.Ticket.Reserve(ctx, Copies*size); err != nil {
		return nil, err
	}
	if gzipped {
		var err error
		if body, err = gzip.NewReader(io.LimitReader(body, int64(c.maxBytes))); err != nil {
			return nil, unreadable(ctx, err)
		}
	}
	data := make([]byte, 0, size)
	for {
		n, err := body.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch c.Received = len(data); {
		case len(data) > c.maxBytes:
			return nil, c.tooLarge()
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return nil, unreadable(ctx, err)
		case len(data) == cap(data):
			size := min(2*cap(data), c.maxBytes+1)
			if err := c.Ticket.Reserve(ctx, Copies*(size-cap(data))); err != nil {
				return nil, err
			}
			data = append(make([]byte, 0, size), data...)
		}
	}
}

func (c *Call) tooLarge() error {
	return apierror.Newf(apierror.LimitExceeded, "the request is larger than %d bytes (the limit max-request-bytes)", c.maxBytes)
}

// TooSlow is the error for a client that does not send its request in time.
func TooSlow() error {
	return apierror.Newf(apierror.LimitExceeded, "the request did not arrive in time (the limit io-timeout)")
}

func unreadable(ctx context.Context, err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return TooSlow()
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return apierror.Newf(apierror.InvalidRequest, "the request's body is cut short, or is not the gzip that it claims to be")
}
