//go:build e2e

package e2e_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// richFile has every type of value, comments in each kind of place, and a second document. Each rule in sopsRules hides what is under hidden_shut.
const richFile = `# About the file.
apiVersion: v1
kind: A
# open
shown_open:
  word: one
  day: 2024-01-02
  mode: 0755
  answer: yes
# shut
hidden_shut:
  # Above ` + planted + `.
  word: ` + planted + ` # Beside ` + planted + `.
  whole: 42
  real: 1.5
  round: 2.0
  truth: true
  digits: "007"
  moment: 2024-01-02T03:04:05Z
  nothing: null
  empty: ""
  lines: |
    line one
    zwölf
  list:
    # First ` + planted + `.
    - a
    - a
    # Third ` + planted + `.
    - b
  entries:
    - name: x
      # Inner ` + planted + `.
      port: 1
    - name: z
      port: 2
---
apiVersion: v1
kind: B
# shut
hidden_shut:
  word: second
`

func sopsRules() []string {
	return []string{
		"encrypted_regex: ^hidden", "encrypted_suffix: _shut", "encrypted_comment_regex: shut",
		"unencrypted_regex: ^(apiVersion|kind|shown)", "unencrypted_suffix: _open", "unencrypted_comment_regex: open",
	}
}

// TestAnEditWithAKeyGivesWhatItGivesInTheClear has sops encrypt a file. After an edit, sops must decrypt
// it to what the same edit makes of the decrypted file, and no more lines may differ than the edit needs.
func TestAnEditWithAKeyGivesWhatItGivesInTheClear(t *testing.T) {
	// Each edit has the number of lines that it adds or rewrites outside the sops blocks.
	edits := map[string]int{
		`--update hidden_shut.word=` + planted:                                            0,
		`--update hidden_shut.whole=42 --update hidden_shut.truth=true`:                   0,
		`--update hidden_shut.word=` + planted + `2`:                                      1,
		`--update hidden_shut.whole=43 --update hidden_shut.real=2.25`:                    2,
		`--update hidden_shut.truth=false --update 'hidden_shut.digits=8'`:                2,
		`--update 'hidden_shut.lines="a\nb\n"'`:                                           1,
		`--update hidden_shut.nothing=now --update hidden_shut.empty=now`:                 2,
		`--upsert 'hidden_shut.new={a: 1, b: [` + planted + `]}'`:                         4,
		`--update hidden_shut.list.2=c`:                                                   1,
		`--append hidden_shut.list=a`:                                                     1,
		`--reject 'hidden_shut.entries[name=z]'`:                                          0,
		`--update 'hidden_shut.entries[name=z].port=3'`:                                   1,
		`--custom 'hidden_shut.whole=self + 1'`:                                           1,
		`--update shown_open.word=two`:                                                    1,
		`--json-patch '[{op: move, from: /hidden_shut/whole, path: /hidden_shut/count}]'`: 1,
	}
	for _, rule := range sopsRules() {
		for _, macOnly := range []bool{false, true} {
			t.Run(fmt.Sprint(rule, " ", macOnly), func(t *testing.T) {
				t.Parallel()
				sh := newSopsShell(t)
				sh.write("rich.yaml", richFile)
				sh.write(".sops.yaml", fmt.Sprintf("creation_rules:\n- mac_only_encrypted: %t\n  %s\n", macOnly, rule))
				sh.run(`sops -e --age $A rich.yaml > made.yaml; sops -d made.yaml > opened.yaml`)
				for _, edit := range slices.Sorted(maps.Keys(edits)) {
					patch := `krmctl patch --plain --strict --where 'has(object.shown_open)' ` + edit
					sh.run(patch + ` made.yaml > edited.yaml; sops -d edited.yaml > got.yaml 2> complaints; ` + patch + ` opened.yaml > want.yaml`)
					sh.want(`diff <(yq -o json . got.yaml) <(yq -o json . want.yaml); diff <(grep -o '#.*' got.yaml) <(grep -o '#.*' want.yaml); cat complaints`, "")
					sh.hidesPlanted(edit, sh.run(`cat edited.yaml`))
					sh.want(`: `+edit+`; { diff made.yaml edited.yaml || true; } | grep -Ev '^> +(mac|lastmodified):' | grep -c '^>' || true`, fmt.Sprint(edits[edit]))
				}
				sh.want(`krmctl patch --plain --check --where 'has(object.shown_open)' --update hidden_shut.word=`+planted+` made.yaml`, "")
				sh.want(`diff <(krmctl get --plain --decrypt -o yaml made.yaml | yq -o json .) <(yq -o json . opened.yaml)`, "")
			})
		}
	}
}

