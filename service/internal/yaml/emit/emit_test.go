package emit_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

func TestMain(m *testing.M) { yamltest.Main(m) }

type failer interface{ Fatalf(string, ...any) }

func newBudget(ctx context.Context) *budget.Budget {
	return budget.New(ctx, budget.Limits{Depth: 20, AliasNodes: 10_000, ResultBytes: 1 << 16}, nil)
}

func tryParse(text string) (emit.Original, error) {
	src := syntax.Source{Text: text, Line: 1, JSON: syntax.LooksLikeJSON(text)}
	parsed, err := syntax.NewParser(newBudget(context.Background())).Parse(src)
	return emit.Original{Layout: &parsed.Layout, Root: parsed.Root, JSON: src.JSON, Aliased: parsed.Aliased > 0}, err
}

func parse(t failer, text string) emit.Original {
	original, err := tryParse(text)
	if err != nil {
		t.Fatalf("%v\n%q", err, text)
	}
	return original
}

// value returns a new value, which has no origin in any text.
func value(t failer, text string) *yaml.Node { return tree.Expand(parse(t, text).Root) }

// splice returns the text for root, which must read back as root.
func splice(t failer, original emit.Original, root *yaml.Node) string {
	text, err := emit.Splice(newBudget(context.Background()), original, root)
	if err != nil {
		t.Fatalf("%v\n%q", err, original.Text)
	}
	again, err := tryParse(text)
	if err != nil || !tree.Equal(again.Root, root) {
		t.Fatalf("%q\nbecame\n%q\nwhich does not read back: %v", original.Text, text, err)
	}
	return text
}

// put returns n with the value under a path of keys and one-digit indexes set, or removed if it is nil.
func put(n *yaml.Node, path []string, given *yaml.Node) *yaml.Node {
	if len(path) == 0 {
		return given
	}
	if tree.IsMap(n) {
		return tree.Put(n, path[0], put(tree.Get(n, path[0]), path[1:], given))
	}
	elements, i := slices.Clone(tree.Elements(n)), int(path[0][0]-'0')
	if i == len(elements) {
		return tree.WithContent(n, append(elements, given))
	}
	element := put(elements[i], path[1:], given)
	if element == nil {
		return tree.WithContent(n, slices.Delete(elements, i, i+1))
	}
	elements[i] = tree.InPlaceOf(elements[i], element)
	return tree.WithContent(n, elements)
}

func TestSplice(t *testing.T) {
	// A change is "path=value", or a path alone to remove it.
	for _, c := range []struct{ name, text, change, want string }{
		{"a scalar keeps its comment", "a:   1  # c\nb: 2\n", "a=3", "a:   3  # c\nb: 2\n"},
		{"a string keeps its quotes", "a: 'x'\n", "a=it's", "a: 'it''s'\n"},
		{"a string stays a block", "a: |\n    x\nb: 2\n", `a="y\nz"`, "a: |-\n    y\n    z\nb: 2\n"},
		{"an equal value changes nothing", "a: 0x10\n", "a=16", "a: 0x10\n"},
		{"a new key follows the indentation", "a:\n    b: 1\n", "c={d: [e]}", "a:\n    b: 1\nc:\n    d:\n    - e\n"},
		{"a new element follows the dashes", "a:\n  -   b: 1\n", "a.1={c: 2}", "a:\n  -   b: 1\n  -   c: 2\n"},
		{"a missing final line break stays missing", "a: 1\nb: 2", "c=3", "a: 1\nb: 2\nc: 3"},
		{"a final line break is not added to a block scalar", "z: 0\na: |\n  x", "b=1", "z: 0\nb: 1\na: |\n  x"},
		{"a removed key takes its comments", "a: 1\n\n# b\nb: 2\n  # more\nc: 3\n", "b", "a: 1\n\nc: 3\n"},
		{"a detached comment stays", "a: 1\n# c\n\nb: 2\n", "b", "a: 1\n# c\n\n"},
		{"the next key moves up to the dash", "- a: 1\n  b: 2\n", "0.a", "- b: 2\n"},
		{"the last key leaves braces", "a: # c\n  b: 1\n", "a.b", "a: {} # c\n"},
		{"a scalar becomes a mapping", "a: 1 # c\n", "a={b: 2}", "a: # c\n  b: 2\n"},
		{"a mapping becomes a scalar", "a: # c\n  b: 2\n", "a=1", "a: 1 # c\n"},
		{"an explicit key gets a value", "? a\nb: 2\n", "a=1", "? a\n: 1\nb: 2\n"},
		{"a block scalar swallows no comment", "a: 1\n    # c\n", `a="x\ny\n"`, "a: |\n  x\n  y\n# c\n"},
		{"a block scalar swallows no blank line", "a: 1\n\nb: 2\n", `a="x\n\n"`, "a: |+\n  x\n\nb: 2\n"},
		{"a block scalar is followed by no tab", "a: x\n \t\nb: 2\n", `a="x\ny\n"`, "a: |\n  x\n  y\n\nb: 2\n"},
		{"a tab stays under a plain scalar", "a: x\nb: y\n \t\nc: z\n", "b", "a: x\n \t\nc: z\n"},
		{"a flow list keeps its spacing", "a: [ 'x',  'y' ]\n", "a.2=z", "a: [ 'x',  'y',  'z' ]\n"},
		{"a flow list keeps its last comma", "a: [\n  x, # one\n  y,\n]\n", "a.0", "a: [\n  y,\n]\n"},
		{"a flow entry takes the line of a commented one", "a: [\n  # c\n  x, y]\n", "a.0", "a: [\n  y]\n"},
		{"compact JSON stays compact", "{\"a\":1}\n", "b={c: [1, 2]}", "{\"a\":1,\"b\":{\"c\":[1,2]}}\n"},
		{"indented JSON stays indented", "{\n\t\"a\": 1\n}\n", "b=[x]", "{\n\t\"a\": 1,\n\t\"b\": [\n\t\t\"x\"\n\t]\n}\n"},
		{"an alias keeps its old value", "a: &x 1\nb: *x\n", "a=2", "a: &x 2\nb: 1\n"},
		{"a merge key is spelled out", "a: &x\n  k: 1\nb:\n  <<: *x\n", "a", "b:\n  k: 1\n"},
	} {
		for label, eol := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
			t.Run(c.name+"/"+label, func(t *testing.T) {
				original := parse(t, strings.ReplaceAll(c.text, "\n", eol))
				var given *yaml.Node
				path, text, sets := strings.Cut(c.change, "=")
				if sets {
					given = value(t, text)
				}
				got := splice(t, original, put(original.Root, strings.Split(path, "."), given))
				if want := strings.ReplaceAll(c.want, "\n", eol); got != want {
					t.Errorf("got  %q\nwant %q", got, want)
				}
			})
		}
	}
}

