package server_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

// wantPatch fails unless the pipeline allows an object with a patch. more holds other fields of the request, each after a comma.
func (w webhook) wantPatch(t *testing.T, operation, object, more, want string) {
	t.Helper()
	v, err := w.send(t, "/v1/admit", reviewOf(operation, object+more))
	harness.Check(t, err)
	if !v.Allowed || string(v.Patch) != want {
		t.Errorf("%.300s%.300s:\ngot  %v %.300s\nwant %s", object, more, v.Status, v.Patch, want)
	}
}

func TestTheWebhooksLeaveSubresourcesAlone(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- patch: {edits: [enforce: {path: kind, value: Allowed}]}")
	for _, route := range []string{"/v1/admit", aerospikeRoute} {
		for subresource, allowed := range map[string]bool{"": false, "status": true, "scale": true} {
			v := w.review(t, route, "UPDATE", cluster(`{"id":0},{"id":1}`)+`,"subResource":"`+subresource+`"`)
			if v.Allowed != allowed || v.Patch != nil {
				t.Errorf("%s, %q: got %+v", route, subresource, v)
			}
		}
	}
}

func TestAnObjectIsInTheNamespaceOfItsRequest(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- patch: {edits: [{selector: {namespace: shop}, upsert: {path: metadata.labels.a, value: b}}]}")
	const labelled = `[{"op":"add","path":"/metadata/labels","value":{"a":"b"}}]`
	for object, want := range map[string]string{
		`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p"}}`:          labelled,
		`{"apiVersion":"v1","kind":"Pod","metadata":{ }}`:                   labelled,
		`{"apiVersion":"v1","kind":"Pod","metadata":{"namespace": "" }}`:    labelled,
		`{"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"other"}}`: "",
		`{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"shop"}}`: "",
		`{"apiVersion":"v1","kind":"Pod"}`:                                  `[{"op":"add","path":"/metadata","value":{"namespace":"shop","labels":{"a":"b"}}}]`,
	} {
		w.wantPatch(t, "CREATE", object, `,"namespace":"shop"`, want)
	}
	w.wantPatch(t, "CREATE", `{"apiVersion":"v1","kind":"Pod"}`, `,"namespace":"other"`, "")
}

func TestNamePatternIsTriedOnGenerateName(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, `- patch: {edits: [
  {selector: {namePattern: web-*}, upsert: {path: web, value: 1}},
  {selector: {not: {namePattern: web-*}}, upsert: {path: other, value: 1}},
  {selector: {name: web-}, upsert: {path: exact, value: 1}}]}`)
	for _, c := range [][2]string{
		{`"generateName":"web-"`, "web"},
		{`"generateName":"db-"`, "other"},
		{`"generateName":"web-","name":"db"`, "other"},
		{`"generateName":"db-","name":"web-1"`, "web"},
	} {
		w.wantPatch(t, "CREATE", `{"apiVersion":"a.io/v1","kind":"A","metadata":{`+c[0]+`}}`, "", `[{"op":"add","path":"/`+c[1]+`","value":1}]`)
	}
}

