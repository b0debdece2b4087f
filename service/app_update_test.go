package service_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// withPrevious makes the model, as it is so far and with one more change, the previous one.
func withPrevious(change appChange) appChange {
	return func(r *krmdv1.RenderAppRequest) {
		previous := &krmdv1.RenderAppRequest{Model: r.GetModel()}
		change(previous)
		r.PreviousModel = previous.GetModel()
	}
}

func TestTheTargetOfADroppedKSUIsCleared(t *testing.T) {
	const own, dropped = "/repos/fleet/apps/many", "/repos/fleet/apps/old"
	withOldKSU := func(relative string) appChange {
		return withPrevious(inModel("  ksus:\n", "  ksus:\n  - {name: old, sync: true, target: {repo-name: fleet, base-path: apps, relative-path: "+relative+"}}\n"))
	}
	for operation, want := range map[string][]string{"create": nil, "update": {own, dropped}, "delete": {own, dropped}} {
		response, refusal := renderChanged(t, operation, nil, withOldKSU("old"))
		if refusal != nil || !slices.Equal(response.GetCleared(), want) {
			t.Errorf("%s: %v, %v", operation, refusal, response.GetCleared())
		}
	}
	for _, relative := range []string{".", "..", "$UNSET"} {
		_, refusal := renderChanged(t, "update", nil, withOldKSU(relative))
		if refusal == nil || refusal.Line != 0 || !strings.Contains(refusal.Message, "previousModel") {
			t.Errorf("%s: %v", relative, refusal)
		}
	}
}

func TestASecretWithoutValuesMovesWithItsKSU(t *testing.T) {
	first, _ := renderChanged(t, "create", nil)
	unchanged := func(*krmdv1.RenderAppRequest) {}
	moved, refusal := renderChanged(t, "update", first.GetFiles(), withoutSecrets, withPrevious(unchanged), inModel("relative-path: many", "relative-path: moved"))
	if refusal != nil || moved.GetFiles()["/repos/fleet/apps/moved/p0-login.yaml"] != first.GetFiles()[appSecret] {
		t.Errorf("%v, %v", refusal, moved)
	}
}

func TestGeneratedValuesGoWhereTheReleaseLands(t *testing.T) {
	inTemplate := func(r *krmdv1.RenderAppRequest) { r.Files[appTemplates+"ks.yaml"] += "  targetNamespace: templated\n" }
	inOptions := inModel("options: {", "options: {targetNamespace: optional, ")
	inEntry := inModel("create-cm:", "values-namespace: chosen\n          create-cm:")
	for want, changes := range map[string][]appChange{
		"default":   {inModel(", namespace: core", "")},
		"core":      nil,
		"templated": {inTemplate},
		"optional":  {inTemplate, inOptions},
		"chosen":    {inTemplate, inOptions, inEntry},
	} {
		response, refusal := renderChanged(t, "create", nil, changes...)
		for _, name := range []string{appTarget + "p0-cm.yaml", appSecret} {
			if text := response.GetFiles()[name]; !strings.Contains(text, "\n  namespace: "+want+"\n") {
				t.Errorf("want %s, got %v and\n%s", want, refusal, text)
			}
		}
	}
}

func TestAKeptSecretFollowsItsReleaseToAnotherNamespace(t *testing.T) {
	owner := newAppOwner(t)
	present := owner.render(t, nil).GetFiles()
	want := owner.read(t, present[appSecret], "data")
	for _, namespace := range []string{"tools", "edge"} {
		present = owner.render(t, present, withoutSecrets, inModel("options: {", "options: {targetNamespace: "+namespace+", ")).GetFiles()
		if text := present[appSecret]; !strings.Contains(text, "\n  namespace: "+namespace+"\n") || owner.read(t, text, "data") != want {
			t.Errorf("in %s it is\n%s", namespace, text)
		}
	}
}

