//go:build e2e

package e2e_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

// These two say the same, for an image that is put in place of IMAGE.
const (
	transformsForKrmd = `apiVersion: krmd/v1
kind: Pipeline
steps:
  - setNamespace: {namespace: moved}
  - rename: {prefix: blue-}
  - patch:
      edits:
        - setLabels: {labels: {team: core}, selectors: true}
        - setImage: {name: IMAGE, newName: mirror.example/app, tag: "9.10"}
`
	transformsForKustomize = `resources: [bundle.yaml]
sortOptions: {order: fifo}
namespace: moved
namePrefix: blue-
labels: [{pairs: {team: core}, includeSelectors: true}]
images: [{name: IMAGE, newName: mirror.example/app, newTag: "9.10"}]
`
)

// listedDifference is a row of "Differences from kustomize" in the manual. One program changes the places that match, and the other does not.
type listedDifference struct {
	byKrmd bool
	places *regexp.Regexp
}

func listedDifferences() []listedDifference {
	return []listedDifference{
		{false, regexp.MustCompile(`(^\d+ NetworkPolicy .*\.podSelector|\.podAffinityTerm\.labelSelector)\.matchLabels\.team$`)},
		{false, regexp.MustCompile(` \.spec\.volumeClaimTemplates\.\d+\.metadata\.labels\.team$`)},
		{false, regexp.MustCompile(`^\d+ (ClusterIssuer|VirtualService|Gateway|HTTPRoute|ServiceEntry) \.metadata\.namespace$`)},
		{true, regexp.MustCompile(`^\d+ Role \.rules\.\d+\.resourceNames\.\d+$`)},
		{true, regexp.MustCompile(`^\d+ (HelmRelease|Kustomization|HTTPRoute) \.spec\.(chartRef|dependsOn\.\d+|parentRefs\.\d+)\.name$`)},
		{true, regexp.MustCompile(` \.metadata\.annotations\.cert-manager\.io/inject-ca-from(-secret)?$`)},
	}
}

// scalarsOf returns each scalar of the resources that a script prints, by the resource's number and kind and the scalar's path.
func scalarsOf(sh *shell, script string) map[string]string {
	scalars := map[string]string{}
	for i, line := range slices.Collect(strings.Lines(sh.run(script + ` | yq -o json -I 0 'select(.kind) | (.items[]? // .)'`))) {
		var resource map[string]any
		harness.Check(sh, json.Unmarshal([]byte(line), &resource))
		addScalars(scalars, fmt.Sprint(i, " ", resource["kind"], " "), resource)
	}
	return scalars
}

func addScalars(scalars map[string]string, path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			addScalars(scalars, path+"."+key, inner)
		}
	case []any:
		for i, inner := range value {
			addScalars(scalars, fmt.Sprint(path, ".", i), inner)
		}
	case nil:
	default:
		scalars[path] = fmt.Sprintf("%#v", value)
	}
}

// differingPlaces returns the places at which two sets of scalars differ.
func differingPlaces(a, b map[string]string) []string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(place string) bool { return a[place] == b[place] })
}

// serviceZone is in the host names of Services, which only krmd follows. One string may have several lines of them.
const serviceZone = ".svc"

// withoutHosts returns the scalars with the host names of Services blanked out.
func withoutHosts(scalars map[string]string) map[string]string {
	host := regexp.MustCompile(`[\w.$(){}-]*\.svc\b`)
	for place, value := range scalars {
		if strings.Contains(value, serviceZone) {
			scalars[place] = host.ReplaceAllString(value, "HOST")
		}
	}
	return scalars
}

// checkLines wants one added line for each changed scalar, beside new parents, and a successor for each removed line.
func checkLines(sh *shell, diff string, changedScalars int) {
	parent := regexp.MustCompile(`^> *(metadata|labels):\s*$`)
	written := regexp.MustCompile(`(: |- )\[?["']?(moved|blue-[\w.:-]+|core|mirror\.example/app:9\.10)["']?`)
	var removed, added []string
	hostLines := map[byte]int{}
	for line := range strings.Lines(diff) {
		switch {
		case strings.Contains(line, serviceZone):
			hostLines[line[0]]++
		case line[0] == '<':
			removed = append(removed, line[1:])
		case line[0] == '>' && !parent.MatchString(line):
			added = append(added, line[1:])
		}
	}
	if hostLines['<'] != hostLines['>'] {
		sh.Errorf("%d lines with host names became %d:\n%s", hostLines['<'], hostLines['>'], diff)
	}
	if len(added) != changedScalars {
		sh.Errorf("%d lines were written for %d changed values:\n%s", len(added), changedScalars, diff)
	}
	for _, line := range added {
		at := written.FindStringSubmatchIndex(line)
		if at == nil {
			sh.Errorf("the diff adds %q", line)
			continue
		}
		before, after := line[:at[4]], line[at[5]:]
		old := slices.IndexFunc(removed, func(old string) bool { return strings.HasPrefix(old, before) && strings.HasSuffix(old, after) })
		if old >= 0 {
			removed = slices.Delete(removed, old, old+1)
		}
	}
	if len(removed) > 0 {
		sh.Errorf("the diff removes %q", removed)
	}
}

