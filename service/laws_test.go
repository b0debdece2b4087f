package service_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

func TestMain(m *testing.M) { yamltest.Main(m) }

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func patchStep(edits ...*krmdv1.Edit) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Patch{Patch: &krmdv1.PatchStep{Edits: edits}}}
}

func sortStep(order string) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Sort{Sort: &krmdv1.SortStep{Order: order, ByName: true}}}
}

func filterStep(filter *krmdv1.FilterStep) *krmdv1.Step {
	return &krmdv1.Step{Action: &krmdv1.Step_Filter{Filter: filter}}
}

// unsafeCodes returns the codes that can refuse a result, for the tests that are about what is written all the same.
func unsafeCodes() []string {
	return []string{
		"ALIASES_DETACHED", "AMBIGUOUS", "BROKEN_REFERENCE", "DOUBTFUL_PATH", "DUPLICATE", "LIST_REPLACED", "NOT_ENCRYPTED", "NO_KIND",
		"REMOVED_ALL", "SECRET_IN_TEXT", "SOPS_MAC", "UNDECIDED", "UNFILLED", "WRITTEN_AFRESH", "WRONG_TYPE",
	}
}

// allowing makes a call, and again with the code of each refusal allowed. It returns those codes, and the last error.
func allowing(call func(allow []string) error) (allowed []string, err error) {
	for {
		err = call(allowed)
		refusal, refused := errors.AsType[*apierror.Error](err)
		if !refused || refusal.Reason != apierror.Unsafe || slices.Contains(allowed, refusal.Code) {
			return allowed, err
		}
		allowed = append(allowed, refusal.Code)
	}
}

func try(text string, steps ...*krmdv1.Step) (*krmdv1.RunResponse, error) {
	request := &krmdv1.RunRequest{ResourceList: client.YAML(text), Steps: steps, Allow: unsafeCodes()}
	return service.New(service.Limits{}).Run(context.Background(), request)
}

func isWrittenAfresh(findings []*krmdv1.Finding) bool {
	return slices.ContainsFunc(findings, func(f *krmdv1.Finding) bool { return f.GetCode() == string(fault.WrittenAfresh) })
}

// refusalOf returns err as the API's error, which is empty if err is nil.
func refusalOf(t failer, err error) apierror.Error {
	t.Helper()
	if err == nil {
		return apierror.Error{}
	}
	refusal, ok := errors.AsType[*apierror.Error](err)
	if !ok {
		t.Fatalf("the error has no reason: %v", err)
	}
	return *refusal
}

// run fails on an error, and on a resource that could not be edited in place.
func run(t failer, text string, steps ...*krmdv1.Step) string {
	t.Helper()
	response, err := try(text, steps...)
	if err != nil || isWrittenAfresh(response.GetFindings()) {
		t.Fatalf("%v %v\nsteps: %v\ninput:\n%s", err, response.GetWarnings(), steps, text)
	}
	return client.Text(response.GetResourceList())
}

func resourcesOf(t failer, text string) []any {
	t.Helper()
	resources, err := parseResources(text)
	if err != nil {
		t.Fatalf("not YAML: %v\n%s", err, text)
	}
	return resources
}

// spelled returns resources as sorted JSON texts, to compare them in any order.
func spelled(t failer, resources []any) []string {
	var texts []string
	for _, resource := range resources {
		text, err := json.Marshal(resource)
		if err != nil {
			t.Fatalf("%v", err)
		}
		texts = append(texts, string(text))
	}
	slices.Sort(texts)
	return texts
}

func anyManifests(t *rapid.T) string {
	return yamltest.Manifests(t, yamltest.Options{Anchors: rapid.Bool().Draw(t, "anchors")})
}

// namedManifests draws manifests whose resources are named r0, r1 and so on.
func namedManifests(t *rapid.T) string { return withNumberedNames(anyManifests(t)) }

func withNumberedNames(text string) string {
	count := 0
	return regexp.MustCompile(`name: \S+`).ReplaceAllStringFunc(text, func(string) string {
		count++
		return fmt.Sprintf("name: r%d", count-1)
	})
}

// forResource limits an edit to one resource of namedManifests.
func forResource(index int, edit *krmdv1.Edit) *krmdv1.Edit {
	return client.For(&krmdv1.Selector{Name: fmt.Sprintf("r%d", index)}, edit)[0]
}