func TestASecretThatIsStillNeededIsNotCopiedToAnotherNamespace(t *testing.T) {
	first, _ := renderChanged(t, "create", nil)
	second := inModel("hrset-values:\n", `hrset-values:
        - HelmRelease: {name: second, namespace: edge}
          valuesFrom: {secretKeyRef: {name: p0-login}}
          create-secret: {env-values-reference: forgotten}
`)
	for _, changes := range [][]appChange{{second}, {second, withoutSecrets}} {
		if _, refusal := renderChanged(t, "update", first.GetFiles(), changes...); refusal == nil || refusal.Code != "UNFILLED" {
			t.Errorf("got %v", refusal)
		}
	}
}

func TestAModelGivesTheSameAsJSONAndAsYAML(t *testing.T) {
	const asYAML = `metadata: {name: app}
spec:
  ksus:
  - name: main
    sync: $YES
    target: {repo-name: fleet, base-path: apps, relative-path: $COUNT}
    patterns:
    - name: p0
      source: {repo-name: catalog, base-path: app, relative-path: t0}
      parameters: {N: $COUNT}
      bricks:
      - type: helmreleaseset
        kustomization: {name: p0}
        source: {repo-name: catalog, base-path: app, relative-path: manifests}
        options: {enforce-wait: $NO, new_labels: {tier: $COUNT}}
        hrset-values:
        - HelmRelease: {name: p0}
          inline-values: {ingress: $NO, replicas: $N, tag: $TAG, name: app-$COUNT, later: $FLUX}
`
	const asJSON = `{"metadata": {"name": "app"}, "spec": {"ksus": [{
  "name": "main", "sync": "$YES", "target": {"repo-name": "fleet", "base-path": "apps", "relative-path": "${COUNT}"},
  "patterns": [{
    "name": "p0", "source": {"repo-name": "catalog", "base-path": "app", "relative-path": "t0"}, "parameters": {"N": "${COUNT}"},
    "bricks": [{
      "type": "helmreleaseset", "kustomization": {"name": "p0"},
      "source": {"repo-name": "catalog", "base-path": "app", "relative-path": "manifests"},
      "options": {"enforce-wait": "${NO}", "new_labels": {"tier": "${COUNT}"}},
      "hrset-values": [{"HelmRelease": {"name": "p0"},
        "inline-values": {"ingress": "${NO}", "replicas": "${N}", "tag": "${TAG}", "name": "app-${COUNT}", "later": "$FLUX"}}]}]}]}]}}`
	render := func(model *krmdv1.Document) map[string]string {
		response, refusal := renderChanged(t, "create", nil, withVariables(`{"YES": true, "NO": false, "COUNT": 3, "TAG": "'1.30'"}`),
			func(r *krmdv1.RenderAppRequest) { r.Model = model })
		if refusal != nil || len(response.GetCleared()) != 1 {
			t.Fatal(refusal, response)
		}
		return response.GetFiles()
	}
	got, want := render(client.JSON(asJSON)), render(client.YAML(asYAML))
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, line := range []string{"ingress: false", "replicas: 3", `tag: "1.30"`, `tier: "3"`} {
		if text := got["/repos/fleet/apps/3/ks.yaml"]; !strings.Contains(text, line+"\n") {
			t.Errorf("%s is not in\n%s", line, text)
		}
	}
}

func TestOtherTextFilesAreCopiedAsTheyAre(t *testing.T) {
	const text = "name = ${KSU_NAME}\r\n{{"
	response, refusal := renderChanged(t, "create", nil, withFile(appTemplates+"etc/a.conf", text), withFile(appTemplates+"logo.png", "\x00"))
	_, hasBinary := response.GetFiles()[appTarget+"logo.png"]
	if refusal != nil || response.GetFiles()[appTarget+"etc/a.conf"] != text || hasBinary || len(response.GetWarnings()) != 1 {
		t.Errorf("%v, %v", refusal, response)
	}
}
