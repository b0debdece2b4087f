package service_test

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

const (
	appTarget    = "/repos/fleet/apps/many/"
	appTemplates = "/repos/catalog/app/t0/"
	appSecret    = appTarget + "p0-login.yaml"
)

type appChange func(*krmdv1.RenderAppRequest)

func inModel(old, replacement string) appChange {
	return func(r *krmdv1.RenderAppRequest) {
		r.Model = client.YAML(strings.Replace(client.Text(r.GetModel()), old, replacement, 1))
	}
}

func withFile(name, text string) appChange {
	return func(r *krmdv1.RenderAppRequest) { r.Files[name] = text }
}

func withVariables(json string) appChange {
	return func(r *krmdv1.RenderAppRequest) { r.Variables = &krmdv1.Value{Json: json} }
}

// secretWith returns a template of a Secret with one value.
func secretWith(value string) string {
	return "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  a: " + value + "\n"
}

func withoutSecrets(r *krmdv1.RenderAppRequest) { r.Secrets = nil }

// renderChanged renders an App with an encrypted Secret over its present output.
func renderChanged(t *testing.T, operation string, present map[string]string, changes ...appChange) (*krmdv1.RenderAppResponse, *apierror.Error) {
	return renderOn(t, service.New(service.Limits{}), operation, present, changes...)
}

func renderOn(t *testing.T, svc *service.Service, operation string, present map[string]string, changes ...appChange) (*krmdv1.RenderAppResponse, *apierror.Error) {
	request := manyPatterns(1, appAgeKey)
	request.Operation, request.Allow = operation, nil
	maps.Copy(request.Files, present)
	for _, change := range changes {
		change(request)
	}
	response, err := svc.RenderApp(t.Context(), request)
	refusal, refused := errors.AsType[*apierror.Error](err)
	if err != nil && !refused {
		t.Fatal(err)
	}
	return response, refusal
}

func TestASecretWithoutValuesIsKept(t *testing.T) {
	first, _ := renderChanged(t, "create", nil)
	for name, change := range map[string]appChange{
		"no secrets":       withoutSecrets,
		"an empty mapping": func(r *krmdv1.RenderAppRequest) { r.Secrets = &krmdv1.Value{Json: `{"login": {}}`} },
		"no reference":     inModel("reference: login", `reference: ""`),
		"no create-secret": inModel("create-secret: {env-values-reference: login}", ""),
	} {
		for _, operation := range []string{"create", "update"} {
			again, refusal := renderChanged(t, operation, first.GetFiles(), change)
			if refusal != nil || !maps.Equal(again.GetFiles(), first.GetFiles()) || len(again.GetEncrypted()) > 0 {
				t.Errorf("%s with %s: %v, %v", operation, name, refusal, again)
			}
		}
		if _, refusal := renderChanged(t, "update", nil, change); name != "no create-secret" && (refusal == nil || refusal.Code != "UNFILLED") {
			t.Errorf("%s, and nothing to keep: %v", name, refusal)
		}
	}
}

func TestASecretThatAnotherKSUWritesIsNotKeptAsWell(t *testing.T) {
	referring := inModel("  ksus:\n", `  ksus:
  - name: other
    target: {repo-name: fleet, base-path: apps, relative-path: many}
    patterns:
    - name: q
      source: {repo-name: catalog, base-path: app, relative-path: q}
      bricks:
      - type: helmreleaseset
        kustomization: {name: q}
        source: {repo-name: catalog, base-path: app, relative-path: manifests}
        hrset-values: [{HelmRelease: {name: q, namespace: core}, valuesFrom: {secretKeyRef: {name: p0-login}}}]
`)
	first, _ := renderChanged(t, "create", nil)
	again, refusal := renderChanged(t, "update", first.GetFiles(), referring, withFile("/repos/catalog/app/q/q.yaml", "a: b\n"))
	if refusal != nil || !slices.Equal(again.GetEncrypted(), []string{appSecret}) {
		t.Errorf("%v, %v", refusal, again)
	}
}

func TestNoAllowLosesAnEncryptedSecret(t *testing.T) {
	first, _ := renderChanged(t, "create", nil)
	allowAll := func(r *krmdv1.RenderAppRequest) {
		r.Allow = []string{"NOT_ENCRYPTED", "UNFILLED", "SOPS_MAC", "DUPLICATE"}
	}
	noKey, renamed := inModel(appAgeKey, ""), inModel("-login", "-other")
	clearTemplate := withFile(appTemplates+"s.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: p0-login, namespace: core}\nstringData: {a: b}\n")
	for name, c := range map[string]struct {
		operation string
		changes   []appChange
		want      string
	}{
		"no key":                    {"update", []appChange{noKey}, "public-age-key is empty"},
		"no key, in create":         {"create", []appChange{noKey}, "public-age-key is empty"},
		"no key and no values":      {"update", []appChange{noKey, withoutSecrets}, "public-age-key is empty"},
		"no key and another name":   {"update", []appChange{noKey, renamed}, "public-age-key is empty"},
		"no key over a broken file": {"update", []appChange{noKey, withFile(appSecret, "{{"+first.GetFiles()[appSecret])}, "public-age-key is empty"},
		"another name":              {"update", []appChange{withoutSecrets, renamed}, "would be lost"},
		"another age key":           {"update", []appChange{withoutSecrets, newAppOwner(t).ownKey}, "is not what"},
		"another key for values":    {"update", []appChange{withoutSecrets, inModel("-login}", "-login, key: v.yaml}")}, "lacks"},
		"a clear template":          {"update", []appChange{withoutSecrets, noKey, clearTemplate}, "would replace by a clear one"},
	} {
		_, refusal := renderChanged(t, c.operation, first.GetFiles(), append(c.changes, allowAll)...)
		if refusal == nil || refusal.Reason == apierror.Unsafe || !strings.Contains(refusal.Message, c.want) {
			t.Errorf("%s: %v", name, refusal)
		}
	}
}

