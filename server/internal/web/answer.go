package web

import (
	"compress/gzip"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Answer is a body that has yet to be sent.
type Answer struct {
	// Length is the number of bytes that Write will write. It is -1 for a large answer whose length is not known.
	Length int
	// Holds is the memory that the answer keeps in use until it is sent.
	Holds int
	Write func(io.Writer) error
}

// Bytes returns the answer that consists of data.
func Bytes(data []byte) *Answer {
	return &Answer{Length: len(data), Holds: cap(data), Write: func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}}
}

// send returns how many bytes it has sent, before compression. A failure
// means that the client is gone, which leaves nobody to tell.
func (a *Answer) send(w http.ResponseWriter, r *http.Request) int {
	const worthCompressing = 1400
	w.Header().Set("Vary", "Accept-Encoding")
	counted := &countingWriter{Writer: w}
	isShort := a.Length >= 0 && a.Length < worthCompressing
	switch {
	case !isShort && acceptsGzip(r.Header.Get("Accept-Encoding")):
		w.Header().Set("Content-Encoding", "gzip")
		compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer compressor.Close()
		counted.Writer = compressor
	case a.Length >= 0:
		w.Header().Set("Content-Length", strconv.Itoa(a.Length))
	}
	_ = a.Write(counted)
	return counted.bytes
}

type countingWriter struct {
	io.Writer
	bytes int
}

func (w *countingWriter) Write(data []byte) (int, error) {
	n, err := w.Writer.Write(data)
	w.bytes += n
	return n, err
}

func acceptsGzip(accepted string) bool {
	for choice := range strings.SplitSeq(accepted, ",") {
		name, quality, weighted := strings.Cut(choice, ";")
		if strings.TrimSpace(name) == "gzip" {
			// A weight of zero, as in "gzip;q=0.0", is a refusal.
			return !weighted || strings.Trim(quality, " q=0.") != ""
		}
	}
	return false
}
