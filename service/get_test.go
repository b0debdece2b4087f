package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestGetGivesLinePathAndValue(t *testing.T) {
	for _, c := range []struct{ name, path, text, want string }{
		{"inner places come in the order of the text", "..a.b", "a:\n  a:\n    b: 1\n  b: 2\n", "3 a.a.b 1\n4 a.b 2\n"},
		{"two searches give each place once", "..a..b", "a: {a: {b: 1}}\n", "1 a.a.b 1\n"},
		{"the line is that of the key", "a", "\na:\n\n  - 1\n", "2 a [1]\n"},
		{"a merged key has the line of its anchor", "b.k", "a: &a\n  k: 1\nb: {<<: *a}\n", "2 b.k 1\n"},
		{"of repeated keys the last counts", "..k", "a: {k: 1, k: 2}\n", "1 a.k 2\n"},
		{"a repeated key is given once", "a", "a: {k: 1, k: 2}\n", `1 a {"k":2}` + "\n"},
		{"null is a value", "l.k", "l: [{k: }, {}, 3]\n", "1 l[0].k null\n"},
		{"a literal scalar has lines", "c[yaml].b[yaml].k", "c: |\n  a: 1\n  b: |\n    k: 2\n", "4 c[yaml].b[yaml].k 2\n"},
		{"a quoted scalar has none", "c[yaml].b[yaml].k", "\n" + `c: "a: 1\nb: |\n  k: 2"`, "2 c[yaml].b[yaml].k 2\n"},
		{"a key may be spelled with escapes", "key", `"k\x65y": 1`, "1 key 1\n"},
		{"an empty string holds nothing", "c[yaml]", "c: ''\n", ""},
		{"no path is the document", "", "a: 1\n---\n- 2\n", `1  {"a":1}` + "\n3  [2]\n"},
		{"an empty file has no document", "", "# nothing\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			response, err := service.New(service.Limits{}).Get(t.Context(), &krmdv1.GetRequest{ResourceList: client.YAML(c.text), Path: c.path, Plain: true})
			var got strings.Builder
			for _, match := range response.GetMatches() {
				fmt.Fprintln(&got, match.GetLine(), match.GetPath(), match.GetValue().GetJson())
			}
			if err != nil || got.String() != c.want {
				t.Errorf("got %v\n%swant\n%s", err, got.String(), c.want)
			}
		})
	}
}

func TestLimitsCountWhatIsInsideStrings(t *testing.T) {
	svc := service.New(service.Limits{Depth: 8, AliasNodes: 50, ResultBytes: 1000})
	bomb := "a: &a [1, 1, 1, 1]\nb: &b [*a, *a, *a, *a]\nc: [*b, *b, *b, *b]\n"
	for _, c := range []struct{ name, text, path, limit string }{
		{"depth adds up", "a: {b: {c: {s: '[[[[[1]]]]]'}}}", "..s[yaml]", "max-depth"},
		{"strings in strings are levels", "s: ''", "s" + strings.Repeat("[base64]", 9), "max-depth"},
		{"aliases", "s: " + string(encoded(bomb)), "s[yaml]..k", "max-alias-nodes"},
		{"encoding grows the result", "s: ''", "s" + strings.Repeat("[base64]", 6), "max-result-bytes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edits := []*krmdv1.Edit{client.Upsert(c.path, strings.Repeat("x", 300))}
			_, err := svc.Patch(t.Context(), &krmdv1.PatchRequest{ResourceList: client.YAML(c.text), Edits: edits, Plain: true})
			if refusal := refusalOf(t, err); refusal.Reason != apierror.LimitExceeded || !strings.Contains(refusal.Message, c.limit) {
				t.Errorf("got %v, want the limit %s", err, c.limit)
			}
		})
	}
	t.Run("the matches of Get are its result", func(t *testing.T) {
		text := "s: &s " + strings.Repeat("x", 300) + "\nl: [*s, *s, *s, *s]\n"
		_, err := svc.Get(t.Context(), &krmdv1.GetRequest{ResourceList: client.YAML(text), Path: "l[*]", Plain: true})
		if refusalOf(t, err).Reason != apierror.LimitExceeded {
			t.Errorf("got %v", err)
		}
	})
}

func TestPlainJSONThatGainsADocumentIsAnsweredAsText(t *testing.T) {
	svc := service.New(service.Limits{})
	pipeline, err := svc.ParsePipeline(t.Context(), "pipeline", `{apiVersion: krmd/v1, kind: Pipeline, steps: [{add: {resources: "b: 2"}}]}`)
	if err != nil {
		t.Fatal(err)
	}
	input := &krmdv1.Document{Text: &krmdv1.Document_Json{Json: `{"a":1}`}}
	response, err := svc.Run(t.Context(), &krmdv1.RunRequest{ResourceList: input, Steps: pipeline.Steps(), Plain: true})
	if err != nil || response.GetResourceList().GetYaml() != `{"a":1}`+"\n"+`{"b":2}` {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestGetReadsAKustomizationWithNoHeader(t *testing.T) {
	files := []*krmdv1.File{{Name: "prod/kustomization.yaml", Text: "namespace: shop\n", Optional: true}}
	request := &krmdv1.GetRequest{Files: files, Selector: &krmdv1.Selector{Kind: "Kustomization"}, Path: "namespace"}
	response := orFail(service.New(service.Limits{}).Get(t.Context(), request))(t)
	if matches := response.GetMatches(); len(matches) != 1 || matches[0].GetValue().GetJson() != `"shop"` || response.GetSkippedFiles() != nil {
		t.Errorf("got %v", response)
	}
}

func TestAKeyWithDotsIsAdvisedToBeQuoted(t *testing.T) {
	_, err := try("{apiVersion: v1, kind: A, metadata: {labels: {example.org/team: a}}}\n", patchStep(client.Reject("metadata.labels.example.org/team")))
	if e := refusalOf(t, err); !strings.HasSuffix(e.Message, `needs quotes, as in "example.org/team"`) {
		t.Errorf("got %v", err)
	}
}
