//go:build e2e

package e2e_test

import "testing"

// isolateHelm keeps Helm's plugins, the plugin's log and the choice of a cluster in the shell's own folder.
func (sh *shell) isolateHelm() {
	for _, name := range []string{"HELM_DATA_HOME", "HELM_CONFIG_HOME", "HELM_CACHE_HOME"} {
		sh.set(name, sh.dir+"/helm")
	}
	sh.set("HELM_PLUGINS", sh.dir+"/helm/plugins")
	sh.set("XDG_CACHE_HOME", sh.dir+"/cache")
	sh.set("KRMD_HELM_LOG", "")
	sh.set("KUBECONFIG", sh.dir+"/kubeconfig")
}

func installHelmPlugin(sh *shell) {
	sh.isolateHelm()
	sh.run(`helm plugin install "$ROOT/deploy/helm-krmd"; cp -R "$ROOT"/docs/examples/helm/* .; sed s/replicas/paused/ pipeline.yaml > wrong.yaml`)
}

const helmTemplate = `helm template shop chart --post-renderer krmd `

func TestHelmRendersThroughThePlugin(t *testing.T) {
	sh := newShell(t)
	installHelmPlugin(sh)
	sh.write("chart/templates/hook.yaml", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: hook\n  annotations: {helm.sh/hook: pre-install}\n")
	sh.write("my pipeline.yaml", `apiVersion: krmd/v1
kind: Pipeline
steps:
  - configMap: {name: flags, data: {debug: "on"}}
  - patch: {edits: [upsert: {path: metadata.labels.team, value: core}, {selector: {kind: Job}, reject: {path: spec}}]}
`)
	const render = helmTemplate + `--post-renderer-args 'my pipeline.yaml'`
	const labelled = ` | yq -N '.metadata.name + " " + .metadata.labels.team'`
	sh.want(render+labelled, "flags core\nshop-web core\nhook core")
	sh.want(`grep -c 'warning: .*matched no resource' cache/krmd/helm.log`, "1")
	// This log cannot be written, since its folder is a file.
	sh.want(`KRMD_HELM_LOG=pipeline.yaml/log `+render+labelled, "flags core\nshop-web core\nhook core")
	sh.refuses(render+` --post-renderer-args=--strict`, "exited with error")
}

func TestTheCauseOfAFailureThatHelmHidesCanBeFound(t *testing.T) {
	sh := newShell(t)
	installHelmPlugin(sh)
	for command, cause := range map[string]string{
		helmTemplate + `--post-renderer-args wrong.yaml`:  "Deployment shop-web: spec.paused",
		helmTemplate + `--post-renderer-args absent.yaml`: "absent.yaml: no such file",
		helmTemplate: "name a pipeline file",
		`PATH=/usr/bin:/bin "$(command -v helm)" template shop chart --post-renderer krmd --post-renderer-args pipeline.yaml`: "krmctl: .*not found",
	} {
		sh.set("COMMAND", command)
		sh.set("CAUSE", cause)
		sh.refuses(command, "exited with error")
		sh.want(`tail -n 1 cache/krmd/helm.log | grep -c "$CAUSE"`, "1")
		sh.want(`python3 -c 'import os, pty; pty.spawn(["sh", "-c", os.environ["COMMAND"]])' | grep -c "$CAUSE"`, "1")
	}
}

func TestHelmInstallsWhatThePluginEditedOrNothing(t *testing.T) {
	sh := newCluster(t)
	installHelmPlugin(sh)
	sh.write("chart/templates/web.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {replicas: one}\n")
	sh.run(`sed -i 's/Deployment/ConfigMap/; s/spec/data/; s/value: 3/value: three/' pipeline.yaml wrong.yaml`)
	const install = `helm install shop chart --post-renderer krmd --post-renderer-args `
	sh.refuses(install+`wrong.yaml`, "exited with error")
	sh.refuses(`kubectl get configmap web`, "NotFound")
	sh.want(install+`pipeline.yaml >&2; kubectl get configmap web -o 'jsonpath={.data.replicas}'`, "three")
}
