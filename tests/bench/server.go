package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

const callers = 8

func (b *bench) throughput() error {
	fmt.Printf("\n| One edit, YAML, %d callers | Calls a second | p50 ms | p99 ms |\n|---|--:|--:|--:|\n", callers)
	for _, count := range []int{20, 1000} {
		t := oneEdit("app-00002")
		request := t.request(client.YAML(workload.YAML(count)))
		body := restjson.Marshal(request)
		err := errors.Join(
			measureThroughput(fmt.Sprintf("%d resources, gRPC", count), func() (func() string, error) { return answer(overGRPC(b.grpc, request)) }),
			measureThroughput(fmt.Sprintf("%d resources, REST", count), func() (func() string, error) { return b.overREST(t.route, body) }))
		if err != nil {
			return err
		}
	}
	return nil
}

func measureThroughput(name string, call contestant) error {
	samples := make([][]time.Duration, callers)
	failures := make([]error, callers)
	var group sync.WaitGroup
	begun := time.Now()
	for i := range callers {
		group.Go(func() {
			for failures[i] == nil && time.Since(begun) < 3*time.Second {
				start := time.Now()
				_, failures[i] = call()
				samples[i] = append(samples[i], time.Since(start))
			}
		})
	}
	group.Wait()
	all := slices.Concat(samples...)
	fmt.Printf("| %s | %.0f | %.3g | %.3g |\n", name, float64(len(all))/time.Since(begun).Seconds(), percentile(all, 50), percentile(all, 99))
	return errors.Join(failures...)
}

func (b *bench) peakMemory() error {
	fmt.Print("\n| A label on every resource of 30 MB | Seconds | Peak resident MB | Times the request |\n|---|--:|--:|--:|\n")
	text := workload.OfSize(30e6)
	formats := []string{"YAML", "JSON"}
	for i, list := range []*krmdv1.Document{client.YAML(text), client.JSON(workload.AsJSON(text))} {
		request := &krmdv1.PatchRequest{ResourceList: list, Edits: []*krmdv1.Edit{client.Upsert("metadata.labels.team", "core")}}
		for _, transport := range []string{"gRPC", "REST"} {
			if err := b.measureFreshServer(formats[i]+", "+transport, transport, request); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) measureFreshServer(name, transport string, request *krmdv1.PatchRequest) error {
	server, err := b.programs.Start()
	if err != nil {
		return err
	}
	defer server.Stop(os.Kill) //nolint:errcheck // The only error is that it was killed.
	c, err := client.Dial(server.GRPC)
	if err != nil {
		return err
	}
	defer c.Close()
	body := restjson.Marshal(request)
	start := time.Now()
	if transport == "gRPC" {
		_, err = c.Patch(context.Background(), request)
	} else {
		var reply harness.Reply
		reply, err = harness.Fetch(b.http, "http://"+server.HTTP+"/v1/patch", body)
		if err == nil && reply.Status != http.StatusOK {
			err = errors.New(reply.Body)
		}
	}
	took := time.Since(start)
	peak, statusErr := server.Memory("VmHWM")
	fmt.Printf("| %s | %.2f | %.0f | %.1f |\n", name, took.Seconds(), float64(peak)/1e6, float64(peak)/float64(len(client.Text(request.GetResourceList()))))
	return errors.Join(err, statusErr)
}
