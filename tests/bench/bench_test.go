package main

import (
	"fmt"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

// BenchmarkInProcess is for profiles and benchstat. The command compares more contestants.
func BenchmarkInProcess(b *testing.B) {
	svc := service.New(service.Limits{})
	for _, count := range []int{20, 1000, 10000} {
		text := workload.YAML(count)
		for _, format := range []string{"yaml", "json"} {
			list := client.YAML(text)
			if format == "json" {
				list = client.JSON(workload.AsJSON(text))
			}
			for _, t := range []task{oneEdit("app-00002"), tenEdits(false), sorting(), filtering()} {
				request := t.request(list)
				measure := func(contestant string, once func() error) {
					b.Run(fmt.Sprintf("%s/%d/%s/%s", contestant, count, format, t.name), func(b *testing.B) {
						b.ReportAllocs()
						b.SetBytes(int64(len(client.Text(list))))
						for b.Loop() {
							harness.Check(b, once())
						}
					})
				}
				measure("krmd", func() error { _, err := inProcess(svc, request); return err })
				measure("kyaml", func() error { _, err := withKyaml(client.Text(list), t.kyaml); return err })
			}
		}
	}
}
