package service_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// sample is one use of an action or step that changes sampleList.
type sample struct {
	// spec is its body, as a pipeline file spells it. Where the caller sets a length, it should hold one of the
	// words that sampleSteps makes long: WORDS, KEYS, NULLS, NAMED, ADDS or RESOURCES.
	spec string
	// random is whether two runs give different text, as they do with encryption.
	random bool
}

// editSamples has a line for each action of Edit.
func editSamples() map[string]sample {
	return map[string]sample{
		"insert":         {spec: `{path: "spec.list[*].added", value: WORDS}`},
		"upsert":         {spec: `{path: "spec.list[*].tags", value: WORDS}`},
		"update":         {spec: `{path: "spec.list[*]", value: KEYS}`},
		"reject":         {spec: `{path: "spec.list[*].tags"}`},
		"append":         {spec: `{path: "spec.list[*].tags", value: WORDS, unique: true}`},
		"drop":           {spec: `{path: "spec.list[*].tags", value: a}`},
		"custom":         {spec: `{path: "spec.wide.*", expression: "object.spec.list.filter(e, e.name == self).size()"}`},
		"setDefault":     {spec: `{path: "spec.list[*].added", value: KEYS}`},
		"enforce":        {spec: `{path: "spec.list[*].added", value: WORDS}`},
		"merge":          {spec: `{path: "spec.list[*]", value: NULLS}`},
		"setFilename":    {spec: `{filename: a.yaml}`},
		"jsonPatch":      {spec: `{patch: ADDS}`},
		"strategicMerge": {spec: `{patch: {metadata: {finalizers: WORDS}, spec: {wide: KEYS, list: NAMED, template: {spec: {containers: NAMED}}}}}`},
		"fluxPatch":      {spec: `{target: {kind: Deployment}, patch: ADDS}`},
		"setImage":       {spec: `{name: web, tag: "2"}`},
		"setLabels":      {spec: `{labels: KEYS, selectors: true}`},
		"setComment":     {spec: `{path: "spec.list[*].tags", text: note, above: true}`},
		"helmValues":     {spec: `{name: web, values: KEYS}`},
	}
}

// stepSamples has a line for each action of Step.
func stepSamples() map[string]sample {
	return map[string]sample{
		"patch":         {spec: `{edits: [{append: {path: spec.list, value: WORDS}}, {reject: {path: spec.wide}}]}`},
		"filter":        {spec: `{delete: {kind: Secret, where: "object.spec.list.all(e, e.tags.size() > 0)"}}`},
		"sort":          {spec: `{kinds: WORDS, byName: true}`},
		"applyDefaults": {spec: `{profile: aerospike}`},
		"add":           {spec: `{resources: RESOURCES}`},
		"copy":          {spec: `{from: {selector: {name: r0}, path: ..list}, to: {path: "..wide.key0[yaml]"}}`},
		"substitute":    {spec: `{variables: {a: word}}`},
		"configMap":     {spec: `{name: settings, data: KEYS}`},
		"secret":        {spec: `{name: r2, namespace: shop, data: KEYS}`},
		"setNamespace":  {spec: `{namespace: store}`},
		"rename":        {spec: `{prefix: blue-}`},
		"encrypt":       {spec: `{ageRecipients: [age10vsct7zj7trarczmy4sskg4zr3ywfchdnyn55cwhyvmtzepjsv4s3zqa58]}`, random: true},
	}
}

