package service_test

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v2"
	"google.golang.org/protobuf/reflect/protoreflect"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

// These laws reduce searches, strings and plain files to simple paths in resources, which the other laws cover, locality included.

func get(t *rapid.T, text string, selector *krmdv1.Selector, path string) []*krmdv1.Match {
	response, err := service.New(service.Limits{}).Get(t.Context(), &krmdv1.GetRequest{ResourceList: client.YAML(text), Selector: selector, Path: path})
	if err != nil {
		t.Fatalf("get %s: %v\n%s", path, err, text)
	}
	return response.GetMatches()
}

func ownerOf(match *krmdv1.Match) *krmdv1.Selector {
	return &krmdv1.Selector{Name: match.GetResource().GetName()}
}

func TestLawAPathFromGetNamesThatValueForAnEdit(t *testing.T) {
	checked := 0
	rapid.Check(t, func(t *rapid.T) {
		text := namedManifests(t)
		odd := `{"x.io/y": {"": 1, "0": [2], "a b?": 3, "*": 4, "q\"\\": 5, "-1": 6, "k=v": 7}}`
		text = run(t, text, patchStep(client.Upsert("spec.odd", json.RawMessage(odd)), client.Upsert("spec.held[base64][yaml]", json.RawMessage(odd))))
		matches := get(t, text, nil, oneOf(t, "..a", "spec..b.*", "spec.*", "spec.*.*", "..a..b", "..c.a", "spec.odd.*.*", "..held[base64][yaml].*.*"))
		for range min(len(matches), 4) {
			match := oneOf(t, matches...)
			again := get(t, text, ownerOf(match), match.GetPath())
			if len(again) != 1 || again[0].String() != match.String() {
				t.Fatalf("%v is read again as %v in\n%s", match, again, text)
			}
			// enforce fails on any other value than the one given.
			unchanged := run(t, text, patchStep(client.For(ownerOf(match), client.Enforce(match.GetPath(), json.RawMessage(match.GetValue().GetJson())))...))
			if unchanged != text {
				t.Fatalf("writing %v back changed\n%s\ninto\n%s", match, text, unchanged)
			}
			marked := run(t, text, patchStep(client.For(ownerOf(match), client.Update(match.GetPath(), "MARK"))...))
			if after := get(t, marked, ownerOf(match), match.GetPath()); len(after) != 1 || after[0].GetValue().GetJson() != `"MARK"` {
				t.Fatalf("%v became %v in\n%s", match, after, marked)
			}
			checked++
		}
	})
	if checked == 0 {
		t.Error("Get found nothing to check")
	}
}

// placesOfKey returns the paths of the outermost values that have a key, in a resource that was decoded by another parser.
func placesOfKey(value any, key string, path modelPath) (places []modelPath) {
	fields, _ := value.(map[string]any)
	for name, field := range fields {
		if name == key {
			places = append(places, path.with(name))
		} else {
			places = append(places, placesOfKey(field, key, path.with(name))...)
		}
	}
	elements, _ := value.([]any)
	for i, element := range elements {
		places = append(places, placesOfKey(element, key, path.with(i))...)
	}
	return places
}

func TestLawASearchIsAnEditAtEachOutermostPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		anchors := rapid.Bool().Draw(t, "anchors")
		text := withNumberedNames(yamltest.Manifests(t, yamltest.Options{Anchors: anchors}))
		key, value := oneOf(t, "a", "b", "c"), json.RawMessage(oneOf(t, values()...))
		build := oneOf(t, client.Upsert, client.Update, func(path string, _ any) *krmdv1.Edit { return client.Reject(path) })
		var singly []*krmdv1.Edit
		for i, resource := range resourcesOf(t, text) {
			for _, place := range placesOfKey(resource, key, nil) {
				singly = append(singly, forResource(i, build(place.String(), value)))
			}
		}
		got, want := run(t, text, patchStep(build(".."+key, value))), run(t, text, patchStep(singly...))
		// A search keeps more aliases than single edits can, so with anchors only the data have to agree.
		if !anchors && got != want || !reflect.DeepEqual(resourcesOf(t, got), resourcesOf(t, want)) {
			t.Fatalf("%v gave\n%s\nfrom\n%s\nwant\n%s", build(".."+key, value), got, text, want)
		}
	})
}

