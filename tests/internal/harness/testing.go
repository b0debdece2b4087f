package harness

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/krmd/krmd/client"
)

// Main builds the programs and runs a package's tests.
func Main(m *testing.M, programs *Programs) {
	built, err := Build()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(string(built))
	*programs = built
	m.Run()
}

// Check ends a test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Serve starts krmd for one test, which fails if the server panics, races or exits badly.
func (p Programs) Serve(t testing.TB, args ...string) *Server {
	t.Helper()
	s, err := p.Start(args...)
	Check(t, err)
	t.Cleanup(func() {
		if err := s.Stop(syscall.SIGTERM); err != nil || strings.Contains(s.Log(), `"msg":"panic"`) {
			t.Errorf("krmd ended with %v:\n%s", err, s.Log())
		}
	})
	return s
}

// Dial returns a client for one test.
func Dial(t testing.TB, target string, options ...client.Option) *client.Client {
	t.Helper()
	c, err := client.Dial(target, options...)
	Check(t, err)
	t.Cleanup(func() { Check(t, c.Close()) })
	return c
}

// Reply is an HTTP answer.
type Reply struct {
	Status  int
	Header  http.Header
	Body    string
	Trailer http.Header
}

// Fetch sends a POST, or a GET if body is nil. headers are names and values in turn.
func Fetch(with *http.Client, url string, body []byte, headers ...string) (Reply, error) {
	method := http.MethodPost
	if body == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequest(method, url, bytes.NewReader(body))
	if err != nil {
		return Reply{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := with.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	var text strings.Builder
	text.Grow(int(max(response.ContentLength, 0)))
	_, err = io.Copy(&text, response.Body)
	return Reply{Status: response.StatusCode, Header: response.Header, Body: text.String(), Trailer: response.Trailer}, err
}

// Post calls a route of a plain-text server.
func (s *Server) Post(t testing.TB, route, body string, headers ...string) Reply {
	t.Helper()
	reply, err := Fetch(http.DefaultClient, "http://"+s.HTTP+route, append([]byte{}, body...), headers...)
	Check(t, err)
	return reply
}

// Get fetches a page of a plain-text server.
func (s *Server) Get(t testing.TB, route string) Reply {
	t.Helper()
	reply, err := Fetch(http.DefaultClient, "http://"+s.HTTP+route, nil)
	Check(t, err)
	return reply
}

// ReservedBytes is the series of the memory that API calls hold.
const ReservedBytes = `krmd_memory_reserved_bytes{pool="api"}`

// Metric returns the value of one series, or 0 if it has none yet.
func (s *Server) Metric(t testing.TB, series string) float64 {
	t.Helper()
	for line := range strings.Lines(s.Get(t, "/metrics").Body) {
		if text, found := strings.CutPrefix(line, series+" "); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			Check(t, err)
			return value
		}
	}
	return 0
}

// Await waits until a series has a value for which accept returns true.
func (s *Server) Await(t testing.TB, series string, accept func(float64) bool) {
	t.Helper()
	Check(t, Eventually(func() error {
		if value := s.Metric(t, series); !accept(value) {
			return fmt.Errorf("%s is still %v", series, value)
		}
		return nil
	}))
}
