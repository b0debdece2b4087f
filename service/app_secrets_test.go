package service_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// appOwner is an engine that has a private key, and the change that makes an App use the public one.
type appOwner struct {
	*service.Service
	ownKey appChange
}

func newAppOwner(t *testing.T) appOwner {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		t.Fatal(err)
	}
	keys := service.Keys{Identities: func() ([]age.Identity, error) { return []age.Identity{identity}, nil }}
	return appOwner{service.New(service.Limits{}).WithKeys(keys), inModel(appAgeKey, identity.Recipient().String())}
}

func (o appOwner) render(t *testing.T, present map[string]string, changes ...appChange) *krmdv1.RenderAppResponse {
	t.Helper()
	response, refusal := renderOn(t, o.Service, "update", present, append(changes, o.ownKey)...)
	if refusal != nil {
		t.Fatal(refusal)
	}
	return response
}

// read returns the JSON of the one value at a path of an encrypted file.
func (o appOwner) read(t *testing.T, text, path string) string {
	t.Helper()
	response, err := o.GetDecrypted(t.Context(), &krmdv1.GetRequest{ResourceList: client.YAML(text), Path: path})
	if err != nil || len(response.GetMatches()) != 1 {
		t.Fatal(err, response)
	}
	return response.GetMatches()[0].GetValue().GetJson()
}

func withPassword(password string) appChange {
	return func(r *krmdv1.RenderAppRequest) {
		r.Secrets = &krmdv1.Value{Json: `{"login": {"password": "` + password + `"}, "PASSWORD": "` + password + `"}`}
	}
}

func TestOnlyAKeyShowsThatGivenValuesAreTheSame(t *testing.T) {
	owner := newAppOwner(t)
	template := withFile(appTemplates+"s.yaml", secretWith("$PASSWORD"))
	both := []string{appSecret, appTarget + "s.yaml"}
	first := owner.render(t, nil, template, withPassword("one")).GetFiles()

	same := owner.render(t, first, template, withPassword("one"))
	if !maps.Equal(same.GetFiles(), first) || len(same.GetEncrypted()) > 0 {
		t.Errorf("equal values gave %v", same)
	}
	other := owner.render(t, first, template, withPassword("two"))
	if got := owner.read(t, other.GetFiles()[both[1]], "stringData.a"); got != `"two"` || !slices.Equal(other.GetEncrypted(), both) {
		t.Errorf("other values gave %s in %v", got, other)
	}
	keyless, refusal := renderChanged(t, "update", first, owner.ownKey, template, withPassword("one"))
	if refusal != nil || !slices.Equal(keyless.GetEncrypted(), both) {
		t.Errorf("without a key: %v, %v", refusal, keyless)
	}
}

