package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"testing"

	"google.golang.org/grpc/health/grpc_health_v1"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

// comment returns a YAML comment line of about the given size.
func comment(bytes int) string { return "#" + strings.Repeat("x", bytes) + "\n" }

// largeConfigMap is too large to count as a small call on a fillable server.
var largeConfigMap = configMap + comment(75_000)

func TestABodyOfUnknownSizeLeavesRoomLikeAnyOther(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, fillable("--queue-wait=0")...)
	startRequest(t, s, 3_750_000, "")
	s.Await(t, harness.ReservedBytes, isPositive)
	// This body would fit, but it would leave the first call too little room to grow.
	body := gzipped(t, configMap+strings.Repeat(" ", 1_500_000))
	wantReason(t, refusalOf(s.Post(t, "/v1/sort", body, contentType, yamlType, "Content-Encoding", "gzip")), apierror.Overloaded)
}

// fillable returns the flags of a server that fill can keep full.
func fillable(more ...string) []string {
	return append(more, "--memory-limit=40Mi", "--io-timeout=10m")
}

// fill takes the memory that such a server has for large calls, until the connection closes.
func fill(t *testing.T, s *harness.Server) net.Conn {
	// An earlier call gives its memory back only after it has answered.
	s.Await(t, harness.ReservedBytes, isZero)
	holder := startRequest(t, s, 6_000_000, "")
	s.Await(t, harness.ReservedBytes, func(bytes float64) bool { return bytes > 20e6 })
	return holder
}

func TestAFullServerSaysOverloadedAndStaysHealthy(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- sort: {}", fillable("--queue-wait=20ms")...)
	holder := fill(t, w.Server)
	for name, send := range patchers(t, w.Server) {
		_, err := send(patch(largeConfigMap, noEdit()))
		wantReason(t, err, apierror.Overloaded)
		if refusal, _ := errors.AsType[*client.Error](err); refusal.RetryAfter <= 0 {
			t.Errorf("%s: no retry delay", name)
		}
	}
	if !w.review(t, "/v1/admit", "CREATE", "{}").Allowed {
		t.Error("the webhook has no memory of its own")
	}
	if reply := w.Post(t, "/v1/sort", largeConfigMap, contentType, yamlType); reply.Status != http.StatusServiceUnavailable || reply.Header.Get("Retry-After") != "1" {
		t.Errorf("got %+v", reply)
	}
	harness.Check(t, errors.Join(refusalOf(w.Get(t, "/healthz")), refusalOf(w.Get(t, "/readyz"))))
	wantHealth(t, plainConn(t, w.Server), grpc_health_v1.HealthCheckResponse_SERVING)

	c := harness.Dial(t, w.GRPC)
	retried := make(chan error)
	go func() {
		_, err := c.Sort(context.Background(), &krmdv1.SortRequest{ResourceList: client.YAML(largeConfigMap)})
		retried <- err
	}()
	w.Await(t, `krmd_refusals_total{method="Sort",reason="OVERLOADED",transport="grpc"}`, isPositive)
	harness.Check(t, holder.Close())
	harness.Check(t, <-retried)
}

func TestARequestThatIsCopiedNeedsMoreMemory(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, fillable()...)
	// The server has room for this text five times.
	text := configMap + comment(5_000_000)
	c := harness.Dial(t, s.GRPC)
	senders := map[string]func(*krmdv1.RunRequest) error{
		"grpc": func(request *krmdv1.RunRequest) error {
			_, err := c.Run(t.Context(), request)
			return err
		},
		"rest": func(request *krmdv1.RunRequest) error {
			return refusalOf(s.Post(t, "/v1/run", string(restjson.Marshal(request))))
		},
	}
	steps := []*krmdv1.Step{client.Patch(client.Upsert("data.a", "b"))}
	for _, send := range senders {
		s.Await(t, harness.ReservedBytes, isZero)
		harness.Check(t, send(&krmdv1.RunRequest{ResourceList: client.YAML(text), Steps: steps}))
		s.Await(t, harness.ReservedBytes, isZero)
		err := send(&krmdv1.RunRequest{Files: []*krmdv1.File{{Name: "a.yaml", Text: text}}, Steps: steps})
		wantReason(t, err, apierror.LimitExceeded, "memory-limit")
	}
}