func TestAKeyOpensAFileHoweverItWasSaved(t *testing.T) {
	forms := map[string]string{
		"s.yaml":      `sops -e --age $A --encrypted-regex '^(data|stringData)$' clear.yaml`,
		"whole.yaml":  `sops -e --age $A --unencrypted-regex '^(apiVersion|kind|name)$' clear.yaml`,
		"s.json":      `yq -o json . clear.yaml > clear.json; sops -e --age $A --encrypted-regex '^(data|stringData)$' clear.json`,
		"crlf.yaml":   `printf '\xef\xbb\xbf'; sops -e --age $A --encrypted-regex '^(data|stringData)$' clear.yaml | sed 's/$/\r/'`,
		"indent.yaml": `sops -e --age $A --encrypted-regex '^(data|stringData)$' clear.yaml | yq -I2 .`,
		"krmd.yaml":   `krmctl encrypt --age $A clear.yaml`,
	}
	for file, script := range forms {
		t.Run(file, func(t *testing.T) {
			sh := newSopsShell(t)
			sh.set("F", file)
			sh.run(`sed -i '/annotations:/,+1d' clear.yaml; { ` + script + `; } > $F; cp $F before; krmctl patch --strict -i --update stringData.zulu=new $F`)
			sh.want(`sops -d $F`+printValues, strings.Replace(secretValues, planted+`"`, `new"`, 1))
			sh.want(`{ diff before $F || true; } | grep -v lastmodified | grep -c '^>'`, "2")
		})
	}
}

func TestEncryptingForOtherRecipientsChangesTheDataKey(t *testing.T) {
	sh := newSopsShell(t)
	sh.write("rich.yaml", richFile)
	sh.run(`sops -e --age $A --encrypted-regex ^hidden rich.yaml > s.yaml; sops -d s.yaml > want.yaml; cp s.yaml old.yaml; krmctl encrypt --strict --age $B -i s.yaml`)
	sh.want(`SOPS_AGE_KEY_FILE=b.key sops -d s.yaml 2>&1 | diff - want.yaml`, "")
	sh.refuses(`sops -d s.yaml`, "Failed to get the data key")
	sh.want(`grep -ho 'ENC\[[^]]*' s.yaml | grep -Ff - old.yaml || true`, "")
}

func TestAFileWithKeyGroupsOpensWithItsThreshold(t *testing.T) {
	sh := newSopsShell(t)
	sh.write(".sops.yaml", "creation_rules:\n- {encrypted_regex: ^data$, shamir_threshold: 2, key_groups: [age: [A], age: [B], age: [C]]}\n")
	sh.run(`age-keygen -o c.key; sed -i "s/\[A]/[$A]/; s/\[B]/[$B]/; s/\[C]/[$(age-keygen -y c.key)]/" .sops.yaml; sops -e clear.yaml > s.yaml`)
	sh.refuses(`krmctl patch --update data.key=eA== s.yaml`, "it needs keys of 2 of its key groups, and those that were found are in 1")
	for _, keys := range []string{"a.key b.key", "a.key c.key", "a.key b.key c.key"} {
		sh.want(`SOPS_AGE_KEY=$(cat `+keys+`) krmctl patch --update data.key=eA== s.yaml > new.yaml
			SOPS_AGE_KEY_FILE=b.key SOPS_AGE_KEY=$(tail -1 c.key) sops -d new.yaml | yq .data.key`, "eA==")
	}
	sh.refuses(`SOPS_AGE_KEY=$(cat b.key) krmctl encrypt --age $A s.yaml`, "key_groups")
}

func TestKeysAreFoundWhereSopsFindsThem(t *testing.T) {
	sh := newSopsShell(t)
	sh.run(`krmctl encrypt --age $A clear.yaml > s.yaml; mkdir -p home/.config/sops/age xdg/sops/age; cp a.key home/.config/sops/age/keys.txt; cp a.key xdg/sops/age/keys.txt`)
	for _, setting := range []string{`SOPS_AGE_KEY_FILE=a.key`, `SOPS_AGE_KEY="$(cat b.key a.key)"`, `HOME=$PWD/home XDG_CONFIG_HOME=`, `XDG_CONFIG_HOME=$PWD/xdg`} {
		sh.want(`unset SOPS_AGE_KEY_FILE; export `+setting+`; krmctl get --decrypt stringData.zulu s.yaml; sops -d s.yaml | yq .stringData.zulu`, planted+"\n"+planted)
	}
}