func TestAKeptSecretFollowsTheModelsKey(t *testing.T) {
	former, next := newAppOwner(t), newAppOwner(t)
	first := former.render(t, nil).GetFiles()
	if _, refusal := renderChanged(t, "update", first, withoutSecrets, next.ownKey); refusal == nil || refusal.Reason != apierror.Conflict {
		t.Errorf("without a private key: %v", refusal)
	}
	rotated, refusal := renderOn(t, former.Service, "update", first, withoutSecrets, next.ownKey)
	if refusal != nil {
		t.Fatal(refusal)
	}
	if got, want := next.read(t, rotated.GetFiles()[appSecret], "data"), former.read(t, first[appSecret], "data"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !slices.Equal(rotated.GetEncrypted(), []string{appSecret}) {
		t.Errorf("the answer calls these encrypted: %v", rotated.GetEncrypted())
	}
}

func TestASecretAmongTheTemplatesIsEncrypted(t *testing.T) {
	const other = "# Stays.\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n"
	owner := newAppOwner(t)
	files := owner.render(t, nil, withPassword("007"),
		withFile(appTemplates+"db/both.yaml", other+"---\n"+secretWith("$PASSWORD")),
		withFile(appTemplates+"db/kustomization.yaml", "resources:\n- both.yaml\n")).GetFiles()
	if got := owner.read(t, files[appTarget+"db/both-secret.yaml"], "stringData.a"); got != `"007"` {
		t.Errorf("the value is %s", got)
	}
	for name, want := range map[string]string{"db/both.yaml": other, "db/kustomization.yaml": "resources:\n- both.yaml\n- both-secret.yaml\n"} {
		if got := files[appTarget+name]; got != want {
			t.Errorf("%s is\n%s", name, got)
		}
	}
}

func TestAPasswordIsNeverTakenForAPlaceholder(t *testing.T) {
	owner := newAppOwner(t)
	var files map[string]string
	for _, password := range []string{"first", "${word}", "a$word"} {
		files = owner.render(t, files, withFile(appTemplates+"s.yaml", secretWith("$PASSWORD")), withPassword(password)).GetFiles()
		text := files[appTarget+"s.yaml"]
		if got := owner.read(t, text, "stringData.a"); got != `"`+password+`"` || strings.Contains(text, password) {
			t.Errorf("%s became %s in\n%s", password, got, text)
		}
	}
}

func TestAForgottenValueDoesNotReplaceAnEncryptedOne(t *testing.T) {
	for _, value := range []string{"${PASSWORD}", "$PASSWORD", "user:${PASSWORD}", "user:$PASSWORD"} {
		template := withFile(appTemplates+"s.yaml", secretWith(value))
		first, _ := renderChanged(t, "create", nil, template, withPassword(planted))
		if _, refusal := renderChanged(t, "update", first.GetFiles(), template, withoutSecrets); refusal == nil {
			t.Errorf("%s took the place of the password", value)
		}
	}
}

func TestASecretThatIsSubstitutedIsEncryptedOrRefused(t *testing.T) {
	const header = "apiVersion: v1\nkind: Secret\n"
	for name, template := range map[string]string{
		"a key":                    header + "metadata: {name: s}\nstringData: {$PASSWORD: b}\n",
		"an annotation":            header + "metadata: {name: s, annotations: {a: $PASSWORD}}\nstringData: {a: $PASSWORD}\n",
		"an anchor outside":        header + "metadata: {name: s, annotations: {a: &p $PASSWORD}}\nstringData: {a: *p}\n",
		"an alias outside":         header + "stringData: {a: &p $PASSWORD}\nmetadata: {name: s, annotations: {a: *p}}\n",
		"an alias of the mapping":  header + "stringData: &p {a: $PASSWORD}\nmetadata: {name: s, annotations: *p}\n",
		"a merge key":              header + "metadata: {name: s, annotations: &p {a: $PASSWORD}}\nstringData: {<<: *p}\n",
		"a kind that is filled in": "apiVersion: v1\nkind: $KSU_NAME\nmetadata: {name: s}\nstringData: {a: $PASSWORD}\n",
		"a key of a sealed file":   header + "metadata: {name: s}\ndata:\n  $PASSWORD: ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]\nsops: {mac: x, encrypted_regex: ^data$}\n",
		"a key that is there":      header + "metadata: {name: s}\nstringData: {$PASSWORD: b, $PASSWORD$EMPTY: c}\n",
		"an unknown field":         header + "metadata: {name: s, $PASSWORD: b}\n",
	} {
		changes := []appChange{withFile(appTemplates+"s.yaml", template), withPassword(planted), withVariables(`{"EMPTY": ""}`)}
		response, refusal := renderChanged(t, "create", nil, changes...)
		if refusal == nil && strings.Contains(string(restjson.Marshal(response)), planted) {
			t.Errorf("%s: the answer shows the secret: %v", name, response)
		}
		allowed := func(r *krmdv1.RenderAppRequest) { r.Allow = []string{"SECRET_IN_TEXT", "SOPS_MAC"} }
		response, refusal = renderChanged(t, "create", nil, append(changes, allowed)...)
		report := string(restjson.Marshal(&krmdv1.RenderAppResponse{Warnings: response.GetWarnings(), Findings: response.GetFindings()}))
		if refusal != nil {
			report = refusal.Message + refusal.Path
		}
		if strings.Contains(report, planted) {
			t.Errorf("%s: the secret shows in %s", name, report)
		}
	}
}
