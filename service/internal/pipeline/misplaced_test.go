package pipeline_test

import (
	"strings"
	"testing"

	"github.com/krmd/krmd/service"
)

func TestAMisplacedPartIsToldWhereItBelongs(t *testing.T) {
	const header = "apiVersion: krmd/v1\nkind: Pipeline\nsteps:\n"
	const action = `upsert is an action; it belongs in the edits of a patch step, as in "- patch: {edits: [upsert: {...}]}"`
	const dash = `patch is a step; it belongs in the list of steps, with a dash of its own: "- patch:"`
	for name, c := range map[string]struct{ text, want string }{
		"an action as a step":            {header + "- upsert: {}\n", "file:4: step 0: " + action},
		"an edit as a step":              {header + "- sort: {}\n- selector: {kind: A}\n  upsert: {}\n", "file:6: step 1: " + action},
		"an action directly under patch": {header + "- patch:\n    upsert: {}\n", "file:5: step 0: " + action},
		"an action alone":                {"upsert: {}\n", "file:1: " + action},
		"a step alone":                   {"patch:\n  edits: []\n", "file:1: " + dash},
		"the only step without a dash":   {header + "  patch:\n    edits: []\n", "file:4: " + dash},
		"a second step without a dash":   {header + "- sort: {}\n  patch: {}\n", "file:5: step 0: " + dash},
		"a step beside the list":         {header + "- sort: {}\npatch: {}\n", "file:5: " + dash},
		"edits beside patch":             {header + "- patch:\n  edits: []\n", `file:5: step 0: edits belongs under "- patch:"`},
		"an edit without a dash":         {header + "- patch:\n    edits:\n      upsert: {}\n", "file:6: step 0: edits is a list, so each edit starts with a dash"},
		"a step as an action":            {header + "- patch:\n    edits:\n    - set_namespace: {}\n", "file:6: step 0: set_namespace is a step, not an action"},
		"a name that belongs nowhere":    {header + "- sorrt: {}\n", `file:4: step 0: the object has an unknown field "sorrt"; it takes patch, `},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := service.New(service.Limits{}).ParsePipeline(t.Context(), "file", c.text)
			if err == nil || !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("got  %v\nwant %s", err, c.want)
			}
		})
	}
}
