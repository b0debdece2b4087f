//go:build e2e

package e2e_test

import (
	"strings"
	"testing"
)

const (
	// planted is a secret value, and plantedInBase64 the same under data.
	planted, plantedInBase64 = "tr0ub4dor-pl4nted", "dHIwdWI0ZG9yLXBsNG50ZWQ="

	clearSecret = `apiVersion: v1
kind: Secret
metadata:
  name: locker
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"zulu":"` + planted + `"}}'
data:
  key: ` + plantedInBase64 + `
stringData: # ` + planted + `
  # It was ` + planted + `.
  zulu: "` + planted + `" # ` + planted + `
  alpha: |
    line one
    zwölf
  empty: ""
#  old: ` + planted + `
type: Opaque
`
	secretValues = `[{"key":"` + plantedInBase64 + `"},{"alpha":"line one\nzwölf\n","empty":"","zulu":"` + planted + `"}]`
	printValues  = ` | yq -p yaml -o json | jq -cS '[.data, .stringData]'`
)

// newSopsShell has two age keys in the files a.key and b.key, with their public keys in $A and $B. sops and krmctl use the first.
func newSopsShell(t *testing.T) *shell {
	sh := newShell(t)
	sh.set("A", strings.TrimSpace(sh.run(`age-keygen -o a.key; age-keygen -y a.key`)))
	sh.set("B", strings.TrimSpace(sh.run(`age-keygen -o b.key; age-keygen -y b.key`)))
	sh.set("SOPS_AGE_KEY_FILE", "a.key")
	sh.set("SOPS_AGE_KEY", "")
	sh.set("XDG_CONFIG_HOME", sh.dir)
	sh.set("SOPS_DISABLE_VERSION_CHECK", "1")
	sh.write("clear.yaml", clearSecret)
	return sh
}

// newGuardShell is newSopsShell with a krmctl that finds no key.
func newGuardShell(t *testing.T) *shell {
	sh := newSopsShell(t)
	sh.set("BASH_ENV", sh.write("functions", `krmctl() { SOPS_AGE_KEY_FILE= command krmctl "$@"; }`))
	return sh
}

func (sh *shell) hidesPlanted(what, text string) {
	sh.Helper()
	if strings.Contains(text, planted) || strings.Contains(text, plantedInBase64) {
		sh.Errorf("%s shows the secret:\n%s", what, text)
	}
}

func TestSopsDecryptsWhatKrmdWrote(t *testing.T) {
	forms := map[string]string{
		"s.yaml":    `cat clear.yaml`,
		"crlf.yaml": `printf '\xef\xbb\xbf'; sed 's/$/\r/' clear.yaml | head -c -2`,
		"flow.yaml": `yq -o json -I0 . clear.yaml | sed 's/^{/{\n/; s/"zulu":"tr/# ` + planted + `\n&/'`,
		"s.json":    `yq -o json . clear.yaml`,
	}
	for file, script := range forms {
		t.Run(file, func(t *testing.T) {
			sh := newSopsShell(t)
			sh.set("F", file)
			sh.hidesPlanted("the file", sh.run(`{ `+script+`; } > $F; krmctl encrypt --age "$A,$B" --in-place $F; cat $F`))
			sh.want(`sops -d $F`+printValues, secretValues)
			sh.want(`SOPS_AGE_KEY_FILE=b.key sops -d $F`+printValues, secretValues)
			sh.want(`krmctl encrypt --strict --age "$B,$A" --check $F`, "")
			sh.want(`krmctl patch --strict --in-place --upsert metadata.labels.team=core $F; sops -d $F`+printValues, secretValues)
			sh.want(`echo "resources: [$F]" > kustomization.yaml; kustomize build > built.yaml; sops -d built.yaml`+printValues, secretValues)
		})
	}
}

func TestSopsDecryptsTheComments(t *testing.T) {
	sh := newSopsShell(t)
	sh.want(`krmctl encrypt --age "$A" clear.yaml > s.yaml; sops -d s.yaml 2>&1 | grep -o '#.*' | LC_ALL=C sort`,
		"#  old: "+planted+"\n# It was "+planted+".\n# "+planted+"\n# "+planted)
}

