package pipeline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
)

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels:
    app: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: app
        image: example.org/web:1
        ports:
        - containerPort: 8080
        env:
        - name: MODE
          value: fast
        resources:
          requests:
            cpu: 100m
            memory: 64Mi
`

func tenEdits() []*krmdv1.Edit {
	const container = "spec.template.spec.containers[name=app]"
	return []*krmdv1.Edit{
		client.Update("spec.replicas", 3),
		client.Update("metadata.namespace", "sales"),
		client.Upsert("metadata.labels.team", "core"),
		client.Upsert("metadata.annotations.owner", "core"),
		client.Upsert("spec.strategy.type", "Recreate"),
		client.Upsert("spec.template.spec.serviceAccountName", "web"),
		client.Update(container+".image", "example.org/web:2"),
		client.Append(container+".env", map[string]string{"name": "A", "value": "b"}),
		client.Upsert(container+".resources.limits.memory", "1Gi"),
		client.Reject(container + ".resources.requests.cpu"),
	}
}

// patchText is a whole call, from text to text. Without a table, nothing is checked.
func patchText(b *testing.B, text string, edits []*krmdv1.Edit, table *schema.Table) {
	limits := budget.Limits{ResultBytes: 1 << 30, Depth: 100}
	c := &Call{Budget: budget.New(b.Context(), limits, nil), Log: &fault.Log{}, Table: table}
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	list, err := document.Read(c.Budget, c.Log, document.Input{Text: text})
	must(err)
	s := stage{tally: newTally(len(edits), list.Len())}
	for _, spec := range edits {
		a, err := c.edit(spec)
		must(err)
		s.actions = append(s.actions, a)
	}
	p := pass{call: c, list: list, stages: []stage{s}}
	if table != nil {
		p.kinds = c.kindsOf(list)
	}
	must(p.run())
	must(s.tally.failure)
	_, err = list.Write()
	must(err)
}

// BenchmarkCheck makes each call with the check and without it in turn, and reports the median ratio of their times.
func BenchmarkCheck(b *testing.B) {
	edits := tenEdits()
	table := &schema.Table{}
	for _, count := range []int{1, 20, 1000} {
		text := strings.Repeat(deployment, count)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			seconds := func(table *schema.Table) float64 {
				start := time.Now()
				patchText(b, text, edits, table)
				return time.Since(start).Seconds()
			}
			var ratios []float64
			for b.Loop() {
				// The two take turns at going first.
				with, without := seconds(table), seconds(nil)
				withoutAgain, withAgain := seconds(nil), seconds(table)
				ratios = append(ratios, with/without, withAgain/withoutAgain)
			}
			slices.Sort(ratios)
			b.ReportMetric(ratios[len(ratios)/2], "with/without")
		})
	}
}
