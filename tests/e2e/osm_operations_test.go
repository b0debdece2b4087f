//go:build e2e

package e2e_test

import (
	"fmt"
	"strings"
	"testing"
)

// operation is a run of one of the manual's pipelines for OSM. Its folders are in repos. With no templates it edits its target.
type operation struct{ name, parameters, target, templates string }

// operator runs operations through krmctl, or through lcm.py and a server.
type operator struct {
	*shell
	usesServer bool
}

func throughBothDoors(t *testing.T, test func(operator)) {
	t.Run("krmctl", func(t *testing.T) { test(operator{newFleetShell(t), false}) })
	t.Run("Python", func(t *testing.T) { test(operator{newFleetShell(t), true}) })
}

// script writes an operation's parameters to a file, and returns the command that runs it.
func (o operator) script(op operation) string {
	key := strings.TrimSpace(o.run(`age-keygen -y $SOPS_AGE_KEY_FILE`))
	o.write("parameters.json", strings.ReplaceAll(op.parameters, "$KEY", key))
	if o.usesServer {
		return fmt.Sprintf(`python3 lcm.py $URL repos run %s parameters.json %s %s`, op.name, op.target, op.templates)
	}
	command := "krmctl run -f operations/" + op.name + ".yaml --values parameters.json "
	if op.templates == "" {
		return "mkdir -p repos/" + op.target + "; " + command + "--in-place repos/" + op.target
	}
	return command + "--output-dir repos/" + op.target + " repos/" + op.templates
}

// runsTwice wants the first run to make the changes with no warning, and the second to make none.
// The server has no private key, so there it writes the file secret anew, if that is named.
func (o operator) runsTwice(op operation, changes, secret string) {
	o.Helper()
	script := o.script(op)
	o.commits(script+" 2> warnings", changes)
	o.want("cat warnings", "")
	if o.usesServer && secret != "" {
		o.commits(script, "M "+secret)
	} else {
		o.commits(script, "")
	}
}

func TestCreateAProfile(t *testing.T) {
	throughBothDoors(t, func(o operator) {
		const parameters = `{"NAME": "radio", "TYPE": "apps", "REPO_URL": "https://git.example.org/fleet.git", "PROFILE_PATH": "radio"}`
		o.runsTwice(operation{name: "create-profile", parameters: parameters, target: "fleet/radio"}, "A profile-configmap.yaml", "")
		o.want(`cat repos/fleet/radio/profile-configmap.yaml`, `apiVersion: v1
kind: ConfigMap
metadata:
  name: radio-apps
  namespace: flux-system
  labels:
    osm_profile_type: apps
data:
  path: radio
  repo: https://git.example.org/fleet.git`)
	})
}

func TestCreateAndUpdateAClusterAndANodeGroup(t *testing.T) {
	throughBothDoors(t, func(o operator) {
		for _, kind := range []string{"cluster", "node-group"} {
			op := operation{"cluster", `{"NAME": "north", "SETTINGS": {"node_count": 3, "vm_size": "large"}}`, "fleet/" + kind, "catalog/cloud-resources/" + kind + "/templates"}
			built := fluxBuild("repos/"+op.target+"/north.yaml", "catalog") + ` | yq -o json -I0 '[.metadata.name, .spec.nodes, .spec.size]'`
			o.runsTwice(op, "A north.yaml", "")
			o.want(built, `["north",3,"large"]`)

			op.parameters, op.templates = `{"NAME": "north", "SETTINGS": {"node_count": 5}}`, ""
			o.runsTwice(op, "M north.yaml", "")
			o.want(built, `["north",5,"large"]`)

			op.parameters = `{"NAME": "south"}`
			o.refuses(o.script(op), "match")
		}
	})
}