func TestSopsDecryptsASecretAfterItsHostHasStrippedTheAnnotations(t *testing.T) {
	sh := newSopsShell(t)
	sh.write("generate.yaml", `apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: generate
  annotations:
    config.kubernetes.io/function: "exec: {path: krmctl, args: [fn]}"
steps:
  - secret: {name: s, data: {key: `+planted+`}, filename: s.yaml, ageRecipients: [KEY]}
`)
	sh.run(`sed -i s/KEY/$A/ generate.yaml; krmctl run --strict -f generate.yaml < /dev/null > list.yaml`)
	sh.want(`yq '.items[0].metadata.annotations | length' list.yaml`, "2")
	sh.want(`yq '.items[0] | del(.metadata.annotations)' list.yaml > s.yaml; sops -d s.yaml | yq .data.key`, plantedInBase64)
	sh.want(`echo 'transformers: [generate.yaml]' > kustomization.yaml
		kustomize build --enable-alpha-plugins --enable-exec > built.yaml; sops -d built.yaml | yq .data.key`, plantedInBase64)
}

// TestTheGuardAgreesWithSops edits files that sops has encrypted. sops must refuse just those that draw SOPS_MAC.
func TestTheGuardAgreesWithSops(t *testing.T) {
	const (
		secret    = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\nstringData:\n  a: one\n  b: two\nready: true\n"
		namespace = "---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: space\n"
		second    = "---\napiVersion: v1\nkind: Secret\nmetadata:\n  name: r\nstringData:\n  c: three\n"
	)
	edit := func(action string) string { return "{patch: {edits: [{selector: {name: s}, " + action + "}]}}" }
	cases := []struct {
		name, file, step string
		// underFull and underPartial are whether it spoils a full MAC, and one of the encrypted values alone.
		underFull, underPartial bool
	}{
		{"a label", secret, edit("upsert: {path: metadata.labels.a, value: b}"), true, false},
		{"a boolean becomes a string", secret, edit(`upsert: {path: ready, value: "true"}`), true, false},
		{"an empty value", secret, edit(`upsert: {path: stringData.c, value: ""}`), false, false},
		{"a plain key is renamed", secret, edit("jsonPatch: {patch: [{op: move, from: /ready, path: /done}]}"), false, false},
		{"a value is removed", secret, edit("reject: {path: stringData.a}"), true, true},
		{"the date is changed", secret, edit(`upsert: {path: sops.lastmodified, value: "2020-01-01T00:00:00Z"}`), true, true},
		{"the file is renamed", secret + second, "{patch: {edits: [{setFilename: {filename: new.yaml}}]}}", false, false},
		{"the file is split", secret + second, edit("setFilename: {filename: new.yaml}"), true, true},
		{"secrets are sorted", secret + second, "{sort: {byName: true}}", true, true},
		{"a secret is removed", secret + second, "{filter: {delete: {name: r}}}", true, true},
		{"a namespace is put first", secret + namespace, "{sort: {}}", true, false},
		{"a namespace is removed", secret + namespace, "{filter: {delete: {name: space}}}", true, false},
		{"a namespace is added", secret, "{add: {resources: {apiVersion: v1, kind: Namespace}}}", true, false},
		{"a plain document comes first", secret, "{add: {resources: {apiVersion: v1, kind: Namespace}, filename: new.yaml}}, " +
			edit("setFilename: {filename: new.yaml, index: 1}"), true, true},
		{"a ConfigMap is added", secret, "{configMap: {name: c, data: {a: b}}}", true, true},
		{"another Secret is added", secret, "{secret: {name: t, data: {a: b}, ageRecipients: [KEY]}}", true, true},
	}
	for _, c := range cases {
		for flag, spoils := range map[string]bool{"": c.underFull, "--mac-only-encrypted": c.underPartial} {
			t.Run(c.name+flag, func(t *testing.T) {
				sh := newGuardShell(t)
				sh.write("plain.yaml", c.file)
				sh.write("steps.yaml", "{apiVersion: krmd/v1, kind: Pipeline, steps: ["+c.step+"]}")
				warnings := sh.run(`mkdir m; sops -e --age $A --encrypted-regex '^(data|stringData)$' ` + flag + ` plain.yaml > m/s.yaml
					sed -i s/KEY/$A/ steps.yaml; krmctl run -f steps.yaml --allow SOPS_MAC --in-place m 2>&1`)
				_, refusal := sh.try(`for file in m/*.yaml; do sops -d $file; done`)
				if warned := strings.Contains(warnings, "the sops program will refuse"); warned != spoils || (refusal != nil) != spoils {
					t.Errorf("krmctl says %q, and sops %v", warnings, refusal)
				}
				// Flux takes each resource alone, as JSON, and does not check the MAC.
				if !strings.Contains(c.step, "KEY") {
					sh.want(`yq -o json 'select(.metadata.name == "s")' m/*.yaml > s.json; sops -d --ignore-mac s.json | jq -r .stringData.b`, "two")
				}
			})
		}
	}
}