func TestAWaitingCallGoesOnWhenMemoryIsFree(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, fillable("--queue-wait=1m")...)
	holder := fill(t, s)
	waiter := startRequest(t, s, len(largeConfigMap), "")
	_, err := io.WriteString(waiter, largeConfigMap)
	harness.Check(t, err)
	s.Await(t, "krmd_calls_in_flight", func(calls float64) bool { return calls == 2 })
	harness.Check(t, holder.Close())
	if reply := readReply(t, waiter); reply.Body != largeConfigMap {
		t.Errorf("got %+v", reply)
	}
}

func TestSmallCallsAreServedWhileALargeOneHoldsAllThatItCan(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t, "--memory-limit=200Mi", "--io-timeout=10m", "--queue-wait=0")
	startRequest(t, s, 30<<20-1, "")
	s.Await(t, harness.ReservedBytes, func(bytes float64) bool { return bytes == 120<<20 })

	senders := patchers(t, s)
	compressing := harness.Dial(t, s.GRPC, client.WithAttempts(1), client.WithGzip())
	senders["grpc gzip"] = func(request *krmdv1.PatchRequest) (string, error) {
		response, err := compressing.Patch(context.Background(), request)
		return client.Text(response.GetResourceList()), err
	}
	senders["rest gzip"] = func(request *krmdv1.PatchRequest) (string, error) {
		reply := s.Post(t, "/v1/patch", gzipped(t, string(restjson.Marshal(request))), "Content-Encoding", "gzip")
		return reply.Body, refusalOf(reply)
	}
	for name, send := range senders {
		t.Run(name, func(t *testing.T) {
			_, err := send(patch(configMap+comment(1<<20), noEdit()))
			wantReason(t, err, apierror.Overloaded)
			_, err = send(patch(workload.SmallDeployments(20_000), client.Upsert("spec.paused", true)))
			harness.Check(t, err)
		})
	}
}

func TestTheOldestCallTakesTheMemoryOfAYoungerOne(t *testing.T) {
	t.Parallel()
	const youngerBytes = 2_250_000
	for _, younger := range []string{"stalled upload", "grpc", "rest"} {
		t.Run(younger, func(t *testing.T) {
			t.Parallel()
			s := programs.Serve(t, fillable(noCostLimit, "--timeout=1h", "--queue-wait=0")...)
			oldest := connect(t, s.HTTP)
			_, err := fmt.Fprintf(oldest, "POST /v1/sort HTTP/1.1\r\nHost: krmd\r\nContent-Type: %s\r\nTransfer-Encoding: chunked\r\n\r\n", yamlType)
			harness.Check(t, err)
			s.Await(t, harness.ReservedBytes, isPositive)

			evicted := make(chan error, 1)
			if younger == "stalled upload" {
				upload := startRequest(t, s, youngerBytes, "")
				go func() { evicted <- refusalOf(readReply(t, upload)) }()
			} else {
				request := endless()
				request.ResourceList = client.YAML(comment(youngerBytes) + client.Text(request.GetResourceList()))
				send := patchers(t, s)[younger]
				go func() {
					_, err := send(request)
					evicted <- err
				}()
			}
			s.Await(t, harness.ReservedBytes, func(bytes float64) bool { return bytes > 4*youngerBytes })

			list := configMap + comment(2*youngerBytes)
			chunks := httputil.NewChunkedWriter(oldest)
			_, err = io.WriteString(chunks, list)
			harness.Check(t, errors.Join(err, chunks.Close()))
			_, err = io.WriteString(oldest, "\r\n")
			harness.Check(t, err)
			if reply := readReply(t, oldest); reply.Body != list {
				t.Errorf("the oldest call got HTTP %d: %.200s", reply.Status, reply.Body)
			}
			wantReason(t, <-evicted, apierror.Overloaded)
		})
	}
}