func TestTransformsOnRealBundlesAgreeWithKustomize(t *testing.T) {
	needShared(t)
	bundles, err := filepath.Glob(filepath.Join(os.Getenv("SHARED"), "public/manifests/*/*.yaml"))
	harness.Check(t, err)
	compared, agreed, differences := 0, 0, make([]int, len(listedDifferences()))
	for _, bundle := range bundles {
		t.Run(filepath.Base(bundle), func(t *testing.T) {
			sh := newShell(t)
			sh.set("BUNDLE", bundle)
			images := sh.run(`cp "$BUNDLE" bundle.yaml; krmctl get '..containers[*].image' bundle.yaml || echo absent`)
			image := regexp.MustCompile(`^[^:@\n]*`).FindString(images)
			sh.write("pipeline.yaml", strings.Replace(transformsForKrmd, "IMAGE", image, 1))
			sh.write("kustomization.yaml", strings.Replace(transformsForKustomize, "IMAGE", image, 1))
			warnings := sh.run(`krmctl run -f pipeline.yaml --allow DUPLICATE bundle.yaml 2>&1 > ours.yaml`)
			input, ours := withoutHosts(scalarsOf(sh, `cat bundle.yaml`)), withoutHosts(scalarsOf(sh, `cat ours.yaml`))
			changed := differingPlaces(input, ours)
			checkLines(sh, sh.run(`diff bundle.yaml ours.yaml || true`), len(changed))

			if _, err := sh.try(`kustomize build > theirs.yaml`); err != nil {
				// kustomize refuses a resource with no name, and two of one identity.
				if !strings.Contains(err.Error(), "missing metadata.name") && !strings.Contains(warnings, "the same kind, namespace and name") {
					t.Fatal(err)
				}
				return
			}
			theirs := withoutHosts(scalarsOf(sh, `cat theirs.yaml`))
			compared++
			agreed += len(slices.DeleteFunc(changed, func(place string) bool { return ours[place] != theirs[place] }))
			for _, place := range differingPlaces(ours, theirs) {
				row := slices.IndexFunc(listedDifferences(), func(d listedDifference) bool {
					return d.places.MatchString(place) && (d.byKrmd && theirs[place] == input[place] || !d.byKrmd && ours[place] == input[place])
				})
				if row < 0 {
					t.Errorf("%s is %s, and kustomize has %s", place, ours[place], theirs[place])
					continue
				}
				differences[row]++
			}
		})
	}
	t.Logf("%d of %d bundles were compared: %d changes agree, and the listed differences occur %v times", compared, len(bundles), agreed, differences)
	if compared < 30 || agreed < 1000 || slices.Contains(differences, 0) {
		t.Error("too little was compared, or a listed difference no longer occurs")
	}
}

func TestTheAPIServerAcceptsMovedAndRenamedBundles(t *testing.T) {
	needShared(t)
	sh := newCluster(t)
	sh.write("pipeline.yaml", strings.Replace(transformsForKrmd, "IMAGE", "registry.k8s.io/ingress-nginx/controller", 1))
	// Only the first has a Namespace, so all depend on its new name.
	created := sh.run(`cd "$SHARED/public/manifests"
		krmctl run --strict -f "$OLDPWD/pipeline.yaml" ingress-nginx/cloud-deploy.yaml argo-cd/manifests-namespace-install.yaml \
			microservices-demo/release-kubernetes-manifests.yaml | kubectl create --validate=strict -o name -f -`)
	if count := strings.Count(created, "/blue-"); count < 100 || !strings.HasPrefix(created, "namespace/moved\n") {
		t.Fatalf("only these were created:\n%s", created)
	}

	// The API server does not check references, so it is asked for each target.
	targets := sh.run(`kubectl get -A -l team=core -o json \
		deployments,statefulsets,jobs,rolebindings,clusterrolebindings,validatingwebhookconfigurations | jq -r '.items[] |
			(.spec.template.spec.serviceAccountName // empty | "moved serviceaccount/\(.)"),
			(.spec.template.spec.volumes[]?.configMap.name // empty | "moved configmap/\(.)"),
			(.subjects[]? | "\(.namespace) serviceaccount/\(.name)"),
			(.roleRef // empty | "moved \(.kind | ascii_downcase).rbac.authorization.k8s.io/\(.name)"),
			(.webhooks[]?.clientConfig.service | "\(.namespace) service/\(.name)")' | sort -u`)
	for target := range strings.Lines(targets) {
		name, moved := strings.CutPrefix(target, "moved ")
		if !moved || !strings.Contains(created, "\n"+name) {
			t.Errorf("a reference leads to %s", target)
		}
	}
	t.Logf("%d resources were created, and %d targets of references found", strings.Count(created, "\n"), strings.Count(targets, "\n"))
	if strings.Count(targets, "\n") < 30 {
		t.Errorf("there are only these references:\n%s", targets)
	}
}
