package service_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// movable is an entry under spec, as a JSON Pointer.
type movable struct {
	pointer string
	// isLastKey is whether it is the last key of its mapping, which is where a key returns to.
	isLastKey, isElement bool
}

// movablesIn lists the entries below n. It leaves out what an alias or a merge key supplies, and the only entry of a collection, which leaves {} behind.
func movablesIn(n *yaml.Node, pointer string) []movable {
	var all []movable
	isInList := regexp.MustCompile(`/\d+$`).MatchString(pointer)
	for i, child := range n.Content {
		m := movable{pointer: fmt.Sprintf("%s/%d", pointer, i), isElement: true}
		if n.Kind == yaml.MappingNode {
			if i%2 == 0 || n.Content[i-1].Value == "<<" {
				continue
			}
			m = movable{pointer: pointer + "/" + n.Content[i-1].Value, isLastKey: i == len(n.Content)-1}
		}
		// The first element of a list in a list leaves its line to the next, whose comments then have to move.
		sharesLine := isInList && i == 0
		if n.Style&yaml.FlowStyle == 0 && !sharesLine && (len(n.Content) > 2 || len(n.Content) == 2 && m.isElement) {
			all = append(all, m)
		}
		all = append(all, movablesIn(child, m.pointer)...)
	}
	return all
}

func moveStep(from, to string) *krmdv1.Step {
	return patchStep(forResource(0, client.JSONPatch([]map[string]string{{"op": "move", "from": from, "path": to}})))
}

// drawMovable returns manifests and an entry of the first one. Blank lines and the comments that they set apart stay behind, so the text has none.
func drawMovable(t *rapid.T, options yamltest.Options) (string, movable) {
	text := withNumberedNames(yamltest.Manifests(t, options))
	text = regexp.MustCompile(`(?m)^ *(# apart)?\r?\n`).ReplaceAllString(text, "")
	if !strings.HasSuffix(text, "\n") {
		text += cmp.Or(regexp.MustCompile(`\r?\n`).FindString(text), "\n")
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	root := document.Content[0]
	if items := tree.Elements(tree.Get(root, "items")); items != nil {
		root = items[0]
	}
	all := movablesIn(tree.Get(root, "spec"), "/spec")
	if len(all) == 0 {
		t.Skip("nothing can move")
	}
	return text, oneOf(t, all...)
}

func TestLawAValueThatIsMovedAndMovedBackGivesTheFirstText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, entry := drawMovable(t, yamltest.Options{})
		// Only a key that is renamed keeps a place other than the last.
		away := entry.pointer + "-renamed"
		switch {
		case entry.isElement:
			text, away = run(t, text, patchStep(forResource(0, client.Upsert("metadata.list", []int{1})))), "/metadata/list/0"
		case entry.isLastKey:
			away = oneOf(t, "/away", "/metadata/away")
		}
		moved := run(t, text, moveStep(entry.pointer, away))
		back := run(t, moved, moveStep(away, entry.pointer))
		if !entry.isElement {
			// A pointer cannot say that its key had quotes, or a space before the colon.
			plainKeys := strings.NewReplacer(`"b":`, "b:", "c d :", "c d:")
			back, text = plainKeys.Replace(back), plainKeys.Replace(text)
		}
		// A comment that is indented less than its entry has nowhere to go when that entry moves to the margin.
		flush := regexp.MustCompile(` *# flush`)
		if flush.ReplaceAllString(back, "# flush") != flush.ReplaceAllString(text, "# flush") {
			t.Fatalf("%s gives\n%s\nby way of\n%s\nfrom\n%s", entry.pointer, back, moved, text)
		}
	})
}

func sameJSON(a, b jsontext.Value) bool {
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}

func TestLawAMoveLosesNoCommentAndACopyHasTheSameData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, entry := drawMovable(t, yamltest.Options{Anchors: rapid.Bool().Draw(t, "anchors")})
		text = run(t, text, patchStep(forResource(0, client.Upsert("list", []int{1})), forResource(0, client.Upsert("flow", map[string]int{}))))
		to := oneOf(t, "/away", "/metadata/away", "/list/0", "/list/-", "/flow/away")
		for _, op := range []string{"move", "copy"} {
			operations := []map[string]string{{"op": op, "from": entry.pointer, "path": to}}
			result := run(t, text, patchStep(forResource(0, client.JSONPatch(operations))))
			if got, want := strings.Count(result, "#"), strings.Count(text, "#"); got < want && !strings.Contains(text, "*") {
				t.Fatalf("%v leaves %d of %d # in\n%s\nfrom\n%s", operations, got, want, result, text)
			}
			patch, _ := json.Marshal(operations)
			before, _ := json.Marshal(resourcesOf(t, text)[0])
			got, _ := json.Marshal(resourcesOf(t, result)[0])
			decoded, _ := jsonpatch.DecodePatch(patch)
			want, err := decoded.Apply(before)
			if err != nil || !sameJSON(got, want) {
				t.Fatalf("%v gives\n%s\nfrom\n%s\nwant %s, %v", operations, result, text, want, err)
			}
		}
	})
}

func TestLawACommentThatIsSetCanBeReadAndTheTextOfAValueSaysThatValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := namedManifests(t)
		get := func(text, path string) []*krmdv1.Match {
			request := &krmdv1.GetRequest{ResourceList: client.YAML(text), Selector: &krmdv1.Selector{Name: "r0"}, Path: path, WithText: true}
			response, err := service.New(service.Limits{}).Get(t.Context(), request)
			if err != nil {
				t.Fatalf("%v on\n%s", err, text)
			}
			return response.GetMatches()
		}
		match := oneOf(t, slices.Concat(get(text, "spec"), get(text, "spec.*"), get(text, "spec.*.*"))...)
		asJSON, err := service.New(service.Limits{}).ToJSON(t.Context(), match.GetText())
		if err != nil || asJSON != match.GetValue().GetJson() {
			t.Fatalf("%s has the text\n%s\nwhich is %s, %v, in\n%s", match.GetPath(), match.GetText(), asJSON, err, text)
		}
		step := patchStep(forResource(0, client.SetComment(match.GetPath(), "beside")), forResource(0, client.SetCommentAbove(match.GetPath(), "one\ntwo")))
		result := run(t, text, step)
		if !reflect.DeepEqual(resourcesOf(t, result), resourcesOf(t, text)) {
			t.Fatalf("%s changes the data of\n%s\nto\n%s", match.GetPath(), text, result)
		}
		if got := get(result, match.GetPath())[0]; got.GetComment() != "beside" || got.GetCommentAbove() != "one\ntwo" || run(t, result, step) != result {
			t.Fatalf("%s has the comments %q and %q in\n%s\nfrom\n%s", match.GetPath(), got.GetComment(), got.GetCommentAbove(), result, text)
		}
	})
}
