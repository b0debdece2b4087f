package service_test

import (
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestATypedValueBringsItsCommentsWhateverWasThere(t *testing.T) {
	const header = "apiVersion: v1\nkind: A\n"
	for name, c := range map[string]struct{ before, typed, want string }{
		"an equal scalar":   {"a: 'x' # old\n", `"x" # new`, "a: 'x' # new\n"},
		"no comment":        {"a: 'x' # old\n", `"x"`, "a: 'x' # old\n"},
		"an equal mapping":  {"a:\n  k: 1\n  l:\n  - x\n", "k: 1 # one\n# Two.\nl:\n- x # three\n", "a:\n  k: 1 # one\n  # Two.\n  l:\n  - x # three\n"},
		"a changed mapping": {"a:\n  m:\n    k: 1\n    j: 1\n", "m: # one\n  k: 1 # two\n  j: 2\n", "a:\n  m: # one\n    k: 1 # two\n    j: 2\n"},
		"another element":   {"a:\n- p: 1 # old\n", "- p: 2 # new\n", "a:\n- p: 2 # new\n"},
	} {
		value := &krmdv1.Value{}
		if err := service.New(service.Limits{}).ReadYAML(t.Context(), c.typed, value); err != nil {
			t.Fatal(name, err)
		}
		edit := client.Upsert("a", nil)
		edit.GetUpsert().Value = value
		got := run(t, header+c.before, patchStep(edit))
		if again := run(t, got, patchStep(edit)); got != header+c.want || again != got {
			t.Errorf("%s: got\n%s\nand then\n%s", name, got, again)
		}
	}
}

func TestTheHeaderOfAPatchFileStaysThere(t *testing.T) {
	const before = "# Ours.\napiVersion: v1\nkind: A\n"
	for patch, want := range map[string]string{
		"# Licence.\n\n# For prod.\napiVersion: v1\nkind: A\nb: 1 # why\n": before + "b: 1 # why\n",
		"# Licence.\n\n# About b.\nb: 1\n":                                 before + "# About b.\nb: 1\n",
	} {
		values, err := service.New(service.Limits{}).ReadPatches(t.Context(), "patch.yaml", patch)
		if err != nil {
			t.Fatal(err)
		}
		merge := &krmdv1.Edit_StrategicMerge{StrategicMerge: &krmdv1.StrategicMerge{Patch: values[0]}}
		if got := run(t, before, patchStep(&krmdv1.Edit{Action: merge})); got != want {
			t.Errorf("%q gives\n%s", patch, got)
		}
	}
}

func TestTheLineOfAKeyKeepsItsEndWhenTheLinesBelowAreReplaced(t *testing.T) {
	const header = "apiVersion: v1\nkind: A\n"
	for _, old := range []string{"a:\r\n- x\n", "a: |\r\n  x\n", "a: [x,\r\n  z]\n"} {
		if got := run(t, header+old, patchStep(client.Upsert("a", 1))); got != header+"a: 1\r\n" {
			t.Errorf("%q gives %q", old, got)
		}
	}
}
