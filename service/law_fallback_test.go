package service_test

import (
	"reflect"
	"testing"

	"github.com/krmd/krmd/client"
)

// The other half of this law is in run, which fails any test whose ordinary input is written afresh.
func TestLawTheFallbackIsReportedAndKeepsTheData(t *testing.T) {
	const (
		neighbour = "apiVersion: v1\nkind:   B # untouched\n---\n"
		// The splice does not follow lines that end in U+2028.
		odd = "apiVersion: v1\nkind: A\nmetadata: {name: r0}\nspec:\n  a: 1\u2028  b: 2\n  c: [0755, '1', 1.10, 'on', ~]\n  d: |+\n    kept\n\n"
	)
	response, err := try(neighbour+odd, patchStep(forResource(0, client.Upsert("spec.b", "yes"))))
	if err != nil {
		t.Fatal(err)
	}
	findings := response.GetFindings()
	if len(findings) != 1 || !isWrittenAfresh(findings) || findings[0].GetResource() != "A r0" {
		t.Errorf("got the findings %v", findings)
	}
	want := resourcesOf(t, neighbour+odd)
	want[1].(map[string]any)["spec"].(map[string]any)["b"] = "yes"
	got := client.Text(response.GetResourceList())
	if !reflect.DeepEqual(resourcesOf(t, got), want) || sharedPrefix(got, neighbour) < len(neighbour) {
		t.Errorf("got\n%s", got)
	}
}
