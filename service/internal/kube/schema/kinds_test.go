package schema

import (
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
)

func newKinds(t *testing.T) *Kinds {
	return NewKinds(budget.New(t.Context(), budget.Limits{}, nil), &Table{})
}

// fieldAt follows a dotted path from the root of a kind, and passes through lists.
func fieldAt(t *testing.T, kinds *Kinds, apiVersion, kind, path string) (field Field, allowed bool) {
	t.Helper()
	found, err := kinds.Lookup(apiVersion, kind)
	if err != nil {
		t.Fatal(err)
	}
	field.Type = found.Type
	for key := range strings.SplitSeq(path, ".") {
		if field.Type.Shape() == List {
			field.Type = field.Type.Element()
		}
		field, allowed = field.Type.Field(key)
	}
	return field, allowed
}

func TestEveryRowIsFoundAndRefersToRows(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(rows), "\n")
	if !slices.IsSorted(lines) {
		t.Fatal("the table is not sorted")
	}
	var all Table
	for _, line := range lines {
		words := strings.Fields(line)
		switch words[0] {
		case "kind":
			group, name, _ := strings.Cut(words[1], "/")
			version, _, _ := strings.Cut(words[len(words)-1], "=")
			kind := all.kind(group, version, name)
			if metadata, _ := kind.Type.Field("metadata"); metadata.Type != all.typeOf("meta/v1.ObjectMeta") {
				t.Errorf("%s has no metadata", words[1])
			}
		case "type":
			if got := len(all.typeOf(words[1]).Fields()); got != len(words)-2 {
				t.Errorf("%s has %d fields, want %d", words[1], got, len(words)-2)
			}
		}
	}
	for name, known := range all.types {
		if known.table != nil && !strings.Contains(rows, "\ntype "+name) {
			t.Errorf("%s has no row", name)
		}
	}
}

func TestFieldsOfTheTable(t *testing.T) {
	kinds := newKinds(t)
	for _, test := range []struct {
		apiVersion, kind, path string
		shape                  Shape
		rules                  Field
	}{
		{"apps/v1", "Deployment", "spec.replicas", Integer, Field{}},
		{"apps/v1", "Deployment", "spec.strategy", Mapping, Field{}},
		{"apps/v1", "Deployment", "spec.template.spec.volumes", List, Field{Merge: true, MergeKey: "name"}},
		{"v1", "Pod", "spec.volumes.configMap.name", String, Field{}},
		{"v1", "Pod", "spec.containers.resources.limits.cpu", Quantity, Field{}},
		{"v1", "Service", "spec.ports.targetPort", IntOrString, Field{}},
		{"v1", "Secret", "data.key", String, Field{}},
		{"policy/v1", "PodDisruptionBudget", "spec.selector", Mapping, Field{Replace: true}},
		{"helm.toolkit.fluxcd.io/v2", "HelmRelease", "spec.values.a.b", Any, Field{}},
		{"kustomize.toolkit.fluxcd.io/v1", "Kustomization", "spec.postBuild.substitute.count", String, Field{}},
		{"example.com/v1", "Unknown", "metadata.finalizers", List, Field{Merge: true}},
		{"example.com/v1", "Unknown", "spec.replicas", Any, Field{}},
	} {
		field, allowed := fieldAt(t, kinds, test.apiVersion, test.kind, test.path)
		shape := field.Type.Shape()
		field.Name, field.Type = "", nil
		if !allowed || shape != test.shape || field != test.rules {
			t.Errorf("%s %s: allowed %v, shape %v, rules %+v", test.kind, test.path, allowed, shape, field)
		}
	}
	if _, allowed := fieldAt(t, kinds, "apps/v1", "Deployment", "spec.replica"); allowed {
		t.Error("a Deployment takes spec.replica")
	}
}

func TestScopeHoldsForEveryVersion(t *testing.T) {
	kinds := newKinds(t)
	for name, want := range map[kindName]Kind{
		{"v1", "Namespace"}:                                {Scope: Cluster, BuiltIn: true},
		{"apiregistration.k8s.io/v1", "APIService"}:        {Scope: Cluster, BuiltIn: true},
		{"apps/v1", "Deployment"}:                          {Scope: Namespaced, BuiltIn: true},
		{"autoscaling/v2beta1", "HorizontalPodAutoscaler"}: {Scope: Namespaced},
		{"source.toolkit.fluxcd.io/v1", "GitRepository"}:   {Scope: Namespaced},
		{"example.com/v1", "Deployment"}:                   {},
	} {
		got, err := kinds.Lookup(name.apiVersion, name.kind)
		if err != nil || got.Scope != want.Scope || got.BuiltIn != want.BuiltIn {
			t.Errorf("%v: got %+v, %v", name, got, err)
		}
	}
}

func TestADefinitionIsReadOnceAndOnlyForItsGroup(t *testing.T) {
	const text = `spec:
  scope: Cluster
  names: {kind: Widget}
  versions:
  - name: v1
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
`
	reads := 0
	widget := NewDefinition("widgets.example.com", func(use func(*yaml.Node) error) error {
		reads++
		return use(yaml.MustParse(text).YNode())
	})
	kinds := newKinds(t).With([]*Definition{widget})
	fieldAt(t, kinds, "other.io/v1", "Widget", "size")
	if reads != 0 {
		t.Error("it was read for another group")
	}
	for _, state := range []*Kinds{kinds, kinds.With([]*Definition{widget})} {
		size, _ := fieldAt(t, state, "example.com/v1", "Widget", "size")
		kind, _ := state.Lookup("example.com/v2", "Widget")
		if size.Type.Shape() != Integer || kind.Scope != Cluster || reads != 1 {
			t.Errorf("shape %v and scope %v after %d reads", size.Type.Shape(), kind.Scope, reads)
		}
	}
}
