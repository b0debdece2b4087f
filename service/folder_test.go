package service_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestAJSONFileThatReceivesResourcesIsOneObjectOrAList(t *testing.T) {
	const (
		a    = `{"apiVersion":"v1","kind":"A"}`
		b    = `{"apiVersion":"v1","kind":"B"}`
		own  = `{"apiVersion":"v1","kind":"Own"}`
		list = `{"apiVersion":"v1","kind":"List","items":[`
	)
	for name, c := range map[string]struct{ target, before, kind, want string }{
		"one into a new file":           {"t.json", "absent", "A", a + "\n"},
		"two into a new file":           {"t.JSON", "absent", "", list + a + "," + b + "]}\n"},
		"one into an empty file":        {"t.json", "", "A", a + "\n"},
		"two into an empty object":      {"t.json", "{}\r\n", "", list + a + "," + b + "]}\r\n"},
		"one into a spaced-out {}":      {"t.json", "{ }\n", "A", a + "\n"},
		"one beside an object":          {"t.json", own + "\n", "A", list + own + "," + a + "]}\n"},
		"one beside JSON in a .yaml":    {"t.yaml", own, "A", list + own + "," + a + "]}"},
		"one into a List":               {"t.json", list + own + "]}", "A", list + own + "," + a + "]}"},
		"one into the user's own array": {"t.json", "[" + own + "]", "A", "[" + own + "," + a + "]"},
	} {
		t.Run(name, func(t *testing.T) {
			files := []*krmdv1.File{{Name: "s.yaml", Text: "apiVersion: v1\nkind: A\n---\napiVersion: v1\nkind: B\n"}}
			if c.before != "absent" {
				files = append(files, &krmdv1.File{Name: c.target, Text: c.before})
			}
			move := patchStep(client.For(&krmdv1.Selector{Kind: c.kind}, client.SetFilename(c.target))...)
			response, err := service.New(service.Limits{}).Run(t.Context(), &krmdv1.RunRequest{Files: files, Steps: []*krmdv1.Step{move}})
			if err != nil {
				t.Fatal(err)
			}
			got := response.GetFiles()[1]
			if got.GetText() != c.want || !json.Valid([]byte(got.GetText())) || !slices.Equal(got.GetSources(), []string{"s.yaml"}) {
				t.Errorf("got %q from %v, want %q", got.GetText(), got.GetSources(), c.want)
			}
		})
	}
}