// plainCase draws one document without a header, and an edit that succeeds on it. It returns the document before and after.
func plainCase(t *rapid.T) (before, after string, edit *krmdv1.Edit) {
	text := rapid.Custom(namedManifests).Filter(func(text string) bool {
		return !strings.Contains(text, "items") && !strings.Contains(text, "---") && strings.Count(text, "name: r") == 1
	}).Draw(t, "resource")
	models := actionModels()
	name := oneOf(t, "upsert", "upsert", "update", "reject", "insert", "merge", "append", "drop", "custom")
	edit, _, reason := models[name](t, resourcesOf(t, text)[0].(map[string]any))
	if reason != "" {
		edit = client.Upsert("spec.new", json.RawMessage(oneOf(t, values()...)))
	}
	disguise := strings.NewReplacer("apiVersion:", "apiVariant:", "kind:", "sort:")
	return disguise.Replace(text), disguise.Replace(run(t, text, patchStep(edit))), edit
}

func TestLawAPlainFileIsEditedAsAResourceIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, want, edit := plainCase(t)
		request := &krmdv1.PatchRequest{ResourceList: client.YAML(before), Edits: []*krmdv1.Edit{edit}, Plain: true, Allow: unsafeCodes()}
		response, err := service.New(service.Limits{}).Patch(t.Context(), request)
		if got := client.Text(response.GetResourceList()); got != want {
			t.Fatalf("%v gave %v\n%s\nfrom\n%s\nwant\n%s", edit, err, got, before, want)
		}
	})
}

// stringStyle spells a text as the value of a key at the top of a resource.
type stringStyle struct {
	member string
	spell  func(text string) string
	// exact is whether a text has only this one spelling, so that the result can be compared byte for byte.
	exact bool
}

func stringStyles() []stringStyle {
	quoted := func(text string) string { return string(encoded(text)) }
	return []stringStyle{
		{"[base64][yaml]", func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }, true},
		{"[yaml]", quoted, false},
		{"[yaml]", func(text string) string { return strings.ReplaceAll(quoted(text), `\n `, "\\n\\\n  \\ ") }, false},
		{"[yaml]", func(text string) string {
			spelled, _ := yaml.Marshal(map[string]string{"held": text}) // A string can always be written.
			return strings.TrimSuffix(strings.TrimPrefix(string(spelled), "held: "), "\n")
		}, false},
	}
}

func TestLawADocumentInAStringIsEditedAsAFileIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after, edit := plainCase(t)
		style := oneOf(t, stringStyles()...)
		const head, tail = "apiVersion: v1\nkind: A\nheld: ", "\nlast: 1 # stays\n"
		text := head + style.spell(before) + tail
		action := edit.ProtoReflect().Get(edit.ProtoReflect().WhichOneof(edit.ProtoReflect().Descriptor().Oneofs().ByName("action"))).Message()
		path := action.Descriptor().Fields().ByName("path")
		action.Set(path, protoreflect.ValueOfString("held"+style.member+"."+strings.TrimPrefix(action.Get(path).String(), "$.")))
		got := run(t, text, patchStep(edit))
		held := get(t, got, nil, "held"+strings.TrimSuffix(style.member, "[yaml]"))
		if decoded([]byte(held[0].GetValue().GetJson())) != after || style.exact && got != head+style.spell(after)+tail {
			t.Fatalf("%v gave\n%s\nfrom\n%s\nwant it to hold\n%s", edit, got, text, after)
		}
		// The string keeps its style, and the lines above and below it stay.
		if !strings.HasPrefix(got, text[:len(head)+1]) || !strings.HasSuffix(got, tail) {
			t.Fatalf("%v changed too much of\n%s\nand gave\n%s", edit, text, got)
		}
		// So do the string's own lines above the first change, wherever they were wrapped.
		above := before[:strings.LastIndexByte(before[:sharedPrefix(before, after)], '\n')+1]
		kept := sharedPrefix(text, head+style.spell(strings.TrimSpace(above)))
		if !style.exact && before != after && text[len(head)] == '"' && sharedPrefix(text, got) < kept {
			t.Fatalf("%v respelled the start of\n%s\nand gave\n%s", edit, text, got)
		}
	})
}
