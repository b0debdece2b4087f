package server_test

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-json-experiment/json"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
)

// described is a server with the OpenAPI 3 description that it serves.
type described struct {
	*harness.Server
	api *openapi3.T
}

func describe(t *testing.T, s *harness.Server) described {
	t.Helper()
	api, err := openapi3.NewLoader().LoadFromData([]byte(s.Get(t, "/openapi.v3.json").Body))
	harness.Check(t, err)
	return described{s, api}
}

// call makes a call, and fails unless the description foresees its answer. It also returns what the description has against the request.
func (d described) call(t *testing.T, target, body string, headers ...string) (harness.Reply, error) {
	t.Helper()
	headers = append([]string{contentType, "application/json"}, headers...)
	reply := d.Post(t, target, body, headers...)

	request := httptest.NewRequest(http.MethodPost, target, strings.NewReader(body))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	item := d.api.Paths.Value(request.URL.Path)
	// The validator would parse YAML as data, where krmd takes it as text. So only the media type of such a body is checked.
	isText := func(header http.Header, forms openapi3.Content) bool {
		form := forms.Get(header.Get(contentType))
		return form != nil && form.Schema.Value.Format == "binary"
	}
	asked := &openapi3filter.RequestValidationInput{
		Request: request,
		Route:   &routers.Route{Spec: d.api, PathItem: item, Method: http.MethodPost, Operation: item.Post},
		Options: &openapi3filter.Options{
			AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
			ExcludeRequestBody: isText(request.Header, item.Post.RequestBody.Value.Content),
		},
	}
	foreseen := item.Post.Responses.Status(reply.Status)
	if foreseen == nil {
		t.Fatalf("%s answers with %d, which is not described", target, reply.Status)
	}
	err := openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: asked, Status: reply.Status, Header: reply.Header, Body: io.NopCloser(strings.NewReader(reply.Body)),
		Options: &openapi3filter.Options{ExcludeResponseBody: isText(reply.Header, foreseen.Value.Content)},
	})
	if err != nil {
		t.Errorf("the answer of %s is not as described: %.1000v", target, err)
	}
	for name := range reply.Header {
		isGeneral := slices.Contains([]string{contentType, "Content-Length", "Date", "Vary"}, name)
		isDescribed := slices.ContainsFunc(slices.Collect(maps.Keys(foreseen.Value.Headers)), func(known string) bool { return strings.EqualFold(known, name) })
		if !isGeneral && !isDescribed {
			t.Errorf("%s answers with the header %s, which is not described", target, name)
		}
	}
	if refusal, ok := errors.AsType[*apierror.Error](refusalOf(reply)); ok && !strings.Contains(*foreseen.Value.Description, string(refusal.Reason)) {
		t.Errorf("the description of %d lacks %s", reply.Status, refusal.Reason)
	}
	return reply, openapi3filter.ValidateRequest(context.Background(), asked)
}

func TestBothDescriptionsHaveTheRoutesAndTheBearerScheme(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t))
	harness.Check(t, d.api.Validate(context.Background()))
	if d.api.Paths.Len() != len(krmdv1.KRMService_ServiceDesc.Methods) || d.api.Components.SecuritySchemes["bearer"].Value.Scheme != "bearer" {
		t.Errorf("got the routes %v and the schemes %v", d.api.Paths.InMatchingOrder(), d.api.Components.SecuritySchemes)
	}
	var v2 struct {
		Security []map[string][]string        `json:"security"`
		Schemes  map[string]map[string]string `json:"securityDefinitions"`
	}
	harness.Check(t, json.Unmarshal([]byte(d.Get(t, "/openapi.json").Body), &v2))
	if v2.Schemes["bearer"]["name"] != "Authorization" || v2.Security[0]["bearer"] == nil || d.api.Security[0]["bearer"] == nil {
		t.Errorf("got the security %+v and %v", v2, d.api.Security)
	}
}

func TestRecordedCasesAreAsOpenAPIDescribes(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t))
	for _, recorded := range recordedCases(t) {
		reply, objection := d.call(t, recorded.Route, string(recorded.Request))
		if reply.Status == http.StatusOK && objection != nil {
			t.Errorf("%s succeeds, but the description forbids it: %.600v", recorded.Name, objection)
		}
	}
}