func TestSopsAndKrmctlFollowTheSameCreationRule(t *testing.T) {
	sh := newSopsShell(t)
	sh.run(`mkdir -p prod/deep dev; cp clear.yaml prod/deep/s.yaml; cp clear.yaml dev/s.yaml
		printf 'creation_rules:\n- {path_regex: ^prod/, age: %s, encrypted_regex: ^(data|stringData)$}\n- {age: %s}\n' $B $A > .sops.yaml`)
	sh.want(`sops -e prod/deep/s.yaml | yq .sops.age.0.recipient | grep -c $B; (cd prod; krmctl encrypt -i deep); krmctl encrypt -i dev`, "1")
	sh.want(`SOPS_AGE_KEY_FILE=b.key sops -d prod/deep/s.yaml`+printValues+`; sops -d dev/s.yaml`+printValues, secretValues+"\n"+secretValues)
	sh.refuses(`sops -d prod/deep/s.yaml`, "Failed to get the data key")
}

func TestAKilledRunWithAKeyLeavesNothingInTheClear(t *testing.T) {
	sh := newSopsShell(t)
	sh.set("TMPDIR", sh.dir+"/tmp")
	sh.set("PLANTED", planted)
	sh.run(`mkdir repo tmp; for n in {1..40}; do sed "s/locker/s$n/" clear.yaml > repo/s$n.yaml; done; krmctl encrypt --age $A -i repo`)
	interrupted := 0
	for i, name := range []string{".krmctl-journal", ".krmctl-*-work", ".krmctl-*/*-3.new", ".krmctl-*/*-20.old", ".krmctl-*/*-39.old"} {
		if sh.killAt("repo", fmt.Sprintf(`krmctl patch --upsert stringData.new=$PLANTED%d -i repo > tmp/log 2>&1`, i), name) {
			interrupted++
		}
		sh.want(`grep -rlE "$PLANTED|`+plantedInBase64+`|AGE-SECRET-KEY" repo tmp || true`, "")
		sh.want(`krmctl get --decrypt stringData.zulu repo | uniq -c`, "40 "+planted)
	}
	if interrupted == 0 {
		t.Error("no run was killed while writing, so nothing was tested")
	}
}

func TestWithAKeyNoMessageOrDiffShowsAValueOrTheKey(t *testing.T) {
	sh := newSopsShell(t)
	s := programs.Serve(t)
	sh.set("GRPC", s.GRPC)
	sh.set("PLANTED", planted)
	sh.write("rich.yaml", richFile)
	sh.run(`krmctl encrypt --age $A clear.yaml > s.yaml; sops -e -i --age $A --encrypted-regex ^hidden rich.yaml`)
	const edit = ` krmctl patch --upsert stringData.new=$PLANTED s.yaml`
	// Each command must print the text beside it, which shows that it took the way that is meant.
	for command, sign := range map[string]string{
		edit + ` --diff`:                                           "+  new:",
		edit + ` --server $GRPC`:                                   "--server",
		`SOPS_AGE_KEY_FILE=b.key` + edit:                           "none of the age keys",
		`SOPS_AGE_KEY_FILE=` + edit:                                "no age key was found",
		`SOPS_AGE_KEY_FILE=$(tail -1 a.key)` + edit:                "names no file",
		`SOPS_AGE_KEY_FILE= SOPS_AGE_KEY=$(tail -1 a.key)X` + edit: "no age private key",
		`krmctl get stringData.zulu s.yaml`:                        "ENC[",
		`krmctl get --decrypt --server $GRPC s.yaml`:               "leave out --server",
		`krmctl copy --from stringData.zulu --to type s.yaml`:      "only get --decrypt",
		`krmctl patch --diff --kind A --upsert hidden_shut.new=$PLANTED --comment hidden_shut.whole=$PLANTED rich.yaml`: "+    new: ENC[",
	} {
		output := sh.run(command + ` 2>&1 || true`)
		sh.hidesPlanted(command, output)
		if !strings.Contains(output, sign) || strings.Contains(output, strings.TrimSpace(sh.run(`tail -1 a.key | cut -c20-40`))) {
			t.Errorf("%s gave\n%s", command, output)
		}
	}
	sh.hidesPlanted("the log", s.Log())
}
