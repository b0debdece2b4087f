// Package web turns HTTP requests into calls.
package web

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/krmd/krmd/server/internal/call"
)

// Responder returns the answer to a body, and sets its headers. It may overwrite the body. If it
// returns both an answer and an error, the answer is sent and the error is only counted.
type Responder func(ctx context.Context, c *call.Call, r *http.Request, body []byte, header http.Header) (*Answer, error)

// Handler serves one method through runner.
func Handler(runner call.Runner, transport, method string, respond Responder) http.Handler {
	runner.OnRoute(method, transport)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call.Call{Method: method, Transport: transport, Header: r.Header.Get, TLS: r.TLS}
		// The controller's methods fail only on a closed connection, which the next read or write reports.
		control := http.NewResponseController(w)
		upload := &watchedReader{Reader: r.Body}
		answered := false
		err := runner.Do(r.Context(), c, func(ctx context.Context) error {
			body, err := c.ReadBody(ctx, call.Body{
				Reader:      upload,
				Length:      r.ContentLength,
				Encoding:    contentEncoding(r.Header),
				SetDeadline: func(deadline time.Time) { _ = control.SetReadDeadline(deadline) },
			})
			if err != nil {
				return err
			}
			// A read deadline that passed now would cancel the work.
			_ = control.SetReadDeadline(time.Time{})
			answer, err := respond(ctx, c, r, body, w.Header())
			if answer == nil {
				return err
			}
			answered = true
			// A client that reads slowly holds the memory of its answer, and no more.
			defer c.Ticket.KeepAnswer(answer.Holds).Release()
			c.Ticket.Release()

			_ = control.SetWriteDeadline(time.Now().Add(runner.IOTimeout))
			w.Header().Set(call.RequestIDHeader, c.ID)
			c.Sent = answer.send(w, r)
			// Flush now, so that the client does not wait for the call to be logged.
			_ = control.Flush()
			return err
		})
		if answered {
			return
		}
		w.Header().Set(call.RequestIDHeader, c.ID)
		refuse(runner, w, r, upload, err)
	})
}

// contentEncoding returns all the compressions of a request, which may be spread over several headers, with commas between.
func contentEncoding(header http.Header) string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(header.Values("Content-Encoding"), ","), ",") {
		name = strings.ToLower(strings.TrimSpace(name))
		switch name {
		case "", "identity":
		case "x-gzip":
			names = append(names, "gzip")
		default:
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}
