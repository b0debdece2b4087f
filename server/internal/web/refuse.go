package web

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/krmd/krmd/server/internal/call"
)

// largeUpload is the size from which sending a refused body costs more than a new connection.
const largeUpload = 1 << 20

// refuse answers with an error. Many clients read no answer before they have sent everything, so it also takes the rest of the body.
func refuse(runner call.Runner, w http.ResponseWriter, r *http.Request, upload *watchedReader, err error) {
	// The controller's methods fail only on a closed connection, which leaves nobody to tell.
	control := http.NewResponseController(w)
	dropRest := func() {
		_ = control.SetReadDeadline(time.Now().Add(runner.IOTimeout))
		// With the small reads of io.Discard, refusals would take much of an overloaded server's time.
		_, _ = bufio.NewReaderSize(r.Body, 64<<10).Discard(max(4*runner.MaxRequestBytes, largeUpload))
	}
	waitsForContinue := !upload.started && r.Header.Get("Expect") != ""
	switch {
	case upload.ended || waitsForContinue:
		writeRefusal(w, err)
	case r.ProtoMajor == 1 && r.ContentLength > largeUpload:
		// The answer goes first, so that a client that does read it stops sending and hangs up.
		_ = control.EnableFullDuplex()
		w.Header().Set("Connection", "close")
		writeRefusal(w, err)
		_ = control.Flush()
		dropRest()
	default:
		dropRest()
		writeRefusal(w, err)
	}
}

func writeRefusal(w http.ResponseWriter, err error) {
	if errors.Is(err, call.ErrUnknownEncoding) {
		w.Header().Set("Accept-Encoding", "gzip")
		writeError(w, http.StatusUnsupportedMediaType, call.Status(err))
		return
	}
	WriteStatus(w, call.Status(err))
}

// watchedReader notes how far the reading of a body has come.
type watchedReader struct {
	io.Reader
	// started is set by the first read, which tells a client that waits for "100 Continue" to go on.
	started bool
	// ended is whether no more will come: the body is complete, or it broke off or ran out of time.
	ended bool
}

func (r *watchedReader) Read(into []byte) (int, error) {
	r.started = true
	n, err := r.Reader.Read(into)
	if err != nil {
		r.ended = true
	}
	return n, err
}
