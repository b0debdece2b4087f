package service_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// Every planted value and comment has one of these words, and nothing else does.
const plantedWord, plantedNumber, plantedInBase64 = "hunter", "90210", "aHVudGVy"

func plantedSpellings() []string {
	return []string{
		"hunter2", "'hunter2'", `"hunter\x32"`, "902107", "902107.5", "aHVudGVyMg==", "!!binary aHVudGVyMg==",
		"!hunter2", "&hunter2", "!hunter2 x", "&hunter2 x", "!!hunter2", "! hunter2", "!!str hunter2", "&hunter1 !hunter2 hunter3",
		"{hunter2}", "{hunter1: hunter2}", "[hunter2]", "[{hunter2}]", "!hunter1 {hunter2}", "&hunter1 [hunter2]", "{} # hunter2",
		"#hunter2", "hunter1 #hunter2", "x # hunter2", "hunter1\n    hunter2", "\n    hunter1: hunter2", "\n    - hunter2",
		"| # hunter1\n    hunter2", ">-\n    hunter1\n\n    hunter2", "&hunter1 |\n    hunter2", "|\n    a: hunter2",
		"|\n    # hunter1\n    a: true # hunter2", "'a: true # hunter2'", "true # 90210", "'hunter2 # x'",
	}
}

// plantedPlaces are Secrets whose key p has the value %s.
func plantedPlaces() []string {
	const header = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n"
	return []string{
		header + "stringData:\n  p: %s\n",
		"# hunter3\n" + header + "stringData: # hunter4\n  # hunter5\n  p: %s\n  q: r\ntype: Opaque # hunter6\n",
		"stringData:\n  p: %s\n" + header,
		header + "stringData: {q: r,\n  p: %s\n  }\n",
		header + "data: &values\n  p: %s\nstringData: *values\n",
	}
}

// carryingSteps are pipelines that show the Secret in a diff, or take its value elsewhere.
func carryingSteps() []string {
	copyTo := func(from, kind, to string) string {
		return fmt.Sprintf("{copy: {from: {selector: {kind: Secret}, path: %q}, to: {selector: {kind: %s}, path: %q}}}", from, kind, to)
	}
	const (
		remove  = "{filter: {delete: {kind: Secret}}}"
		encrypt = "{encrypt: {ageRecipients: [" + appAgeKey + "]}}"
		upsert  = "{patch: {edits: [{selector: {kind: Secret}, upsert: {path: stringData.new, value: hunter7}}]}}"
	)
	return []string{
		upsert, remove, encrypt,
		"{patch: {edits: [{setFilename: {filename: new.yaml}}]}}",
		"{patch: {edits: [{selector: {kind: Secret}, jsonPatch: {patch: [{op: move, from: /stringData/p, path: /other}]}}]}}",
		`{patch: {edits: [{selector: {kind: Secret}, custom: {path: metadata, expression: "{'name': 's', 'url': 'db://u:' + string(object.stringData.p) + '@h'}"}}]}}`,
		copyTo("stringData.p", "Other", "spec.x"),
		copyTo("stringData.p", "Other", "spec.file[yaml].x"),
		copyTo("stringData.p", "Other", "spec.x[base64]"),
		copyTo("stringData.p[base64]", "Other", "spec.x"),
		copyTo("stringData.p[yaml]", "Other", "spec.x"),
		copyTo("stringData.p[yaml].a", "Other", "spec.x"),
		copyTo("stringData.p[yaml].a", "Other", "spec.x[base64][yaml].a"),
		copyTo("stringData", "Other", "spec.x"),
		copyTo("stringData.p", "Secret", "other"),
		copyTo("stringData.p", "Other", "spec.x") + ", " + remove,
		upsert + ", " + copyTo("stringData.new", "Other", "spec.x"),
		upsert + ", " + copyTo("stringData.new", "Other", "spec.x") + ", " + remove,
		upsert + ", " + copyTo("stringData.new", "Other", "spec.x") + ", " + encrypt,
		"{secret: {name: t, data: {new: hunter7}, ageRecipients: [" + appAgeKey + "]}}, {substitute: {variables: {PW: hunter7}}}",
		`{add: {filename: t.yaml, resources: {apiVersion: v1, kind: Secret, metadata: {name: t}, stringData: {new: hunter7}}}}, ` +
			copyTo("stringData.new", "Other", "spec.x") + ", " + remove,
	}
}

func TestNoDiffShowsAPlantedValue(t *testing.T) {
	const other = "apiVersion: v1\nkind: Other\nmetadata:\n  name: o\nspec:\n  url: db://u:${PW}@h\n  file: |\n    a: b\n"
	svc := service.New(service.Limits{})
	for _, steps := range carryingSteps() {
		pipeline, err := svc.ParsePipeline(t.Context(), "", "{apiVersion: krmd/v1, kind: Pipeline, steps: ["+steps+"]}")
		if err != nil {
			t.Fatal(steps, err)
		}
		shown := 0
		for _, place := range plantedPlaces() {
			for _, spelling := range plantedSpellings() {
				secret := fmt.Sprintf(place, spelling)
				for _, request := range []*krmdv1.RunRequest{
					{ResourceList: client.YAML(other + "---\n" + secret)},
					{Files: []*krmdv1.File{{Name: "o.yaml", Text: other}, {Name: "s.yaml", Text: secret}}},
				} {
					request.Steps, request.Diff = pipeline.Steps(), true
					var diff string
					// Some spellings do not fit some places or steps. A refusal shows no diff.
					_, _ = allowing(func(allow []string) error {
						request.Allow = allow
						response, err := svc.Run(t.Context(), request)
						diff = response.GetDiff()
						return err
					})
					if diff != "" {
						shown++
					}
					if strings.Contains(diff, plantedWord) || strings.Contains(diff, plantedNumber) || strings.Contains(diff, plantedInBase64) {
						t.Errorf("%s\n%s", steps, diff)
					}
				}
			}
		}
		if shown == 0 {
			t.Errorf("no diff came of %s", steps)
		}
	}
}

func TestADiffShowsWhatOnlyResemblesASecretsValue(t *testing.T) {
	svc := service.New(service.Limits{})
	pipeline, err := svc.ParsePipeline(t.Context(), "", `{apiVersion: krmd/v1, kind: Pipeline, steps: [{patch: {edits: [
		{selector: {kind: Other}, merge: {path: spec, value: {image: "postgres:17", replicas: 3}}}]}}]}`)
	if err != nil {
		t.Fatal(err)
	}
	response, err := svc.Run(t.Context(), &krmdv1.RunRequest{Steps: pipeline.Steps(), Diff: true, Files: []*krmdv1.File{
		{Name: "o.yaml", Text: "apiVersion: v1\nkind: Other\nspec:\n  image: postgres:16\n"},
		{Name: "s.yaml", Text: "apiVersion: v1\nkind: Secret\nstringData: {user: postgres, shard: '3'}\n"},
	}})
	if want := "+  image: postgres:17\n+  replicas: 3\n"; err != nil || !strings.HasSuffix(response.GetDiff(), want) {
		t.Errorf("%v\n%s", err, response.GetDiff())
	}
}
