//go:build e2e

package e2e_test

import "testing"

func TestKptRunsKrmctlAsAFunction(t *testing.T) {
	sh := newShell(t)
	sh.set("HOME", sh.dir)
	sh.write("pipeline.yaml", `apiVersion: krmd/v1
kind: Pipeline
metadata: {name: tune}
steps:
  - patch:
      edits:
        - {selector: {kind: Deployment}, update: {path: spec.replicas, value: 3}}
        - {selector: {kind: Service}, setFilename: {filename: service.yaml}}
        - {selector: {kind: Job}, reject: {path: spec}}
  - configMap: {name: flags, data: {debug: "on"}, filename: flags.yaml}
`)
	const eval = `kpt fn eval package --exec 'krmctl fn' --fn-config pipeline.yaml --truncate-output=false`
	sh.want(`mkdir package; cp "$ROOT/docs/examples/app.yaml" package; `+eval+` 2>&1 | grep -c '\[warning\].*matched no resource'`, "1")
	// It is kpt that drops the blank line and the spaces before the comment.
	sh.want(`cd package; tail -n +1 *`, `==> app.yaml <==
# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web}
spec:
  replicas: 3 # raise for the sales

==> flags.yaml <==
apiVersion: v1
kind: ConfigMap
metadata:
  name: flags
  namespace: default
data:
  debug: "on"

==> service.yaml <==
apiVersion: v1
kind: Service
metadata:
  name: web`)
	sh.refuses(`cp -R package before; sed -i s/spec.replicas/spec.absent/ pipeline.yaml; `+eval, "[error] apps/v1/Deployment/web spec.absent")
	sh.want(`diff -r before package`, "")
}
