package service_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestAWebhookMaySetImagesAndLabelsButNoIdentity(t *testing.T) {
	for step, want := range map[*krmdv1.Step]apierror.Reason{
		patchStep(client.SetImage(&krmdv1.SetImage{Name: "a", Tag: "1"})): "",
		patchStep(client.SetTemplateLabels(map[string]string{"a": "b"})):  "",
		client.SetNamespace(nil, "a"):                                     apierror.InvalidRequest,
		client.RenameAll(nil, "a-", ""):                                   apierror.InvalidRequest,
	} {
		request := &krmdv1.RunRequest{ResourceList: client.YAML(""), Steps: []*krmdv1.Step{step}, ForAdmission: true}
		_, err := service.New(service.Limits{}).Run(t.Context(), request)
		if refusalOf(t, err).Reason != want {
			t.Errorf("%v gives %v, want %q", step, err, want)
		}
	}
}

// linkedResources returns count resources, in sets of four that refer to each other. Ten sets share a namespace, and each namespace has the same names.
func linkedResources(count int) string {
	const set = `---
apiVersion: v1
kind: ConfigMap
metadata: {name: app-%[1]d, namespace: team-%[2]d}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: app-%[1]d, namespace: team-%[2]d}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app-%[1]d, namespace: team-%[2]d}
spec:
  template:
    spec:
      serviceAccountName: app-%[1]d
      containers:
      - name: main
        envFrom:
        - configMapRef: {name: app-%[1]d}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: app-%[1]d-%[2]d}
subjects:
- {kind: ServiceAccount, name: app-%[1]d, namespace: team-%[2]d}
`
	var text strings.Builder
	for i := range count / 4 {
		fmt.Fprintf(&text, set, i%10, i/10)
	}
	return text.String()
}

func TestARenameCountsTheSelectedAndAlsoThoseThatReferToThem(t *testing.T) {
	response, err := try(linkedResources(8), client.RenameAll(client.Kinds("ServiceAccount"), "", "-robot"))
	if err != nil {
		t.Fatal(err)
	}
	if got := response.GetOutcomes()[0]; got.GetMatched() != 2 || got.GetChanged() != 6 {
		t.Errorf("got %v", got)
	}
}

// BenchmarkRenameGrowth reports how many times as long 10,000 resources take as 1,000. The two take turns, so that a busy machine slows both.
func BenchmarkRenameGrowth(b *testing.B) {
	step := client.RenameAll(nil, "blue-", "")
	timed := func(text string, times int) time.Duration {
		start := time.Now()
		var result string
		for range times {
			result = run(b, text, step)
		}
		elapsed := time.Since(start)
		if strings.Contains(result, " app-") {
			b.Fatal("a name was left as it was")
		}
		return elapsed / time.Duration(times)
	}
	small, large := linkedResources(1000), linkedResources(10_000)
	var smallTime, largeTime time.Duration
	for b.Loop() {
		smallTime += timed(small, 10)
		largeTime += timed(large, 1)
	}
	b.ReportMetric(smallTime.Seconds()*1000/float64(b.N), "ms/1000")
	b.ReportMetric(largeTime.Seconds()*1000/float64(b.N), "ms/10000")
	b.ReportMetric(float64(largeTime)/float64(smallTime), "ratio")
}