func TestOpenAPIAndTheServerAgreeOnWhatIsRequired(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t))
	edit := func(text string) string {
		return `{"resourceList": {"apiVersion": "v1", "kind": "A"}, "edits": [` + text + `]}`
	}
	for _, c := range []struct {
		route, body string
		valid       bool
	}{
		{"/v1/patch", edit(`{"upsert": {"path": "a", "value": null}}`), true},
		{"/v1/patch", edit(`{"upsert": {"path": "a", "value": 18446744073709551617}}`), true},
		{"/v1/diff", `{"files": [{"name": "a", "after": "a: 1"}]}`, true},
		{"/v1/patch", edit(`{"upsert": {"path": "a"}}`), false},
		{"/v1/patch", edit(`{}`), false},
		{"/v1/patch", edit(`{"reject": {"path": "a?"}, "upsert": {"path": "a", "value": 1}}`), false},
		{"/v1/patch", edit(`{"setFilename": {"filename": "a", "index": 4294967296}}`), false},
		{"/v1/sort", `{}`, false},
		{"/v1/parse-operation", `{"resources": {"resourceList": ""}}`, false},
		{"/v1/parse-operation", `{"operation": "a", "interfaceName": "a", "operationName": "a", "actor": {}}`, false},
		{"/v1/run", `{"resourceList": "", "steps": [{"applyDefaults": {}}]}`, false},
		{"/v1/sort", `{"resourceList": 1}`, false},
		{"/v1/filter", `{"resourceList": []}`, false},
		{"/v1/diff", `{"files": [{"after": "a: 1"}]}`, false},
	} {
		reply, objection := d.call(t, c.route, c.body)
		if (reply.Status == http.StatusOK) != c.valid || (objection == nil) != c.valid {
			t.Errorf("%s: the server says %s and the description %.300v", c.body, reply.Body, objection)
		}
	}
}

// eachRequired calls visit for each field that a value has and its schema requires.
func eachRequired(schema *openapi3.SchemaRef, value any, visit func(name string, object map[string]any, field string)) {
	for _, part := range schema.Value.AllOf {
		eachRequired(part, value, visit)
	}
	if list, isList := value.([]any); isList && schema.Value.Items != nil {
		for _, element := range list {
			eachRequired(schema.Value.Items, element, visit)
		}
	}
	object, _ := value.(map[string]any)
	for field, property := range schema.Value.Properties {
		if inner, has := object[field]; has {
			eachRequired(property, inner, visit)
			if slices.Contains(schema.Value.Required, field) {
				visit(schema.Ref+"."+field, object, field)
			}
		}
	}
}

func TestARequestIsRefusedWithoutAFieldThatIsDescribedAsRequired(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t))
	checked := map[string]bool{}
	for _, recorded := range recordedCases(t) {
		var request map[string]any
		if recorded.Expect.Reason != "" || json.Unmarshal(recorded.Request, &request) != nil {
			continue
		}
		schema := d.api.Paths.Value(recorded.Route).Post.RequestBody.Value.Content.Get("application/json").Schema
		eachRequired(schema, request, func(name string, object map[string]any, field string) {
			if checked[name] {
				return
			}
			checked[name] = true
			value := object[field]
			delete(object, field)
			body, err := json.Marshal(request)
			harness.Check(t, err)
			object[field] = value
			if reply := d.Post(t, recorded.Route, string(body)); reply.Status != http.StatusBadRequest {
				t.Errorf("%s gives %d without %s", recorded.Name, reply.Status, name)
			}
		})
	}
	t.Logf("checked %d fields", len(checked))
	if len(checked) < 30 {
		t.Errorf("only %d fields are required", len(checked))
	}
}

