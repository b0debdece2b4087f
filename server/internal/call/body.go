package call

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/krmd/krmd/proto/apierror"
)

// Copies is how many times its own size a request takes on its way through: as
// it arrived, decoded, as edited resources, joined, and encoded, with some room.
const Copies = 6

// Body is a request that has yet to be read.
type Body struct {
	io.Reader
	// Length is -1 if unknown.
	Length   int64
	Encoding string
	// SetDeadline makes reading fail from that time on.
	SetDeadline func(time.Time)
}

// paced has a body arrive fast enough to be complete in time, give or take a
// sixth of it, since a client that stalls holds the memory of all that it announced.
type paced struct {
	Body
	start    time.Time
	timeout  time.Duration
	received int64
}

func (p *paced) Read(into []byte) (int, error) {
	allowed := p.timeout
	if p.Length > worthPacing {
		allowed = min(allowed, allowed/6+time.Duration(float64(allowed)*float64(p.received)/float64(p.Length)))
	}
	p.SetDeadline(p.start.Add(allowed))
	n, err := p.Reader.Read(into[:min(len(into), max(worthPacing, int(p.Length/16)))])
	p.received += int64(n)
	return n, err
}

const worthPacing = 64 << 10

// ReadBody reads the request once there is memory for it.
func (c *Call) ReadBody(ctx context.Context, request Body) ([]byte, error) {
	length, encoding := request.Length, request.Encoding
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
	if err := c.Ticket.Admit(ctx, Copies*size); err != nil {
		return nil, err
	}
	var body io.Reader = &paced{Body: request, start: time.Now(), timeout: c.ioTimeout}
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
			if err := c.Ticket.Admit(ctx, Copies*(size-cap(data))); err != nil {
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
	return apierror.Newf(apierror.LimitExceeded, "the request is not arriving fast enough (the limit io-timeout)")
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
