package service_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

func mergeOf(t failer, base, ours, theirs, prefer string) (string, []*krmdv1.Conflict) {
	t.Helper()
	request := &krmdv1.MergeRequest{Base: client.YAML(base), Ours: client.YAML(ours), Theirs: client.YAML(theirs), Prefer: prefer}
	response, err := service.New(service.Limits{}).Merge(context.Background(), request)
	if err != nil {
		t.Fatalf("%v\n%s", err, request)
	}
	return client.Text(response.GetResult()), response.GetConflicts()
}

func changesOf(t failer, before, after string) []*krmdv1.Change {
	t.Helper()
	request := &krmdv1.DiffRequest{Files: []*krmdv1.FileVersions{{Name: "a.yaml", Before: &before, After: &after}}, ByMeaning: true}
	response, err := service.New(service.Limits{}).Diff(context.Background(), request)
	if err != nil {
		t.Fatalf("%v\n%s", err, request)
	}
	return response.GetChanges()
}

func drawBase(t *rapid.T, options yamltest.Options) string {
	text := withNumberedNames(yamltest.Manifests(t, options))
	if hasRepeatedKeys(text) || hasTypedKeys(text) {
		t.Skip("the model cannot hold its keys")
	}
	return text
}

// drawSide edits a text, and may give it a comment that names the side.
func drawSide(t *rapid.T, base, side string) string {
	resources := resourcesOf(t, base)
	edits := drawEdits(t, resources)
	if rapid.Bool().Draw(t, "comments") {
		path := oneOf(t, "kind", "spec", "metadata.name")
		edits = append(edits, forResource(rapid.IntRange(0, len(resources)-1).Draw(t, "commented"), client.SetCommentAbove(path, "by "+side)))
	}
	response, err := try(base, patchStep(edits...))
	if err != nil {
		t.Skip("the edits do not apply")
	}
	return client.Text(response.GetResourceList())
}

func TestAMergeWithOneSideGivesThatSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, other := drawBase(t, yamltest.Options{Anchors: true}), drawBase(t, yamltest.Options{Anchors: true})
		for _, sides := range [][2]string{{base, other}, {other, base}, {other, other}} {
			if got, conflicts := mergeOf(t, base, sides[0], sides[1], ""); got != other || conflicts != nil {
				t.Fatalf("got %v\n%s", conflicts, got)
			}
		}
	})
}

// noValue stands for the value of a key that a version lacks.
type noValue struct{}

// fitsModel reports whether a result has each change of each side. Where both changed a list or a string, the model knows no answer, and calls the merge hard.
func fitsModel(base, ours, theirs, got any) (fits, isHard bool) {
	switch {
	case reflect.DeepEqual(base, theirs), reflect.DeepEqual(ours, theirs):
		return reflect.DeepEqual(got, ours), false
	case reflect.DeepEqual(base, ours):
		return reflect.DeepEqual(got, theirs), false
	}
	var all [4]map[string]any
	keys := map[string]any{}
	for i, version := range []any{base, ours, theirs, got} {
		var isMap bool
		if all[i], isMap = version.(map[string]any); !isMap {
			_, isList := base.([]any)
			text, _ := base.(string)
			return isList || strings.Contains(text, "\n"), true
		}
		maps.Copy(keys, all[i])
	}
	fits = true
	for key := range keys {
		values := [4]any{noValue{}, noValue{}, noValue{}, noValue{}}
		for i, version := range all {
			if value, exists := version[key]; exists {
				values[i] = value
			}
		}
		keyFits, keyIsHard := fitsModel(values[0], values[1], values[2], values[3])
		fits, isHard = fits && keyFits, isHard || keyIsHard
	}
	return fits, isHard
}

func byPosition(t failer, text string) map[string]any {
	all := map[string]any{}
	for i, resource := range resourcesOf(t, text) {
		all[fmt.Sprint(i)] = resource
	}
	return all
}

// inAnyOrder sorts each list, since of two elements that the sides add at one place, ours comes first.
func inAnyOrder(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			value[key] = inAnyOrder(child)
		}
	case []any:
		texts := make([]string, len(value))
		for i, element := range value {
			text, _ := json.Marshal(inAnyOrder(element)) // It was read from JSON's types.
			texts[i] = string(text)
		}
		return slices.Sorted(slices.Values(texts))
	}
	return value
}

var marked = regexp.MustCompile(`(?ms)^<<<<<<< ours\r?\n(.*?)^=======\r?\n(.*?)^>>>>>>> theirs\r?\n`)

