package document

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

func TestMain(m *testing.M) { yamltest.Main(m) }

// spell gives a tree's structure and text, which do not depend on how scalars are typed.
func spell(n *yaml.Node) string {
	n = tree.Resolve(n)
	text := "(" + n.Value
	for _, child := range n.Content {
		text += spell(child)
	}
	return text + ")"
}

// readWithKyaml returns the resources of a stream as kyaml alone finds them.
func readWithKyaml(text string) (resources []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return resources, nil
		} else if err != nil {
			return nil, err
		}
		root := document.Content[0]
		kind, items := tree.Spelling(tree.Get(root, "kind")), tree.Get(root, "items")
		if kind == krm.ListKind || strings.HasSuffix(kind, "List") && items != nil && stringIn(root, "metadata", "name") == "" {
			resources = append(resources, tree.Elements(items)...)
		} else if len(root.Content) > 0 {
			resources = append(resources, root)
		}
	}
}

// stringIn is tree.Text for a tree that has kyaml's own tags.
func stringIn(n *yaml.Node, keys ...string) string {
	n = tree.Resolve(tree.Get(n, keys...))
	if n == nil || n.Style == 0 && tree.PlainTag(n.Value) != tree.StringTag {
		return ""
	}
	return n.Value
}

// checkRead holds the cutting of streams and lists, with the scanner behind it, to kyaml.
// A text that is valid must not be refused.
func checkRead(t interface{ Fatalf(string, ...any) }, text string, valid bool) {
	b := budget.New(context.Background(), budget.Limits{Depth: 20, AliasNodes: 10000, ResultBytes: 1 << 20}, nil)
	list, err := Read(b, &fault.Log{}, Input{Text: text})
	if err != nil && valid {
		t.Fatalf("Read refuses a valid text: %v\n%q", err, text)
	}
	// JSON and YAML 1.2's directive are read although kyaml refuses some of them, and tags change types.
	if err != nil || list.files[0].isJSON() || strings.Contains(text, "%YAML 1.2") || strings.Contains(text, "!") {
		return
	}
	normal, _ := syntax.Normalize(text)
	want, err := readWithKyaml(normal)
	if err != nil {
		t.Fatalf("Read accepts what kyaml refuses: %v\n%q", err, text)
	}
	var got, wanted []string
	for _, n := range want {
		id := krm.ID{
			APIVersion: stringIn(n, "apiVersion"), Kind: stringIn(n, "kind"),
			Name: stringIn(n, "metadata", "name"), Namespace: stringIn(n, "metadata", "namespace"),
		}
		wanted = append(wanted, id.APIVersion+id.String()+spell(n))
	}
	err = list.EachInOrder(func(c *Cursor) error {
		root, err := c.Root()
		if err == nil {
			id := c.ID
			if c.impliedType != nil {
				id.APIVersion, id.Kind = "", ""
			}
			got = append(got, id.APIVersion+id.String()+spell(root))
		}
		return err
	})
	if err != nil || !slices.Equal(got, wanted) {
		t.Fatalf("%q\nread as %q, %v\nbut kyaml reads %q", text, got, err, wanted)
	}
}

func TestReadFindsWhatKyamlFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := yamltest.Manifests(t, yamltest.Options{Anchors: rapid.Bool().Draw(t, "anchors")})
		checkRead(t, text, true)
		for range 4 {
			checkRead(t, yamltest.Damage(t, text), false)
		}
	})
}

func FuzzRead(f *testing.F) {
	valid := slices.Concat(yamltest.Seeds(yamltest.Options{}), yamltest.Seeds(yamltest.Options{Anchors: true}))
	for _, seed := range valid {
		f.Add(seed)
	}
	f.Add("apiVersion: v1\nkind: List\nitems:\n- a: |+\n   b\n\n- {c: d}\n")
	f.Fuzz(func(t *testing.T, text string) { checkRead(t, text, slices.Contains(valid, text)) })
}

// Every call asks this, and it is all that the SOPS guard costs a list that has no encrypted resource.
func TestLookingForEncryptedResourcesAllocatesNothing(t *testing.T) {
	b := budget.New(t.Context(), budget.Limits{Depth: 20, ResultBytes: 1 << 20}, nil)
	list, err := Read(b, &fault.Log{}, Input{Text: strings.Repeat("---\napiVersion: v1\nkind: A\n", 100)})
	if err != nil {
		t.Fatal(err)
	}
	found := false
	if allocations := testing.AllocsPerRun(1, func() { found = list.HasEncrypted() }); allocations > 0 || found {
		t.Errorf("it makes %v allocations, and answers %v", allocations, found)
	}
}