func TestAttachAndDetachProfiles(t *testing.T) {
	throughBothDoors(t, func(o operator) {
		const cluster = "fleet/clusters/edge"
		attach := func(kind string) operation {
			return operation{name: "attach-profile", parameters: `{"NAME": "x", "TYPE": "` + kind + `", "PROFILE_PATH": "x"}`, target: cluster}
		}
		detach := func(kind string) operation {
			return operation{name: "detach-profile", parameters: `{"NAME": "x", "TYPE": "` + kind + `"}`, target: cluster}
		}
		o.runsTwice(attach("apps"), "A apps-x.yaml\nM kustomization.yaml", "")
		o.runsTwice(attach("infra-controllers"), "A infra-controllers-x.yaml\nM kustomization.yaml\nM profiles.yaml", "")
		o.runsTwice(attach("infra-configs"), "M apps-x.yaml\nA infra-configs-x.yaml\nM kustomization.yaml\nM profiles.yaml", "")
		o.runsTwice(attach("managed-resources"), "M kustomization.yaml\nA managed-resources-x.yaml", "")
		o.want(`kustomize build repos/`+cluster+` | yq -o json -I0 '[.metadata.name, .spec.dependsOn[].name]'`, `
["apps","infra-configs","infra-configs-x"]
["apps-x","infra-configs","infra-configs-x"]
["infra-configs","infra-controllers","infra-controllers-x"]
["infra-configs-x","infra-controllers","infra-controllers-x"]
["infra-controllers"]
["infra-controllers-x"]
["managed-resources","infra-configs","infra-configs-x"]
["managed-resources-x","infra-configs","infra-configs-x"]`)
		o.want(`yq -o json -I0 '.spec | [.sourceRef.name, .path, .decryption.provider]' repos/`+cluster+`/apps-x.yaml`, `["fleet-repo","./x","sops"]`)
		o.refuses(o.script(attach("unknown")), "from")

		o.runsTwice(detach("infra-configs"), "M apps-x.yaml\nD infra-configs-x.yaml\nM kustomization.yaml\nM managed-resources-x.yaml\nM profiles.yaml", "")
		o.runsTwice(detach("apps"), "D apps-x.yaml\nM kustomization.yaml", "")
		o.runsTwice(detach("infra-controllers"), "D infra-controllers-x.yaml\nM kustomization.yaml\nM profiles.yaml", "")
		o.runsTwice(detach("managed-resources"), "M kustomization.yaml\nD managed-resources-x.yaml", "")
		o.want(`diff -r "$ROOT/docs/examples/osm/repos/fleet/clusters" repos/fleet/clusters`, "")
	})
}

func TestCreateAKSU(t *testing.T) {
	throughBothDoors(t, func(o operator) {
		const required = `"NAME": "queue", "NAMESPACE": "tools", "RELEASE": "broker", "AGE_KEY": "$KEY", "SECRET_VALUES": "password: a$NAME"`
		const files = "A broker.yaml\nA hr-values-configmap.yaml\nA hr-values-secret.yaml"
		release := func(ksu string) string {
			return fluxBuild("repos/fleet/"+ksu+"/broker.yaml", "catalog") + ` | yq -o json -I0 '[.metadata.namespace, .spec.values, .spec.valuesFrom[].name]'`
		}
		op := operation{"create-ksu", `{` + required + `, "VALUES": {"tls": false}, "CONFIG_VALUES": "level: info"}`, "fleet/full", "catalog/apps/broker/templates"}
		o.runsTwice(op, files, "hr-values-secret.yaml")
		o.want(release("full"), `["tools",{"tls":false},"queue-values","queue-values"]`)
		o.want(`cd repos/fleet/full; yq . hr-values-*`+listResources, "ConfigMap tools/queue-values\nSecret tools/queue-values")
		o.want(`yq '.data."values.yaml"' repos/fleet/full/hr-values-configmap.yaml`, "level: info")
		o.want(`sops -d repos/fleet/full/hr-values-secret.yaml`+decodeValues, "password: a$NAME")

		o.run(`sed -i 's/1h/${MINUTES}m/' repos/catalog/apps/broker/templates/broker.yaml`)
		op.parameters, op.target = `{`+required+`, "VARIABLES": {"MINUTES": 5}}`, "fleet/bare"
		o.runsTwice(op, files, "hr-values-secret.yaml")
		o.want(release("bare"), `["tools",{"replicas":1},"queue-values","queue-values"]`)
		o.want(`yq .spec.interval repos/fleet/bare/broker.yaml`, "5m")
	})
}

func TestCreateAndRotateCloudCredentials(t *testing.T) {
	throughBothDoors(t, func(o operator) {
		const secret = "credentials-secret.yaml"
		const decrypt = `sops -d repos/fleet/cloud/` + secret + ` | yq '.data.creds | @base64d'`
		op := operation{
			"credentials", `{"NAME": "cloud", "AGE_KEY": "$KEY", "CREDENTIALS": "{\"token\": 1}", "SPEC": {"projectID": "radio"}}`,
			"fleet/cloud", "catalog/infra-configs/provider/templates",
		}
		o.runsTwice(op, "A "+secret+"\nA provider-config.yaml", secret)
		o.want(decrypt, `{"token": 1}`)
		o.want(`yq -o json -I0 '[.metadata.name, .spec.projectID, .spec.credentials.secretRef[]]' repos/fleet/cloud/provider-config.yaml`,
			`["cloud","radio","crossplane-system","cloud","creds"]`)

		op.parameters, op.templates = `{"NAME": "cloud", "AGE_KEY": "$KEY", "CREDENTIALS": "`+planted+`"}`, ""
		o.runsTwice(op, "M "+secret, secret)
		o.want(decrypt, planted)

		o.set("SOPS_AGE_KEY_FILE", "two.key")
		o.runsTwice(op, "M "+secret, secret)
		o.want(decrypt, planted)
		o.hidesPlanted("the history", o.run(`git -C repos/fleet log -p`))
	})
}
