package service_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

// compareWithWhole fails unless an edit gives the same answer as it does under a condition, which needs the whole resource.
func compareWithWhole(t failer, text string, edit *krmdv1.Edit) {
	t.Helper()
	got, err := try(text, patchStep(edit))
	want, wantErr := try(text, patchStep(client.For(&krmdv1.Selector{Where: "true"}, proto.CloneOf(edit))...))
	if !proto.Equal(got, want) || !reflect.DeepEqual(err, wantErr) {
		t.Fatalf("%v gives %v %q\nbut on whole resources %v %q\nfor\n%q", edit, err, got, wantErr, want, text)
	}
}

// editOfExtra returns an edit at or within metadata.extra of the first resource.
func editOfExtra(t failer, resources []any, choose func(options int) int) *krmdv1.Edit {
	t.Helper()
	first, _ := resources[0].(map[string]any)
	metadata, _ := first["metadata"].(map[string]any)
	ofSpec := restjson.Marshal(editModel(map[string]any{"spec": metadata["extra"]}, choose))
	edit := &krmdv1.Edit{}
	if err := restjson.Unmarshal([]byte(strings.Replace(string(ofSpec), `"path":"spec`, `"path":"metadata.extra`, 1)), edit); err != nil {
		t.Fatalf("%v", err)
	}
	return edit
}

func TestLawTheHeadAgreesWithTheWholeResource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := yamltest.Manifests(t, yamltest.Options{Extra: true})
		resources := resourcesOf(t, text)
		list := map[string]any{"apiVersion": "v1", "kind": "List", "items": resources}
		encoded, err := json.MarshalIndent(oneOf[any](t, list, resources, resources[0]), "", oneOf(t, "  ", "\t", ""))
		if err != nil {
			t.Fatal(err)
		}
		edit := editOfExtra(t, resources, func(options int) int { return rapid.IntRange(0, options-1).Draw(t, "option") })
		for _, form := range []string{text, yamltest.Damage(t, text), string(encoded), strings.ReplaceAll(string(encoded), "\n", "")} {
			compareWithWhole(t, form, edit)
		}
	})
}

func TestTheHeadAgreesWhereverTheHeaderStands(t *testing.T) {
	rest := "data:\n    list:\n        - " + strings.Repeat("word ", 40) + "\n"
	texts := []string{
		"apiVersion: v1\nkind: A\nmetadata:\n" + rest,
		"apiVersion: v1\nkind: A\nmetadata: {}  # none\n\n# about the data\n" + rest,
		"apiVersion: v1\nmetadata:\n  name: a\n" + rest + "kind: A\n",
		"apiVersion: v1\nmetadata:\n  name: a\nkind: A\n" + rest,
		"apiVersion: v1\nkind: A\nmetadata:\n  name: a\n'quoted': 1\n" + rest,
		"apiVersion: v1\nkind: A\nmetadata:\n  name: a\nspaced : 1\n" + rest,
		"apiVersion: v1\nkind: A\nmetadata:\n  name: &a a\n" + rest + "alias: *a\n",
		"apiVersion: v1\nkind: A\n" + rest + "metadata:\n  name: a\n",
		// Only the rest shows that the second resource indents its lists, unlike the first.
		"apiVersion: v1\nkind: A\ndata:\n  list:\n  - a\n---\napiVersion: v1\nkind: A\nmetadata:\n  name: a\n" + rest,
	}
	edits := []*krmdv1.Edit{
		client.Upsert("metadata.name", "b"), client.Reject("metadata.name"), client.Append("metadata.finalizers", "a"),
		client.Upsert("metadata.annotations.note", "kept\n\n"), client.Upsert("metadata.lables.a", 1),
		client.SetLabels(map[string]string{"a": "b"}), client.SetFilenamePattern("{kind}/{name}.yaml"),
		client.Custom("metadata.annotations.size", "string(size(object.data.list))"),
	}
	for _, text := range texts {
		for _, edit := range edits {
			compareWithWhole(t, text, edit)
		}
	}
}

func FuzzHead(f *testing.F) {
	for i, seed := range yamltest.Seeds(yamltest.Options{Extra: true}) {
		f.Add(seed, []byte{byte(i), 1, byte(i / 3), byte(i / 5), 2})
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte) {
		resources, err := parseResources(text)
		// The condition fails on a resource that CEL cannot take.
		_, refusal := try(text, filterStep(&krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: &krmdv1.Selector{Where: "true"}}}))
		if err != nil || refusal != nil || len(resources) == 0 {
			return
		}
		compareWithWhole(t, text, editOfExtra(t, resources, choosingBy(choices)))
	})
}
