package service_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// These laws say that steps which share a pass give what they give one by one.

// runWithGaps runs steps with an idle step after each, and returns the answer without the outcomes of those.
func runWithGaps(input *krmdv1.RunRequest, steps []*krmdv1.Step, idle *krmdv1.Step) (*krmdv1.RunResponse, error) {
	request := proto.CloneOf(input)
	for i, step := range steps {
		if i > 0 {
			request.Steps = append(request.Steps, idle)
		}
		request.Steps = append(request.Steps, step)
	}
	response, err := service.New(service.Limits{}).Run(context.Background(), request)
	for i := 1; i < len(response.GetOutcomes()); i += 2 {
		response.Outcomes[i] = &krmdv1.Outcome{}
	}
	return response, err
}

// takeData removes the texts from an answer, and returns their data. The layout may differ: a key that is removed
// and written again in one pass keeps its quotes, for example.
func takeData(t failer, response *krmdv1.RunResponse) [][]any {
	data := [][]any{resourcesOf(t, client.Text(response.GetResourceList()))}
	response.ResourceList = nil
	for _, file := range response.GetFiles() {
		data, file.Text = append(data, resourcesOf(t, file.GetText())), ""
	}
	return data
}

// checkJoined fails unless the steps give the same joined as apart. It returns the resulting list, or nil after an error.
func checkJoined(t failer, input *krmdv1.RunRequest, steps []*krmdv1.Step) []any {
	t.Helper()
	// A patch without edits joins its neighbours, and a filter parts them.
	joined, errJoined := runWithGaps(input, steps, patchStep())
	apart, errApart := runWithGaps(input, steps, filterStep(&krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: &krmdv1.Selector{}}}))
	text := client.Text(input.GetResourceList())
	if !reflect.DeepEqual(errJoined, errApart) {
		t.Fatalf("joined: %+v\napart: %+v\nfor %v\non\n%s", refusalOf(t, errJoined), refusalOf(t, errApart), steps, text)
	}
	if errJoined != nil {
		return nil
	}
	got, want := takeData(t, joined), takeData(t, apart)
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("joined: %v\napart: %v\nfor %v\non\n%s", got, want, steps, text)
	}
	if !proto.Equal(joined, apart) {
		joined.Warnings, apart.Warnings = nil, nil
		t.Fatalf("joined: %v\napart: %v\nfor %v\non\n%s", joined, apart, steps, text)
	}
	return slices.Concat(got...)
}

func TestLawJoinedStepsAgreeOnAnyLayout(t *testing.T) {
	substitute := &krmdv1.Step{Action: &krmdv1.Step_Substitute{Substitute: &krmdv1.SubstituteStep{Variables: map[string]string{"a": "1"}}}}
	rapid.Check(t, func(t *rapid.T) {
		text := withContainers(withKustomizations(namedManifests(t)))
		input := &krmdv1.RunRequest{ResourceList: client.YAML(text), Allow: unsafeCodes()}
		resources := resourcesOf(t, text)
		var steps []*krmdv1.Step
		for range 4 {
			edit := drawAction(t, resources)
			edit.FollowAliases, edit.RequireMatch = oneOf(t, false, false, false, true), oneOf(t, false, false, true)
			path, _ := drawPath(t, resources[0].(map[string]any), false)
			variable := forResource(0, client.Upsert(path.String(), "${a}"))
			next := append(slices.Clip(steps), oneOf(t, patchStep(edit), patchStep(edit), patchStep(edit), patchStep(variable, edit), substitute))
			if result := checkJoined(t, input, next); result != nil {
				steps, resources = next, result
			}
		}
	})
}

// entangled has the resources on which the order of steps can show.
const entangled = `apiVersion: example.org/v1
kind: Widget
metadata:
  name: w
spec:
  size: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: &labels
    app: web
spec:
  replicas: ${n}
  selector:
    matchLabels: *labels
  template:
    spec:
      containers:
      - name: app
        image: "web:${n}"
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: a
data:
  quoted: "1"
  long: This line makes the rest of the resource long enough for its head to be parsed alone, as it is when steps keep to metadata.
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: b
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
spec:
  prune: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.org
spec:
  group: example.org
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer}}}
`