// oneOf draws evenly, whereas rapid by itself favours the first choices.
func oneOf[T any](t *rapid.T, choices ...T) T {
	const prime = 7919
	return choices[rapid.IntRange(0, 1<<20).Draw(t, "choice")*prime%len(choices)]
}

// drawEdits edits the model, and returns the same edits for the service. Each is for the resources of one name.
func drawEdits(t *rapid.T, resources []any) []*krmdv1.Edit {
	var edits []*krmdv1.Edit
	for range rapid.IntRange(1, 3).Draw(t, "edits") {
		resource := rapid.SampledFrom(resources).Draw(t, "resource").(map[string]any)
		same := func(other any) bool {
			return other.(map[string]any)["kind"] == resource["kind"] && reflect.DeepEqual(other.(map[string]any)["metadata"], resource["metadata"])
		}
		if len(slices.DeleteFunc(slices.Clone(resources), same)) == len(resources)-1 {
			edit := editModel(resource, func(options int) int { return rapid.IntRange(0, options-1).Draw(t, "option") })
			selector := &krmdv1.Selector{Kind: resource["kind"].(string), Name: resource["metadata"].(map[string]any)["name"].(string)}
			edits = append(edits, client.For(selector, edit)...)
		}
	}
	return edits
}

func TestNoEditReturnsTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyManifests(t)
		edits := client.For(&krmdv1.Selector{Kind: "Absent"}, client.Upsert("spec.x", 1))
		edits = append(edits, client.Upsert("apiVersion", "v1"), client.Custom("spec", "self"), client.Reject("spec.absent?"))
		if got := run(t, text, patchStep(), patchStep(edits...)); got != text {
			t.Fatalf("got\n%s\nfrom\n%s", got, text)
		}
	})
}

func TestEditsGiveTheDataOfTheModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyManifests(t)
		want := resourcesOf(t, text)
		edits := drawEdits(t, want)
		if result := run(t, text, patchStep(edits...)); !reflect.DeepEqual(resourcesOf(t, result), want) {
			t.Fatalf("edits: %v\ngot\n%s\nfrom\n%s\nwant %v", edits, result, text, want)
		}
	})
}

func TestYAMLAndJSONGiveTheSameData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyManifests(t)
		resources := resourcesOf(t, text)
		list := map[string]any{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": resources}
		encoded, err := json.Marshal(list)
		if indent := rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent"); indent != "" {
			encoded, err = json.MarshalIndent(list, "", indent)
		}
		if err != nil {
			t.Fatal(err)
		}
		steps := []*krmdv1.Step{patchStep(drawEdits(t, resources)...), sortStep("flux")}
		result := run(t, string(encoded), steps...)
		var fromJSON struct{ Items []any }
		if err := json.Unmarshal([]byte(result), &fromJSON); err != nil {
			t.Fatalf("not JSON: %v\n%s", err, result)
		}
		if fromYAML := resourcesOf(t, run(t, text, steps...)); !reflect.DeepEqual(fromJSON.Items, fromYAML) {
			t.Fatalf("JSON gives %v\nYAML gives %v\nfrom\n%s", fromJSON.Items, fromYAML, text)
		}
	})
}

func TestInsertThenRejectGivesTheSameBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyManifests(t)
		value := json.RawMessage(rapid.SampledFrom(values()).Draw(t, "value"))
		inserted := run(t, text, patchStep(client.Insert("spec.added", value)))
		got := run(t, inserted, patchStep(client.Reject("spec.added")))
		// A block scalar can need a line break, or be unable to have blank lines after it.
		blocks := strings.Contains(string(value), `\n`) || !strings.HasSuffix(text, "\n") && strings.ContainsAny(text, "|>")
		if !reflect.DeepEqual(resourcesOf(t, got), resourcesOf(t, text)) || got != text && !blocks {
			t.Fatalf("got\n%q\nby way of\n%q\nfrom\n%q", got, inserted, text)
		}
	})
}

func TestSortIsAnIdempotentPermutation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyManifests(t)
		step := sortStep(rapid.SampledFrom([]string{"install", "uninstall", "kustomize", "flux-uninstall"}).Draw(t, "order"))
		sorted := run(t, text, step)
		if !slices.Equal(spelled(t, resourcesOf(t, sorted)), spelled(t, resourcesOf(t, text))) || run(t, sorted, step) != sorted {
			t.Fatalf("got\n%s\nfrom\n%s", sorted, text)
		}
		if !strings.Contains(text, "*x") && strings.Count(sorted, "#") != strings.Count(text, "#") {
			t.Fatalf("comments differ in\n%s\nfrom\n%s", sorted, text)
		}
	})
}

