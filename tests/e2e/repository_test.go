//go:build e2e

package e2e_test

import (
	"strings"
	"testing"
)

// buildFleet prints what kustomize and Flux make of the folder fleet. The hashes in generated names are left out, and so is the order.
const buildFleet = `cd fleet
	for root in base overlays/dev overlays/prod; do kustomize build $root | yq -o json -I0 'sort_keys(..)' | sed "s|^|$root |"; done
	flux build kustomization "$(yq .metadata.name clusters/prod.yaml)" --namespace "$(yq .metadata.namespace clusters/prod.yaml)" \
		--path overlays/prod --kustomization-file clusters/prod.yaml --dry-run | yq -o json -I0 'del(.metadata.labels) | sort_keys(..)' | sed "s|^|flux |"`

func TestLawAnEditChangesWhatKustomizeAndFluxBuildOnlyAsAsked(t *testing.T) {
	// Each edit writes the word mark. undo is the sed script that makes the builds before and after it alike, and gone is what none may have afterwards.
	for _, c := range []struct{ edit, undo, gone string }{
		{`rename --prefix mark-`, `s/mark-//g`, `shop-(web|robot|settings|check)|"token|"configMap":\{"name":"cache`},
		{`rename --kind Secret --file 'overlays/dev/*' --to mark`, `s/mark/token/g`, `^overlays/dev .*token`},
		{`rename --kind Service --suffix -mark`, `s/-mark//g`, `"(backend|value)":"shop-web(-live)?"`},
		{`set-namespace mark --from prod`, `s/mark/prod/g`, `"prod"`},
		{`set-namespace mark`, `s/,"namespace":"[a-z]*"//g`, `"(dev|prod)"`},
		{`patch --set-image example.org/web=:mark`, `s/web:[a-z0-9.]*/web/g`, `web:[0-9]`},
		{`patch --set-image 'example.org/*=mark.example/*' --set-image redis=:mark`, `s/mark.example/example.org/g; s/redis:mark/redis:6/`, `example.org/web|redis:6`},
		{`patch --kind Deployment --upsert metadata.annotations.mark=a`, `s/"annotations":{"mark":"a"},//`, `"kind":"Deployment","metadata":\{"name`},
		{`patch --filename-pattern '{path}.{kind}.mark.yaml' --file '{base,components,overlays}/**'`, ``, `mark`},
		{`filter --delete --kind Probe`, `/Probe/d`, `Probe`},
		{`config-map mark --from-literal a=b --filename overlays/dev/mark.yaml`, `/mark/d`, `^base .*mark`},
	} {
		t.Run(c.edit, func(t *testing.T) {
			t.Parallel()
			sh := newShell(t)
			sh.set("UNDO", c.undo)
			sh.set("GONE", c.gone)
			sh.run(`cp -R "$ROOT/docs/examples/fleet" .; (` + buildFleet + `) > before`)
			sh.run(`krmctl ` + c.edit + ` --in-place fleet; (` + buildFleet + `) > after`)
			if sh.run(`diff -r "$ROOT/docs/examples/fleet" fleet || true`) == "" {
				t.Fatal("no file has changed")
			}
			const alike = `sed -E 's/-[a-z0-9]{10}"/"/g' $f | sed "$UNDO" | sort > $f.alike`
			sh.want(`for f in before after; do `+alike+`; done; diff before.alike after.alike || true`, "")
			if left := sh.run(`grep -E "$GONE" after || true`); strings.TrimSpace(left) != "" {
				t.Errorf("the builds still have\n%s", left)
			}
		})
	}
}
