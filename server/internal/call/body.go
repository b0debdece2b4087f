package call

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/krmd/krmd/proto/apierror"
)

const (
	// Copies is how many times its own size a request takes on its way through: as it arrived, as edited
	// resources, and joined, with room for one more. That holds if its list stays in the body; see list.go.
	Copies = 4
	// MostCopies holds for any other request, which is also copied as it is decoded, and its answer as that is encoded.
	MostCopies = Copies + 2
)

const (
	// firstStep is how much of a body of unknown size is admitted to begin with.
	firstStep = 16 << 10
	// leastPart is the least that is read at once, and so how far a body may always lag an even pace.
	leastPart = 256 << 10
	// evictionGrace lets the read under way return by itself when a call is evicted.
	// A read that is interrupted costs an HTTP client its connection.
	evictionGrace = 250 * time.Millisecond
)

// ErrUnknownEncoding marks the refusal of a compression other than gzip, for which HTTP has a status of its own.
var ErrUnknownEncoding = errors.New("unknown encoding")

// Body is a request that has yet to be read.
type Body struct {
	io.Reader
	// Length is the number of bytes that Reader will give, or -1 if that is unknown.
	Length int64
	// Encoding is the name of the compression, if there is any.
	Encoding string
	// SetDeadline makes reading fail from that time on, or never if the time is zero.
	// It may be called during a read.
	SetDeadline func(time.Time)
}

// ReadBody reads the request as far as there is memory for it. A body of known size
// is admitted whole before its first byte is read, and any other in steps as it arrives.
func (c *Call) ReadBody(ctx context.Context, body Body) ([]byte, error) {
	if body.Length > int64(c.maxBytes) {
		return nil, c.tooLarge()
	}
	gzipped := body.Encoding == "gzip"
	if !gzipped && body.Encoding != "" && body.Encoding != "identity" {
		refusal := apierror.Newf(apierror.InvalidRequest, "the request's encoding is not supported; use gzip or none")
		return nil, fmt.Errorf("%w: %w", ErrUnknownEncoding, refusal)
	}
	defer interruptWhenDone(ctx, body)()
	paced := &pacedReader{Body: body, ctx: ctx, start: time.Now(), timeout: c.ioTimeout}

	// Read one byte more than expected, to see the end or the excess.
	admitted := int(body.Length) + 1
	if body.Length < 0 || gzipped {
		// The compressed length is the least to expect, so a large upload never passes for a small call.
		admitted = min(max(admitted, firstStep), c.maxBytes+1)
	}
	if err := c.admit(paced, admitted); err != nil {
		return nil, err
	}
	var reader io.Reader = paced
	if gzipped {
		var err error
		reader, err = gzip.NewReader(io.LimitReader(paced, int64(c.maxBytes)))
		if err != nil {
			return nil, unreadable(ctx, err)
		}
	}

	data := make([]byte, 0, admitted)
	for {
		n, err := reader.Read(data[len(data):admitted])
		data = data[:len(data)+n]
		c.Received = len(data)
		switch {
		case len(data) > c.maxBytes:
			return nil, c.tooLarge()
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return nil, unreadable(ctx, err)
		case len(data) < admitted:
			continue
		}
		// The steps are short, so that a call holds little more than it has sent.
		step := min(max(firstStep, admitted/8), c.maxBytes+1-admitted)
		if err := c.admit(paced, step); err != nil {
			return nil, err
		}
		admitted += step
		if admitted > cap(data) {
			data = append(make([]byte, 0, min(2*cap(data), c.maxBytes+1)), data...)
		}
	}
}

// ReserveCopies takes the memory that a request needs if it cannot be decoded in place.
func (c *Call) ReserveCopies() error { return c.Ticket.Reserve((MostCopies - Copies) * c.Received) }

// admit waits until there is memory for more bytes of the request. The client is not to blame for that time, so its clock stops.
func (c *Call) admit(paced *pacedReader, bytes int) error {
	paced.SetDeadline(time.Time{})
	began := time.Now()
	err := c.Ticket.Admit(Copies * bytes)
	paced.start = paced.start.Add(time.Since(began))
	return err
}

// interruptWhenDone keeps an evicted call from holding its memory while it waits for a
// slow client. Once the returned function has returned, the body's deadline is left alone.
func interruptWhenDone(ctx context.Context, body Body) (stop func()) {
	interrupted := make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		body.SetDeadline(time.Now().Add(evictionGrace))
		close(interrupted)
	})
	return func() {
		if !prevent() {
			<-interrupted
		}
	}
}

// pacedReader makes a body arrive fast enough to be complete within the timeout, give or
// take a sixth of it. A client that stalls would otherwise hold the memory for all that it announced.
type pacedReader struct {
	Body
	ctx      context.Context
	start    time.Time
	timeout  time.Duration
	received int64
}

func (p *pacedReader) Read(into []byte) (int, error) {
	allowed := p.timeout
	if p.Length > 0 {
		due := p.received + max(leastPart, p.Length/6)
		share := min(1, float64(due)/float64(p.Length))
		allowed = time.Duration(share * float64(p.timeout))
	}
	deadline := p.start.Add(allowed)
	p.SetDeadline(deadline)
	// Check only now, since the line above may have replaced the deadline of an interruption.
	if err := p.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := p.Reader.Read(into[:min(len(into), p.partBy(deadline))])
	p.received += int64(n)
	return n, err
}

// partBy returns how much to read at once. gRPC returns only once it has filled the buffer, so a part must be small enough to
// arrive by the deadline at an even pace. Each part costs a round trip, so the parts grow as the client gets ahead of that pace.
func (p *pacedReader) partBy(deadline time.Time) int {
	const margin = 0.75
	atEvenPace := float64(p.Length) * float64(time.Until(deadline)) / float64(p.timeout)
	return max(leastPart, int(margin*atEvenPace))
}

func (c *Call) tooLarge() error {
	return apierror.Newf(apierror.LimitExceeded, "the request is larger than %d bytes (the limit max-request-bytes)", c.maxBytes)
}

// CutOff returns the error for a request whose deadline passed while it was being read.
// Either the call was evicted, or its client was too slow.
func CutOff(ctx context.Context) error {
	if refusal := refusalByPool(ctx); refusal != nil {
		return refusal
	}
	return apierror.Newf(apierror.LimitExceeded, "the request is not arriving fast enough (the limit io-timeout)")
}

func unreadable(ctx context.Context, err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return CutOff(ctx)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return apierror.Newf(apierror.InvalidRequest, "the request's body is cut short, or is not the gzip that it claims to be")
}
