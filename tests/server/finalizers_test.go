package server_test

import (
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

func TestOnlyTheRemovalOfFinalizersPassesEveryWebhookUntouched(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- patch: {edits: [enforce: {path: kind, value: Allowed}]}")
	const (
		deleted    = `"deletionTimestamp":"2026-01-02T03:04:05Z",`
		finalizers = `"finalizers":["a","b"],`
		one        = `"finalizers":["b"],`
		servers    = `"uid":"1","generation":2,"resourceVersion":"3","creationTimestamp":"2026-01-01T00:00:00Z","managedFields":[{"manager":"m"}],`
	)
	// Both webhooks deny this cluster, so an update that is allowed has passed them by.
	object := func(metadata string) string {
		return strings.Replace(cluster(`{"id":0},{"id":1}`), `"metadata":{`, `"metadata":{`+metadata, 1)
	}
	namespace := func(kind, spec string) string {
		return `{"apiVersion":"v1","kind":"` + kind + `","metadata":{` + deleted + `"name":"n"},"spec":{` + spec + `}}`
	}
	allows := func(route, old, current string) bool {
		v, err := w.send(t, route, reviewOf("UPDATE", current+`,"oldObject":`+old))
		harness.Check(t, err)
		if v.Patch != nil {
			t.Errorf("%s patched %s", route, v.Patch)
		}
		return v.Allowed
	}
	old := object(deleted + servers + finalizers)
	for _, c := range []struct {
		name, old, current string
		allowed            bool
	}{
		{"one is removed", old, object(deleted + servers + one), true},
		{"all are removed", old, object(deleted + servers), true},
		{"the list is emptied", old, object(deleted + servers + `"finalizers":[],`), true},
		{"the server's fields differ", old, object(deleted + strings.NewReplacer("2,", "3,", `"3"`, `"4"`, `"m"`, `"n"`).Replace(servers)), true},
		{"a PUT leaves out the server's fields", old, object(one), true},
		{"the layout differs", old, strings.ReplaceAll(object(one+servers+deleted), ",", ", "), true},
		{"it is not being deleted", object(finalizers), object(one), false},
		{"only the client says that it is", object(finalizers), object(deleted + one), false},
		{"none is removed", old, old, false},
		{"another takes their place", old, object(deleted + servers + `"finalizers":["c"],`), false},
		{"a label changes too", old, object(deleted + servers + `"labels":{"uid":"b"},`), false},
		{"the spec changes too", old, strings.Replace(object(deleted+servers), `"size":1`, `"size":2`, 1), false},
		{"there is no old object", "null", object(deleted), false},
	} {
		for _, route := range []string{"/v1/admit", aerospikeRoute} {
			if allows(route, c.old, c.current) != c.allowed {
				t.Errorf("%s: %s: want allowed to be %v", route, c.name, c.allowed)
			}
		}
	}
	for kind, allowed := range map[string]bool{"Namespace": true, "Other": false} {
		if allows("/v1/admit", namespace(kind, `"finalizers":["kubernetes"]`), namespace(kind, "")) != allowed {
			t.Errorf("removing spec.finalizers from a %s: want allowed to be %v", kind, allowed)
		}
	}
}
