package tree_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

func newBudget(ctx context.Context) *budget.Budget {
	return budget.New(ctx, budget.Limits{Depth: 20, AliasNodes: 1000, ResultBytes: 1 << 20}, nil)
}

func parse(t *testing.T, text string) *yaml.Node {
	t.Helper()
	parsed, err := syntax.NewParser(newBudget(t.Context())).Parse(syntax.Source{Text: text, Line: 1})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return parsed.Root
}

// value parses a text as a request's value, which has no origins.
func value(t *testing.T, text string) *yaml.Node {
	t.Helper()
	return tree.Expand(parse(t, text))
}

// show spells a tree as it is held, with merge keys and aliases. A scalar with an origin is followed by @ and that offset.
func show(n *yaml.Node) string {
	var parts []string
	for _, child := range n.Content {
		parts = append(parts, show(child))
	}
	switch {
	case n.Alias != nil:
		return "*" + n.Value
	case n.Kind == yaml.MappingNode:
		return "{" + strings.Join(parts, " ") + "}"
	case n.Kind == yaml.SequenceNode:
		return "[" + strings.Join(parts, " ") + "]"
	case tree.Origin(n) >= 0:
		return fmt.Sprintf("%s@%d", n.Value, tree.Origin(n))
	}
	return n.Value
}

// wide returns the entries of a flow mapping that is too wide to be searched without an index.
func wide() string {
	var entries strings.Builder
	for i := range 30 {
		fmt.Fprintf(&entries, "key%d: %d, ", i, i)
	}
	return entries.String()
}

func TestEqualAndHashCompareData(t *testing.T) {
	// The members of a group are equal, and differ from all others.
	groups := [][]string{
		{"1", "1.0", "0x1", "10e-1", "+1"}, {"'1'", "!!str 1"}, {"0", "-0.0"}, {"0755", "493"},
		{"9007199254740993"}, {"9007199254740992"}, {".inf", "+.Inf"}, {"-.inf"},
		{"true", "yes", "On"}, {"false", "n"}, {"'true'"}, {"null", "~"}, {"''"}, {"[]"}, {"{}"},
		{"[1, 2]"}, {"[2, 1]"}, {"[[1], 2]"}, {"[1, 1]", "[&a 1, *a]"},
		{"{a: 1, b: 2}", "{b: 2.0, a: 1}", "{<<: {a: 1, b: 0}, b: 2}", "{b: 2, <<: [{a: 1}, {a: 3}]}"},
		{"{a: 2, b: 1}"}, {"{a: 1}"}, {"{a: 1, b: null}"},
	}
	hasher := tree.NewHasher(newBudget(t.Context()))
	for _, group := range groups {
		for _, left := range group {
			for _, right := range slices.Concat(groups...) {
				a, b, want := parse(t, left), parse(t, right), slices.Contains(group, right)
				if equal, alike := tree.Equal(a, b), hasher.Hash(a) == hasher.Hash(b); equal != want || alike != want {
					t.Errorf("%s and %s: equal is %v, and the same hash is %v", left, right, equal, alike)
				}
			}
		}
	}
}

func TestABagFindsTheEarliestEqualNode(t *testing.T) {
	bag, first := tree.NewBag(newBudget(t.Context())), parse(t, "{a: 1}")
	bag.Add(first)
	bag.Add(parse(t, "{a: 1.0}"))
	if bag.Find(parse(t, "{a: 0x1}")) != first || bag.Find(parse(t, "{a: '1'}")) != nil {
		t.Error("the bag finds another node")
	}
}

func TestPlainScalarsHaveTheTypesThatKubernetesGivesThem(t *testing.T) {
	for tag, texts := range map[string][]string{
		tree.NullTag:   {"", "~", "NULL"},
		tree.BoolTag:   {"y", "Off", "TRUE"},
		tree.IntTag:    {"0", "-7", "0755", "0x1F", "1_000", "0b-1", "18446744073709551615"},
		tree.FloatTag:  {"1.", ".5", "1e3", "089", "-.inf", ".NaN", "18446744073709551616"},
		tree.StringTag: {"yEs", "1.2.3", "2026-01-02", "12:30", "-", "0x", "1e999", "1Gi"},
	} {
		for _, text := range texts {
			if got := tree.PlainTag(text); got != tag {
				t.Errorf("%q is %s, want %s", text, got, tag)
			}
		}
	}
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	for text, want := range map[string]struct {
		json, whole string
	}{
		"1.10": {"1.10", "none"}, "0755": {"493", "493"}, "+.5": {"0.5", "none"}, "-1.": {"-1.0", "-1"}, "1_0e2": {"10e2", "1000"}, ".inf": {"", "none"},
		"9223372036854775807": {"9223372036854775807", "9223372036854775807"},
		"9223372036854775808": {"9223372036854775808", "none"},
	} {
		json, _ := tree.JSONNumber(tree.Plain(text))
		whole := "none"
		if n, ok := tree.Whole(tree.Plain(text)); ok {
			whole = fmt.Sprint(n)
		}
		if json != want.json || whole != want.whole {
			t.Errorf("%s gives %q and %s, want %v", text, json, whole, want)
		}
	}
}

func TestWeighExpandsAliasesAndStopsAtItsLimit(t *testing.T) {
	root := parse(t, "[&a [word, word], *a, *a]")
	if got, want := tree.Weigh(root, 100), (tree.Weight{Nodes: 10, Bytes: 34, Depth: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := tree.Weigh(root, 10); got.Bytes <= 10 || got.Nodes > 4 {
		t.Errorf("with a limit of 10, got %+v", got)
	}
}

func TestExpandSharesNothing(t *testing.T) {
	root := parse(t, "{a: &a {x: 1}, b: *a, c: {<<: *a, z: 2}}")
	private := tree.Expand(root)
	tree.Get(private, "a", "x").Value = "9"
	if got := show(private); got != "{a {x 9} b {x 1} c {x 1 z 2}}" || tree.Spelling(tree.Get(root, "a", "x")) != "1" {
		t.Errorf("got %s from %s", got, show(root))
	}
}
