//go:build e2e

package e2e_test

import (
	"strings"
	"testing"
)

// newDriverShell returns a shell in a repository that has krmctl as the merge driver of every file.
// Its function sides takes three scripts, and commits what they do: to both branches, to main and to side.
func newDriverShell(t *testing.T) *shell {
	sh := newGitShell(t)
	sh.set("BASH_ENV", sh.write("functions", `
		commit() { eval "$1"; git add -A; git commit -qm "$1" --allow-empty; }
		sides() { commit "$1"; git checkout -qb side; commit "$3"; git checkout -q main; commit "$2"; }
		mkdir -p ~/repo; cd ~/repo`))
	sh.run(`git init -q -b main; git config merge.krm.driver 'krmctl merge --in-place %O %A %B'; echo '* merge=krm' >.gitattributes`)
	return sh
}

const leftInWorkTree = `git status --porcelain --ignored; find . -name '*krmctl*' -o -name '.merge_file*'`

func TestTheDriverMergesWhatGitAloneCannot(t *testing.T) {
	for _, command := range []string{"merge -q --no-edit side", "rebase -q side", "cherry-pick side"} {
		t.Run(command, func(t *testing.T) {
			sh := newDriverShell(t)
			sh.run(`sides "printf 'a: 1\nb: 1\n' >v.yaml" "sed -i 's/a: 1/a: 2 # ours/' v.yaml" "sed -i 's/b: 1/b: 2 # theirs/' v.yaml"`)
			sh.refuses(`git -c merge.krm.driver='git merge-file %A %O %B' `+command, "CONFLICT")
			sh.run("git " + strings.Fields(command)[0] + " --abort; git " + command)
			sh.want("git show HEAD:v.yaml", "a: 2 # ours\nb: 2 # theirs")
			sh.want(leftInWorkTree, "")
		})
	}
}

func TestTheDriverMergesAFileThatBothSidesAdded(t *testing.T) {
	sh := newDriverShell(t)
	sh.run(`put() { for name; do printf -- '---\napiVersion: v1\nkind: A\nmetadata: {name: %s}\n' $name; done >v.yaml; }
		sides : 'put both ours' 'put both theirs'; git merge -q --no-edit side`)
	sh.want("yq -N .metadata.name v.yaml", "both\nours\ntheirs")
}

func TestTheDriverLeavesAConflictToTheUser(t *testing.T) {
	sh := newDriverShell(t)
	sh.run(`sides "printf 'a: 1\nb: 1\n' >v.yaml" "sed -i 's/a: 1/a: 2/' v.yaml" "sed -i 's/1/3/' v.yaml"`)
	sh.refuses("git merge side", ":1: conflict: a: ")
	sh.want("cat v.yaml", "<<<<<<< ours\na: 2\n=======\na: 3\n>>>>>>> theirs\nb: 3")
	sh.want(leftInWorkTree, "UU v.yaml")
}

func TestTheDriverGivesWhatGitGivesForOtherFiles(t *testing.T) {
	for name, text := range map[string]string{
		"a template":  `{{- if .x }}\nfirst\n\n\nlast\n{{- end }}\n`,
		"broken YAML": `a: [first\n\n\nb: last\n`,
		"Latin-1":     `a: first caf\xe9\n\n\nb: last\n`,
		"a script":    `#!/bin/sh\necho first\n\n\necho last`,
	} {
		t.Run(name, func(t *testing.T) {
			sh := newDriverShell(t)
			sh.set("TEXT", text)
			sh.run(`sides 'printf "$TEXT" >f' 'sed -i s/first/FIRST/ f' 'sed -i s/last/LAST/ f'; git merge -q --no-edit side`)
			sh.run(`printf "$TEXT" | sed 's/first/FIRST/; s/last/LAST/' | cmp - f`)
			sh.want(leftInWorkTree, "")
		})
	}
}

func TestTheDriverLeavesOurBinaryFileAlone(t *testing.T) {
	sh := newDriverShell(t)
	sh.run(`sides "printf 'a\0\n\n\nb\n' >f" 'sed -i s/a/A/ f' 'sed -i s/b/B/ f'`)
	sh.refuses("git merge side", "it is binary")
	sh.run("git show main:f | cmp - f")
}

const twoSecrets = `# About the file.
apiVersion: v1
kind: Secret
metadata:
  name: one
stringData:
  # Above ` + planted + `.
  left: old-` + planted + `
  right: old-` + planted + `
---
apiVersion: v1
kind: Secret
metadata:
  name: two
stringData:
  other: old-` + planted + `
`

