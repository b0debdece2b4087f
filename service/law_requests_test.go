package service_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

// plausibleTexts has, by field name, strings that get a request past its checks.
// A field that is not listed gets a plain word.
func plausibleTexts() map[protoreflect.Name][]string {
	return map[protoreflect.Name][]string{
		"path": {
			"spec.a", "spec.new.deep", "spec.*", "spec.a[0]", "spec.a[*].a?", "spec.b[a=word]?", "spec", "spec.patches", "metadata", "metadata.name",
			"metadata.annotations", "metadata.labels.a", "kind", "apiVersion", "items", "sops", `spec."<<"`, "*", "*.*.*",
			"..a", "..a..b", "spec..b[0]", "spec[a.b=word]?", "spec.a[yaml].a", "..a[json]", "spec.*[base64][yaml][0]", "[yaml]", "**.a",
		},
		"expression": {"self", "value", "object", "[self, self]", "object.spec.a", "json.encode(object)", "yaml.parse(string(self))", "1/0", "{1: 2}", "b'a'", "0.0/0.0"},
		"where":      {"", "has(object.spec.a)", "object.spec.a > 0", "object.spec"},
		"labels":     {"", "a=b", "!a"},
		"kind":       {"", "ConfigMap", "Secret"},
		"name":       {"r0", "r1", "a"},
		"order":      {"", "kustomize", "flux"},
		"profile":    {"aerospike"},
		"filename":   {"a.yaml", "b/c.json", "r0"},
		"json": append(values(), `{"spec":{"a":null,"b":{"$patch":"delete"}}}`, `{"metadata":{"name":[]}}`, `{"<<":{"a":1}}`, `{"kind":"A"}`,
			`[{"op":"remove","path":""}]`, `[{"op":"move","from":"/spec","path":""}]`, `[{"op":"copy","from":"","path":"/spec/a"}]`,
			`[{"op":"remove","path":""},{"op":"add","path":"","value":{}}]`, `[{"op":"add","path":"/spec/a/-","value":1e999}]`, `"List"`),
	}
}

// requestFiller fills messages by their descriptors, so that it covers new actions, steps and RPCs by itself.
type requestFiller struct {
	*rapid.T
	texts map[protoreflect.Name][]string
}

func (f *requestFiller) rarely() bool { return rapid.IntRange(0, 1<<20).Draw(f.T, "chance")%23 == 22 }

func (f *requestFiller) fill(message protoreflect.Message) {
	descriptor := message.Descriptor()
	chosen := map[protoreflect.OneofDescriptor]protoreflect.FieldDescriptor{}
	for i := range descriptor.Oneofs().Len() {
		oneof := descriptor.Oneofs().Get(i)
		chosen[oneof] = oneof.Fields().Get(rapid.IntRange(0, 1<<20).Draw(f.T, "member") % oneof.Fields().Len())
	}
	for _, field := range fieldsOf(descriptor.Fields()) {
		oneof := field.ContainingOneof()
		if oneof != nil && chosen[oneof] != field || f.rarely() {
			continue
		}
		// Most of these narrow a request so far that it would do nothing.
		narrows := descriptor.Name() == "Selector" || field.Name() == "selector" || field.Name() == "kinds" || field.Kind() == protoreflect.BoolKind
		if !narrows || oneOf(f.T, false, false, false, true) {
			f.fillField(message, field)
		}
	}
}

func (f *requestFiller) fillField(message protoreflect.Message, field protoreflect.FieldDescriptor) {
	switch {
	case field.IsMap():
		entries := message.Mutable(field).Map()
		entries.Set(f.value(field.MapKey(), protoreflect.Value{}).MapKey(), f.value(field.MapValue(), entries.NewValue()))
	case field.IsList():
		list := message.Mutable(field).List()
		for range oneOf(f.T, 1, 1, 2) {
			list.Append(f.value(field, list.NewElement()))
		}
	default:
		message.Set(field, f.value(field, message.NewField(field)))
	}
}

func (f *requestFiller) value(field protoreflect.FieldDescriptor, empty protoreflect.Value) protoreflect.Value {
	switch field.Kind() {
	case protoreflect.StringKind:
		return protoreflect.ValueOfString(f.text(field))
	case protoreflect.BoolKind:
		return protoreflect.ValueOfBool(true)
	case protoreflect.Int32Kind:
		return protoreflect.ValueOfInt32(oneOf[int32](f.T, 0, 1, -1, 1<<31-1))
	case protoreflect.MessageKind:
		if document, ok := empty.Message().Interface().(*krmdv1.Document); ok {
			document.Text = client.YAML(f.document()).GetText()
		} else {
			f.fill(empty.Message())
		}
		return empty
	}
	f.Fatalf("the filler does not know the kind of %s", field.FullName())
	return empty
}

