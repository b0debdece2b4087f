package server_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

const sigterm = syscall.SIGTERM

func isZero(value float64) bool     { return value == 0 }
func isPositive(value float64) bool { return value > 0 }

func connect(t *testing.T, addr string) net.Conn {
	conn, err := net.Dial("tcp", addr)
	harness.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	harness.Check(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

// startRequest sends the headers of a raw Sort, and none of its body.
func startRequest(t *testing.T, s *harness.Server, length int, headers string) net.Conn {
	conn := connect(t, s.HTTP)
	_, err := fmt.Fprintf(conn, "POST /v1/sort HTTP/1.1\r\nHost: krmd\r\nContent-Type: %s\r\nContent-Length: %d\r\n%s\r\n", yamlType, length, headers)
	harness.Check(t, err)
	return conn
}

func readReply(t *testing.T, conn net.Conn) harness.Reply {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	harness.Check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	harness.Check(t, err)
	return harness.Reply{Status: response.StatusCode, Header: response.Header, Body: string(body)}
}

func plainConn(t *testing.T, s *harness.Server) *grpc.ClientConn {
	conn, err := grpc.NewClient(s.GRPC, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(64<<10))
	harness.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// startStream opens a Patch call, and leaves sending and receiving to the test.
func startStream(t *testing.T, s *harness.Server, options ...grpc.CallOption) grpc.ClientStream {
	call, err := plainConn(t, s).NewStream(t.Context(), &grpc.StreamDesc{}, krmdv1.KRMService_Patch_FullMethodName, options...)
	harness.Check(t, err)
	return call
}

func wantHealth(t *testing.T, conn *grpc.ClientConn, want grpc_health_v1.HealthCheckResponse_ServingStatus) {
	t.Helper()
	health, err := grpc_health_v1.NewHealthClient(conn).Check(context.Background(), &grpc_health_v1.HealthCheckRequest{Service: "krmd.v1.KRMService"})
	if health.GetStatus() != want {
		t.Errorf("gRPC health is %v (%v), want %v", health, err, want)
	}
}

func TestSlowAndIdleClientsTimeOut(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--io-timeout=1s", "--queue-wait=0", "--idle-timeout=1s")
	idle := startRequest(t, s, 0, "")
	silent := map[string]net.Conn{"no headers": connect(t, s.HTTP), "no gRPC preface": connect(t, s.GRPC), "no second request": idle}
	noBody := startRequest(t, s, 100, "")
	noMessage := startStream(t, s)

	wantReason(t, refusalOf(readReply(t, noBody)), apierror.LimitExceeded, "io-timeout")
	wantReason(t, apierror.FromStatus(status.Convert(noMessage.RecvMsg(&krmdv1.PatchResponse{}))), apierror.LimitExceeded, "io-timeout")
	for name, conn := range silent {
		if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%s: the connection stays open", name)
		}
	}
	s.Await(t, "krmd_calls_in_flight", isZero)
}

func TestAClientThatReadsNoAnswerLosesItsMemory(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--io-timeout=12s")
	large := configMap + strings.Repeat("#"+strings.Repeat("x", 999)+"\n", 12_000)
	harness.Check(t, startStream(t, s, grpc.UseCompressor("gzip")).SendMsg(patch(large[:2<<20], noEdit())))
	s.Await(t, `krmd_sent_bytes_total{method="Patch",transport="grpc"}`, isPositive)
	if held := s.Metric(t, harness.ReservedBytes); held < 2<<20 {
		t.Errorf("an answer that is still queued counts as %v bytes", held)
	}
	_, err := io.WriteString(startRequest(t, s, len(large), ""), large)
	harness.Check(t, err)
	s.Await(t, `krmd_sent_bytes_total{method="Sort",transport="rest"}`, isPositive)
	s.Await(t, harness.ReservedBytes, isZero)
}

func TestConnectionsBeyondTheLimitWait(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--max-connections=2")
	first := startRequest(t, s, 1, "")
	startRequest(t, s, 1, "")
	third := startRequest(t, s, 0, "")
	harness.Check(t, third.SetReadDeadline(time.Now().Add(200*time.Millisecond)))
	if _, err := third.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("a third connection was served: %v", err)
	}
	harness.Check(t, errors.Join(first.Close(), third.SetReadDeadline(time.Now().Add(time.Minute))))
	harness.Check(t, refusalOf(readReply(t, third)))
}

func TestIdleConnectionsLeaveRoomForProbes(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--max-connections=4", "--idle-timeout=1h")
	for range 8 {
		harness.Check(t, refusalOf(readReply(t, startRequest(t, s, 0, ""))))
	}
}

func TestAStalledUploadLosesItsMemoryLongBeforeTheTimeout(t *testing.T) {
	t.Parallel()
	// readReply gives up after a minute, so the test fails if the server waits for the whole timeout.
	s := programs.Serve(t, "--io-timeout=61s")
	wantReason(t, refusalOf(readReply(t, startRequest(t, s, 30<<20, ""))), apierror.LimitExceeded, "io-timeout")
	s.Await(t, harness.ReservedBytes, isZero)
}

func TestSIGTERMFailsReadinessAndGoesOnServing(t *testing.T) {
	t.Parallel()
	s, err := programs.Start("--shutdown-delay=1h")
	harness.Check(t, err)
	defer s.Stop(os.Kill) //nolint:errcheck // The only error is that it was killed.
	harness.Check(t, s.Process.Signal(sigterm))
	awaitLog(t, s, `"stopping"`)
	ready := s.Get(t, "/readyz").Status
	healthy := s.Get(t, "/healthz").Status
	if ready != http.StatusServiceUnavailable || healthy != http.StatusOK {
		t.Errorf("ready %d, healthy %d", ready, healthy)
	}
	wantHealth(t, plainConn(t, s), grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	for _, send := range patchers(t, s) {
		_, err := send(patch(configMap, noEdit()))
		harness.Check(t, err)
	}
	if answer, err := io.ReadAll(startRequest(t, s, 0, "")); !strings.Contains(string(answer), "Connection: close") {
		t.Errorf("a caller is not told to reconnect: %v %s", err, answer)
	}
}

func TestSIGTERMLetsCallsInFlightFinish(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	overREST := startRequest(t, s, len(configMap), "")
	overGRPC := startStream(t, s)
	watch, err := grpc_health_v1.NewHealthClient(plainConn(t, s)).Watch(t.Context(), &grpc_health_v1.HealthCheckRequest{})
	harness.Check(t, err)
	_, err = watch.Recv()
	harness.Check(t, err)
	s.Await(t, "krmd_calls_in_flight", func(calls float64) bool { return calls == 2 })
	exited := make(chan error)
	go func() { exited <- s.Stop(sigterm) }()
	awaitLog(t, s, `"stopping"`)

	response := &krmdv1.PatchResponse{}
	_, err = io.WriteString(overREST, configMap)
	harness.Check(t, errors.Join(err, overGRPC.SendMsg(patch(configMap, noEdit())), overGRPC.RecvMsg(response)))
	if rest := readReply(t, overREST).Body; rest != configMap || client.Text(response.GetResourceList()) != configMap {
		t.Errorf("got %q and %v", rest, response)
	}
	// The open health watch must not hold it up: Stop would kill it, which is an error.
	harness.Check(t, <-exited)
}

func TestASilentConnectionDoesNotHoldUpTheExit(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--io-timeout=1h")
	inFlight := startStream(t, s)
	s.Await(t, "krmd_calls_in_flight", isPositive)
	silent := connect(t, s.GRPC)
	// The server speaks first, which shows that it has begun the handshake.
	_, err := silent.Read(make([]byte, 1))
	harness.Check(t, err)

	exited := make(chan error)
	go func() { exited <- s.Stop(sigterm) }()
	_, err = io.Copy(io.Discard, silent)
	harness.Check(t, err)
	// The connections that have finished their handshake are still open.
	harness.Check(t, inFlight.SendMsg(patch(configMap, noEdit())))
	harness.Check(t, inFlight.RecvMsg(&krmdv1.PatchResponse{}))
	// Stop kills the server after a minute, which is an error.
	harness.Check(t, <-exited)
}

func awaitLog(t *testing.T, s *harness.Server, text string) {
	t.Helper()
	harness.Check(t, harness.Eventually(func() error {
		if !strings.Contains(s.Log(), text) {
			return fmt.Errorf("the log lacks %s:\n%s", text, s.Log())
		}
		return nil
	}))
}
