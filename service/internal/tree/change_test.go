package tree_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

func TestChangesKeepOriginsAndLeaveTheOldTreeAlone(t *testing.T) {
	b := newBudget(t.Context())
	type change func(old *yaml.Node) *yaml.Node
	put := func(key string, n *yaml.Node) change {
		return func(old *yaml.Node) *yaml.Node { return tree.Put(old, key, n) }
	}
	replace := func(text string) change {
		return func(old *yaml.Node) *yaml.Node { return tree.Replace(b, old, value(t, text)) }
	}
	reconcile := func(text string) change {
		return func(old *yaml.Node) *yaml.Node { return tree.Reconcile(b, old, value(t, text)) }
	}
	overlay := func(text string) change {
		return func(old *yaml.Node) *yaml.Node {
			return tree.Overlay(old, value(t, text), func(_ string, _, given *yaml.Node) *yaml.Node {
				if tree.IsUnset(given) {
					return nil
				}
				return given
			})
		}
	}
	const same = "the very same node"
	for name, c := range map[string]struct {
		text   string
		change change
		want   string
	}{
		"put over a key":               {"{a: 1, b: 2}", put("a", tree.Int(9)), "{a@1 9@2 b@3 2@4}"},
		"put a new key":                {"{a: 1}", put("b", tree.Int(9)), "{a@1 1@2 b 9}"},
		"put over the last duplicate":  {"{a: 1, a: 2}", put("a", tree.Int(9)), "{a@1 1@2 a@3 9@4}"},
		"put over a merged key":        {"{<<: {a: 1}}", put("a", tree.Int(9)), "{<<@1 {a@3 1@4} a 9}"},
		"remove every duplicate":       {"{a: 1, b: 2, a: 3}", put("a", nil), "{b@3 2@4}"},
		"remove a missing key":         {"{a: 1}", put("b", nil), same},
		"remove beside a merge key":    {"{<<: {a: 1}, b: 2}", put("b", nil), "{<<@1 {a@3 1@4}}"},
		"remove what a merge key has":  {"{<<: {a: 1, b: 2}, a: 3}", put("a", nil), "{b@5 2@6}"},
		"overlay":                      {"{a: 1, b: 2}", overlay("{c: 3, b: 9, a: null}"), "{b@3 9@4 c 3}"},
		"overlay nothing":              {"{a: 1}", overlay("{b: null}"), same},
		"overlay away a merged key":    {"{<<: {a: 1, b: 2}}", overlay("{a: null}"), "{b@5 2@6}"},
		"replace by equal data":        {"{a: 1.0, b: [yes]}", replace("{b: [true], a: 1}"), same},
		"replace takes the new order":  {"{a: 1.0, b: 2}", replace("{c: 3, b: 9, a: 1}"), "{c 3 b@3 9@4 a@1 1.0@2}"},
		"reconcile keeps the old one":  {"{a: 1.0, b: 2}", reconcile("{c: 3, b: 9, a: 1}"), "{a@1 1.0@2 b@3 9@4 c 3}"},
		"elements pair by their value": {"[a, b, a]", replace("[b, a, a, a]"), "[b@2 a@1 a@3 a]"},
		"then by their name":           {"[{name: a, v: 1}, {name: b}]", replace("[{name: b}, {name: a, v: 2}]"), "[{name@7 b@8} {name@2 a@3 v@4 2@5}]"},
		"then by their neighbour":      {"[a, b, c]", replace("[a, x, c]"), "[a@1 x@2 c@3]"},
	} {
		old := parse(t, c.text)
		before, result := show(old), c.change(old)
		got := show(result)
		if result == old {
			got = same
		}
		if got != c.want || tree.Origin(result) != tree.Origin(old) || show(old) != before {
			t.Errorf("%s: got %s at %d, want %s; the old tree is now %s", name, got, tree.Origin(result), c.want, show(old))
		}
	}
}