func TestKeepAndDeletePartitionTheList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := anyManifests(t)
		selector := &krmdv1.Selector{Name: rapid.SampledFrom([]string{"a", "b", ""}).Draw(t, "name")}
		kept := run(t, text, filterStep(&krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: selector}}))
		rest := run(t, text, filterStep(&krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Delete{Delete: selector}}))
		if !slices.Equal(spelled(t, slices.Concat(resourcesOf(t, kept), resourcesOf(t, rest))), spelled(t, resourcesOf(t, text))) {
			t.Fatalf("kept\n%s\nleft\n%s\nfrom\n%s", kept, rest, text)
		}
	})
}

func TestAddAppendsTheData(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, more := anyManifests(t), anyManifests(t)
		result := run(t, text, &krmdv1.Step{Action: &krmdv1.Step_Add{Add: &krmdv1.AddStep{Resources: client.YAML(more)}}})
		if !reflect.DeepEqual(resourcesOf(t, result), slices.Concat(resourcesOf(t, text), resourcesOf(t, more))) {
			t.Fatalf("got\n%s\nfrom\n%s\nand\n%s", result, text, more)
		}
	})
}

// choosingBy returns a function that makes one choice with each byte, and then always takes the first option.
func choosingBy(choices []byte) func(options int) int {
	return func(options int) (choice int) {
		if len(choices) > 0 {
			choice, choices = int(choices[0])%options, choices[1:]
		}
		return choice
	}
}

// FuzzSplice edits, sorts and filters any text. Whatever its layout, the data must come out right.
func FuzzSplice(f *testing.F) {
	ordinary := yamltest.Seeds(yamltest.Options{Anchors: true})
	for i, seed := range ordinary {
		f.Add(seed, []byte{byte(i), 1, byte(i / 3), byte(i / 5), 2})
	}
	for _, spec := range []string{"[a: b, c]", "{a, ? b : c, d: }", "\n  ? a\n  ? b\n  : - c", "!!map &a\n  b: !x ''", "\n- - a\n  - \"b\u2028\""} {
		f.Add("apiVersion: v1\nkind: A\nspec: "+spec, []byte{})
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte) {
		want, err := parseResources(text)
		sorted, refusal := try(text, sortStep("uninstall"))
		if refusal != nil && slices.Contains(ordinary, text) {
			t.Fatalf("%v\n%q", refusal, text)
		}
		// Kubernetes' parser lets a later merge key win, and gives types to keys and to NaN that the model cannot follow.
		if err != nil || refusal != nil || len(want) == 0 || int(sorted.GetOutcomes()[0].GetMatched()) != len(want) ||
			strings.Contains(strings.ReplaceAll(text, "ResourceList", ""), "List") || strings.Contains(text, "<<") || strings.Contains(text, "!") {
			return
		}
		if _, err := json.Marshal(want); err != nil || hasTypedKeys(text) {
			return
		}
		if got := client.Text(sorted.GetResourceList()); !slices.Equal(spelled(t, resourcesOf(t, got)), spelled(t, want)) {
			t.Fatalf("sorted to\n%q\nfrom\n%q", got, text)
		}
		var edit *krmdv1.Edit
		for _, resource := range want {
			next := editModel(resource.(map[string]any), choosingBy(choices))
			if edit != nil && edit.String() != next.String() {
				return
			}
			edit = next
		}
		response, err := try(text, patchStep(edit))
		if fault.Is(err, apierror.InvalidDocument) && hasRepeatedKeys(text) {
			return
		}
		// Odd text may lose its layout, but the seeds may not.
		if isWrittenAfresh(response.GetFindings()) && slices.Contains(ordinary, text) {
			t.Fatalf("%v lost the layout of\n%q", edit, text)
		}
		if got := client.Text(response.GetResourceList()); err != nil || !reflect.DeepEqual(resourcesOf(t, got), want) {
			t.Fatalf("%v gave %v\n%q\nfrom\n%q\nwant %v", edit, err, got, text, want)
		}
	})
}