func TestTheGuardKnowsEachRuleOfSops(t *testing.T) {
	const file = "apiVersion: v1\nkind: A\n# open\nshown_open:\n  a: one\n# shut\nhidden_shut:\n  a: two\n"
	for _, rule := range sopsRules() {
		t.Run(rule, func(t *testing.T) {
			sh := newGuardShell(t)
			sh.write("s.yaml", file)
			sh.write(".sops.yaml", "creation_rules:\n- mac_only_encrypted: true\n  "+rule+"\n")
			sh.want(`sops -e -i --age $A s.yaml; krmctl patch --strict -i --upsert shown_open.b=x s.yaml; sops -d s.yaml | yq .shown_open.b`, "x")
			sh.refuses(`krmctl patch --upsert hidden_shut.b=x s.yaml`, "would hold plain text")
		})
	}
}

func TestAPlantedSecretShowsNowhere(t *testing.T) {
	sh := newGuardShell(t)
	s := programs.Serve(t)
	sh.set("GRPC", s.GRPC)
	sh.set("HTTP", s.HTTP)
	sh.set("PLANTED", planted)
	sh.write("steps.yaml", "{apiVersion: krmd/v1, kind: Pipeline, steps: [{secret: {name: locker, data: {a: "+planted+"}}}]}")
	sh.run(`krmctl encrypt --age $A clear.yaml > s.yaml; sed "s/key: .*/key: [$PLANTED]/" clear.yaml > list.yaml; sed 's/zulu: /&\&a /' clear.yaml > anchor.yaml`)
	// Each command must print the text beside it, which shows that it took the way that is meant.
	for command, sign := range map[string]string{
		`encrypt --age $A --diff clear.yaml`:                "+sops:",
		`encrypt --age $A --strict clear.yaml`:              "last-applied-configuration",
		`encrypt --age $A list.yaml`:                        "only strings",
		`encrypt --age $A anchor.yaml`:                      "anchor",
		`encrypt --age "$A,$PLANTED" clear.yaml`:            "ageRecipients[1]",
		`encrypt --age "$(tail -1 a.key)" clear.yaml`:       "ageRecipients[0]",
		`patch --upsert stringData.new=$PLANTED s.yaml`:     "plain text",
		`patch --upsert stringData.zulu=$PLANTED -i s.yaml`: "plain text",
		`run -f steps.yaml s.yaml`:                          "in the clear",
		`run -f steps.yaml --diff clear.yaml`:               "not encrypted",
		`patch --diff --reject stringData.zulu clear.yaml`:  "-  zulu",
		`patch --reject sops s.yaml`:                        "it was removed",
	} {
		for _, where := range []string{"", " --server $GRPC"} {
			output := sh.run(`krmctl ` + command + where + ` 2>&1 || true`)
			sh.hidesPlanted(command, output)
			if !strings.Contains(output, sign) || strings.Contains(output, "AGE-SECRET-KEY") {
				t.Errorf("%s gave\n%s", command, output)
			}
		}
	}
	sh.hidesPlanted("a raw answer", sh.run(`curl -fsSi http://$HTTP/v1/run -H 'Content-Type: application/yaml' --data-binary @clear.yaml \
		--url-query "steps=[{encrypt: {ageRecipients: [$A]}}, {secret: {name: t, data: {a: $PLANTED}, ageRecipients: [$A]}}]"`))
	if log := s.Log(); !strings.Contains(log, "ENCRYPTED") {
		t.Errorf("the log has none of the refusals:\n%s", log)
	}
	sh.hidesPlanted("the log", s.Log())
}