func TestRepeatedKeysAreFoundAtAnyWidth(t *testing.T) {
	for _, padding := range []string{"", wide()} {
		twice, once := parse(t, "{"+padding+"a: 1, b: 2, a: 3}"), parse(t, "{"+padding+"<<: {a: 1}, <<: {a: 2}, a: 3}")
		second := twice.Content[len(twice.Content)-2]
		if tree.AnyRepeated(twice) != second || tree.Repeated(twice, "a") != second || tree.Repeated(twice, "b") != nil {
			t.Errorf("the second a of %s is not found", show(twice))
		}
		if tree.AnyRepeated(once) != nil || tree.Repeated(once, "a") != nil {
			t.Errorf("%s has no key twice", show(once))
		}
	}
}

func changesOf(before, after *yaml.Node) string {
	var all []string
	for c := range tree.Changes(before, after) {
		all = append(all, fmt.Sprintf("%s%d:%s>%s", tree.Spelling(c.Key), c.Index, tree.Spelling(c.Old), tree.Spelling(c.New)))
	}
	return strings.Join(all, " ")
}

func TestChangesListsWhatWasWrittenAndNotWhatMoved(t *testing.T) {
	for padding, want := range map[string]string{"": "b0:2>8 d2:>9", wide(): "b30:2>8 d32:>9"} {
		before := parse(t, "{a: 1, "+padding+"b: 2, c: 3}")
		after := tree.Put(tree.Put(tree.Put(before, "a", nil), "b", tree.Int(8)), "d", tree.Int(9))
		if got := changesOf(before, after); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	before := parse(t, "[a, b, c]")
	after := tree.List(before.Content[2], tree.String("new"), before.Content[0], tree.InPlaceOf(before.Content[1], tree.String("x")))
	if got, want := changesOf(before, after), "1:>new 3:b>x"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAWrittenKeyMovesBelowAMergeKeyThatHasIt(t *testing.T) {
	m := parse(t, "{above: 1, own: 1, <<: {above: 0, below: 0}, below: 1}")
	for key, want := range map[string]string{"above": "own << above below", "own": "above own << below", "below": "above own << below"} {
		var keys []string
		for pair := range slices.Chunk(tree.Put(m, key, tree.Int(9)).Content, 2) {
			keys = append(keys, pair[0].Value)
		}
		if got := strings.Join(keys, " "); got != want {
			t.Errorf("a write to %s gives %q", key, got)
		}
	}
}

func TestAliasesKeepTheOldValueUntilTheyFollow(t *testing.T) {
	before := parse(t, "{a: &a 1, b: &b [*a], c: *b, d: &d 1, e: *d}")
	after := tree.Put(before, "a", tree.Int(2))
	rewritten := tree.RewrittenAnchors(before, after)
	followed := tree.NewSuccessors(rewritten).Follow(after)
	if len(rewritten) != 1 || rewritten[0].Old.Anchor != "a" {
		t.Errorf("got the anchors %v", rewritten)
	}
	if got := show(tree.Expand(followed)); got != "{a 2 b [2] c [2] d 1 e 1}" {
		t.Errorf("following gives %s", got)
	}
	if got := show(tree.Expand(after)); got != "{a 2 b [1] c [1] d 1 e 1}" {
		t.Errorf("not following gives %s", got)
	}
	if atAlias := tree.RewrittenAnchors(before, tree.Put(before, "e", tree.Int(2))); len(atAlias) > 0 {
		t.Errorf("a write at an alias rewrites %v", atAlias)
	}
}

func TestAMergeKeyDoesNotFollowToWhatCannotBeMerged(t *testing.T) {
	before := parse(t, "{a: &a {x: 1}, b: {<<: *a}, c: *a}")
	after := tree.Put(before, "a", tree.Int(2))
	followed := tree.NewSuccessors(tree.RewrittenAnchors(before, after)).Follow(after)
	if got := show(tree.Expand(followed)); got != "{a 2 b {x 1} c 2}" {
		t.Errorf("got %s", got)
	}
}
