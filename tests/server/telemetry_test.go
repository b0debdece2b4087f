package server_test

import (
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

// collectTraces starts a collector. It returns the variable that sends traces there, and a function that gives what has arrived.
func collectTraces(t *testing.T) (variable string, received func() string) {
	var mu sync.Mutex
	var all strings.Builder
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, _ = io.Copy(&all, r.Body)
	}))
	t.Cleanup(collector.Close)
	return "OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return all.String()
	}
}

func TestACallIsLoggedCountedAndTraced(t *testing.T) {
	t.Parallel()
	variable, traces := collectTraces(t)
	s := programs.Serve(t, variable, "OTEL_SERVICE_NAME=editor", "--pprof-addr=127.0.0.1:0")
	const traceID = "0af7651916cd43dd8448eb211c80319c"
	reply := s.Post(t, "/v1/sort", configMap, contentType, yamlType, "X-Request-Id", "job-7", "traceparent", "00-"+traceID+"-b7ad6b7169203331-01")
	if id := reply.Header.Get("X-Request-Id"); id != "job-7" {
		t.Errorf("the request id came back as %q", id)
	}
	var header, trailer metadata.MD
	c := harness.Dial(t, s.GRPC)
	_, err := c.Patch(context.Background(), patch(configMap, noEdit()), grpc.Header(&header))
	harness.Check(t, err)
	_, err = c.Patch(context.Background(), patch(configMap, client.Reject("absent")), grpc.Trailer(&trailer))
	wantReason(t, err, apierror.KeyNotFound)

	awaitLog(t, s, `"request_id":"job-7","method":"Sort","transport":"rest","outcome":"OK"`)
	awaitLog(t, s, `"trace_id":"`+traceID)
	awaitLog(t, s, fmt.Sprintf(`"request_id":%q,"method":"Patch","transport":"grpc","outcome":"OK"`, strings.Join(header.Get("x-request-id"), "")))
	awaitLog(t, s, fmt.Sprintf(`"request_id":%q,"method":"Patch","transport":"grpc","outcome":"KEY_NOT_FOUND"`, strings.Join(trailer.Get("x-request-id"), "")))
	for series, want := range map[string]int{
		`krmd_calls_total{method="Patch",transport="grpc"}`:                           2,
		`krmd_call_duration_seconds_count{method="Patch",transport="grpc"}`:           2,
		`krmd_refusals_total{method="Patch",reason="KEY_NOT_FOUND",transport="grpc"}`: 1,
		`krmd_received_bytes_total{method="Sort",transport="rest"}`:                   len(configMap),
		`krmd_sent_bytes_total{method="Sort",transport="rest"}`:                       len(configMap),
	} {
		if got := s.Metric(t, series); got != float64(want) {
			t.Errorf("%s is %v, want %d", series, got, want)
		}
	}
	profile, err := harness.Fetch(http.DefaultClient, "http://"+s.Pprof+"/debug/pprof/goroutine?debug=1", nil)
	if !strings.HasPrefix(profile.Body, "goroutine profile") || s.Get(t, "/debug/pprof/").Status != http.StatusNotFound {
		t.Errorf("pprof must be served on its own address and on no other: %v", err)
	}

	harness.Check(t, s.Stop(sigterm))
	binaryID, _ := hex.DecodeString(traceID)
	for _, want := range []string{"editor", "krmd.v1.KRMService/Sort", string(binaryID), "job-7", "KEY_NOT_FOUND"} {
		if !strings.Contains(traces(), want) {
			t.Errorf("the traces lack %q", want)
		}
	}
}

