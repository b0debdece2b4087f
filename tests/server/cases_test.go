package server_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	yaml "go.yaml.in/yaml/v2"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
)

// recordedCase is a document in testdata/cases. Its input is model-written. Its
// expectation is recorded from the program that basis names, or else follows the manual.
type recordedCase struct {
	Name    string         `json:"name"`
	Route   string         `json:"route"`
	Request jsontext.Value `json:"request"`
	Expect  expectation    `json:"expect"`
	// Allow holds the codes without which the request is refused as unsafe.
	Allow []string `json:"allow"`
}

type expectation struct {
	Reason    apierror.Reason `json:"reason"`
	Mentions  []string        `json:"mentions"`
	Hides     []string        `json:"hides"`
	Line      int             `json:"line"`
	Text      *string         `json:"text"`
	JSON      jsontext.Value  `json:"json"`
	Documents []any           `json:"documents"`
	Keeps     []string        `json:"keeps"`
	// Values are those of Get's matches.
	Values []any `json:"values"`
	// Files are the changed files by name, with null for one that was emptied.
	Files map[string]*string `json:"files"`
	// Finds are codes of findings, Warns are parts of warnings, and Quiet says that there are none.
	Finds []string `json:"finds"`
	Warns []string `json:"warns"`
	Quiet bool     `json:"quiet"`
	// Rendered, FileKeeps and Cleared are for an App: the documents of each file, a text that it must hold, and the folders.
	Rendered  map[string][]any  `json:"rendered"`
	FileKeeps map[string]string `json:"fileKeeps"`
	Cleared   []string          `json:"cleared"`
	// Lists are outcomes, operations and plugins, with only the fields that matter.
	Lists map[string][]map[string]any `json:",embed"`
}

// rpc calls one method in process and over gRPC. It returns nil if the request cannot be decoded into its message.
type rpc func(request []byte) (answers []string, errs []error)

func both[R any, Request interface {
	*R
	proto.Message
}, Response proto.Message](
	local func(context.Context, Request) (Response, error),
	remote func(context.Context, Request, ...grpc.CallOption) (Response, error),
) rpc {
	return func(text []byte) ([]string, []error) {
		request := Request(new(R))
		if restjson.Unmarshal(text, request) != nil {
			return nil, nil
		}
		first, localErr := local(context.Background(), request)
		second, remoteErr := remote(context.Background(), request)
		return []string{string(restjson.Marshal(first)), string(restjson.Marshal(second))}, []error{localErr, remoteErr}
	}
}

func TestRecordedCasesGetOneAnswerOnEveryTransport(t *testing.T) {
	t.Parallel()
	s := programs.Serve(t)
	svc := service.New(service.Limits{})
	c := harness.Dial(t, s.GRPC)
	rpcs := map[string]rpc{
		"/v1/patch": both(svc.Patch, c.Patch), "/v1/filter": both(svc.Filter, c.Filter), "/v1/sort": both(svc.Sort, c.Sort),
		"/v1/apply-defaults": both(svc.ApplyDefaults, c.ApplyDefaults), "/v1/run": both(svc.Run, c.Run),
		"/v1/get":             both(svc.Get, c.Get),
		"/v1/parse-operation": both(svc.ParseOperation, c.ParseOperation), "/v1/parse-template": both(svc.ParseTemplate, c.ParseTemplate),
		"/v1/render-app": both(svc.RenderApp, c.RenderApp),
	}
	for _, recorded := range recordedCases(t) {
		t.Run(recorded.Name, func(t *testing.T) {
			reply := s.Post(t, recorded.Route, string(recorded.Request))
			refusal := refusalOf(reply)
			recorded.Expect.check(t, reply.Body, refusal)
			answers, errs := rpcs[recorded.Route](recorded.Request)
			if answers == nil {
				wantReason(t, refusal, apierror.InvalidRequest)
			}
			for i, answer := range answers {
				if !reflect.DeepEqual(errs[i], refusal) || refusal == nil && answer+"\n" != reply.Body {
					t.Errorf("%s gave %s %#v\nREST gave %s", []string{"in process", "gRPC"}[i], answer, errs[i], reply.Body)
				}
			}
		})
	}
}

