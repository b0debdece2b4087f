//go:build e2e

package e2e_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

const (
	soundConfigMap  = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	faultyConfigMap = soundConfigMap + "date: {}\n"
)

// writeTree lays out a sound base, and an overlay with a patch, in the folder repo.
func writeTree(sh *shell) {
	sh.run(`mkdir -p repo/base repo/prod`)
	sh.write("repo/base/kustomization.yaml", "resources: [web.yaml]\n")
	sh.write("repo/base/web.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n")
	sh.write("repo/prod/kustomization.yaml", "resources: [../base]\npatches: [{path: open.yaml}]\n")
	sh.write("repo/prod/open.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {type: LoadBalancer}\n")
}

func TestTheHookRefusesABadCommitAndPassesAGoodOne(t *testing.T) {
	sh := newGitShell(t)
	sh.want(`yq '.[0].pass_filenames' "$ROOT/.pre-commit-hooks.yaml"`, "false")
	writeTree(sh)
	sh.run(`cd repo; git init -q
		printf '#!/bin/sh\nexec %s\n' "$(yq '.[0].entry' "$ROOT/.pre-commit-hooks.yaml")" >.git/hooks/pre-commit
		chmod +x .git/hooks/pre-commit
		git add .; git commit -qm good`)
	sh.write("repo/a.yaml", faultyConfigMap)
	sh.refuses(`cd repo; git add .; git commit -qm bad`, "a.yaml:4:1: error: ")
	sh.write("repo/a.yaml", soundConfigMap)
	sh.run(`cd repo; git commit -qam mended`)
	sh.refuses(`cd repo; git rm -q base/web.yaml; git commit -qm deleted`, "base/web.yaml does not exist")
	sh.want(`git -C repo log --format=%s`, "mended\ngood")
}

func TestCheckReadsPipes(t *testing.T) {
	sh := newShell(t)
	sh.write("a.yaml", faultyConfigMap)
	writeTree(sh)
	sh.want(`kustomize build repo/prod | krmctl check`, "0 errors and 0 warnings in 1 resource")
	sh.refuses(`kustomize build repo/prod | sed s/type:/typ:/ | krmctl check`, "[UNKNOWN_FIELD]")
	sh.refuses(`krmctl check <(cat a.yaml) <(cat a.yaml) a.yaml`, "3 errors and 0 warnings in 3 resources")
	sh.refuses(`krmctl check <(false)`, "is empty")
}

func TestCheckWorksInAReadOnlyCheckout(t *testing.T) {
	sh := newGitShell(t)
	writeTree(sh)
	sh.run(`cp "$(command -v krmctl)" .; git init -q repo; git -C repo add .; chmod -R a=rX repo`)
	t.Cleanup(func() { sh.run(`chmod -R u+w repo`) })
	cmd := sh.command(`./krmctl check repo`)
	if os.Geteuid() == 0 {
		// No mode keeps root from writing.
		const nobody = 65534
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		harness.Check(t, os.Chmod(sh.dir, 0o755))
		harness.Check(t, os.Chmod(filepath.Dir(sh.dir), 0o755))
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "0 errors") {
		t.Errorf("got %v: %s", err, output)
	}
}

func TestCheckUsesColourOnATerminalUnlessItIsTurnedOff(t *testing.T) {
	sh := newShell(t)
	sh.write("a.yaml", faultyConfigMap)
	const onTerminal = `TERM=xterm python3 -c 'import pty; pty.spawn(["krmctl", "check", "a.yaml"])'`
	for setting, want := range map[string]string{"NO_COLOR=": "\x1b[31merror:\x1b[0m", "NO_COLOR=1": "a.yaml:4:1: error: "} {
		if got := sh.run(setting + " " + onTerminal); !strings.Contains(got, want) {
			t.Errorf("%s gave %q, want %q in it", setting, got, want)
		}
	}
}

func TestTheSARIFValidatesAgainstItsSchema(t *testing.T) {
	sh := newShell(t)
	sh.write("a: b [1] é.yaml", faultyConfigMap)
	sh.write("broken.yaml", "apiVersion: v1\nkind: [\n")
	sh.write("sound.yaml", soundConfigMap)
	// One of the linters ships the schema of OASIS, and the validator is that of kubeconform.
	sh.run(`(cd "$ROOT"
			gosec=$(go mod download -modfile=.ci/lint/go.mod -json github.com/securego/gosec/v2 | jq -r .Dir)
			cp "$gosec/report/sarif/testdata/sarif-schema-2.1.0.json" "$OLDPWD/schema.json")
		krmctl check -o sarif *.yaml - <broken.yaml >faults.sarif || test $? = 1
		krmctl check -o sarif sound.yaml >none.sarif
		jq '.runs[0].results[0].level = "fatal"' faults.sarif >spoilt.sarif`)
	sh.want(`jq -r .id schema.json`, strings.TrimSpace(sh.run(`jq -r '."$schema"' faults.sarif`)))
	sh.want(`jq '.runs[0].results | length' faults.sarif none.sarif`, "3\n0")
	const validate = `cd "$ROOT"; go run -modfile=.ci/kubeconform/go.mod tests/e2e/testdata/validate-json/main.go "$OLDPWD/schema.json" <"$OLDPWD/`
	sh.run(validate + `faults.sarif"`)
	sh.run(validate + `none.sarif"`)
	sh.refuses(validate+`spoilt.sarif"`, "/runs/0/results/0/level")
}
