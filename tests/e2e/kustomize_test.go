//go:build e2e

package e2e_test

import "testing"

func TestKustomizeRunsKrmctlAsAFunction(t *testing.T) {
	sh := newShell(t)
	sh.write("kustomization.yaml", "resources: [app.yaml]\ntransformers: [pipeline.yaml]\n")
	sh.write("pipeline.yaml", `apiVersion: krmd/v1
kind: Pipeline
metadata:
  name: tune
  annotations:
    config.kubernetes.io/function: |
      exec: {path: krmctl, args: [fn]}
steps:
  - patch:
      edits:
        - {selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}
        - {upsert: {path: metadata.annotations, value: {team: core}}}
  - filter: {delete: {kind: Service}}
  - configMap: {name: flags, data: {debug: "on"}}
`)
	const build = `kustomize build --enable-alpha-plugins --enable-exec`
	sh.want(`cp "$ROOT/docs/examples/app.yaml" .; `+build, `apiVersion: v1
data:
  debug: "on"
kind: ConfigMap
metadata:
  name: flags
  namespace: default
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    team: core
  labels:
    app: web
  name: web
spec:
  replicas: 3`)
	sh.refuses(`sed -i s/spec.replicas/spec.absent/ pipeline.yaml; `+build, "Deployment web: spec.absent")
}

func TestKustomizeAppliesThePatchesForFlux(t *testing.T) {
	sh := newShell(t)
	sh.write("release.yaml", "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: upf}\nspec: {suspend: true}\n")
	sh.write("more.yaml", `apiVersion: krmd/v1
kind: Pipeline
steps:
  - patch:
      edits:
        - helmValues:
            name: upf
            values: {replicas: 2}
            valuesFrom: [{kind: ConfigMap, name: upf-values}, {kind: Secret, name: upf-values}]
        - fluxPatch: {target: {kind: HelmRelease}, patch: {op: remove, path: /spec/suspend}}
        - fluxPatch:
            target: {name: upf}
            patch: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: upf}, spec: {interval: 5m}}
`)
	sh.write("flux.yaml", "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: upf}\n")
	sh.want(`krmctl run -f more.yaml flux.yaml | yq '{"resources": ["release.yaml"], "patches": .spec.patches}' > kustomization.yaml
		kustomize build | yq .spec`, `interval: 5m
values:
  replicas: 2
valuesFrom:
  - kind: ConfigMap
    name: upf-values
    valuesKey: values.yaml
  - kind: Secret
    name: upf-values
    valuesKey: values.yaml`)
}
