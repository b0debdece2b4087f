//go:build e2e

package e2e_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/krmd/krmd/tests/internal/harness"
)

// newGitShell returns a shell in which Git has no settings but those that the test makes.
func newGitShell(t *testing.T) *shell {
	sh := newShell(t)
	sh.set("HOME", sh.dir)
	sh.set("XDG_CONFIG_HOME", "")
	sh.set("GIT_CONFIG_NOSYSTEM", "1")
	sh.run("git config --global user.name Test; git config --global user.email test@example.com")
	return sh
}

// sampleRepository makes a repository in which each file holds its own path, and goes there.
const sampleRepository = `
put() { for f; do mkdir -p "$(dirname "$f")"; echo "path: $f" >"$f"; done; }
git init -q -b main $INIT repo; cd repo
put {.,app,app/build,app/local,build,local,local/deep,docs/a/b,"my dir"}/{a,b,B,c.mine,keep.mine,personal}.yaml many/{1..200}.mine.yaml
printf '%s\n' '*.mine.yaml' '!keep.mine.yaml' build/ /local 'docs/**/b.yaml' '[unclosed' 'my\ dir/[a-b].yaml  ' >.gitignore
printf '!build/\r\n/a.yaml\r\n' >app/.gitignore
echo '!a.yaml' >build/.gitignore
git add -f c.mine.yaml local/deep/a.yaml many; git commit -qm first
`

func TestAFolderIsReadAsGitListsIt(t *testing.T) {
	for name, c := range map[string]struct{ init, script string }{
		"nested rules and tracked files": {},
		"SHA-256":                        {init: "--object-format=sha256"},
		"an intent to add":               {script: "git add -Nf build/b.yaml"},
		"an index of version 4":          {script: `long=many/$(printf 'x%.0s' {1..200}).mine.yaml; put $long many/z.mine.yaml; git add -f many; git update-index --index-version 4`},
		"a split index": {script: `git config splitIndex.maxPercentChange 100; git update-index --split-index
			git rm -q --cached c.mine.yaml many/1*; echo '# edited' >>many/77.mine.yaml; git add -f many/77.mine.yaml build/a.yaml`},
		"a sparse index":      {script: "git sparse-checkout set --sparse-index app local"},
		"info/exclude":        {script: `printf 'b.yaml\n!c.mine.yaml\n' >.git/info/exclude`},
		"the user's own file": {script: "mkdir -p ~/.config/git; echo personal.yaml >~/.config/git/ignore"},
		"core.excludesFile": {script: `mkdir -p ~/.config/git; echo b.yaml >~/.config/git/ignore
			echo personal.yaml >~/'my #rules'; git config --global core.excludesFile '~/my #rules'`},
		"an included setting": {script: `echo personal.yaml >~/rules; echo '[Core] excludesfile = ~/rules ; mine' >~/work
			git config --global 'includeIf.gitdir:~/repo/.path' work; git config --global 'includeIf.gitdir:other/.path' none
			echo '[core] excludesFile =' >~/none`},
		"a setting for a branch": {script: `echo personal.yaml >~/rules; git config -f .git/more core.excludesFile ~/rules; git config includeIf.onbranch:ma*.path more`},
		"a setting for a remote": {script: `echo personal.yaml >~/rules; git config -f ~/more core.excludesFile ~/rules
			git remote add origin https://example.com/a/b; git config --global 'includeIf.hasconfig:remote.*.url:https://example.com/**.path' more`},
		"an empty setting":    {script: "mkdir -p ~/.config/git; echo b.yaml >~/.config/git/ignore; git config core.excludesFile ''"},
		"core.ignoreCase":     {script: "git config core.ignoreCase true; echo PERSONAL.yaml >>.gitignore"},
		"a linked .gitignore": {script: "echo '*' >~/rules; ln -s ~/rules docs/.gitignore"},
		"a linked working tree": {script: `git add -A; git commit -qm all; echo other.yaml >.git/info/exclude
			git worktree add -q ../linked; cd ../linked; put other.yaml new.mine.yaml new.yaml local/new.yaml; git rm -q --cached c.mine.yaml`},
		"a submodule": {script: `git clone -q . ../origin; git -c protocol.file.allow=always submodule -q add ../origin module; git clone -q . clone`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sh := newGitShell(t)
			sh.set("INIT", c.init)
			dir := strings.TrimSpace(sh.run(sampleRepository + c.script + "\npwd"))
			for _, inner := range []string{".", "app", "local"} {
				enter := "cd " + filepath.Join(dir, inner) + "; "
				want := sh.run(enter + `git ls-files --cached --others --exclude-standard --full-name '*.yaml' |
					while read -r f; do if [ -f "` + dir + `/$f" ]; then echo "$f"; fi; done | sort`)
				// With no PATH, krmctl cannot ask Git.
				sh.want(enter+`PATH= "$(command -v krmctl)" get --plain path . | sed 's,^\./,,' | sort`, want)
			}
		})
	}
}

// killAt kills a command once it has made a name in a folder, and reports whether it left anything of its own there.
func (sh *shell) killAt(folder, command, name string) bool {
	return sh.run(fmt.Sprintf(`%s &
		until compgen -G '%s/%s' >/dev/null || ! kill -0 $!; do :; done
		kill -KILL $! || true; wait; compgen -G '%[2]s/.krmctl-*' || true`, command, folder, name)) != ""
}

func TestGitAddsNothingThatAKilledRunLeaves(t *testing.T) {
	identity, err := age.GenerateX25519Identity()
	harness.Check(t, err)
	sh := newGitShell(t)
	sh.set("RECIPIENT", identity.Recipient().String())
	sh.run(`git init -q repo; cd repo; printf '!*\n' >.gitignore
		for n in {1..40}; do
			printf 'apiVersion: v1\nkind: Secret\nmetadata: {name: s%s}\nstringData: {password: hunter2}\n' $n >s$n.yaml
		done
		git add -A; git commit -qm first`)
	interrupted := 0
	for _, name := range []string{".krmctl-journal", ".krmctl-*-work", ".krmctl-*/*-3.new", ".krmctl-*/*-20.old", ".krmctl-*/*-39.old"} {
		if sh.killAt("repo", "krmctl encrypt --age $RECIPIENT -i repo", name) {
			interrupted++
		}
		sh.want("cd repo; git add -A; git diff --cached --name-only --diff-filter=AD", "")
		sh.want("cd repo; krmctl get kind . >/dev/null; git reset -q --hard; git status --short --ignored", "")
	}
	if interrupted == 0 {
		t.Error("no run was killed while writing, so nothing was tested")
	}
}