func TestEveryDescribedQueryParameterIsTaken(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t))
	samples := map[string]string{"string": "a", "boolean": "true", "integer": "1", "array": "[]", "object": "{}"}
	checked := 0
	for route, item := range d.api.Paths.Map() {
		reply, _ := d.call(t, route, configMap, contentType, yamlType)
		takesYAML := item.Post.RequestBody.Value.Content.Get(yamlType) != nil
		if takesYAML == strings.Contains(reply.Body, "JSON request only") {
			t.Errorf("the description and the server disagree on whether %s takes YAML", route)
		}
		for _, p := range item.Post.Parameters {
			if p.Value.In != "query" {
				continue
			}
			schema := p.Value.Schema
			if schema == nil {
				schema = p.Value.Content.Get("application/json").Schema
			}
			sample := "{}"
			if types := schema.Value.Type.Slice(); len(types) > 0 {
				sample = samples[types[0]]
			}
			if strings.HasSuffix(p.Value.Name, ".annotations") {
				sample = "{a: b}"
			}
			// The sample may make no sense, but the gateway must pass it on.
			reply, _ := d.call(t, route+"?"+p.Value.Name+"="+url.QueryEscape(sample), configMap, contentType, yamlType)
			if strings.Contains(reply.Body, "query parameter") || strings.Contains(reply.Body, "not both") {
				t.Errorf("%s?%s: %s", route, p.Value.Name, reply.Body)
			}
			checked++
		}
	}
	if checked < 100 {
		t.Errorf("only %d parameters are described", checked)
	}
}

func TestRawBodiesAreAsOpenAPIDescribes(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t))
	for target, want := range map[string]string{
		`/v1/patch?edits=[{"selector":{"kind":"Pod"},"reject":{"path":"a"}}]`: yamlType,
		`/v1/filter?keep.kinds=Pod&keep.kinds=Service&keep.not={"name":"a"}`:  yamlType,
		`/v1/run?diff=true&steps=[{"sort":{}}]`:                               "text/x-diff",
		`/v1/get?path=kind&selector.annotations={"a.io/b":"c"}`:               "application/json",
		`/v1/parse-operation?resources.path=metadata.name`:                    "application/json",
	} {
		reply, objection := d.call(t, target, stream, contentType, yamlType)
		if reply.Status != http.StatusOK || objection != nil || !strings.HasPrefix(reply.Header.Get(contentType), want) {
			t.Errorf("%s: got %+v, and the description says %v", target, reply, objection)
		}
		route, query, _ := strings.Cut(target, "?")
		for pair := range strings.SplitSeq(query, "&") {
			name, _, _ := strings.Cut(pair, "=")
			if d.api.Paths.Value(route).Post.Parameters.GetByInAndName("query", name) == nil {
				t.Errorf("%s of %s is not described", name, route)
			}
		}
	}
}

func TestErrorsAreAsOpenAPIDescribes(t *testing.T) {
	t.Parallel()
	d := describe(t, programs.Serve(t, fillable("--queue-wait=0", "--max-depth=8")...))
	want := func(d described, status int, target, body string, headers ...string) {
		t.Helper()
		if reply, _ := d.call(t, target, body, append(headers, contentType, yamlType)...); reply.Status != status {
			t.Errorf("got %d %s, want %d", reply.Status, reply.Body, status)
		}
	}
	want(d, http.StatusBadRequest, "/v1/sort", "a: [")
	want(d, http.StatusRequestEntityTooLarge, "/v1/sort", configMap+"a: [[[[[[[[[[[]]]]]]]]]]]\n")
	want(d, http.StatusUnsupportedMediaType, "/v1/sort", configMap, "Content-Encoding", "br")
	want(d, http.StatusGatewayTimeout, "/v1/sort", configMap, "Grpc-Timeout", "1n")
	holder := fill(t, d.Server)
	want(d, http.StatusServiceUnavailable, "/v1/sort", configMap+comment(50_000))
	harness.Check(t, holder.Close())

	guarded := described{programs.Serve(t, "--token-file="+writeFile(t, "token")), d.api}
	want(guarded, http.StatusUnauthorized, "/v1/sort", configMap)
	want(guarded, http.StatusOK, "/v1/sort", configMap, "Authorization", "Bearer token")
	if reply := guarded.Get(t, "/openapi.v3.json"); reply.Status != http.StatusUnauthorized {
		t.Errorf("the description is served without a token: %d", reply.Status)
	}
}
