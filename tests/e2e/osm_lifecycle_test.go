//go:build e2e

package e2e_test

import (
	"fmt"
	"testing"
)

// newFleetShell returns the shell of an App whose fleet is a Git repository, with a server at $URL. Only the key in one.key is in use.
func newFleetShell(t *testing.T) *shell {
	sh := newAppShell(t)
	sh.set("URL", "http://"+programs.Serve(t).HTTP)
	sh.set("SOPS_AGE_KEY_FILE", "one.key")
	sh.run(`KEY=$(age-keygen -y one.key) yq -i -o json '.AGE_KEY = strenv(KEY)' variables.json
		cd repos/fleet; git init -q; git add -A; git commit -qm first`)
	return sh
}

// commits wants a script to make the changes that Git lists, and commits them.
func (sh *shell) commits(script, changes string) {
	sh.Helper()
	sh.want(script+` > /dev/null
		cd repos/fleet; git add -A; git status --porcelain --no-renames | sed 's| .*/| |'; git commit -qm next --allow-empty`, changes)
}

// fluxBuild returns the command that prints what the one Flux Kustomization in a file makes of the folder that it names in a repository.
func fluxBuild(file, repository string) string {
	return fmt.Sprintf(`flux build kustomization "$(yq .metadata.name %[1]s)" --namespace "$(yq .metadata.namespace %[1]s)" \
		--kustomization-file %[1]s --path "repos/%[2]s/$(yq .spec.path %[1]s)" --dry-run | yq 'select(.kind)'`, file, repository)
}

const (
	listResources = ` | yq -N '.kind + " " + .metadata.namespace + "/" + .metadata.name' | sort`
	decodeValues  = ` | yq '.data."values.yaml" | @base64d'`
)

// secondKSU is appended to the manual's model. Its release lands in another namespace than the package names.
const secondKSU = `    - name: queue
      target: {repo-name: fleet, profile-type: apps, profile-name: edge, relative-path: queue}
      patterns:
        - name: broker
          source: {repo-name: catalog, oka-type: app, oka-name: broker, relative-path: templates}
          parameters: {TARGET_NS: tools}
          bricks:
            - type: HelmReleaseSet
              kustomization: {name: queue}
              source: {repo-name: catalog, oka-type: app, oka-name: broker, relative-path: manifests}
              hrset-values:
                - HelmRelease: {name: broker}
                  valuesFrom: {configMapKeyRef: {name: queue}}
                  create-cm: {durable: false}
`

func TestAnAppsWholeLife(t *testing.T) {
	for name, door := range map[string]struct {
		// render has a place for the operation, and one for the file of secrets.
		render string
		// The server has no private key. So it is sent no values that are to stay, and needs them for another key.
		secretsToKeep, secretsForNewKey string
	}{
		"krmctl": {
			`krmctl render-app model.yaml --strict --previous previous.yaml --variables variables.json --repos repos --operation %s --secrets %s`,
			"secrets.json", "none.json",
		},
		"Python, with dictionaries": {
			`yq -o json model.yaml > model.json; yq -o json previous.yaml > previous.json
			python3 lcm.py $URL repos app catalog/apps %s model.json variables.json %s previous.json`,
			"none.json", "secrets.json",
		},
	} {
		t.Run(name, func(t *testing.T) {
			const (
				profile = "ConfigMap flux-system/edge-apps\n"
				upf     = "ConfigMap core/upf-north-settings\n" + profile + "Kustomization flux-system/upf-north\nSecret core/upf-north-login"
				both    = "ConfigMap core/upf-north-settings\n" + profile + "ConfigMap tools/queue\n" +
					"Kustomization flux-system/queue\nKustomization flux-system/upf-north\nSecret core/upf-north-login"
			)
			sh := newFleetShell(t)
			sh.write("none.json", "{}")
			sh.write("second.yaml", secondKSU)
			sh.run(`cp model.yaml upf.yaml; cat second.yaml >> model.yaml; cp model.yaml previous.yaml
				sed -i 's/APPNAME/KSU_NAME/' repos/catalog/apps/broker/templates/broker.yaml
				yq 'select(.metadata.name == "apps")' repos/fleet/clusters/edge/profiles.yaml > apps.yaml`)
			sh.commits(`krmctl run -f operations/create-profile.yaml --set NAME=edge --set TYPE=apps --set REPO_URL=u --set PROFILE_PATH=p --output-dir $(dirname $APP)`,
				"A profile-configmap.yaml")
			render := func(operation, secrets string) string { return fmt.Sprintf(door.render, operation, secrets) }
			deploys := func(resources, replicas, password string) {
				t.Helper()
				sh.want(fluxBuild("apps.yaml", "fleet")+listResources, resources)
				sh.want(fluxBuild("$APP/app.yaml", "catalog")+` | yq -o json -I0 '[.metadata.namespace, .spec.values, .spec.valuesFrom[].name]'`,
					`["core",{"replicas":`+replicas+`},"upf-north-settings","upf-north-login"]`)
				sh.want(`sops -d $APP/upf-north-login.yaml`+decodeValues, "database:\n  user: upf\n  password: "+password)
			}

			sh.commits(render("create", "secrets.json"), "A broker.yaml\nA queue.yaml\nA app.yaml\nA upf-north-login.yaml\nA upf-north-settings.yaml")
			deploys(both, "2", "only-an-example")
			sh.want(fluxBuild("$APP/../queue/broker.yaml", "catalog")+listResources, "HelmRelease tools/broker")

			sh.commits(render("update", door.secretsToKeep), "")
			deploys(both, "2", "only-an-example")

			sh.run(`yq -i -o json '.REPLICAS = 5' variables.json`)
			sh.commits(render("update", door.secretsToKeep), "M app.yaml")
			deploys(both, "5", "only-an-example")

			sh.run(`sed -i s/only-an-example/` + planted + `/ secrets.json`)
			sh.commits(render("update", "secrets.json"), "M upf-north-login.yaml")
			deploys(both, "5", planted)

			sh.run(`KEY=$(age-keygen -y two.key) yq -i -o json '.AGE_KEY = strenv(KEY)' variables.json`)
			sh.commits(render("update", door.secretsForNewKey), "M upf-north-login.yaml")
			sh.refuses(`sops -d $APP/upf-north-login.yaml`, "Failed to get the data key")
			sh.set("SOPS_AGE_KEY_FILE", "two.key")
			deploys(both, "5", planted)

			sh.run(`cp upf.yaml model.yaml`)
			sh.commits(render("update", door.secretsToKeep), "D broker.yaml\nD queue.yaml")
			deploys(upf, "5", planted)

			sh.commits(render("delete", "none.json"), "D app.yaml\nD upf-north-login.yaml\nD upf-north-settings.yaml")
			sh.want(fluxBuild("apps.yaml", "fleet")+listResources, profile)
			sh.hidesPlanted("the history", sh.run(`git -C repos/fleet log -p`))
		})
	}
}
