//go:build load

// Package load_test puts bounded load on servers of its own, on loopback.
package load_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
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
	const (
		callers = 8
		calls   = 9000
		served  = `krmd_calls_total{method="Patch",transport="grpc"}`
	)
	terminated, survivor := programs.Serve(t), programs.Serve(t)
	killed, err := programs.Start()
	harness.Check(t, err)
	defer killed.Stop(os.Kill) //nolint:errcheck // The only error is that it was killed.
	c := harness.Dial(t, terminated.GRPC+","+killed.GRPC+","+survivor.GRPC)
	list := workload.YAML(100)

	var started atomic.Int64
	var group sync.WaitGroup
	defer group.Wait()
	for range callers {
		group.Go(func() {
			for n := started.Add(1); n <= calls; n = started.Add(1) {
				request, want := renaming(list, int(n)+1)
				response, err := c.Patch(context.Background(), request)
				if err != nil || client.Text(response.GetResourceList()) != want {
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
