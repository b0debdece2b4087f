package service_test

import (
	"errors"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

const hiddenValue = "hunter2"

// vault is a Secret that is encrypted, a ConfigMap beside it, and an engine that has the key.
type vault struct {
	*testing.T
	engine            *service.Service
	recipient, secret string
	// asked counts how often the engine has asked for the key.
	asked int
}

func newVault(t *testing.T) *vault {
	return vaultOf(t, "stringData:\n  password: "+hiddenValue+" # was "+hiddenValue+"\n  user: admin\n", "encrypted_regex: ^(data|stringData)$")
}

// vaultOf is newVault for a Secret with other fields, under another rule of a .sops.yaml.
func vaultOf(t *testing.T, fields, rule string) *vault {
	identity := orFail(age.GenerateX25519Identity())(t)
	v := &vault{T: t, recipient: identity.Recipient().String()}
	v.engine = service.New(service.Limits{}).WithKeys(service.Keys{Identities: func() ([]age.Identity, error) {
		v.asked++
		return []age.Identity{identity}, nil
	}})
	request := &krmdv1.RunRequest{
		ResourceList: client.YAML("apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n" + fields),
		Steps:        []*krmdv1.Step{client.Encrypt(nil)},
	}
	encrypter := v.engine.WithKeys(service.Keys{Config: func(string) (*service.SopsConfig, error) {
		return &service.SopsConfig{Text: "creation_rules:\n- age: " + v.recipient + "\n  " + rule}, nil
	}})
	v.secret = client.Text(orFail(encrypter.Run(t.Context(), request))(t).GetResourceList())
	return v
}

func (v *vault) run(steps string) (*krmdv1.RunResponse, error) {
	files := filesOf(map[string]string{"secret.yaml": v.secret, "settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"})
	return v.engine.Run(v.Context(), &krmdv1.RunRequest{Files: files, Steps: parseSteps(v.T, strings.ReplaceAll(steps, "KEY", v.recipient)), Diff: true})
}

func (v *vault) decrypted(files []*krmdv1.File, path string) string {
	var values []string
	for _, match := range orFail(v.engine.GetDecrypted(v.Context(), &krmdv1.GetRequest{Files: files, Path: path}))(v.T).GetMatches() {
		values = append(values, match.GetValue().GetJson())
	}
	return strings.Join(values, " ")
}

func editOfSecret(action string) string {
	return "[{patch: {edits: [{selector: {kind: Secret}, " + action + "}]}}]"
}

func TestStepsWorkOnEncryptedValuesWithAKey(t *testing.T) {
	const fromPassword = "from: {selector: {kind: Secret}, path: stringData.password}"
	for steps, want := range map[string]string{
		editOfSecret("update: {path: stringData.user, value: root}"):                                        `{"password":"hunter2","user":"root"}`,
		editOfSecret("reject: {path: stringData.user}"):                                                     `{"password":"hunter2"}`,
		editOfSecret(`custom: {path: stringData.user, expression: "object.stringData.password + '!'"}`):     `{"password":"hunter2","user":"hunter2!"}`,
		editOfSecret("jsonPatch: {patch: [{op: move, from: /stringData/password, path: /stringData/pin}]}"): `{"pin":"hunter2","user":"admin"}`,
		editOfSecret("setComment: {path: stringData.user, text: " + hiddenValue + "}"):                      `{"password":"hunter2","user":"admin"}`,
		"[{copy: {" + fromPassword + ", to: {selector: {kind: Secret}, path: stringData.user}}}]":           `{"password":"hunter2","user":"hunter2"}`,
	} {
		v := newVault(t)
		response, err := v.run(steps)
		if err != nil {
			t.Errorf("%s: %v", steps, err)
			continue
		}
		if got := v.decrypted(response.GetFiles(), "stringData"); got != want || strings.Contains(response.String(), hiddenValue) {
			t.Errorf("%s gives %s, want %s, in\n%s", steps, got, want, response)
		}
	}
}

func TestNoStepCarriesADecryptedValueIntoTheClear(t *testing.T) {
	const fromPassword = "from: {selector: {kind: Secret}, path: stringData.password}"
	const change = "{patch: {edits: [{selector: {kind: Secret}, update: {path: stringData.user, value: root}}]}}, "
	for _, step := range []string{
		"[{copy: {" + fromPassword + ", to: {selector: {kind: ConfigMap}, path: data.a}}}]",
		"[{copy: {" + fromPassword + ", to: {selector: {kind: Secret}, path: metadata.labels.a}}}]",
		"[{copy: {from: {selector: {kind: Secret}, path: stringData}, to: {selector: {kind: ConfigMap}, path: data}}}]",
		editOfSecret("jsonPatch: {patch: [{op: move, from: /stringData/password, path: /type}]}"),
		editOfSecret("jsonPatch: {patch: [{op: copy, from: /stringData, path: /metadata/labels}]}"),
		editOfSecret("jsonPatch: {patch: [{op: move, from: /stringData, path: /strings}]}"),
		editOfSecret(`custom: {path: metadata.name, expression: "'a' + object.stringData.password"}`),
		editOfSecret(`custom: {path: metadata.name, expression: "base64.encode(bytes(object.stringData.password))"}`),
		editOfSecret(`custom: {path: stringData, expression: "{self.password: 'a'}"}`),
		editOfSecret(`custom: {path: stringData, expression: "{self.password: ''}"}`),
		editOfSecret(`custom: {path: metadata, expression: "{'name': 'db', 'labels': {object.stringData.password: ''}}"}`),
		"[{patch: {edits: [{selector: {kind: Secret}, upsert: {path: stringData.a, value: '{\"" + hiddenValue + "\": \"b\"}'}}]}}, " +
			"{copy: {from: {selector: {kind: Secret}, path: 'stringData.a[json]'}, to: {selector: {kind: Secret}, path: data}}}]",
		"[{copy: {" + fromPassword + `, to: {selector: {kind: Secret}, path: 'metadata.annotations."config.k8s.io/id"'}}}]`,
		editOfSecret(`custom: {path: metadata.annotations, expression: "{'config.kubernetes.io/path': object.stringData.password}"}`),
		"[{copy: {" + fromPassword + ", to: {selector: {kind: Secret}, path: sops.a}}}, " +
			editOfSecret("jsonPatch: {patch: [{op: move, from: /sops/a, path: /type}]}")[1:],
		editOfSecret("reject: {path: sops}"),
		editOfSecret("update: {path: sops.encrypted_regex, value: none}"),
	} {
		// The first step makes sure that the call has opened the Secret.
		steps := "[" + change + step[1:]
		response, err := newVault(t).run(steps)
		if e, _ := errors.AsType[*apierror.Error](err); e == nil || e.Reason != apierror.Encrypted || strings.Contains(e.Error(), hiddenValue) {
			t.Errorf("%s gives %v\n%v", step, err, response)
		}
	}
}

func TestNoErrorQuotesADecryptedValue(t *testing.T) {
	const change = "[{patch: {edits: [{selector: {kind: Secret}, update: {path: stringData.user, value: root}}]}}, "
	for _, action := range []string{
		"enforce: {path: stringData.password, value: other}",
		"append: {path: stringData.password, value: other}",
		"jsonPatch: {patch: [{op: test, path: /stringData/password, value: other}]}",
		`custom: {path: stringData.password, expression: "int(self)"}`,
		`custom: {path: stringData.password, expression: "object.metadata[self]"}`,
		`custom: {path: stringData.password, expression: "string(timestamp(self))"}`,
		`custom: {path: stringData.password, expression: "string('a'.matches(self + '('))"}`,
		`custom: {path: stringData, expression: "{self.password: {'a': 1}}"}`,
		"upsert: {path: 'stringData.password[json].a', value: 1}",
	} {
		if response, err := newVault(t).run(change + editOfSecret(action)[1:]); err == nil || strings.Contains(err.Error(), hiddenValue) {
			t.Errorf("%s gives %v\n%v", action, err, response)
		}
	}
}

func TestAnEqualValueChangesNothing(t *testing.T) {
	response := orFail(newVault(t).run(editOfSecret("upsert: {path: stringData.password, value: " + hiddenValue + "}")))(t)
	if response.GetDiff() != "" || response.GetOutcomes()[0].GetChanged() != 0 {
		t.Errorf("got %v", response)
	}
}

func TestKeysAreAskedForOnlyWhenTheyAreNeeded(t *testing.T) {
	for steps, want := range map[string]int{
		editOfSecret("upsert: {path: metadata.labels.a, value: b}"): 0,
		"[{encrypt: {ageRecipients: [KEY]}}]":                       0,
		"[{sort: {}}]":                                              0,
		editOfSecret("upsert: {path: stringData.a, value: b}"):      1,
	} {
		v := newVault(t)
		if _, err := v.run(steps); err != nil || v.asked != want {
			t.Errorf("%s asks %d times, and gives %v", steps, v.asked, err)
		}
	}
}

func TestAFileThatWasChangedWithoutItsKeyIsNotRepaired(t *testing.T) {
	v := newVault(t)
	lines := strings.SplitAfter(v.secret, "\n")
	const userLine = 6
	for damaged, want := range map[string]string{
		strings.Replace(v.secret, lines[userLine], "", 1):                "its MAC does not match",
		strings.Replace(v.secret, "user:", "name:", 1):                   "stringData.name does not decrypt",
		strings.Replace(v.secret, lines[userLine], "  user: admin\n", 1): "stringData.user is in the clear",
	} {
		v.secret = damaged
		_, err := v.run(editOfSecret("upsert: {path: stringData.a, value: b}"))
		if e := refusalOf(t, err); e.Reason != apierror.Encrypted || !strings.Contains(e.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWrongKeyIsNamedAsTheCause(t *testing.T) {
	v := newVault(t)
	v.engine = newVault(t).engine
	_, err := v.run(editOfSecret("upsert: {path: stringData.a, value: b}"))
	if e := refusalOf(t, err); e.Reason != apierror.Encrypted || !strings.Contains(e.Error(), "none of the age keys that were found is among its recipients") {
		t.Errorf("got %v", err)
	}
}

func TestCiphertextThatIsABlockScalarKeepsItsLines(t *testing.T) {
	v := newVault(t)
	v.secret = strings.Replace(v.secret, "user: ", "user:  |-\n    ", 1)
	response := orFail(v.run(editOfSecret("upsert: {path: stringData.password, value: other}")))(t)
	if got := v.decrypted(response.GetFiles(), "stringData"); got != `{"password":"other","user":"admin"}` {
		t.Errorf("got %s", got)
	}
	_, user, _ := strings.Cut(v.secret, "user:")
	user, _, _ = strings.Cut(user, "sops:")
	if !strings.Contains(response.GetFiles()[0].GetText(), user) {
		t.Errorf("the lines of user have changed in\n%s", response.GetFiles()[0].GetText())
	}
}

func TestCopyNamesNoKeyInsideADecryptedString(t *testing.T) {
	_, err := newVault(t).run(`[{patch: {edits: [{selector: {kind: Secret}, update: {path: stringData.user, value: '{"` + hiddenValue + `": 1, "b": 2}'}}]}},
		{copy: {from: {selector: {kind: Secret}, path: 'stringData.user[json].*'}, to: {selector: {kind: Secret}, path: stringData.a}}}]`)
	if e := refusalOf(t, err); e.Reason != apierror.Conflict || strings.Contains(e.Error(), hiddenValue) {
		t.Errorf("got %v", err)
	}
}

// Each of these steps also succeeds on ciphertext, with another result.
func TestNoStepTakesCiphertextForAValue(t *testing.T) {
	const values = "stringData: {url: '${HOST}/db'}\n"
	const owners = "  ownerReferences: [{name: a}, {name: b}]\n"
	for _, c := range []struct{ fields, steps, path, want string }{
		{"  labels: {host: '${HOST}'}\n" + values, "[{substitute: {variables: {HOST: north}}}]", "stringData.url", `"north/db"`},
		{owners + values, editOfSecret("reject: {path: 'metadata.ownerReferences[name=a]?'}"), "metadata.ownerReferences", `[{"name":"b"}]`},
	} {
		v := vaultOf(t, c.fields, "encrypted_regex: ^(stringData|ownerReferences)$")
		if got := v.decrypted(orFail(v.run(c.steps))(t).GetFiles(), c.path); got != c.want {
			t.Errorf("%s gives %s, want %s", c.steps, got, c.want)
		}
	}
	_, err := newVault(t).run(editOfSecret(`custom: {path: metadata.labels.length, expression: "string(size(object.stringData.password))"}`))
	if e := refusalOf(t, err); e.Reason != apierror.Encrypted {
		t.Errorf("got %v", err)
	}
}

func TestANumberThatSopsCannotKeepIsRefused(t *testing.T) {
	const plain = "stringData: {a: b}\n"
	for action, isKept := range map[string]bool{
		"upsert: {path: hidden, value: 9223372036854775807}":            true,
		"upsert: {path: hidden, value: 123456789012345678901234567890}": false,
		"upsert: {path: shown, value: 9223372036854775807}":             true,
		"upsert: {path: shown, value: 18446744073709551615}":            false,
	} {
		v := vaultOf(t, plain, "encrypted_regex: ^(stringData|hidden)$\n  mac_only_encrypted: false")
		response, err := v.run(editOfSecret(action))
		if !isKept {
			if e := refusalOf(t, err); !strings.Contains(e.Error(), "write it as a string") {
				t.Errorf("%s gives %v", action, err)
			}
			continue
		}
		if got := v.decrypted(orFail(response, err)(t).GetFiles(), "$"); !strings.Contains(got, ":9223372036854775807") {
			t.Errorf("%s gives %s", action, got)
		}
	}
}

func TestANestedValueThatTheRuleEncryptsIsNotReportedAsClear(t *testing.T) {
	v := vaultOf(t, "users: [{name: "+hiddenValue+"}]\n", "encrypted_regex: ^users$")
	got := v.decrypted(filesOf(map[string]string{"secret.yaml": v.secret}), "users[0].name")
	if got != `"`+hiddenValue+`"` || strings.Contains(v.secret, hiddenValue) {
		t.Errorf("got %s from\n%s", got, v.secret)
	}
}

func TestAConditionSeesTheDecryptedValue(t *testing.T) {
	response := orFail(newVault(t).run(`[{patch: {edits: [{selector: {kind: Secret, where: "object.stringData.user != 'admin'"}, upsert: {path: metadata.labels.a, value: b}},
		{selector: {kind: ConfigMap}, upsert: {path: data.a, value: b}}]}}]`))(t)
	if strings.Contains(response.GetDiff(), "labels") {
		t.Errorf("got %s", response.GetDiff())
	}
}

func TestNoFileIsNamedAfterADecryptedName(t *testing.T) {
	v := vaultOf(t, "", "encrypted_regex: ^name$")
	_, err := v.run(editOfSecret("setFilename: {pattern: '{name}.yaml'}"))
	if e := refusalOf(t, err); e.Reason != apierror.Encrypted {
		t.Errorf("got %v", err)
	}
	orFail(v.run(editOfSecret("setFilename: {pattern: 'all/{kind}.yaml'}")))(t)
}

func TestNoFilterRemovesAResourceByItsCiphertext(t *testing.T) {
	v := newVault(t)
	v.engine = service.New(service.Limits{})
	_, err := v.run(`[{filter: {delete: {kind: Secret, where: "object.stringData.user != 'admin'"}}}]`)
	if e := refusalOf(t, err); e.Code != "UNDECIDED" {
		t.Errorf("got %v", err)
	}
	orFail(v.run(`[{filter: {delete: {kind: Secret, where: "has(object.stringData.user)"}}}]`))(t)
}

func TestNoMessageNamesAResourceByADecryptedName(t *testing.T) {
	v := vaultOf(t, "", "encrypted_regex: ^name$")
	_, err := v.run("[{rename: {name: other}}]")
	if e := refusalOf(t, err); !strings.Contains(e.Error(), "matches an encrypted resource too") {
		t.Errorf("got %v", err)
	}
}

func TestAMergeLeavesNoEncryptedCommentInTheClear(t *testing.T) {
	v := vaultOf(t, "  labels: {a: a, b: b}\nstringData:\n  # password: "+hiddenValue+"\n", "encrypted_regex: ^stringData$")
	response := orFail(v.engine.Merge(t.Context(), &krmdv1.MergeRequest{
		Base: client.YAML(v.secret), Ours: client.YAML(strings.Replace(v.secret, "a: a", "a: c", 1)), Theirs: client.YAML(strings.Replace(v.secret, "b: b", "b: d", 1)),
	}))(t)
	if got, want := client.Text(response.GetResult()), strings.Replace(v.secret, "a: a, b: b", "a: c, b: d", 1); got != want || strings.Contains(got, hiddenValue) {
		t.Errorf("got %v", response)
	}
}
