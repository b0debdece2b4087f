// Package web turns HTTP requests into calls.
package web

import (
	"compress/gzip"
	"context"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/server/internal/call"
)

// Responder returns the answer to a body, and sets its headers. If it returns
// both an answer and an error, the answer is sent and the error is only counted.
type Responder func(ctx context.Context, r *http.Request, body []byte, header http.Header) ([]byte, error)

// Handler serves one method through runner.
func Handler(runner call.Runner, transport, method string, respond Responder) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call.Call{Method: method, Transport: transport, Header: r.Header.Get, TLS: r.TLS}
		answered, touched := false, false
		err := runner.Do(r.Context(), c, func(ctx context.Context) error {
			control := http.NewResponseController(w) // whose methods fail only on a closed connection
			body, err := c.ReadBody(ctx, call.Body{
				Reader: touchedReader{r.Body, &touched}, Length: r.ContentLength, Encoding: strings.ToLower(r.Header.Get("Content-Encoding")),
				SetDeadline: func(deadline time.Time) { _ = control.SetReadDeadline(deadline) },
			})
			if err != nil {
				return err
			}
			_ = control.SetReadDeadline(time.Time{}) // which would otherwise cancel the work
			answer, err := respond(ctx, r, body, w.Header())
			if answered = answer != nil; answered {
				_ = control.SetWriteDeadline(time.Now().Add(runner.IOTimeout))
				w.Header().Set(call.RequestIDHeader, c.ID)
				c.Sent = len(answer)
				write(w, r, answer)
				_ = control.Flush() // so that the client does not wait for the log
			}
			return err
		})
		if answered {
			return
		}
		// Most clients read no answer before they have sent all, so the rest is taken and dropped.
		if touched || r.Header.Get("Expect") == "" {
			_, _ = io.CopyN(io.Discard, r.Body, int64(max(4*runner.MaxRequestBytes, 1<<20)))
		}
		w.Header().Set(call.RequestIDHeader, c.ID)
		WriteStatus(w, call.Status(err))
	})
}

// touchedReader notes whether a client that waits for "100 Continue" has been told to go on.
type touchedReader struct {
	io.Reader
	touched *bool
}

func (r touchedReader) Read(into []byte) (int, error) {
	*r.touched = true
	return r.Reader.Read(into)
}

// write sends an answer. A failure means that the client is gone, which leaves nobody to tell.
func write(w http.ResponseWriter, r *http.Request, answer []byte) {
	const worthCompressing = 1400
	w.Header().Set("Vary", "Accept-Encoding")
	if len(answer) < worthCompressing || !acceptsGzip(r.Header.Get("Accept-Encoding")) {
		w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
		_, _ = w.Write(answer)
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	_, _ = compressor.Write(answer)
	_ = compressor.Close()
}

func acceptsGzip(accepted string) bool {
	for choice := range strings.SplitSeq(accepted, ",") {
		if name, quality, weighted := strings.Cut(choice, ";"); strings.TrimSpace(name) == "gzip" {
			return !weighted || strings.Trim(quality, " q=0.") != ""
		}
	}
	return false
}

// WriteStatus sends an error as a google.rpc.Status in JSON.
func WriteStatus(w http.ResponseWriter, s *status.Status) {
	code := runtime.HTTPStatusFromCode(s.Code())
	switch s.Code() {
	case codes.ResourceExhausted:
		code = http.StatusRequestEntityTooLarge
	case codes.Unimplemented:
		code = http.StatusMethodNotAllowed
	case codes.Unauthenticated:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if refusal := apierror.FromStatus(s); refusal != nil && refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	body, _ := protojson.Marshal(s.Proto()) // its details are all of linked-in types
	_ = (*jsontext.Value)(&body).Compact()  // protojson varies its spaces on purpose
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_, _ = w.Write(append(body, '\n'))
}
