package service_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func kustomizations(count int) string {
	return repeated(count, "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: app-%d\nspec:\n  path: ./app\n", "---\n")
}

func fluxPatches(count int) *krmdv1.Step {
	edits := make([]*krmdv1.Edit, count)
	for i := range edits {
		edits[i] = fluxPatchEdit(map[string]string{"kind": "Deployment"}, []patchOperation{{Op: "add", Path: fmt.Sprint("/spec/key", i), Value: i}})
	}
	return patchStep(edits...)
}

func TestManyFluxPatchesReserveMemoryInProportionToTheirResult(t *testing.T) {
	const limit = 8 << 20
	var reserved atomic.Int64
	ctx := service.WithMemory(t.Context(), func(bytes int) error {
		if reserved.Add(int64(bytes)) > limit {
			return apierror.Newf(apierror.LimitExceeded, "the call needs more than %d bytes", limit)
		}
		return nil
	})
	request := &krmdv1.RunRequest{ResourceList: client.YAML(kustomizations(300)), Steps: []*krmdv1.Step{fluxPatches(40)}}
	response, err := service.New(service.Limits{}).Run(ctx, request)
	result := client.Text(response.GetResourceList())
	if entries := strings.Count(result, "- target:"); err != nil || entries != 300*40 {
		t.Fatalf("got %d entries, %v", entries, err)
	}
	if int(reserved.Load()) < len(result) {
		t.Errorf("only %d bytes were reserved for a result of %d", reserved.Load(), len(result))
	}
}

func TestTheResultLimitCountsTheResultAndNotAllThatWasWritten(t *testing.T) {
	const text = "apiVersion: v1\nkind: A\n"
	var edits []*krmdv1.Edit
	var steps []*krmdv1.Step
	for _, letter := range "abcdefghij" {
		write := client.Upsert("a", strings.Repeat(string(letter), 500))
		edits = append(edits, client.Reject("a?"), write)
		steps = append(steps, patchStep(client.Reject("a?")), patchStep(write))
	}
	want := text + "a: " + strings.Repeat("j", 500) + "\n"
	for name, steps := range map[string][]*krmdv1.Step{"edits": {patchStep(edits...)}, "steps": steps} {
		request := &krmdv1.RunRequest{ResourceList: client.YAML(text), Steps: steps}
		response, err := service.New(service.Limits{ResultBytes: len(want)}).Run(t.Context(), request)
		if got := client.Text(response.GetResourceList()); got != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		_, err = service.New(service.Limits{ResultBytes: len(want) - 1}).Run(t.Context(), request)
		if refusalOf(t, err).Reason != apierror.LimitExceeded {
			t.Errorf("%s: one byte too many gives %v", name, err)
		}
	}
}

// benchmarkGrowth reports the time for one of size items, which stays level if growth is linear.
func benchmarkGrowth(b *testing.B, sizes []int, request func(size int) (string, *krmdv1.Step)) {
	for _, size := range sizes {
		text, step := request(size)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				run(b, text, step)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
		})
	}
}

func BenchmarkJSONPatchAddsToAWideMapping(b *testing.B) {
	benchmarkGrowth(b, []int{5000, 20000, 80000}, func(size int) (string, *krmdv1.Step) {
		adds := make([]patchOperation, size)
		for i := range adds {
			adds[i] = patchOperation{Op: "add", Path: fmt.Sprint("/data/new", i), Value: "word"}
		}
		return "apiVersion: v1\nkind: ConfigMap\ndata:\n" + repeated(size, "  key%d: word\n", ""), patchStep(jsonPatchEdit(adds...))
	})
}

func BenchmarkManyFluxPatches(b *testing.B) {
	benchmarkGrowth(b, []int{60, 240, 960}, func(size int) (string, *krmdv1.Step) { return kustomizations(30), fluxPatches(size) })
}

func BenchmarkStrategicMergeOfALongList(b *testing.B) {
	benchmarkGrowth(b, []int{2000, 8000, 32000}, func(size int) (string, *krmdv1.Step) {
		patch := `{"spec": {"containers": [` + repeated(size, `{"name": "c%d", "image": "new"}`, ",") + `]}}`
		merge := &krmdv1.Edit_StrategicMerge{StrategicMerge: &krmdv1.StrategicMerge{Patch: &krmdv1.Value{Json: patch}}}
		return "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n" + repeated(size, "  - name: c%d\n", ""), patchStep(&krmdv1.Edit{Action: merge})
	})
}