func TestAnEditedLineKeepsItsOwnLineEnd(t *testing.T) {
	for _, c := range []struct{ text, value, want string }{
		{"a: 1\nb: 1\r\nc: 1\n", "2", "a: 1\nb: 2\r\nc: 1\n"},
		{"a: 1\r\nb: 1 # c\nc: 1\r\n", "2", "a: 1\r\nb: 2 # c\nc: 1\r\n"},
		{"a: 1\nb: 'x' \r\nc: 1\n", "[]", "a: 1\nb: [] \r\nc: 1\n"},
	} {
		original := parse(t, c.text)
		if got := splice(t, original, tree.Put(original.Root, "b", value(t, c.value))); got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
}

func TestAValueThatTakesOverAnAnchorKeepsItsAliases(t *testing.T) {
	for _, c := range []struct{ text, path, value, want string }{
		{"a: &x 1 # c\n", "a", "2", "a: &x 2 # c\n"},
		{"a: &x 1 # c\n", "a", "{k: v}", "a: &x # c\n  k: v\n"},
		{"a: &x\n", "a", "[v]", "a: &x\n- v\n"},
		{"a: &x []\n", "a", "[v]", "a: &x\n- v\n"},
		{"a: &x |\n  text\n", "a", "{k: v}", "a: &x\n  k: v\n"},
		{"a: # c\n  &x 1 # d\n", "a", "{k: v}", "a: &x # c\n  # d\n  k: v\n"},
		{"a: !!binary &x aGk=\n", "a", "v", "a: &x v\n"},
		{"a: &x # c\n  k: v\n", "a", "{}", "a: &x {} # c\n"},
		{"a:\n  &x\n  # c\n\n  k: v\n", "a", "{}", "a: &x {}\n  # c\n\n"},
		{"a: &x\n  k: v\n", "a", "1", "a: &x 1\n"},
		{"a: &x\n  k: v\n", "a", "[v]", "a: &x\n- v\n"},
		{"a: &x\n  k: v\n", "a", "{l: w}", "a: &x\n  l: w\n"},
		{"a: &x [v]\n", "a", "[]", "a: &x []\n"},
		{"a:\n- &x 1\n", "a.0", "{k: v}", "a:\n- &x\n  k: v\n"},
		{"a:\n- &x 1\t# c\n", "a.0", "[v]", "a:\n- &x\t# c\n  - v\n"},
		{"a: [&x 1]\n", "a.0", "{k: v}", "a: [&x {k: v}]\n"},
	} {
		const alias = "b: *x # same\n"
		original := parse(t, c.text+alias)
		given := value(t, c.value)
		given.Anchor = "x"
		root := put(original.Root, strings.Split(c.path, "."), given)
		root = tree.Put(root, "b", &yaml.Node{Kind: yaml.AliasNode, Value: "x", Alias: given})
		if got := splice(t, original, root); got != c.want+alias {
			t.Errorf("%q with %s\ngot  %q\nwant %q", c.text, c.value, got, c.want+alias)
		}
	}
}

func TestRenderAfresh(t *testing.T) {
	b := newBudget(context.Background())
	root := parse(t, "{a: &x {k: [1, 'on', {}]}, b: {<<: *x, t: \"x\\ny\\n\"}, c: 0x10}").Root
	got, err := emit.YAML(b, root, emit.DetectStyle("k:\n    l:\n      - m\n"), 0)
	const list = "    k:\n      - 1\n      - \"on\"\n      - {}\n"
	if want := "a:\n" + list + "b:\n" + list + "    t: |\n        x\n        y\nc: 0x10\n"; err != nil || got != want {
		t.Errorf("got  %q, %v\nwant %q", got, err, want)
	}
	got, err = emit.JSON(b, root)
	if want := `{"a":{"k":[1,"on",{}]},"b":{"k":[1,"on",{}],"t":"x\ny\n"},"c":16}`; err != nil || got != want {
		t.Errorf("got  %q, %v\nwant %q", got, err, want)
	}
}

func TestTerminateChangesNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1":       "a: 1\n",
		"a: 1\n":     "a: 1\n",
		"a: |+\n  x": "a: |-\n  x\n",
	} {
		got, err := emit.Terminate(newBudget(context.Background()), parse(t, text))
		if err != nil || got != want {
			t.Errorf("%q became %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestWritingStopsWithTheCall(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	b := newBudget(ctx)
	for _, text := range []string{"a: 1\n", "{a: 1}\n"} {
		original := parse(t, text)
		_, spliceErr := emit.Splice(b, original, tree.Put(original.Root, "a", tree.Int(2)))
		_, yamlErr := emit.YAML(b, original.Root, emit.Style{}, 0)
		_, jsonErr := emit.JSON(b, original.Root)
		for _, err := range []error{spliceErr, yamlErr, jsonErr} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%q gave the error %v", text, err)
			}
		}
	}
}