func (f *requestFiller) text(field protoreflect.FieldDescriptor) string {
	switch name := field.Name(); {
	case f.rarely():
		return oneOf(f.T, "", "..", "a[", "\x00", "a\nb", "$a", "<<", "-1", "{", "\u2028", strings.Repeat("a.", 300)+"a")
	case name == "text" || name == "before" || name == "after":
		return f.document()
	case f.texts[name] != nil:
		return oneOf(f.T, f.texts[name]...)
	}
	return oneOf(f.T, "a", "word")
}

func (f *requestFiller) document() string {
	if oneOf(f.T, false, true) {
		return withKustomizations(namedManifests(f.T))
	}
	text := oneOf(f.T, "", "{}", "[]", "# nothing\n", sampleList(4, 2), sampleList(4, 1),
		`{"apiVersion":"v1","kind":"A","spec":{"a":[1]}} {"apiVersion":"v1","kind":"B"}`,
		`[{"apiVersion":"v1","kind":"A","spec":{"a":"${a}"}}]`,
		"apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: r0}\n- {}\n",
		"apiVersion: v1\nkind: List\nitems: [&a {kind: A, spec: &s {a: $a}}, *a, {<<: *a, b: *s}]\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nspec: {a: 'ENC[x]'}\nsops: {mac: x}\n",
		"\ufeffapiVersion: v1\rkind: A\rspec:\r  ? a\r  : $a\r  b: !!str 1")
	if f.rarely() {
		return yamltest.Damage(f.T, text)
	}
	return text
}

// checkAnswer refuses an error without a reason, INTERNAL, and a result that is no YAML or JSON.
func checkAnswer(t *rapid.T, request, response any, err error) {
	if refusalOf(t, err).Reason == apierror.Internal {
		t.Fatalf("%v\nfor %v", err, request)
	}
	answer, ok := response.(interface{ GetResourceList() *krmdv1.Document })
	if !ok || err != nil {
		return
	}
	// An edit may leave something that is no resource, so only the syntax is checked.
	text := client.Text(answer.GetResourceList())
	if _, err := parseResources(text); err != nil && !isJSONStream(text) {
		t.Fatalf("%v\n%q\nfor %v", err, text, request)
	}
}

func isJSONStream(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		if err := decoder.Decode(&json.RawMessage{}); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// disturb fills one field anew, somewhere inside a message that has been filled.
func (f *requestFiller) disturb(message protoreflect.Message) {
	fields := fieldsOf(message.Descriptor().Fields())
	if action := message.Descriptor().Oneofs().ByName("action"); action != nil {
		f.disturb(message.Mutable(message.WhichOneof(action)).Message())
		return
	}
	if len(fields) == 0 {
		return
	}
	field := oneOf(f.T, fields...)
	if field.Name() == "edits" {
		f.disturb(message.Mutable(field).List().Get(0).Message())
		return
	}
	f.fillField(message, field)
}

func TestLawNoRequestPanicsOrGivesInternal(t *testing.T) {
	svc, samples := service.New(service.Limits{}), sampleSteps(t, 2)
	tried, succeeded := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		f := &requestFiller{T: t, texts: plausibleTexts()}
		var request proto.Message
		response, err := oneOf(t, krmdv1.KRMService_ServiceDesc.Methods...).Handler(svc, t.Context(), func(message any) error {
			request = message.(proto.Message)
			f.fill(request.ProtoReflect())
			return nil
		}, nil)
		checkAnswer(t, request, response, err)

		// One bad part fails a whole request, so steps and edits are also added one at a time.
		input := &krmdv1.RunRequest{ResourceList: client.YAML(f.document())}
		if oneOf(t, false, false, true) {
			input = &krmdv1.RunRequest{Files: []*krmdv1.File{{Name: "a.yaml", Text: f.document()}, {Name: "b/c.json", Text: f.document()}}}
		}
		filledStep, filledEdit, disturbed := &krmdv1.Step{}, &krmdv1.Edit{}, proto.CloneOf(oneOf(t, samples...).step)
		f.fill(filledStep.ProtoReflect())
		f.fill(filledEdit.ProtoReflect())
		f.disturb(disturbed.ProtoReflect())
		for _, step := range []*krmdv1.Step{patchStep(filledEdit), filledStep, disturbed, oneOf(t, samples...).step} {
			longer := proto.CloneOf(input)
			longer.Steps = append(longer.Steps, step)
			response, err := svc.Run(t.Context(), longer)
			checkAnswer(t, longer, response, err)
			tried++
			// Steps that succeed stay, and give later ones a changed list to work on.
			if err == nil {
				input = longer
				succeeded++
			}
		}
	})
	if succeeded < tried/4 {
		t.Errorf("only %d of %d steps got past their checks; add what they need to plausibleTexts", succeeded, tried)
	}
}
