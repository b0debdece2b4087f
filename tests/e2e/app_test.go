//go:build e2e

package e2e_test

import "testing"

// newAppShell returns a shell in a copy of the manual's App, with two new age keys in the place of its own.
func newAppShell(t *testing.T) *shell {
	sh := newGitShell(t)
	sh.set("APP", "repos/fleet/osm_admin/app-profiles/edge/upf-north")
	sh.set("SOPS_AGE_KEY", "")
	sh.set("SOPS_AGE_KEY_FILE", "")
	sh.set("SOPS_DISABLE_VERSION_CHECK", "1")
	sh.run(`cp -R "$ROOT/docs/examples/osm/." .; age-keygen -o one.key; age-keygen -o two.key
		KEYS=$(age-keygen -y one.key),$(age-keygen -y two.key) yq -i -o json '.AGE_KEY = strenv(KEYS)' variables.json`)
	return sh
}

const renderExample = `krmctl render-app model.yaml --variables variables.json --secrets secrets.json --repos repos`

func TestKustomizeAndSopsReadARenderedApp(t *testing.T) {
	sh := newAppShell(t)
	sh.run(renderExample + " --strict")
	// Flux gives the patches to kustomize in a file of its own making, in the folder that spec.path names.
	sh.want(`manifests=repos/catalog/$(yq .spec.path $APP/app.yaml)
		yq '{"resources": ["release.yaml"], "patches": .spec.patches}' $APP/app.yaml > $manifests/kustomization.yaml
		kustomize build $manifests | yq '.spec | pick(["values", "valuesFrom"])'`, `values:
  replicas: 2
valuesFrom:
  - kind: ConfigMap
    name: upf-north-settings
    valuesKey: values.yaml
  - kind: Secret
    name: upf-north-login
    valuesKey: values.yaml`)
	sh.want(`cd $APP; kustomize create --autodetect; kustomize build | yq -N '.kind + " " + .metadata.namespace + "/" + .metadata.name'`,
		"ConfigMap core/upf-north-settings\nSecret core/upf-north-login\nKustomization flux-system/upf-north")
	for _, key := range []string{"one.key", "two.key"} {
		sh.want(`SOPS_AGE_KEY_FILE=`+key+` sops -d $APP/upf-north-login.yaml | yq '.data."values.yaml" | @base64d'`,
			"database:\n  user: upf\n  password: only-an-example")
	}
}

func TestSopsOpensASecretThatIsNamedLikeItsConfigMap(t *testing.T) {
	sh := newAppShell(t)
	sh.run(`sed -i 's/-settings/-login/' model.yaml; ` + renderExample)
	sh.want(`SOPS_AGE_KEY_FILE=one.key sops -d $APP/upf-north-login-secret.yaml | yq .metadata.name`, "upf-north-login")
}

func TestTheLifecycleManagerInPythonWritesWhatKrmctlDoes(t *testing.T) {
	sh := newAppShell(t)
	sh.set("URL", "http://"+programs.Serve(t).HTTP)
	lcm := func(operation string) string {
		return `python3 lcm.py $URL repos app catalog/apps/upf ` + operation + ` model.yaml variables.json secrets.json`
	}
	const files = "app.yaml\nupf-north-login.yaml\nupf-north-settings.yaml"
	sh.run(`sed -i 's/$/\r/' repos/catalog/apps/upf/templates/app.yaml`)
	sh.want(lcm("create"), "wait for flux-system/upf-north")
	sh.want(`krmctl render-app model.yaml --variables variables.json --repos repos --check; ls $APP`, files)
	sh.run(`cp $APP/upf-north-login.yaml before; echo '{}' > secrets.json; ` + lcm("update") + `; cmp before $APP/upf-north-login.yaml`)
	sh.want(`touch $APP/stale.yaml; `+lcm("update")+" > /dev/null; ls $APP", files)
	sh.refuses(`sed -i s/HelmReleaseSet/Chart/ model.yaml; `+lcm("update"), "line 20: spec.ksus[0].patterns[0].bricks[0].type must be")
	sh.want(`ls $APP`, files)
	sh.want(lcm("delete")+"; find repos/fleet/osm_admin -type f", "")
}

func TestTheLifecycleManagerInPythonSendsTextFilesButFollowsNoLink(t *testing.T) {
	sh := newAppShell(t)
	sh.set("URL", "http://"+programs.Serve(t).HTTP)
	sh.set("TEMPLATES", "repos/catalog/apps/upf/templates")
	const create = `python3 lcm.py $URL repos app catalog/apps/upf create model.yaml variables.json secrets.json`
	sh.run(`printf 'a = 1\r\n' > $TEMPLATES/a.conf; printf '\xff' > $TEMPLATES/logo.png; touch $TEMPLATES/.env; ln -s $PWD/one.key $TEMPLATES/key.txt`)
	sh.want(create+` 2>&1 | grep -c 'was skipped'`, "3")
	sh.want(`cmp $TEMPLATES/a.conf $APP/a.conf; ls -A $APP`, "a.conf\napp.yaml\nupf-north-login.yaml\nupf-north-settings.yaml")
	sh.refuses(`ln -s $PWD/secrets.json $TEMPLATES/linked.json; `+create, "linked.json")
}
