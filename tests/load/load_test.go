//go:build load

// Package load_test puts bounded load on servers of its own, on loopback.
package load_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

var programs harness.Programs

func TestMain(m *testing.M) { harness.Main(m, &programs) }

// renaming returns a request that edits every Deployment of a list, and the text that it must give.
func renaming(list string, version int) (*krmdv1.PatchRequest, string) {
	apiVersion := fmt.Sprint("apps/v", version)
	edits := client.For(&krmdv1.Selector{Kind: "Deployment"}, client.Update("apiVersion", apiVersion))
	return &krmdv1.PatchRequest{ResourceList: client.YAML(list), Edits: edits}, strings.ReplaceAll(list, "apps/v1", apiVersion)
}

func TestNoCallFailsWhileOneReplicaIsTerminatedAndAnotherKilled(t *testing.T) {
	const callers, calls, served = 8, 9000, `krmd_calls_total{method="Patch",transport="grpc"}`
	terminated, survivor := programs.Serve(t), programs.Serve(t)
	killed, err := programs.Start()
	harness.Check(t, err)
	defer killed.Stop(os.Kill) //nolint:errcheck // being killed is its error
	c, list := harness.Dial(t, terminated.GRPC+","+killed.GRPC+","+survivor.GRPC), workload.YAML(100)

	var started atomic.Int64
	var group sync.WaitGroup
	defer group.Wait()
	for range callers {
		group.Go(func() {
			for n := started.Add(1); n <= calls; n = started.Add(1) {
				request, want := renaming(list, int(n)+1)
				if response, err := c.Patch(context.Background(), request); err != nil || client.Text(response.GetResourceList()) != want {
					t.Errorf("call %d failed, or got another's answer: %v", n, err)
					return
				}
			}
		})
	}
	terminated.Await(t, served, func(count float64) bool { return count > 500 })
	harness.Check(t, terminated.Stop(syscall.SIGTERM))
	killed.Await(t, served, func(count float64) bool { return count > 1500 })
	_ = killed.Stop(os.Kill)
	if started.Load() >= calls {
		t.Error("the load had ended before the replicas did")
	}
	group.Wait()
	t.Logf("%d calls by %d callers, of which the surviving replica served %.0f", calls, callers, survivor.Metric(t, served))
}

func TestSixtyFourLargeCallersStayWithinTheMemoryLimit(t *testing.T) {
	const callers, rounds, limit = 64, 3, 1 << 30
	request, want := renaming(workload.OfSize(20e6), 2)
	request.Edits = append(request.Edits, client.Insert("probe", 1), client.Reject("probe")) // so that every resource is parsed
	body := restjson.Marshal(request)
	for transport, send := range map[string]func(*harness.Server) (string, error){
		"gRPC": func(s *harness.Server) (string, error) { return overGRPC(s, request) },
		"REST": func(s *harness.Server) (string, error) { return overREST(s, body) },
	} {
		t.Run(transport, func(t *testing.T) {
			s := programs.Serve(t, fmt.Sprint("--memory-limit=", limit))
			goroutines, before := s.Metric(t, "go_goroutines"), resident(t, s, "VmRSS")
			var answered, overloaded atomic.Int64
			var group sync.WaitGroup
			for range callers {
				group.Go(func() {
					for range rounds {
						got, err := send(s)
						if err != nil && strings.Contains(err.Error(), string(apierror.Overloaded)) {
							overloaded.Add(1)
						} else if answered.Add(1); err != nil || got != want {
							t.Errorf("a wrong answer: %v", err)
						}
					}
				})
			}
			s.Await(t, "krmd_calls_in_flight", func(calls float64) bool { return calls > 8 })
			if status := s.Get(t, "/readyz").Status; status != http.StatusOK {
				t.Errorf("readiness under load is %d", status)
			}
			group.Wait()
			peak := resident(t, s, "VmHWM")
			if peak >= limit>>20 || answered.Load() == 0 || overloaded.Load() == 0 {
				t.Error("the server went over its limit, answered nothing, or was never full")
			}
			s.Await(t, harness.ReservedBytes, func(bytes float64) bool { return bytes == 0 })
			s.Await(t, "go_goroutines", func(count float64) bool { return count <= goroutines+2 })
			s.Await(t, "process_resident_memory_bytes", func(bytes float64) bool { return bytes < limit/16 })
			t.Logf("%d answered, %d OVERLOADED; resident MiB: %d before, %d at the peak, %d after; goroutines: %.0f before, %.0f after",
				answered.Load(), overloaded.Load(), before, peak, resident(t, s, "VmRSS"), goroutines, s.Metric(t, "go_goroutines"))
		})
	}
}

func resident(t *testing.T, s *harness.Server, figure string) (mebibytes int) {
	bytes, err := s.Memory(figure)
	harness.Check(t, err)
	return bytes >> 20
}

func overGRPC(s *harness.Server, request *krmdv1.PatchRequest) (string, error) {
	c, err := client.Dial(s.GRPC, client.WithAttempts(1))
	if err != nil {
		return "", err
	}
	defer c.Close()
	response, err := c.Patch(context.Background(), request)
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		err = errors.New(string(refusal.Reason))
	}
	return client.Text(response.GetResourceList()), err
}

func overREST(s *harness.Server, body []byte) (string, error) {
	with := &http.Client{Transport: &http.Transport{DisableCompression: true}, Timeout: 2 * time.Minute}
	defer with.CloseIdleConnections()
	reply, err := harness.Fetch(with, "http://"+s.HTTP+"/v1/patch", body)
	if err != nil || reply.Status != http.StatusOK {
		return "", errors.Join(err, errors.New(reply.Body))
	}
	response := &krmdv1.PatchResponse{}
	err = restjson.Unmarshal([]byte(reply.Body), response)
	return client.Text(response.GetResourceList()), err
}
