package server_test

import (
	"strings"
	"testing"
)

func TestAerospike4WebhookLabelsOnUpdateToo(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- sort: {}", "--admission-profile=aerospike-4")
	for _, operation := range []string{"CREATE", "UPDATE"} {
		v := w.review(t, aerospikeRoute, operation, cluster(""))
		for _, want := range []string{`"/metadata/labels"`, `"/spec/validationPolicy","value":{"skipWorkDirValidate":false}`} {
			if !v.Allowed || !strings.Contains(string(v.Patch), want) {
				t.Errorf("%s: got %v %s, want %s", operation, v.Status, v.Patch, want)
			}
		}
	}
}