func (e *expectation) check(t *testing.T, body string, err error) {
	if e.Reason != "" {
		wantReason(t, err, e.Reason, e.Mentions...)
		for _, text := range e.Hides {
			if strings.Contains(body, text) {
				t.Errorf("the error shows %q", text)
			}
		}
		if refusal, _ := errors.AsType[*client.Error](err); e.Line > 0 && (refusal.Line < e.Line-1 || refusal.Line > e.Line+1) {
			t.Errorf("line %d, want about %d", refusal.Line, e.Line)
		}
		return
	}
	harness.Check(t, err)
	if e.Rendered != nil {
		e.checkRendered(t, body)
		return
	}
	var answer struct {
		ResourceList jsontext.Value   `json:"resourceList"`
		Lists        map[string][]any `json:",embed"`
	}
	harness.Check(t, json.Unmarshal([]byte(body), &answer))
	var text string
	if json.Unmarshal(answer.ResourceList, &text) != nil {
		text = string(answer.ResourceList)
	}
	if e.Text != nil && text != *e.Text {
		t.Errorf("got\n%s\nwant\n%s", text, *e.Text)
	}
	if e.JSON != nil {
		harness.Check(t, errors.Join(e.JSON.Format(), answer.ResourceList.Format()))
		if string(e.JSON) != string(answer.ResourceList) {
			t.Errorf("got\n%s\nwant\n%s", answer.ResourceList, e.JSON)
		}
	}
	if e.Documents != nil && !reflect.DeepEqual(documentsOf(t, text), e.Documents) {
		t.Errorf("got\n%v\nwant\n%v", documentsOf(t, text), e.Documents)
	}
	for _, kept := range e.Keeps {
		if !strings.Contains(text, kept) {
			t.Errorf("lost %q:\n%s", kept, text)
		}
	}
	if e.Values != nil {
		values := []any{}
		for _, match := range answer.Lists["matches"] {
			values = append(values, match.(map[string]any)["value"])
		}
		if !reflect.DeepEqual(values, e.Values) {
			t.Errorf("the values are %v, want %v", values, e.Values)
		}
	}
	e.checkFindings(t, body)
	e.checkFiles(t, body)
	for name, want := range e.Lists {
		got := answer.Lists[name]
		if len(got) != len(want) {
			t.Fatalf("%d %s, want %d", len(got), name, len(want))
		}
		for i := range want {
			wantFields(t, fmt.Sprintf("%s[%d]", name, i), got[i], want[i])
		}
	}
}

func (e *expectation) checkFindings(t *testing.T, body string) {
	var answer struct {
		Warnings []string `json:"warnings"`
		Findings []struct {
			Code string `json:"code"`
		} `json:"findings"`
	}
	harness.Check(t, json.Unmarshal([]byte(body), &answer))
	if len(answer.Findings) != len(answer.Warnings) || e.Quiet && len(answer.Findings) > 0 {
		t.Errorf("the findings are %v, and the warnings %q", answer.Findings, answer.Warnings)
	}
	found := map[string]bool{}
	for _, finding := range answer.Findings {
		found[finding.Code] = true
	}
	for _, code := range e.Finds {
		if !found[code] {
			t.Errorf("no finding %s among %v", code, answer.Findings)
		}
	}
	for _, text := range e.Warns {
		if !strings.Contains(strings.Join(answer.Warnings, "\n"), text) {
			t.Errorf("no warning mentions %q: %q", text, answer.Warnings)
		}
	}
}

func (e *expectation) checkFiles(t *testing.T, body string) {
	if e.Files == nil {
		return
	}
	var answer krmdv1.RunResponse
	harness.Check(t, restjson.Unmarshal([]byte(body), &answer))
	got := map[string]*string{}
	for _, file := range answer.GetFiles() {
		got[file.GetName()] = &file.Text
		if file.GetEmptied() {
			got[file.GetName()] = nil
		}
	}
	if !reflect.DeepEqual(got, e.Files) {
		t.Errorf("the files are %v", answer.GetFiles())
	}
}

// wantFields compares the fields that want names. An absent field equals an empty one.
func wantFields(t *testing.T, where string, message any, want map[string]any) {
	got, _ := message.(map[string]any)
	empty := func(value any) bool {
		v := reflect.ValueOf(value)
		return value == nil || v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
	}
	for key, value := range want {
		if inner, ok := value.(map[string]any); ok && len(inner) > 0 && key != "configuration" && key != "inputs" {
			wantFields(t, where+"."+key, got[key], inner)
		} else if !reflect.DeepEqual(got[key], value) && (!empty(value) || !empty(got[key])) {
			t.Errorf("%s.%s is %v, want %v", where, key, got[key], value)
		}
	}
}

// documentsOf reads a stream with the parser that Kubernetes uses, into the types that JSON has.
func documentsOf(t *testing.T, text string) []any {
	documents := []any{}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents
		}
		harness.Check(t, err)
		if document != nil {
			documents = append(documents, asJSON(document))
		}
	}
}

func asJSON(value any) any {
	switch value := value.(type) {
	case map[any]any:
		object := map[string]any{}
		for key, member := range value {
			object[fmt.Sprint(key)] = asJSON(member)
		}
		return object
	case []any:
		for i := range value {
			value[i] = asJSON(value[i])
		}
	case int:
		return float64(value)
	}
	return value
}
