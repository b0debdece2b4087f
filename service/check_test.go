package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// TestChecks runs the cases in testdata/checks, which have the form of those of TestFolders.
// The files named DEFINITIONS and RULES go into those fields of the request.
func TestChecks(t *testing.T) { runFolderCases(t, "testdata/checks/*.txt", answerOfCheck) }

func answerOfCheck(t *testing.T, fields string, files []*krmdv1.File) string {
	request := &krmdv1.CheckRequest{}
	if err := restjson.Unmarshal([]byte(fields), request); err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		switch file.GetName() {
		case "DEFINITIONS":
			request.Definitions = client.YAML(file.GetText())
		case "RULES":
			request.Rules = client.YAML(file.GetText())
		default:
			request.Files = append(request.Files, file)
		}
	}
	response, err := service.New(service.Limits{}).Check(t.Context(), request)
	if err != nil {
		return fmt.Sprintf("%s: %v\n", reasonOf(err), err)
	}
	var out strings.Builder
	for _, f := range response.GetFindings() {
		fmt.Fprintf(&out, "%s:%d:%d %s %s %s\n", f.GetFile(), f.GetLine(), f.GetColumn(), f.GetSeverity(), f.GetCode(), f.GetMessage())
	}
	return out.String()
}

func TestCheckTakesAListAndGivesAllItsFindings(t *testing.T) {
	const count = 100
	text := repeated(count, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c%d"}, "date": {}}`, ",\n")
	response := orFail(service.New(service.Limits{}).Check(t.Context(), &krmdv1.CheckRequest{ResourceList: client.JSON("[" + text + "]")}))(t)
	if len(response.GetFindings()) != count || response.GetChecked() != count {
		t.Fatalf("got %d findings in %d resources", len(response.GetFindings()), response.GetChecked())
	}
	if last := response.GetFindings()[count-1]; last.GetLine() != count || last.GetPath() != "date" || last.GetResource() != "ConfigMap c99" {
		t.Errorf("got %v", last)
	}
}

func TestFindingsCountTowardsTheResultLimit(t *testing.T) {
	text := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n" + repeated(1000, "a%d: 1\n", "")
	_, err := service.New(service.Limits{ResultBytes: 2 * len(text)}).Check(t.Context(), &krmdv1.CheckRequest{ResourceList: client.YAML(text)})
	if refusalOf(t, err).Reason != apierror.LimitExceeded {
		t.Errorf("got %v", err)
	}
}

func TestNoFindingOfCheckQuotesAValue(t *testing.T) {
	text := strings.ReplaceAll(`{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {a: X}}, data: {a: X}, immutable: X}
---
{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {restartPolicy: X, containers: [{name: X, image: a, volumeMounts: [{name: X, mountPath: /a}]}]}}
`, "X", hiddenValue+"!")
	response := orFail(service.New(service.Limits{}).Check(t.Context(), &krmdv1.CheckRequest{ResourceList: client.YAML(text)}))(t)
	if len(response.GetFindings()) < 7 || strings.Contains(response.String(), hiddenValue) {
		t.Errorf("got %v", response)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {selector: {matchLabels: {a: b}}, template: {spec: {containers: [{name: a}]}}}\n")
	f.Add(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: as.b.c}, spec: {group: b.c, names: {kind: A}, versions: [{name: v1, served: true,
  schema: {openAPIV3Schema: {type: object, properties: {a: {type: array, default: [1], items: {type: number, minimum: 1}, x-kubernetes-validations: [{rule: "self[0] > 1"}]}}}}}]}}
---
{apiVersion: b.c/v1, kind: A, metadata: {name: a}, a: [0]}`)
	svc := service.New(service.Limits{})
	f.Fuzz(func(t *testing.T, text string) {
		response, err := svc.Check(t.Context(), &krmdv1.CheckRequest{ResourceList: client.YAML(text)})
		if err != nil && refusalOf(t, err).Reason != apierror.LimitExceeded {
			t.Fatal(err)
		}
		for _, finding := range response.GetFindings() {
			if finding.GetLine() < 1 {
				t.Errorf("it has no line: %v", finding)
			}
		}
	})
}

// BenchmarkCheckOfAWidePod reports the time for one volume and its mount, which stays level if growth is linear.
func BenchmarkCheckOfAWidePod(b *testing.B) {
	for _, size := range []int{2000, 20000} {
		text := "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  volumes:\n" + repeated(size, "  - {name: v%d, emptyDir: {}}\n", "") +
			"  containers:\n  - name: a\n    image: a\n    volumeMounts:\n" + repeated(size, "    - {name: w%[1]d, mountPath: /%[1]d}\n", "")
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			svc := service.New(service.Limits{})
			for b.Loop() {
				if response, err := svc.Check(b.Context(), &krmdv1.CheckRequest{ResourceList: client.YAML(text)}); len(response.GetFindings()) != size {
					b.Fatal(len(response.GetFindings()), err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
		})
	}
}
