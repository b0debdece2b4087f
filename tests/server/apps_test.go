package server_test

import (
	"encoding/base64"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/tests/internal/harness"
)

func (e *expectation) checkRendered(t *testing.T, body string) {
	var answer krmdv1.RenderAppResponse
	harness.Check(t, restjson.Unmarshal([]byte(body), &answer))
	if len(answer.GetFiles()) != len(e.Rendered) || !slices.Equal(answer.GetCleared(), e.Cleared) {
		t.Errorf("got %s", body)
	}
	for name, want := range e.Rendered {
		text := answer.GetFiles()[name]
		got := documentsOf(t, text)
		for _, document := range slices.Concat(got, want) {
			parseEmbedded(t, document)
		}
		if !reflect.DeepEqual(got, want) || !strings.Contains(text, e.FileKeeps[name]) {
			t.Errorf("%s is\n%s\nwant %v", name, text, want)
		}
	}
}

// parseEmbedded replaces the YAML that a rendered resource holds in strings by its data, since its layout is free.
func parseEmbedded(t *testing.T, document any) {
	resource, _ := document.(map[string]any)
	spec, _ := resource["spec"].(map[string]any)
	patches, _ := spec["patches"].([]any)
	for _, element := range patches {
		entry := element.(map[string]any)
		entry["patch"] = documentsOf(t, entry["patch"].(string))
	}
	data, _ := resource["data"].(map[string]any)
	for key, value := range data {
		text, isText := value.(string)
		if resource["kind"] == "Secret" {
			decoded, err := base64.StdEncoding.DecodeString(text)
			harness.Check(t, err)
			text = string(decoded)
		}
		if isText {
			data[key] = documentsOf(t, text)
		}
	}
}

func TestTheSecretsOfAnAppReachNoLogErrorOrFinding(t *testing.T) {
	t.Parallel()
	const planted = "hunter2"
	const model = `metadata: {name: app}
spec:
  ksus:
  - name: main
    target: {repo-name: fleet, base-path: apps, relative-path: du}
    patterns:
    - name: core
      source: {repo-name: catalog, base-path: du, relative-path: templates}
      parameters: {P: p}
      bricks:
      - type: helmreleaseset
        kustomization: {name: du}
        source: {repo-name: catalog, base-path: du, relative-path: manifests}
        options: {components: [c], new_labels: {l: v}}
        public-age-key: null
        hrset-values:
        - HelmRelease: {name: du}
          valuesFrom: {secretKeyRef: {name: login}}
          create-secret: {env-values-reference: login}
`
	const template = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: du, namespace: flux-system}\nspec: {components: [a]}\n"
	s := programs.Serve(t)
	refusals, warnings := 0, 0
	call := func(model, template string) {
		request := &krmdv1.RenderAppRequest{
			Model: client.YAML(model), Files: map[string]string{"/repos/catalog/du/templates/ks.yaml": template},
			Secrets: &krmdv1.Value{Json: `{"S": "` + planted + `", "login": {"password": "` + planted + `"}}`},
			Allow:   []string{"NOT_ENCRYPTED", "SECRET_IN_TEXT"},
		}
		reply := s.Post(t, "/v1/render-app", string(restjson.Marshal(request)))
		report := reply.Body
		if refusalOf(reply) != nil {
			refusals++
		} else {
			var answer krmdv1.RenderAppResponse
			harness.Check(t, restjson.Unmarshal([]byte(reply.Body), &answer))
			report = string(restjson.Marshal(&krmdv1.RenderAppResponse{Warnings: answer.GetWarnings(), Findings: answer.GetFindings()}))
			warnings += len(answer.GetWarnings())
		}
		if strings.Contains(report, planted) {
			t.Errorf("%s\n%s\ngave %s", model, template, report)
		}
	}
	for _, changed := range withEachWordReplaced(model, "$S") {
		call(changed, template)
	}
	for _, changed := range withEachWordReplaced(template, "$S") {
		call(model, changed)
		// The second document has the identity of the first, unless the word was part of that.
		call(model, changed+"---\n"+changed+"other: 1\n")
	}
	if refusals == 0 || warnings == 0 {
		t.Errorf("the calls drew %d refusals and %d warnings", refusals, warnings)
	}
	if log := s.Log(); !strings.Contains(log, "RenderApp") || strings.Contains(log, planted) {
		t.Errorf("the log is\n%s", log)
	}
}

// withEachWordReplaced returns a copy of a text for each of its keys and scalars.
func withEachWordReplaced(text, replacement string) []string {
	var copies []string
	for _, word := range regexp.MustCompile(`\w[\w./-]*`).FindAllStringIndex(text, -1) {
		copies = append(copies, text[:word[0]]+replacement+text[word[1]:])
	}
	return copies
}