func TestWritingStopsAtTheResultLimit(t *testing.T) {
	// Written out, this list would have 2^60 elements.
	list := tree.Int(1)
	for range 60 {
		list = tree.List(list, list)
	}
	if _, err := emit.JSON(newBudget(context.Background()), list); !fault.Is(err, apierror.LimitExceeded) {
		t.Errorf("got the error %v", err)
	}
}

// withOddLines adds tabs, indented comments and bare tags to text, wherever the result is still YAML.
func withOddLines(t *rapid.T, text string) string {
	pieces := []string{"\t# tab", "\n      \t", "\n\t# tab", "\n      \t# tab", "\n    # deep", "\n        # deeper", " !"}
	for range 8 {
		from := rapid.IntRange(0, 1<<20).Draw(t, "from") * 7919 % len(text)
		at := from + strings.IndexAny(text[from:]+"\n", "\r\n")
		odd := text[:at] + rapid.SampledFrom(pieces).Draw(t, "piece") + text[at:]
		if _, err := tryParse(odd); err == nil {
			text = odd
		}
	}
	return text
}

// changeSomewhere returns n with one value under it replaced, removed or added.
func changeSomewhere(t *rapid.T, n *yaml.Node) *yaml.Node {
	given := rapid.SampledFrom([]*yaml.Node{
		nil, tree.String("word"), tree.String("1"), tree.String("a\nb\n"), tree.List(), tree.List(tree.Int(1)), tree.Map(tree.F("k", tree.Null())),
	}).Draw(t, "value")
	steps := []string{"0", "1", "2"}[:min(len(tree.Elements(n)), 3)]
	for key := range tree.Fields(n) {
		steps = append(steps, key)
	}
	if tree.IsMap(n) {
		steps = append(steps, "new")
	}
	if len(steps) == 0 {
		return given
	}
	step := rapid.SampledFrom(steps).Draw(t, "step")
	child := tree.Get(n, step)
	if tree.IsList(n) {
		child = tree.Elements(n)[step[0]-'0']
	}
	if child != nil && rapid.Bool().Draw(t, "deeper") {
		given = changeSomewhere(t, child)
	}
	return put(n, []string{step}, given)
}

func TestOddLinesAreSplicedInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := yamltest.Manifests(t, yamltest.Options{Anchors: true})
		if _, err := tryParse(text); err != nil {
			return // It is a stream of several documents.
		}
		original := parse(t, withOddLines(t, text))
		for _, key := range []string{"spec", "items"} {
			if old := tree.Get(original.Root, key); old != nil {
				splice(t, original, tree.Put(original.Root, key, changeSomewhere(t, old)))
			}
		}
	})
}