func TestAnUpdateIsNotPatchedWhereItIsImmutable(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, `- patch: {edits: [
  {selector: {kinds: [Job, Pod]}, setDefault: {path: '..containers[*].workingDir', value: /w}},
  {selector: {kinds: [Job, Pod]}, upsert: {path: '..containers[*].image', value: pinned}},
  {selector: {kind: Job}, setDefault: {path: spec.ttlSecondsAfterFinished, value: 9}},
  {selector: {kind: ConfigMap}, upsert: {path: data.a, value: b}},
  {selector: {kind: Service}, setDefault: {path: spec.loadBalancerClass, value: a.io/inner}},
  {selector: {kind: Deployment}, upsert: {path: spec.selector.matchLabels.app, value: new}},
  {selector: {kind: Deployment}, merge: {path: spec.template.metadata.labels, value: {app: new, team: a}}}]}`)
	object := func(apiVersion, kind, rest string) string {
		return fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":"a"},%s}`, apiVersion, kind, rest)
	}
	job := func(apiVersion, container string) string {
		return object(apiVersion, "Job", `"spec":{"template":{"spec":{"containers":[{`+container+`}]}}}`)
	}
	pod := func(image string) string { return object("v1", "Pod", `"spec":{"containers":[{"image":"`+image+`"}]}`) }
	service := func(kind string) string { return object("v1", "Service", `"spec":{"type":"`+kind+`"}`) }
	const (
		ttl       = `{"op":"add","path":"/spec/ttlSecondsAfterFinished","value":9}]`
		pinned    = `"image":"pinned"`
		selection = `"spec":{"selector":{"matchLabels":{"app":"old"}},"template":{"metadata":{"labels":{"app":"old"}}}}`
	)
	for name, c := range map[string]struct{ stored, current, want string }{
		"a Job keeps its template":      {current: job("batch/v1", pinned), want: "[" + ttl},
		"white space is no change":      {job("batch/v1", pinned), strings.ReplaceAll(job("batch/v1", pinned), ":", ": "), "[" + ttl},
		"a Pod keeps its image":         {current: pod("old")},
		"a Pod gets another image":      {pod("old"), pod("new"), `[{"op":"add","path":"/spec/containers/0/image","value":"pinned"}]`},
		"a ConfigMap is immutable":      {current: object("v1", "ConfigMap", `"immutable":true`)},
		"a ConfigMap is not":            {current: object("v1", "ConfigMap", `"data":{}`), want: `[{"op":"add","path":"/data/a","value":"b"}]`},
		"a Service keeps its type":      {current: service("LoadBalancer")},
		"a Service gets another type":   {service("ClusterIP"), service("LoadBalancer"), `[{"op":"add","path":"/spec/loadBalancerClass","value":"a.io/inner"}]`},
		"a selector must go on fitting": {current: object("apps/v1", "Deployment", selection), want: `[{"op":"add","path":"/spec/template/metadata/labels/team","value":"a"}]`},
		"the first manifest is sent again": {
			job("batch/v1", pinned+`,"workingDir":"/w"`), job("batch/v1", pinned),
			`[{"op":"add","path":"/spec/template/spec/containers/0/workingDir","value":"/w"},` + ttl,
		},
		"the Job is of another group": {
			current: job("a.io/v1", pinned),
			want:    `[{"op":"add","path":"/spec/template/spec/containers","value":[{"image":"pinned","workingDir":"/w"}]},` + ttl,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w.wantPatch(t, "UPDATE", c.current, `,"oldObject":`+cmp.Or(c.stored, c.current), c.want)
		})
	}
}

func TestUpdatesDoNotPileUpAnEdit(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, `- patch: {edits: [
  {custom: {path: 'parts[*].image', expression: "'mirror/' + self"}},
  {append: {path: args, value: -v}},
  {setDefault: {path: team, value: a}}]}`)
	object := func(image string) string {
		return `{"apiVersion":"a.io/v1","kind":"A","args":["-v"],"parts":[{"image":"mirror/a"},{"image":"` + image + `"}]}`
	}
	const team = `{"op":"add","path":"/team","value":"a"}]`
	stored := `,"oldObject":` + object("mirror/b")
	w.wantPatch(t, "UPDATE", object("mirror/b"), stored, "["+team)
	w.wantPatch(t, "UPDATE", object("new"), `,"oldObject":{"args":["-v"],"parts":[{"image":"mirror/a"}]}`,
		`[{"op":"add","path":"/parts/1/image","value":"mirror/new"},`+team)
	w.wantPatch(t, "UPDATE", object("c"), stored, `[{"op":"add","path":"/parts/1/image","value":"mirror/c"},`+team)
}

func TestAReviewOutgrowsThePoolOfTheWebhooks(t *testing.T) {
	t.Parallel()
	// This is an eighth of the memory of deploy/, and of the API server's largest request, in the densest JSON that there is.
	w := serveWebhook(t, "- patch: {edits: [upsert: {path: spec.a, value: 1}]}", "--memory-limit=128Mi")
	dense := func(bytes int) string {
		return `{"apiVersion":"a.io/v1","kind":"A","spec":{"zeros":[0` + strings.Repeat(",0", bytes/2) + `]}}`
	}
	const largest = 3 << 20 / 8
	w.wantPatch(t, "UPDATE", dense(largest), `,"oldObject":`+dense(largest), `[{"op":"add","path":"/spec/a","value":1}]`)
	w.Await(t, harness.ReservedBytes, isZero)
	_, err := w.send(t, "/v1/admit", reviewOf("CREATE", dense(2*largest)))
	wantReason(t, err, apierror.LimitExceeded, "memory-limit")
	w.Await(t, harness.ReservedBytes, isZero)
}
