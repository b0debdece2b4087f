package service_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestAFindingWarnsOrRefusesByItsCodeAndOutputUnlessItIsAllowed(t *testing.T) {
	const text = "apiVersion: v1\nkind: A\nmetadata: {name: a}\nbase: &base {x: 1}\nmore: *base\n"
	for code, c := range map[string]struct {
		step, resource   string
		line             int
		onList, onFolder apierror.Reason
	}{
		"ALIASES_DETACHED": {`patch: {edits: [upsert: {path: base.z, value: 3}]}`, "A a", 4, apierror.Unsafe, apierror.Unsafe},
		"WRONG_TYPE":       {`patch: {edits: [upsert: {path: metadata.labels, value: 3}]}`, "A a", 3, "", apierror.Unsafe},
		"NO_KIND":          {`patch: {edits: [reject: {path: kind}]}`, "resource a", 1, "", apierror.Unsafe},
		"DOUBTFUL_PATH":    {`patch: {edits: [upsert: {path: "**.image", value: a}]}`, "", 0, "", apierror.Unsafe},
		"REMOVED_ALL":      {`filter: {delete: {kind: A}}`, "", 0, "", apierror.Unsafe},
		"NO_MATCH":         {`filter: {delete: {kind: B}}`, "", 0, "", ""},
	} {
		// The first step moves the lines down, which must not show.
		steps := parseSteps(t, "[patch: {edits: [upsert: {path: kind, value: A}, upsert: {path: apiVersion, value: \"v\\n1\"}]}, "+c.step+"]")
		for request, reason := range map[*krmdv1.RunRequest]apierror.Reason{
			{Steps: steps, ResourceList: client.YAML(text)}:                     c.onList,
			{Steps: steps, ResourceList: client.YAML(text), Strict: true}:       cmp.Or(c.onList, apierror.Strict),
			{Steps: steps, Files: []*krmdv1.File{{Name: "a.yaml", Text: text}}}: c.onFolder,
		} {
			response, err := service.New(service.Limits{}).Run(t.Context(), request)
			refusal := refusalOf(t, err)
			isPlaced := response == nil && refusal.Code == code && refusal.Resource == c.resource && refusal.Line == c.line
			if refusal.Reason != reason || reason != "" && !isPlaced {
				t.Errorf("%s: got %v, %+v, want the reason %q", code, response, refusal, reason)
			}
			request.Allow = []string{code}
			response, err = service.New(service.Limits{}).Run(t.Context(), request)
			if err != nil || len(response.GetFindings()) != 1 {
				t.Fatalf("%s: allowed, it gives %v, %v", code, response, err)
			}
			f := response.GetFindings()[0]
			if f.GetCode() != code || f.GetStep() != 1 || f.GetResource() != c.resource || int(f.GetLine()) != c.line {
				t.Errorf("%s: got %v", code, f)
			}
		}
	}
}

func TestAllowTakesOnlyKnownCodes(t *testing.T) {
	_, err := service.New(service.Limits{}).Sort(t.Context(), &krmdv1.SortRequest{ResourceList: client.YAML(""), Allow: []string{"SOPS"}})
	if refusal := refusalOf(t, err); refusal.Reason != apierror.InvalidRequest || !strings.Contains(refusal.Message, "SOPS_MAC") {
		t.Errorf("got %+v", refusal)
	}
}

func TestTwentyFindingsOfACodeAreListedAndTheRestCounted(t *testing.T) {
	const noMatch = "step 0: edit 1 matched no resource"
	step := patchStep(client.Upsert("metadata.labels.a", 1), forResource(99, client.Reject("a")))
	for count, wantAfterTwenty := range map[int][]string{
		20: {noMatch},
		21: {noMatch, "and 1 more of the kind WRONG_TYPE"},
		50: {noMatch, "and 30 more of the kind WRONG_TYPE"},
	} {
		response, err := try(repeated(count, "apiVersion: v1\nkind: A\nmetadata: {name: r%d}\n", "---\n"), step)
		warnings := response.GetWarnings()
		if err != nil || len(warnings) < 20 || !slices.Equal(warnings[20:], wantAfterTwenty) || len(response.GetFindings()) != len(warnings) {
			t.Fatalf("%d resources give %v, %q", count, err, warnings)
		}
		for i, f := range response.GetFindings()[:20] {
			if f.GetCode() != "WRONG_TYPE" || f.GetResource() != fmt.Sprintf("A r%d", i) {
				t.Errorf("%d resources: finding %d is %v", count, i, f)
			}
		}
	}
}

func TestAMisfitNamesTheEditThatWroteItAndTheNearestLine(t *testing.T) {
	const text = "apiVersion: v1\nkind: Pod\nspec:\n  priority: 1\n  os:\n    name: linux\n"
	edits := []*krmdv1.Edit{client.Upsert("spec.os.nam", "a"), client.Upsert("spec.os.nam", "b"), client.Upsert("spec.priority", "a")}
	// These are more writes than a visit keeps the trees of.
	for i := range 40 {
		edits = append(edits, client.Upsert("spec.priority", i))
	}
	response, err := try(text, patchStep(append(edits, client.Upsert("spec.priority", "b"), client.Upsert("spec.hostname", "a"))...))
	var got []string
	for _, f := range response.GetFindings() {
		got = append(got, fmt.Sprintf("%s edit %d at %s:%d", f.GetCode(), f.GetEdit(), f.GetPath(), f.GetLine()))
	}
	if want := []string{"UNKNOWN_FIELD edit 0 at spec.os.nam:5", "WRONG_TYPE edit 43 at spec.priority:4"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
