package server_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/tests/internal/harness"
)

const (
	aerospikeRoute = "/mutate-asdb-aerospike-com-v1-aerospikecluster"
	pipelineHeader = "apiVersion: krmd/v1\nkind: Pipeline\nmetadata: {name: policy}\nsteps:\n"
)

type webhook struct {
	*harness.Server
	identity *harness.Identity
}

// serveWebhook starts krmd with steps, a YAML list, at /v1/admit.
func serveWebhook(t *testing.T, steps string, args ...string) webhook {
	id := harness.NewIdentity(t, t.TempDir())
	args = append(args, "--admission-addr=127.0.0.1:0", "--admission-tls-cert="+id.Cert, "--admission-tls-key="+id.Key,
		"--admission-pipeline="+writeFile(t, pipelineHeader+steps))
	return webhook{Server: programs.Serve(t, args...), identity: id}
}

type verdict struct {
	UID       string `json:"uid"`
	Allowed   bool   `json:"allowed"`
	Patch     []byte `json:"patch"`
	PatchType string `json:"patchType"`
	Status    struct {
		Message string `json:"message"`
	} `json:"status"`
}

func reviewOf(operation, object string) string {
	return fmt.Sprintf(`{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"u1","operation":%q,"object":%s}}`, operation, object)
}

// send returns the verdict on a body. It returns an error if the answer holds no verdict.
func (w webhook) send(t *testing.T, route, body string) (verdict, error) {
	t.Helper()
	reply, err := harness.Fetch(w.identity.HTTPClient(nil), "https://"+w.Admission+route, []byte(body))
	if err := errors.Join(err, refusalOf(reply)); err != nil {
		return verdict{}, err
	}
	var review struct {
		Response verdict `json:"response"`
	}
	harness.Check(t, json.Unmarshal([]byte(reply.Body), &review))
	if v := review.Response; v.UID != "u1" || (v.PatchType == "JSONPatch") != (len(v.Patch) > 0) {
		t.Fatalf("the API server would refuse %s", reply.Body)
	}
	return review.Response, nil
}

func (w webhook) review(t *testing.T, route, operation, object string) verdict {
	t.Helper()
	v, err := w.send(t, route, reviewOf(operation, object))
	harness.Check(t, err)
	return v
}

func TestAdmitAnswersWithThePipelinesPatch(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, `- patch: {edits: [
  {selector: {kind: Pod}, setDefault: {path: 'metadata.labels."a.io/b~"', value: x}},
  {selector: {kind: Pod}, reject: {path: 'spec.hostPID?'}},
  {selector: {kind: Pod}, enforce: {path: spec.hostNetwork, value: false}}]}`)
	pod := func(labels, spec string) string {
		return `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p","labels":{` + labels + `}},"spec":{` + spec + `}}`
	}
	for object, want := range map[string]string{
		pod("", `"hostPID":true`): `[{"op":"add","path":"/metadata/labels/a.io~1b~0","value":"x"},` +
			`{"op":"remove","path":"/spec/hostPID"},{"op":"add","path":"/spec/hostNetwork","value":false}]`,
		pod(`"a.io/b~":"y"`, `"hostNetwork":false`):                          "",
		`{"apiVersion":"a.io/v1","kind":"PodList","items":[{"kind":"Pod"}]}`: "",
		"null": "",
	} {
		if v := w.review(t, "/v1/admit", "CREATE", object); !v.Allowed || string(v.Patch) != want {
			t.Errorf("%s: got %v %s %s, want %s", object, v.Allowed, v.Status, v.Patch, want)
		}
	}
	v := w.review(t, "/v1/admit", "CREATE", pod("", `"hostNetwork":true`))
	if v.Allowed || v.Patch != nil || !strings.Contains(v.Status.Message, "spec.hostNetwork") || strings.Contains(v.Status.Message, "line") {
		t.Errorf("got %+v, want a denial that names the key", v)
	}
	_, err := w.send(t, "/v1/admit", "{}")
	wantReason(t, err, apierror.InvalidRequest, "AdmissionReview")
}

func cluster(racks string) string {
	return `{"apiVersion":"asdb.aerospike.com/v1","kind":"AerospikeCluster","metadata":{"name":"db","namespace":"n"},"spec":{"size":1,` +
		`"rackConfig":{"racks":[` + racks + `]},"aerospikeConfig":{"namespaces":[{"name":"m"}],` +
		`"network":{"service":{"port":3000},"heartbeat":{"port":3002},"fabric":{"port":3001}}}}}`
}

func TestAerospikeWebhookLabelsOnCreateOnly(t *testing.T) {
	t.Parallel()
	w := serveWebhook(t, "- sort: {}")
	for operation, labelled := range map[string]bool{"CREATE": true, "UPDATE": false} {
		v := w.review(t, aerospikeRoute, operation, cluster(""))
		if patch := string(v.Patch); !v.Allowed || !strings.Contains(patch, "/spec/maxUnavailable") || strings.Contains(patch, "/metadata/labels") != labelled {
			t.Errorf("%s: got %v %s", operation, v.Status, v.Patch)
		}
	}
	if v := w.review(t, aerospikeRoute, "CREATE", cluster(`{"id":0},{"id":1}`)); v.Allowed || !strings.HasPrefix(v.Status.Message, "AerospikeCluster n/db") {
		t.Errorf("got %+v, want a denial that starts with the resource", v)
	}
}