func TestSopsOpensEveryFileThatKrmdAccepts(t *testing.T) {
	sh := newGuardShell(t)
	secret := func(name string) string {
		return "apiVersion: v1\nkind: Secret\nmetadata: {name: " + name + "}\nstringData:\n  key10: " + name + "10 # " + name +
			"\n  key2: b\n  DBNAME: c\n  DB_USER: d\ndata: {z: eA==}\n"
	}
	const values = ` | yq -N .stringData.key10`
	sh.write("two.yaml", "---\n# Licence.\n---\n"+secret("a")+"---\n"+secret("b"))
	sh.want(`krmctl encrypt --age "$A" two.yaml > s.yaml; sops -d s.yaml`+values, "a10\nb10")
	sh.want(`sops -d s.yaml | grep -o '# .*'`, "# Licence.\n# a\n# b")
	// Flux takes each resource alone, and ignores the MAC.
	sh.want(`yq 'select(.metadata.name == "b")' s.yaml > b.yaml; sops -d --ignore-mac b.yaml`+values, "b10")
	sh.want(`echo "resources: [s.yaml]" > kustomization.yaml; kustomize build > built.yaml; sops -d built.yaml`+values, "a10\nb10")

	sh.write("split.yaml", `{apiVersion: krmd/v1, kind: Pipeline, steps: [encrypt: {ageRecipients: [KEY]},
  patch: {edits: [setFilename: {pattern: "{name}.yaml"}]},
  secret: {name: c, data: {key10: c10}, filename: a.yaml, ageRecipients: [KEY]}]}`)
	sh.run(`sed -i "s/KEY/$A/" split.yaml; krmctl run -f split.yaml --output-dir out two.yaml`)
	sh.want(`sops -d out/a.yaml | yq -N .metadata.name; sops -d out/b.yaml`+values, "a\nc\nb10")

	sh.want(`krmctl secret b --from-literal key10=new --age "$A" -i out/b.yaml; sops -d out/b.yaml 2>&1 | yq '.data.key10 | @base64d'`, "new")
	sh.refuses(`krmctl secret b --from-literal key10=new --age "$A" -i s.yaml`, "SOPS_MAC")
	sh.want(`krmctl secret d --from-literal key=new --age "$A" > d.yaml; sops -d d.yaml | yq .kind`, "Secret")
}

func TestTheGuardKeepsTheKeyGroupsThatSopsNeeds(t *testing.T) {
	sh := newGuardShell(t)
	sh.write(".sops.yaml", "creation_rules:\n- {encrypted_regex: ^data$, shamir_threshold: 2, key_groups: [age: [A], age: [B], age: [A]]}\n")
	sh.run(`sed -i "s/\[A]/[$A]/g; s/\[B]/[$B]/" .sops.yaml; cat a.key b.key > both.key; sops -e clear.yaml > s.yaml`)
	sh.set("SOPS_AGE_KEY_FILE", "both.key")
	sh.want(`krmctl patch --reject sops.key_groups.2 -i s.yaml; sops -d s.yaml | yq .data.key`, plantedInBase64)
	sh.refuses(`krmctl patch --reject sops.key_groups.1 s.yaml`, "fewer key groups")
	sh.refuses(`yq 'del(.sops.key_groups[1])' s.yaml > less.yaml; sops -d less.yaml`, "Could not decrypt")
}
