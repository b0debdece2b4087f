package main

import (
	"fmt"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

// BenchmarkInProcess is for profiles and benchstat. The command compares contestants.
func BenchmarkInProcess(b *testing.B) {
	svc := service.New(service.Limits{})
	for _, count := range []int{20, 1000, 10000} {
		for _, l := range inBothFormats(fmt.Sprint(count), workload.YAML(count), false) {
			measure := func(name string, editsPerStep int, taskFor func(list) task) {
				request := inSteps(editsPerStep, taskFor)(l).request.(*krmdv1.RunRequest)
				b.Run(fmt.Sprintf("%s/%s/%s", l.name, l.format, name), func(b *testing.B) {
					b.ReportAllocs()
					b.SetBytes(int64(len(l.text)))
					for b.Loop() {
						_, err := svc.Run(b.Context(), request)
						harness.Check(b, err)
					}
				})
			}
			measure("one edit", 1, oneEdit)
			measure("ten edits", 10, tenEdits)
			measure("ten steps", 1, tenEdits)
			measure("ten edits on all", 10, tenEditsOnAll)
			measure("ten steps on all", 1, tenEditsOnAll)
		}
	}
}