// newEncryptedSides returns a shell with three equal encrypted files. Its function change has sops apply a script of sed to one.
func newEncryptedSides(t *testing.T) *shell {
	sh := newSopsShell(t)
	sh.write("clear.yaml", twoSecrets)
	sh.set("BASH_ENV", sh.write("functions", `change() { SOPS_EDITOR="sed -i '$2'" sops edit $1; }`))
	sh.run(`sops -e --age $A --encrypted-regex '^stringData$' clear.yaml >base.yaml; cp base.yaml ours.yaml; cp base.yaml theirs.yaml`)
	return sh
}

func TestAnEncryptedFileMergesOnlyWithItsKey(t *testing.T) {
	const ourEdit = "s/left: old/left: ours/"
	for name, c := range map[string]struct{ theirEdit, afterwards string }{
		"neighbouring values":  {theirEdit: "s/right: old/right: theirs/"},
		"another document":     {theirEdit: "s/other: old/other: theirs/"},
		"a comment":            {theirEdit: "s/# Above/# Reworded/"},
		"they rotated the key": {theirEdit: "s/right: old/right: theirs/", afterwards: "sops rotate -i theirs.yaml"},
		"we rotated the key":   {theirEdit: "s/right: old/right: theirs/", afterwards: "sops rotate -i ours.yaml"},
	} {
		t.Run(name, func(t *testing.T) {
			sh := newEncryptedSides(t)
			sh.run(`change ours.yaml '` + ourEdit + `'; change theirs.yaml '` + c.theirEdit + `'; ` + c.afterwards)

			const merge = "krmctl merge base.yaml ours.yaml theirs.yaml"
			for _, keyless := range []string{"SOPS_AGE_KEY_FILE= " + merge, "SOPS_AGE_KEY_FILE=b.key " + merge} {
				output := sh.run(keyless + " 2>&1 || echo exit $?")
				sh.hidesPlanted(keyless, output)
				if !strings.Contains(output, "ours.yaml: conflict: ") || !strings.HasSuffix(output, "exit 1\n") {
					t.Errorf("%s gave no conflict:\n%s", keyless, output)
				}
			}
			sh.hidesPlanted("the diff", sh.run("krmctl diff ours.yaml theirs.yaml 2>&1 || test $? = 1"))
			sh.hidesPlanted("the merge", sh.run(merge+" --in-place 2>&1; cat ours.yaml"))
			sh.want("sops -d ours.yaml", sh.run(`sops -d base.yaml | sed '`+ourEdit+`; `+c.theirEdit+`'`))
		})
	}
}

func TestAConflictInAnEncryptedFileShowsNoValue(t *testing.T) {
	sh := newEncryptedSides(t)
	sh.run(`change ours.yaml 's/left: old/left: ours/'; change theirs.yaml 's/: old/: theirs/'`)
	output := sh.run("krmctl merge base.yaml ours.yaml theirs.yaml 2>&1 || test $? = 1")
	sh.hidesPlanted("the conflict", output)
	if !strings.Contains(output, "conflict: stringData.left: ") {
		t.Errorf("the conflict is not named:\n%s", output)
	}
	sh.run("krmctl merge --ours --in-place base.yaml ours.yaml theirs.yaml")
	sh.want("sops -d ours.yaml", sh.run(`sops -d theirs.yaml | sed 's/left: theirs/left: ours/'`))
}

func TestPromotionKeepsAnEncryptedValueEncrypted(t *testing.T) {
	sh := newEncryptedSides(t)
	sh.run(`change theirs.yaml 's/: old/: new/'`)
	const promote = "krmctl copy --each --from-file theirs.yaml --from 'stringData.*' --in-place theirs.yaml "
	sh.refuses("SOPS_AGE_KEY_FILE= "+promote+"ours.yaml", "needs a private key")
	sh.refuses(promote+"clear.yaml", "where SOPS does not encrypt")
	sh.want("cat clear.yaml", twoSecrets)
	sh.hidesPlanted("the promotion", sh.run(promote+"ours.yaml 2>&1; cat ours.yaml"))
	sh.want("sops -d ours.yaml", sh.run("sops -d theirs.yaml"))
}

func TestDiffReadsPipes(t *testing.T) {
	newShell(t).want(`krmctl diff <(echo 'a: 1') <(echo '{"a": "1"}') | tail -1 || test $? = 1`, `~ a: 1 -> "1"`)
}

func TestDiffUsesColourOnATerminal(t *testing.T) {
	sh := newShell(t)
	sh.write("old.yaml", "a: 1\n")
	sh.write("new.yaml", "a: 1\nb: 2\n")
	got := sh.run(`NO_COLOR= TERM=xterm python3 -c 'import pty; pty.spawn(["krmctl", "diff", "old.yaml", "new.yaml"])'`)
	if !strings.Contains(got, "\x1b[32m+ b: 2\x1b[0m") {
		t.Errorf("got %q", got)
	}
}
