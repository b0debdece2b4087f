package service_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
	"pgregory.net/rapid"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func drawFluxEdit(t *rapid.T) *krmdv1.Edit {
	name, value := oneOf(t, "a", "a", "b"), map[string]int{"count": oneOf(t, 1, 2, 3)}
	target := map[string]string{"kind": "HelmRelease", "name": name}
	return oneOf(t,
		client.HelmValues(name, value),
		client.HelmValues(name, value, &krmdv1.ValuesSource{Kind: "Secret", Name: oneOf(t, "x", "y")}),
		client.FluxPatch(target, map[string]any{"spec": map[string]any{oneOf(t, "values", "chart"): value}}),
		client.FluxPatch(target, map[string]any{"op": "add", "path": oneOf(t, "/spec", "/spec/values/count", "/spec/dependsOn/-"), "value": value}))
}

func TestLawARepeatedCallChangesNoFluxPatch(t *testing.T) {
	const kustomization = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nspec:\n  prune: true\n"
	rapid.Check(t, func(t *rapid.T) {
		earlier := rapid.SliceOfN(rapid.Custom(drawFluxEdit), 1, 6).Draw(t, "earlier")
		edits := rapid.SliceOfN(rapid.Custom(drawFluxEdit), 1, 6).Draw(t, "edits")
		once := run(t, run(t, kustomization, patchStep(earlier...)), patchStep(edits...))
		once = strings.ReplaceAll(once, "  - target:", oneOf(t, "", "  # A note.\n", "\n")+"  - target:")
		var steps []*krmdv1.Step
		for _, edit := range edits {
			steps = append(steps, patchStep(edit))
		}
		if again := run(t, once, steps...); again != once {
			t.Fatalf("a step for each edit turns\n%s\ninto\n%s", once, again)
		}
		again, err := try(once, patchStep(edits...))
		if err != nil || client.Text(again.GetResourceList()) != once || again.GetOutcomes()[0].GetChanged() != 0 {
			t.Fatalf("one step turns\n%s\ninto %v, %v", once, again, err)
		}
	})
}

func TestAMovedFluxPatchCountsAsAChange(t *testing.T) {
	values := func(count int) *krmdv1.Edit { return client.HelmValues("a", map[string]int{"count": count}) }
	text := run(t, "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n", patchStep(values(1), values(2)))
	if changed := orFail(try(text, patchStep(values(1))))(t).GetOutcomes()[0].GetChanged(); changed != 1 {
		t.Errorf("%d resources changed", changed)
	}
}

func TestReplaceInAFolder(t *testing.T) {
	resource := func(name string, count int) string {
		return fmt.Sprintf("apiVersion: v1\nkind: A\nmetadata: {name: %s}\ncount: %d\n", name, count)
	}
	const json = "{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"A\",\n  \"metadata\": {\"name\": \"j\"},\n  \"count\": %d\n}\n"
	cases := []struct {
		name, added, filename string
		want                  map[string]string
	}{
		{"the twin's file and place", resource("a", 2), "", map[string]string{"base.yaml": resource("a", 2) + "---\n" + resource("b", 1)}},
		{"the twin in the named file", resource("b", 2), "overlay.yaml", map[string]string{"overlay.yaml": resource("b", 2)}},
		{"another file", resource("a", 2), "new.yaml", map[string]string{"base.yaml": resource("b", 1), "new.yaml": resource("a", 2)}},
		{"another file for an equal twin", resource("a", 1), "new.yaml", map[string]string{"base.yaml": resource("b", 1), "new.yaml": resource("a", 1)}},
		{"a JSON file", resource("j", 2), "", map[string]string{"j.json": fmt.Sprintf(json, 2)}},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			folder := map[string]string{"base.yaml": resource("a", 1) + "---\n" + resource("b", 1), "overlay.yaml": resource("b", 1), "j.json": fmt.Sprintf(json, 1)}
			steps := []*krmdv1.Step{client.AddOrReplace(client.YAML(c.added), c.filename)}
			for _, want := range []map[string]string{c.want, {}} {
				response := orFail(service.New(service.Limits{}).Run(t.Context(), &krmdv1.RunRequest{Files: filesOf(folder), Steps: steps}))(t)
				got := map[string]string{}
				for _, file := range response.GetFiles() {
					got[file.GetName()], folder[file.GetName()] = file.GetText(), file.GetText()
				}
				if !maps.Equal(got, want) {
					t.Errorf("got %q\nwant %q", got, want)
				}
			}
		})
	}
}

func filesOf(folder map[string]string) []*krmdv1.File {
	var files []*krmdv1.File
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		files = append(files, &krmdv1.File{Name: name, Text: folder[name]})
	}
	return files
}

func TestARetriedWorkflowChangesNothing(t *testing.T) {
	recipient := orFail(age.GenerateX25519Identity())(t).Recipient().String()
	data := map[string]string{"a": "b"}
	steps := []*krmdv1.Step{
		client.AddOrReplace(client.YAML("apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: du} # ours\n"), "flux.yaml"),
		patchStep(client.HelmValues("du", data), client.HelmValues("du", nil, &krmdv1.ValuesSource{Kind: "Secret", Name: "du"})),
		client.ConfigMap("", "du", data),
		client.Encrypt(nil, recipient),
	}
	once := run(t, "", append([]*krmdv1.Step{client.Secret("", "du", data)}, steps...)...)
	if again := run(t, once, steps...); again != once || !strings.Contains(once, "a: ENC[") {
		t.Errorf("the first run gives\n%s\nand the second\n%s", once, again)
	}
}
