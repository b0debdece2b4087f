package server_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/tests/internal/harness"
	"github.com/krmd/krmd/tests/internal/workload"
)

const (
	webService = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n  annotations:\n    a.io/b: c\n"
	stream     = webService + "---\n" + configMap
)

func TestRawBodiesTakeTheirFieldsFromTheQuery(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	sorted := configMap + "---\n" + webService
	for route, want := range map[string]string{
		"/v1/sort":                                   sorted,
		"/v1/sort?order=uninstall&byName":            stream,
		"/v1/sort?kinds=ConfigMap,Service":           sorted,
		"/v1/sort?kinds=Service&kinds=ConfigMap":     stream,
		"/v1/filter?keep.kind=Service":               webService,
		"/v1/filter?keep.kinds=Pod,Service":          webService,
		"/v1/filter?keep.kinds=A&keep.kinds=Service": webService,
		"/v1/filter?delete.not.namePattern=w*":       webService,
		"/v1/filter?keep.annotations.a.io/b=c":       webService,
		"/v1/filter?delete.api_version=v1":           "",
		"/v1/apply-defaults?profile=aerospike":       stream,
		"/v1/run?steps=[{sort:+{}}]":                 sorted,
		"/v1/filter?keep=" + url.QueryEscape("{}"):   stream,
		"/v1/patch?edits=" + url.QueryEscape("- selector: {name: a}\n  upsert:\n    path: mode\n    value: 0644 # c"): stream + "mode: 0644 # c\n",
		"/v1/patch?edits=" + url.QueryEscape("[{selector: {name: a}, upsert: {path: data.n, value: '1'}}]"):           stream + "data:\n  \"n\": \"1\"\n",
	} {
		reply := s.Post(t, route, stream, contentType, "text/yaml; charset=utf-8")
		if reply.Body != want || reply.Header.Get(contentType) != yamlType {
			t.Errorf("%s: got %s\n%s\nwant\n%s", route, reply.Header.Get(contentType), reply.Body, want)
		}
	}
	reply := s.Post(t, "/v1/patch?edits="+url.QueryEscape("[{selector: {kind: Pod}, reject: {path: a}}]"), stream, contentType, yamlType)
	if warning := reply.Header.Get("Warning"); reply.Body != stream || !strings.HasPrefix(warning, `299 - "`) || !strings.Contains(warning, "matched no resource") {
		t.Errorf("an edit that matches nothing gave %+v", reply)
	}
}

func TestMistypedRequestsAreRefusedByName(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	for _, c := range []struct{ route, mediaType, body, mention string }{
		{"/v1/filter?keep.knid=Service", yamlType, stream, "knid"},
		{"/v1/filter?delete.kind=A&delete.name=", yamlType, stream, "name is empty"},
		{"/v1/patch?edits=[{selector:+{name:+},+reject:+{path:+a}}]", yamlType, stream, "selector.name is empty"},
		{"/v1/filter?keep.kind=A&keep.kind=B", yamlType, stream, "more than once"},
		{"/v1/filter?keep.kind=A&delete.kind=B", yamlType, stream, "only one"},
		{"/v1/filter?keep={kind:+A}&keep.kind=B", yamlType, stream, "keep.kind"},
		{"/v1/sort?byName=perhaps", yamlType, stream, "byName"},
		{"/v1/sort?resourceList=x", yamlType, stream, "resourceList"},
		{"/v1/patch?edits=[", yamlType, stream, "edits"},
		{"/v1/parse-template", yamlType, stream, "JSON"},
		{"/v1/sort?order=uninstall", "", `{"resourceList": ""}`, "order"},
		{"/v1/sort", "application/x-www-form-urlencoded", stream, "Content-Type: application/yaml"},
		{"/v1/sort", "", `{"apiVersion": "v1", "kind": "Pod"}`, "resourceList"},
		{"/v1/sort", "", "", "JSON"},
	} {
		t.Run(c.route, func(t *testing.T) {
			wantReason(t, refusalOf(s.Post(t, c.route, c.body, contentType, c.mediaType)), apierror.InvalidRequest, c.mention)
		})
	}
	for route, want := range map[string]int{"/v1/patch": http.StatusMethodNotAllowed, "/v1/pacth": http.StatusNotFound} {
		if reply := s.Get(t, route); reply.Status != want || !strings.Contains(reply.Body, "POST") {
			t.Errorf("GET %s gave %+v", route, reply)
		}
	}

	later := &krmdv1.Selector{}
	later.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 99, protowire.BytesType), "x"))
	_, err := harness.Dial(t, s.GRPC).Filter(context.Background(),
		&krmdv1.FilterRequest{ResourceList: client.YAML(stream), Mode: &krmdv1.FilterRequest_Delete{Delete: later}})
	wantReason(t, err, apierror.InvalidRequest, "Selector", "99")
}