// sampleList returns a stream of count resources of the kinds that the samples need. Each has collections of width entries.
func sampleList(count, width int) string {
	_, aerospikeSpec, _ := strings.Cut(aerospikeRich, "\nspec:\n")
	const container = "      - {name: c%d, image: web, envFrom: [{secretRef: {name: r2}}]}\n"
	kinds := []struct{ head, body string }{
		{"apiVersion: apps/v1\nkind: Deployment\n", "spec:\n  template:\n    spec:\n      containers:\n" + repeated(width, container, "")},
		{"apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n", "spec:\n"},
		{"apiVersion: v1\nkind: Secret\n", "stringData:\n" + repeated(width, "  key%d: hidden\n", "") + "spec:\n"},
		{aerospikeHead, "spec:\n" + aerospikeSpec},
	}
	collections := "  wide:\n" + repeated(width, "    key%d: ${a} # note\n", "") + "  list:\n" + repeated(width, "  - name: e%d\n    tags: [a, b]\n", "")
	var text strings.Builder
	for i := range count {
		kind := kinds[i%len(kinds)]
		fmt.Fprintf(&text, "---\n%smetadata:\n  name: r%d\n  namespace: shop\n%s%s", kind.head, i, kind.body, collections)
	}
	return text.String()
}

// repeated joins count copies of a format, each with its number.
func repeated(count int, format, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, separator)
}

// sampleStep is a sample that is ready to run.
type sampleStep struct {
	sample
	name string
	step *krmdv1.Step
}

// sampleSteps returns a step for each action that the protos have, with width entries in its collections.
func sampleSteps(t testing.TB, width int) []sampleStep {
	t.Helper()
	lengthen := strings.NewReplacer(
		"WORDS", "["+repeated(width, "word%d", ", ")+"]",
		"KEYS", "{"+repeated(width, "key%d: word", ", ")+"}",
		"NULLS", "{tags: null, "+repeated(width, "key%d: null", ", ")+"}",
		"NAMED", "["+repeated(width, "{name: c%d, image: new}", ", ")+"]",
		"ADDS", "["+repeated(width, "{op: add, path: /spec/wide/new%d, value: 1}", ", ")+"]",
		"RESOURCES", "["+repeated(width, "{apiVersion: v1, kind: A, metadata: {name: new%d}}", ", ")+"]")
	tables := []struct {
		name, form string
		message    proto.Message
		samples    map[string]sample
	}{
		{"editSamples", "{patch: {edits: [{%s: %s}]}}", &krmdv1.Edit{}, editSamples()},
		{"stepSamples", "{%s: %s}", &krmdv1.Step{}, stepSamples()},
	}
	var steps []sampleStep
	for _, table := range tables {
		for _, name := range actionNames(table.message) {
			s, found := table.samples[name]
			if !found {
				t.Fatalf("%s needs a line in %s, in service/samples_test.go", name, table.name)
			}
			step := parseSteps(t, "["+fmt.Sprintf(table.form, name, lengthen.Replace(s.spec))+"]")[0]
			steps = append(steps, sampleStep{s, name, step})
		}
	}
	return steps
}

func parseSteps(t testing.TB, list string) []*krmdv1.Step {
	t.Helper()
	parsed, err := service.New(service.Limits{}).ParsePipeline(t.Context(), "steps", "{apiVersion: krmd/v1, kind: Pipeline, steps: "+list+"}")
	if err != nil {
		t.Fatalf("%v\nin %.200s", err, list)
	}
	return parsed.Steps()
}

// actionNames returns the actions that an Edit or a Step can have, as a pipeline file names them.
func actionNames(message proto.Message) []string {
	var names []string
	for _, field := range fieldsOf(message.ProtoReflect().Descriptor().Oneofs().ByName("action").Fields()) {
		names = append(names, field.JSONName())
	}
	return names
}

func fieldsOf(fields protoreflect.FieldDescriptors) []protoreflect.FieldDescriptor {
	all := make([]protoreflect.FieldDescriptor, fields.Len())
	for i := range all {
		all[i] = fields.Get(i)
	}
	return all
}

func TestEverySampleChangesTheList(t *testing.T) {
	text := sampleList(4, 3)
	for _, s := range sampleSteps(t, 3) {
		if run(t, text, s.step) == text {
			t.Errorf("the sample of %s changes nothing, so the laws would not test it", s.name)
		}
	}
}