func TestAMergeLosesNoChangeAndFavoursNoSide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hasAnchors := rapid.Bool().Draw(t, "anchors")
		base := drawBase(t, yamltest.Options{Anchors: hasAnchors})
		ours, theirs := drawSide(t, base, "us"), drawSide(t, base, "them")
		got, conflicts := mergeOf(t, base, ours, theirs, "")
		swapped, swappedConflicts := mergeOf(t, base, theirs, ours, "")
		forUs, _ := mergeOf(t, base, ours, theirs, "ours")
		fail := func(problem string) {
			t.Fatalf("%s: %v, swapped %v\nbase\n%s\nours\n%s\ntheirs\n%s\ngot\n%s", problem, conflicts, swappedConflicts, base, ours, theirs, got)
		}
		fits, isHard := fitsModel(byPosition(t, base), byPosition(t, ours), byPosition(t, theirs), byPosition(t, forUs))
		switch {
		case len(conflicts) != len(swappedConflicts) && !hasAnchors:
			fail("the sides have other conflicts")
		case conflicts != nil && !isHard && !hasAnchors:
			fail("the changes are independent")
		case conflicts != nil:
			if !marked.MatchString(got) || strings.TrimSpace(marked.ReplaceAllString(got, "$1")) != strings.TrimSpace(forUs) {
				fail("our side of the markers is not what preferring ours gives")
			}
		case !fits:
			fail("a change is lost")
		case swappedConflicts == nil && !reflect.DeepEqual(inAnyOrder(byPosition(t, got)), inAnyOrder(byPosition(t, swapped))):
			fail("the sides give other data")
		case strings.Count(got, "# by ") != strings.Count(ours+theirs, "# by "):
			fail("a comment is lost")
		}
	})
}

func TestADiffIsEmptyExactlyWhenTheDataAreEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := drawBase(t, yamltest.Options{Anchors: true})
		after := drawSide(t, before, "us")
		changes := changesOf(t, before, after)
		if isEqual := reflect.DeepEqual(resourcesOf(t, before), resourcesOf(t, after)); isEqual != (changes == nil) {
			t.Fatalf("got %v for\n%s\nand\n%s", changes, before, after)
		}
		for _, change := range changes {
			text, want := after, change.GetAfter()
			if want == nil {
				text, want = before, change.GetBefore()
			}
			response, err := service.New(service.Limits{}).Get(t.Context(), &krmdv1.GetRequest{ResourceList: client.YAML(text), Path: change.GetPath()})
			isThere := func(match *krmdv1.Match) bool { return want == nil || match.GetValue().GetJson() == want.GetJson() }
			if err != nil || !strings.Contains(want.GetJson(), "***") && !slices.ContainsFunc(response.GetMatches(), isThere) {
				t.Fatalf("%v leads to %v, %v in\n%s", change, response, err, text)
			}
		}
	})
}

func FuzzMerge(f *testing.F) {
	f.Add("a: 1 # one\nb: [1]\n", "a: 2 # one\nb: [1]\n", "a: 1\n# why\nb:\n- 1\n- 2\n")
	f.Add("a: &a {b: 1}\nc: {<<: *a}\n", "a: &a {b: 1}\nc: {<<: *a}\nd: *a\n", "a: &a {b: 2}\nc: {<<: *a}\n---\n# e\n")
	svc := service.New(service.Limits{})
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		response, err := svc.Merge(t.Context(), &krmdv1.MergeRequest{Base: client.YAML(base), Ours: client.YAML(ours), Theirs: client.YAML(theirs)})
		if _, diffErr := svc.Diff(t.Context(), &krmdv1.DiffRequest{Files: []*krmdv1.FileVersions{{Name: "a.yaml", Before: &ours, After: &theirs}}, ByMeaning: true}); diffErr != nil {
			refusalOf(t, diffErr)
		}
		if err != nil {
			refusalOf(t, err)
		} else if got := client.Text(response.GetResult()); response.GetConflicts() != nil && !strings.Contains(got, "<<<<<<<") {
			t.Errorf("%v has no markers in %q", response.GetConflicts(), got)
		}
	})
}

// BenchmarkVersionsOfALongList reports the time for one element, which stays level if growth is linear. No element pairs.
func BenchmarkVersionsOfALongList(b *testing.B) {
	for _, size := range []int{3000, 30000} {
		base, ours, theirs := repeated(size, "- {a: %d}\n", ""), repeated(size, "- {b: %d}\n", ""), repeated(size+1, "- {c: %d}\n", "")
		for name, call := range map[string]func(){"diff": func() { changesOf(b, base, ours) }, "merge": func() { mergeOf(b, base, ours, theirs, "") }} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					call()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size), "ns/item")
			})
		}
	}
}
