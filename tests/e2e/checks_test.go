//go:build e2e

package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
)

// realResource is a resource of the real manifests.
type realResource struct {
	APIVersion, Kind string
	Metadata         struct{ Name string }
	text             string
}

func TestWritingEveryFieldOfRealManifestsDrawsNoFinding(t *testing.T) {
	needShared(t)
	var resources []realResource
	definitions := map[string]string{}
	for line := range strings.Lines(newShell(t).run(`krmctl get "$SHARED/public/manifests"`)) {
		r := realResource{text: line}
		harness.Check(t, json.Unmarshal([]byte(line), &r))
		resources = append(resources, r)
		if _, group, _ := strings.Cut(r.Metadata.Name, "."); r.Kind == "CustomResourceDefinition" {
			definitions[group] += "---\n" + line
		}
	}
	known := 0
	for _, r := range resources {
		group, _, _ := strings.Cut(r.APIVersion, "/")
		for _, finding := range writeAfresh(t, r, definitions[group]) {
			if finding.GetPath() == "planted" {
				known++
			} else {
				t.Errorf("%s %s: %s", r.Kind, r.Metadata.Name, finding.GetMessage())
			}
		}
	}
	t.Logf("%d of %d resources are of a known kind", known, len(resources))
	if known < len(resources)*3/4 || known == 0 {
		t.Error("too few resources were checked")
	}
}

// writeAfresh writes the fields of a resource into an empty one of its kind. It also plants a field, which only a known kind reports.
func writeAfresh(t *testing.T, r realResource, definitions string) []*krmdv1.Finding {
	var fields map[string]json.RawMessage
	harness.Check(t, json.Unmarshal([]byte(r.text), &fields))
	edits := []*krmdv1.Edit{client.Upsert("planted", 1)}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		edits = append(edits, client.Upsert(fmt.Sprintf("%q", key), fields[key]))
	}
	response, err := service.New(service.Limits{}).Patch(t.Context(), &krmdv1.PatchRequest{
		ResourceList: client.YAML(fmt.Sprintf("apiVersion: %s\nkind: %s\n%s", r.APIVersion, r.Kind, definitions)),
		Edits:        client.For(&krmdv1.Selector{Kind: r.Kind}, edits...),
	})
	harness.Check(t, err)
	return response.GetFindings()
}