// entangledSteps come in themes, whose steps bear on each other. The steps of one line stay together.
func entangledSteps() [][]string {
	edit := func(text string) string { return "{patch: {edits: [" + text + "]}}" }
	on := func(name, text string) string { return edit("{selector: {name: " + name + "}, " + text + "}") }
	const definition, size = "widgets.example.org", "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size"
	return [][]string{{
		on("w", "upsert: {path: spec.size, value: big}"),
		on("w", "upsert: {path: spec.size, value: 2}, fitType: true"),
		on("w", "upsert: {path: spec.colour, value: red}"),
		on(definition, "upsert: {path: '"+size+".type', value: string}"),
		on(definition, "strategicMerge: {patch: {spec: {group: example.com}}}"),
		on(definition, "upsert: {path: kind, value: Draft}"),
		on(definition, "jsonPatch: {patch: [{op: add, path: /kind, value: CustomResourceDefinition}]}"),
	}, {
		"{substitute: {variables: {n: '3', m: '${n}'}}}",
		"{substitute: {variables: {m: many}}}",
		on("a", "upsert: {path: data.quoted, value: '${n}'}"),
		on("b", "upsert: {path: data.new, value: '${m}'}"),
		on("b", "upsert: {path: data.new, value: '1'}") + ", " + on("b", "upsert: {path: data.new, value: '${n}'}"),
		on("b", "insert: {path: metadata.name, value: c}"),
		on("a", "append: {path: data.long, value: c}"),
		edit("{setImage: {name: web, tag: '${m}'}}"),
	}, {
		on("a", "upsert: {path: metadata.name, value: b}"),
		on("b", "upsert: {path: metadata.name, value: c}"),
		on("b", "upsert: {path: metadata.labels.a, value: 1}, requireMatch: true"),
		on("c", "upsert: {path: metadata.labels.a, value: one}"),
		edit("{setLabels: {labels: {a: b}}}, {selector: {labels: a=one}, setFilename: {filename: other/x.yaml}}"),
		edit("{update: {path: metadata.labels.a, value: c}}"),
		on("a", "reject: {path: kind}"),
		"{applyDefaults: {profile: aerospike}}",
	}, {
		on("web", "upsert: {path: metadata.labels.tier, value: 1}"),
		on("web", "upsert: {path: metadata.labels.app, value: shop}, followAliases: true"),
		on("web", "upsert: {path: spec.selector.matchLabels.tier, value: 1}"),
		on("web", "append: {path: spec.template.spec.containers, value: [{name: x, imag: x}, {name: z, tty: 1}]}"),
		on("web", "upsert: {path: '..containers[name=z].image', value: z}"),
		on("web", "reject: {path: 'spec.template.spec.containers[0]'}"),
		on("web", "strategicMerge: {patch: {spec: {template: {spec: {containers: [{name: z, image: new}, {name: v}]}}}}}"),
	}, {
		on("apps", "fluxPatch: {target: {kind: A}, patch: {op: add, path: /a, value: 1}}"),
		on("apps", "fluxPatch: {target: {kind: A}, patch: {op: add, path: /a, value: 2}}"),
		edit("{selector: {kind: Kustomization}, upsert: {path: metadata.name, value: renamed}}"),
		on("hidden", "upsert: {path: metadata.labels, value: {a: b}}"),
		on("hidden", "reject: {path: 'stringData.a?'}"),
		on("hidden", "upsert: {path: stringData.clear, value: a}"),
		on("hidden", "reject: {path: 'stringData.clear?'}"),
	}}
}

func TestLawJoinedStepsAgreeWhereTheyBearOnEachOther(t *testing.T) {
	var themes [][][]*krmdv1.Step
	for _, lines := range entangledSteps() {
		var theme [][]*krmdv1.Step
		for _, line := range lines {
			theme = append(theme, parseSteps(t, "["+line+"]"))
		}
		themes = append(themes, theme)
	}
	secret := run(t, "apiVersion: v1\nkind: Secret\nmetadata:\n  name: hidden\nstringData:\n  a: b\n  c: d\n",
		parseSteps(t, "[{encrypt: "+stepSamples()["encrypt"].spec+"}]")...)
	asJSON, err := service.New(service.Limits{}).ToJSON(t.Context(), run(t, "", &krmdv1.Step{
		Action: &krmdv1.Step_Add{Add: &krmdv1.AddStep{Resources: client.YAML(entangled)}},
	}))
	if err != nil {
		t.Fatal(err)
	}
	folder := []*krmdv1.File{{Name: "all.yaml", Text: entangled}, {Name: "secret.yaml", Text: secret}, {Name: "kustomization.yaml", Text: "resources: [all.yaml]\n"}}
	inputs := []*krmdv1.RunRequest{{ResourceList: client.YAML(entangled)}, {ResourceList: client.JSON(asJSON)}, {Files: folder}}
	rapid.Check(t, func(t *rapid.T) {
		input := proto.CloneOf(oneOf(t, inputs...))
		input.Allow = oneOf(t, unsafeCodes(), unsafeCodes(), unsafeCodes(), nil)
		for _, theme := range themes {
			var steps []*krmdv1.Step
			for range oneOf(t, 2, 3, 5) {
				steps = append(steps, oneOf(t, oneOf(t, theme, theme, theme, theme, oneOf(t, themes...))...)...)
			}
			checkJoined(t, input, steps)
		}
	})
}
