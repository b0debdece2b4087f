//go:build e2e

package e2e_test

import "testing"

func TestKustomizeGivesAReleaseWhatTheLastCallAskedFor(t *testing.T) {
	sh := newShell(t)
	sh.write("release.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: du}\nspec: {interval: 1m}\n")
	sh.write("flux.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: du}\n")
	sh.write("first.yaml", `apiVersion: krmd/v1
kind: Pipeline
steps:
  - patch:
      edits:
        - helmValues: {name: du, values: {replicas: 1}, valuesFrom: [{kind: ConfigMap, name: a}, {kind: Secret, name: b}]}
        - fluxPatch: {target: {kind: HelmRelease}, patch: {spec: {interval: 5m}}}
        - fluxPatch: {target: {name: "d.*"}, patch: {metadata: {labels: {team: core}}}}
`)
	const build = `yq '{"resources": ["release.yaml"], "patches": .spec.patches}' flux.yaml > kustomization.yaml; kustomize build`
	sh.want(`sed 's/replicas: 1/replicas: 5/; s/5m/9m/; s/name: b/name: c/' first.yaml > second.yaml
		krmctl run --strict -i -f first.yaml flux.yaml; krmctl run --strict -i -f second.yaml flux.yaml
		`+build+` | yq -o json -I0 '.spec | [.interval, .values.replicas, .valuesFrom[].name]'`, `["9m",5,"a","c"]`)
	sh.want(`krmctl run --strict -i -f first.yaml flux.yaml; krmctl run --check -f first.yaml flux.yaml; `+build, `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  labels:
    team: core
  name: du
spec:
  interval: 5m
  values:
    replicas: 1
  valuesFrom:
  - kind: ConfigMap
    name: a
    valuesKey: values.yaml
  - kind: Secret
    name: b
    valuesKey: values.yaml`)
}