func TestAnEncryptedSecretGetsAFileOfItsOwn(t *testing.T) {
	sameName, listed := inModel("-cm}", "-login}"), withFile(appTemplates+"kustomization.yaml", "resources:\n- ./ks.yaml # first\n")
	first, refusal := renderChanged(t, "create", nil, sameName, listed)
	files, own := first.GetFiles(), appTarget+"p0-login-secret.yaml"
	if refusal != nil || !slices.Equal(first.GetEncrypted(), []string{own}) {
		t.Fatal(refusal, first)
	}
	if got := files[appTarget+"kustomization.yaml"]; got != "resources:\n- ./ks.yaml # first\n- p0-login-secret.yaml\n- p0-login.yaml\n" {
		t.Errorf("the kustomization is\n%s", got)
	}
	// An App that was rendered with both in one file has to come apart without its values.
	for _, present := range []map[string]string{files, {appSecret: files[appSecret] + "---\n" + files[own]}} {
		again, refusal := renderChanged(t, "update", present, sameName, listed, withoutSecrets)
		if refusal != nil || !maps.Equal(again.GetFiles(), files) {
			t.Errorf("%v, %v", refusal, again)
		}
	}
}

func TestWhatMakesAnAppUnfitToCommit(t *testing.T) {
	// Without a key, the brick may generate no Secret of its own.
	withoutKey := func(template appChange) []appChange {
		return []appChange{template, inModel(appAgeKey, ""), inModel("create-secret: {env-values-reference: login}", "")}
	}
	for name, c := range map[string]struct {
		changes []appChange
		want    string
	}{
		"a clear Secret":           {withoutKey(withFile(appTemplates+"UP.YAML", secretWith("b"))), "NOT_ENCRYPTED"},
		"one that Flux fills":      {withoutKey(withFile(appTemplates+"s.yaml", secretWith("${b}"))), ""},
		"one with a default value": {withoutKey(withFile(appTemplates+"s.yaml", secretWith("${b:=c}"))), "NOT_ENCRYPTED"},
		"a Secret's name":          {[]appChange{inModel("$PATTERN_NAME-login", `"${APP}-login"`)}, "UNFILLED"},
		"a release's namespace":    {[]appChange{inModel("namespace: core", "namespace: $NS")}, "UNFILLED"},
		"a folder's name":          {[]appChange{inModel("relative-path: many", "relative-path: $APP")}, "UNFILLED"},
		"a resource in two files":  {[]appChange{withFile(appTarget+"old.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: p0-cm, namespace: core}\n")}, "DUPLICATE"},
		"a misspelt key":           {[]appChange{inModel("hrset-values", "hrset_value")}, "INVALID_REQUEST"},
		"a value of the wrong type": {[]appChange{
			withVariables(`{"N": "many"}`), withFile(appTemplates+"d.yaml", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec:\n  replicas: $N\n"),
		}, "WRONG_TYPE"},
		"a file that is left out": {[]appChange{
			withFile(appTemplates+".a.conf", "a"), withFile(appTemplates+"kustomization.yaml", "configMapGenerator: [{name: a, files: [k=.a.conf]}]\n"),
		}, "BROKEN_REFERENCE"},
	} {
		got := ""
		if _, refusal := renderChanged(t, "create", nil, c.changes...); refusal != nil {
			got = cmp.Or(refusal.Code, string(refusal.Reason))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestATargetMustBeTheAppsOwnFolder(t *testing.T) {
	variables := withVariables(`{"EMPTY": "", "DOT": "."}`)
	for _, relative := range []string{".", "./", "././.", `.\`, "a/..", "[., .]", "$EMPTY", "$DOT", "./$EMPTY", "team/$EMPTY", "[team, $DOT]", "$DOT/main"} {
		for _, operation := range []string{"create", "update", "delete"} {
			_, refusal := renderChanged(t, operation, nil, variables, inModel("relative-path: many", "relative-path: "+relative))
			if refusal == nil || refusal.Reason != apierror.InvalidRequest || !strings.Contains(refusal.Message, "target.relative-path") {
				t.Errorf("%s in %s: %v", operation, relative, refusal)
			}
		}
	}
}

func TestLocationsAreRefusedOnlyForWhatConcernsThem(t *testing.T) {
	locationsOnly := func(r *krmdv1.RenderAppRequest) {
		r.LocationsOnly, r.Strict, r.Secrets = true, true, &krmdv1.Value{Json: `{"S": "a"}`}
	}
	response, refusal := renderChanged(t, "update", nil, locationsOnly, inModel("team: core", "team: $S"), inModel("-login", "-$UNSET"),
		inModel("relative-path: t0}", "relative-path: $DIR}\n      parameters: {DIR: t0, TOKEN: $S}"))
	if refusal != nil || !slices.Equal(response.GetSources(), []string{"/repos/catalog/app/t0"}) {
		t.Errorf("%v, %v", refusal, response)
	}
	_, refusal = renderChanged(t, "update", nil, locationsOnly, inModel("relative-path: many", "relative-path: $S"))
	if refusal == nil || refusal.Code != "SECRET_IN_TEXT" {
		t.Errorf("a secret in a folder's name: %v", refusal)
	}
}
