package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// repositoryOf returns files in groups of five: a base with a Deployment and a ConfigMap, and an overlay that patches it. One kustomization includes all.
func repositoryOf(count int) []*krmdv1.File {
	const deployment = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: app-N\nspec:\n  template:\n    spec:\n      containers:\n      - name: app\n"
	texts := [][2]string{
		{"base/kustomization.yaml", "resources:\n- web.yaml\n- settings.yaml\n"},
		{"base/web.yaml", deployment + "        image: example.org/web:1\n        envFrom:\n        - configMapRef: {name: app-N}\n"},
		{"base/settings.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app-N\ndata:\n  level: info\n"},
		{"live/kustomization.yaml", "namespace: team-N\nnameSuffix: -live\nresources:\n- ../base\npatches:\n- path: more.yaml\n"},
		{"live/more.yaml", deployment + "        args: [--fast]\n"},
	}
	var files []*krmdv1.File
	for i := range count / len(texts) {
		for _, file := range texts {
			files = append(files, &krmdv1.File{Name: fmt.Sprintf("%d/%s", i, file[0]), Text: strings.ReplaceAll(file[1], "-N", fmt.Sprint("-", i)), Optional: true})
		}
	}
	return append(files, &krmdv1.File{Name: "kustomization.yaml", Text: "resources:\n" + repeated(count/len(texts), "- %d/live\n", ""), Optional: true})
}

// BenchmarkRepository reports how many times as long a rename takes as a label on 1,000 files, and as itself on ten times as many.
// They take turns, so that a busy machine slows all.
func BenchmarkRepository(b *testing.B) {
	svc := service.New(service.Limits{})
	timed := func(files []*krmdv1.File, step *krmdv1.Step, changedOfFive int) time.Duration {
		start := time.Now()
		response, err := svc.Run(b.Context(), &krmdv1.RunRequest{Files: files, Steps: []*krmdv1.Step{step}})
		if err != nil || len(response.GetFiles()) != len(files)/5*changedOfFive {
			b.Fatal(len(response.GetFiles()), err)
		}
		return time.Since(start)
	}
	rename, label := client.RenameAll(nil, "blue-", ""), patchStep(client.SetLabels(map[string]string{"team": "a"}))
	small, large := repositoryOf(1000), repositoryOf(10_000)
	var labelTime, smallTime, largeTime time.Duration
	for b.Loop() {
		for range 10 {
			labelTime += timed(small, label, 2) / 10
			smallTime += timed(small, rename, 3) / 10
		}
		largeTime += timed(large, rename, 3)
	}
	b.ReportMetric(smallTime.Seconds()*1000/float64(b.N), "ms/1000")
	b.ReportMetric(float64(smallTime)/float64(labelTime), "rename/label")
	b.ReportMetric(float64(largeTime)/float64(smallTime), "10000/1000")
}