func TestAPlantedSecretIsInNoLogMetricTraceOrError(t *testing.T) {
	t.Parallel()
	const secret = "hunter2hunter2"
	variable, traces := collectTraces(t)
	w := serveWebhook(t, "- patch: {edits: [{enforce: {path: p, value: x}}]}", fillable(variable, "--log-level=debug", "--queue-wait=0", "--max-edits=3")...)
	guarded := programs.Serve(t, variable, "--log-level=debug", "--token-file="+writeFile(t, secret+"!"))

	list := func(text string) string { return fmt.Sprintf(`"resourceList": %q`, text) }
	resource := "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nlist: [SECRET]\np: SECRET\n"
	edits := func(text string) string { return list(resource) + `, "edits": [` + text + `]` }
	cel := func(expression string) string {
		return edits(fmt.Sprintf(`{"custom": {"path": "p", "expression": %q, "value": "SECRET"}}`, expression))
	}
	template := func(text string) string {
		return fmt.Sprintf(`"entry": "a", "files": {"a": %q}`, "tosca_definitions_version: tosca_simple_yaml_1_0\n"+text)
	}
	var seen strings.Builder
	reasons := map[apierror.Reason]bool{}
	provoke := func(s *harness.Server, reason apierror.Reason, route, fields string) {
		t.Helper()
		reply := s.Post(t, "/v1/"+route, strings.ReplaceAll("{"+fields+"}", "SECRET", secret), "Authorization", "Bearer "+secret)
		wantReason(t, refusalOf(reply), reason)
		reasons[reason] = true
		fmt.Fprintln(&seen, reply)
	}
	for _, c := range []struct {
		reason        apierror.Reason
		route, fields string
	}{
		{apierror.InvalidRequest, "patch", edits(`{"upsert": "SECRET"}`)},
		{apierror.InvalidRequest, "patch", edits(`{"upsert": {"path": "p", "value": SECRET}}`)},
		{apierror.InvalidRequest, "patch", edits(`{"jsonPatch": {"patch": ["SECRET"]}}`)},
		{apierror.InvalidRequest, "run", list(resource) + `, "steps": [{"secret": {"name": "s", "data": {"a": ["SECRET"]}}}]`},
		{apierror.InvalidDocument, "sort", list(resource + "q: 'SECRET\n")},
		{apierror.InvalidDocument, "sort", list(resource + "q: *SECRET\n")},
		{apierror.InvalidDocument, "sort", list(resource + "q: SECRET: SECRET\n")},
		{apierror.InvalidDocument, "sort", list(resource + "q: {{ SECRET }}\n")},
		{apierror.NotAResourceList, "sort", list("SECRET")},
		{apierror.InvalidPath, "patch", edits(`{"upsert": {"path": "a[", "value": "SECRET"}}`)},
		{apierror.InvalidExpression, "patch", cel("int(self)")},
		{apierror.InvalidExpression, "patch", cel("{'a': 1}[self]")},
		{apierror.InvalidExpression, "patch", cel("timestamp(value)")},
		{apierror.InvalidExpression, "patch", cel("'a'.matches('(' + self)")},
		{apierror.InvalidOperation, "parse-operation", `"operation": {"implementation": {"primary": "a", "dependencies": ["p > SECRET", "p.q > SECRET"]}}`},
		{apierror.UnknownPlugin, "parse-operation", `"operation": {"implementation": "a > b", "inputs": {"p": "SECRET"}}, "declaredPlugins": {}`},
		{apierror.InvalidTemplate, "parse-template", template("topology_template: {node_templates: {n: SECRET}}")},
		{apierror.KeyExists, "patch", edits(`{"insert": {"path": "p", "value": "SECRET"}}`)},
		{apierror.KeyNotFound, "patch", edits(`{"update": {"path": "q", "value": "SECRET"}}`)},
		{apierror.IndexOutOfRange, "patch", edits(`{"upsert": {"path": "list.5", "value": "SECRET"}}`)},
		{apierror.TypeMismatch, "patch", edits(`{"append": {"path": "p", "value": "SECRET"}}`)},
		{apierror.TypeMismatch, "patch", edits(`{"strategicMerge": {"patch": {"metadata": "SECRET"}}}`)},
		{apierror.NoMatch, "patch", edits(`{"selector": {"kind": "Pod"}, "requireMatch": true, "upsert": {"path": "p", "value": "SECRET"}}`)},
		{apierror.Conflict, "patch", edits(`{"enforce": {"path": "p", "value": "SECRET2"}}`)},
		{apierror.Conflict, "patch", edits(`{"jsonPatch": {"patch": [{"op": "test", "path": "/p", "value": "SECRET2"}]}}`)},
		{apierror.Encrypted, "patch", list(resource+"q: ENC[SECRET]\nsops: {mac: x}\n") + `, "edits": [{"upsert": {"path": "q", "value": "SECRET"}}]`},
		{apierror.Denied, "apply-defaults", `"profile": "aerospike", "resourceList": ` + strings.Replace(cluster(""), `"namespaces"`, `"service":{"node-id":"SECRET"},"namespaces"`, 1)},
		{apierror.LimitExceeded, "patch", edits(strings.Repeat(`{"upsert": {"path": "p", "value": "SECRET"}},`, 3) + `{"reject": {"path": "p"}}`)},
	} {
		provoke(w.Server, c.reason, c.route, c.fields)
	}
	fmt.Fprintln(&seen, w.review(t, "/v1/admit", "CREATE", `{"p": "`+secret+`"}`))
	provoke(guarded, apierror.Unauthenticated, "sort", list(resource))
	holder := fill(t, w.Server)
	provoke(w.Server, apierror.Overloaded, "sort", list(resource+comment(50_000)))
	harness.Check(t, holder.Close())

	// Every series is there from the start, so keep only those that have counted something.
	metrics := regexp.MustCompile(`(?m)^.* 0$`).ReplaceAllString(w.Get(t, "/metrics").Body, "")
	harness.Check(t, w.Stop(sigterm))
	harness.Check(t, guarded.Stop(sigterm))
	for name, text := range map[string]string{"errors": seen.String(), "logs": w.Log() + guarded.Log(), "traces": traces(), "metrics": metrics} {
		if at := strings.Index(text, "hunter2"); at >= 0 {
			t.Errorf("the %s show the secret: %q", name, text[max(at-200, 0):at+7])
		}
		for reason := range reasons {
			if !strings.Contains(text, string(reason)) && (name != "metrics" || reason != apierror.Unauthenticated) {
				t.Errorf("the %s lack %s, so they prove nothing about it", name, reason)
			}
		}
	}
}
