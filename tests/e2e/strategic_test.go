//go:build e2e

package e2e_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	yaml "go.yaml.in/yaml/v2"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
	"github.com/krmd/krmd/tests/internal/harness"
)

// patchTarget is a real resource, as its file spells it.
type patchTarget struct{ file, kind, text string }

// patchTargets returns the workloads of the real manifests, and the Services and disruption budgets that go with them.
func patchTargets(t *testing.T) []patchTarget {
	kinds := regexp.MustCompile(`^(v1 (Pod|ReplicationController|Service)|apps/v1 \w+|batch/v1 \w+|policy/v1 \w+)$`)
	separator := regexp.MustCompile(`(?m)^---.*\n`)
	var targets []patchTarget
	manifests := os.DirFS(filepath.Join(os.Getenv("SHARED"), "public", "manifests"))
	harness.Check(t, fs.WalkDir(manifests, ".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".yaml") && !strings.HasSuffix(file, ".yml") {
			return err
		}
		text, err := fs.ReadFile(manifests, file)
		for _, document := range separator.Split(string(text), -1) {
			var header struct {
				APIVersion string `yaml:"apiVersion"`
				Kind       string
			}
			if yaml.Unmarshal([]byte(document), &header) == nil && kinds.MatchString(header.APIVersion+" "+header.Kind) {
				targets = append(targets, patchTarget{file, header.Kind, strings.TrimSuffix(document, "\n") + "\n"})
			}
		}
		return err
	}))
	return targets
}

// kubernetesData reads a resource with the parser that Kubernetes uses, into the types of encoding/json.
func kubernetesData(t *testing.T, text string) object {
	var parsed any
	harness.Check(t, yaml.Unmarshal([]byte(text), &parsed))
	return withJSONTypes(parsed).(object)
}

func withJSONTypes(value any) any {
	switch value := value.(type) {
	case int:
		return float64(value)
	case []any:
		for i, element := range value {
			value[i] = withJSONTypes(element)
		}
	case map[any]any:
		converted := object{}
		for key, field := range value {
			converted[fmt.Sprint(key)] = withJSONTypes(field)
		}
		return converted
	}
	return value
}

// patchWithBoth fails unless krmd and one run of kubectl make the same data of each target. It returns krmd's texts.
func patchWithBoth(sh *shell, targets []patchTarget, patch string) []string {
	var input []string
	for _, target := range targets {
		input = append(input, target.text)
	}
	sh.write("in.yaml", strings.Join(input, "---\n"))
	sh.write("patch.json", patch)
	output := sh.run(`KUBECONFIG=/dev/null kubectl patch --local --type strategic -f in.yaml --patch-file patch.json -o json`)
	decoder := json.NewDecoder(strings.NewReader(output))

	merge := &krmdv1.StrategicMerge{Patch: &krmdv1.Value{Json: patch}}
	edits := []*krmdv1.Edit{{Action: &krmdv1.Edit_StrategicMerge{StrategicMerge: merge}}}
	var results []string
	for _, target := range targets {
		response, err := service.New(service.Limits{}).Patch(sh.Context(), &krmdv1.PatchRequest{ResourceList: client.YAML(target.text), Edits: edits})
		if err != nil {
			sh.Fatalf("%s: %v\npatch %s", target.file, err, patch)
		}
		result := client.Text(response.GetResourceList())
		var want object
		harness.Check(sh, decoder.Decode(&want))
		if got := kubernetesData(sh.T, result); !reflect.DeepEqual(got, want) {
			sh.Errorf("%s, %s\npatch   %s\nkrmd    %s\nkubectl %s", target.file, target.kind, patch, asJSON(sh.T, got), asJSON(sh.T, want))
		}
		if slices.ContainsFunc(response.GetFindings(), func(f *krmdv1.Finding) bool { return f.GetCode() == "WRITTEN_AFRESH" }) {
			sh.Errorf("%s lost its layout under the patch %s", target.file, patch)
		}
		results = append(results, result)
	}
	return results
}

func asJSON(t *testing.T, data object) string {
	text, err := json.Marshal(data)
	harness.Check(t, err)
	return string(text)
}

// The first patch for a resource has no directives, and the same run of kubectl applies it to others of the kind too.
// The later ones apply to its result, and so meet lists that real manifests lack, such as finalizers.
func TestStrategicMergeGivesTheDataOfKubectl(t *testing.T) {
	needShared(t)
	const others, withDirectives = 10, 2
	sh := newShell(t)
	targets := patchTargets(t)
	shapes := map[string]int{}
	compared, changed := 0, 0
	for i, target := range targets {
		g := &patchGenerator{Rand: rand.New(rand.NewPCG(1, uint64(i))), shapes: shapes}
		patch := asJSON(t, g.mapping(kubernetesData(t, target.text), ""))
		batch := []patchTarget{target}
		for _, j := range g.Perm(len(targets)) {
			// Unlike kubectl, krmd tells a UDP port from a TCP port with its number.
			if len(batch) <= others && j != i && targets[j].kind == target.kind && !strings.Contains(targets[j].text, "UDP") {
				batch = append(batch, targets[j])
			}
		}
		results := patchWithBoth(sh, batch, patch)

		target.text, g.directives = results[0], true
		for range withDirectives {
			patch = asJSON(t, g.mapping(kubernetesData(t, target.text), ""))
			batch, results = append(batch, target), append(results, patchWithBoth(sh, []patchTarget{target}, patch)...)
		}
		for j, result := range results {
			compared++
			if result != batch[j].text {
				changed++
			}
		}
	}
	t.Logf("%d patches on %d resources gave %d results, of which %d differ from their input", (1+withDirectives)*len(targets), len(targets), compared, changed)
	t.Log(strings.TrimPrefix(fmt.Sprint(shapes), "map"))
	for _, shape := range patchShapes() {
		if shapes[shape] < 5 {
			t.Errorf("only %d patches have the shape %q", shapes[shape], shape)
		}
	}
}