func TestUTF16IsAnsweredInUTF16(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	for _, shifts := range [][2]int{{0, 8}, {8, 0}} {
		encode := func(text string) string {
			var data []byte
			for _, unit := range utf16.Encode([]rune("\ufeff# ⛵🚢\n\n" + text)) {
				data = append(data, byte(unit>>shifts[0]), byte(unit>>shifts[1]))
			}
			return string(data)
		}
		if got := s.Post(t, "/v1/filter?keep.name=a", encode(stream), contentType, yamlType).Body; got != encode(configMap) {
			t.Errorf("got %q", got)
		}
	}
	wantReason(t, refusalOf(s.Post(t, "/v1/sort", configMap+"# caf\xe9\n", contentType, yamlType)), apierror.InvalidDocument, "line 5", "UTF-8")
}

func gzipped(t *testing.T, text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write([]byte(text))
	harness.Check(t, err)
	harness.Check(t, w.Close())
	return out.String()
}

func TestGzipWorksInBothDirections(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	list := workload.YAML(40)
	reply := s.Post(t, "/v1/filter?keep={}", gzipped(t, list), contentType, yamlType, "Content-Encoding", "gzip", "Accept-Encoding", "br, gzip;q=0.5")
	reader, err := gzip.NewReader(strings.NewReader(reply.Body))
	harness.Check(t, err)
	var answer bytes.Buffer
	_, err = answer.ReadFrom(reader)
	if err != nil || answer.String() != list {
		t.Errorf("REST gave another list: %v", err)
	}
	if s.Post(t, "/v1/filter?keep={}", list, contentType, yamlType, "Accept-Encoding", "gzip;q=0").Body != list {
		t.Error("REST compressed for a client that refuses gzip")
	}
	wantReason(t, refusalOf(s.Post(t, "/v1/sort", list, "Content-Encoding", "gzip")), apierror.InvalidRequest, "gzip")

	response, err := harness.Dial(t, s.GRPC, client.WithGzip()).Patch(context.Background(), patch(list, client.Reject("absent?")))
	if err != nil || client.Text(response.GetResourceList()) != list {
		t.Errorf("gRPC gave another list: %v", err)
	}
}

func TestOpenAPIDescribesDocumentsAsRESTCallersSendThem(t *testing.T) {
	t.Parallel()
	var api struct {
		Paths       map[string]struct{} `json:"paths"`
		Definitions map[string]struct {
			Description string `json:"description"`
			Type        string `json:"type"`
			Properties  map[string]struct {
				Ref string `json:"$ref"`
			} `json:"properties"`
		} `json:"definitions"`
	}
	harness.Check(t, json.Unmarshal([]byte(programs.Serve(t).Get(t, "/openapi.json").Body), &api))
	if len(api.Paths) != len(krmdv1.KRMService_ServiceDesc.Methods) {
		t.Errorf("the routes are %v", api.Paths)
	}
	for _, ref := range []string{api.Definitions["PatchRequest"].Properties["resourceList"].Ref, api.Definitions["Upsert"].Properties["value"].Ref} {
		if schema := api.Definitions[strings.TrimPrefix(ref, "#/definitions/")]; schema.Description == "" || schema.Type != "" || schema.Properties != nil {
			t.Errorf("%q is %+v, want a description and no type", ref, schema)
		}
	}
}

func TestARawBodyIsAnsweredWithItsDiffIfThatIsAsked(t *testing.T) {
	t.Parallel()
	route := "/v1/run?diff&steps=" + url.QueryEscape("[patch: {edits: [upsert: {path: x, value: 1}]}]")
	reply := programs.Serve(t).Post(t, route, "apiVersion: v1\nkind: A\n", contentType, yamlType)
	const want = "--- resourceList\n+++ resourceList\n@@ -1,2 +1,3 @@\n apiVersion: v1\n kind: A\n+x: 1\n"
	if reply.Body != want || !strings.HasPrefix(reply.Header.Get(contentType), "text/x-diff") {
		t.Errorf("got %s\n%s", reply.Header.Get(contentType), reply.Body)
	}
}
