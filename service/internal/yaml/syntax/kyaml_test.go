package syntax

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

func TestKyamlStaysWithinItsReservation(t *testing.T) {
	const few, many = 10_000, 200_000
	repeat := strings.Repeat
	texts := map[string]string{
		"blank lines after a plain scalar":  "a: &x b\n" + repeat("\n", many) + "c: d\n",
		"blank lines after a quoted scalar": "a: &x 'b'\n" + repeat("\n", many) + "c: d\n",
		"blank lines in a plain scalar":     "a: &x b\n" + repeat("\n", many) + " c\n",
		"blank lines in a block scalar":     "a: &x |+\n b\n" + repeat("\n", many),
		"spaces in a scalar":                "a: &x b" + repeat(" ", many) + "c\n",
		"a long scalar":                     "a: &x " + repeat("b", many),
		"a long number":                     "a: &x " + repeat("1_", many),
		"many digits":                       "a: &x " + repeat("1", many),
		"escapes that grow":                 `a: &x "` + repeat(`\L`, many) + `"`,
		"a long comment":                    "a: &x b\n#" + repeat("c", many) + "\nd: e\n",
		"comment lines":                     "a: &x b\n" + repeat("#\n", few) + "c: d\n",
		"comments at changing columns":      "a:\n  b:\n    c: d\n" + repeat("#\n #\n", few) + "e: f\n",
		"line comments":                     repeat("- a #\n", few),
		"anchors":                           repeat("- &a\n", few),
		"aliases":                           "- &a\n" + repeat("- *a\n", few),
		"keys with tabs":                    repeat("a:\tb\n", few),
		"flow keys":                         "{" + repeat("a,", few) + "}",
		"pairs in a flow list":              "[" + repeat("?a,", few) + "]",
		"a long tag prefix":                 "%TAG ! " + repeat("p", 1000) + "\n---\n" + repeat("- !a\n", few),
		"a syntax error after many lines":   "a: &x 'b'\n" + repeat("\n", 6*many) + "]",
	}
	for _, lineBreak := range "\n\r\u0085\u2028\u2029" {
		for _, line := range []string{"-", "a:", "?"} {
			text := line + string(lineBreak)
			texts[fmt.Sprintf("lines of %+q", text)] = repeat(text, few)
		}
	}
	var anchors strings.Builder
	for i := range few {
		fmt.Fprintf(&anchors, "- &%x\n", i)
	}
	texts["distinct anchors"] = anchors.String()

	for name, text := range texts {
		t.Run(name, func(t *testing.T) {
			reserved := 0
			parser := NewParser(budget.New(context.Background(), budget.Limits{Depth: 20, AliasNodes: many}, func(bytes int) error {
				reserved += bytes
				return nil
			}))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := parser.decode(Source{Text: text, Line: 1})
			runtime.ReadMemStats(&after)
			if (err != nil) != strings.Contains(name, "error") {
				t.Fatalf("got the error %v", err)
			}
			allocated := int(after.TotalAlloc - before.TotalAlloc)
			t.Logf("allocated %.2f of what was reserved, and %.1f times the text", float64(allocated)/float64(reserved), float64(allocated)/float64(len(text)))
			if allocated > reserved {
				t.Errorf("allocated %d bytes, but reserved %d", allocated, reserved)
			}
		})
	}
}

func TestALongScalarCountsAsManyAliasNodes(t *testing.T) {
	// The limit is 1,000 nodes, and this scalar counts as 100.
	anchor := "- &a " + strings.Repeat("x", 99*64) + "\n"
	parsed, err := newTestParser().Parse(Source{Text: anchor + strings.Repeat("- *a\n", 10), Line: 1})
	if err != nil || parsed.Aliased != 1000 {
		t.Errorf("10 aliases stand for %d nodes, with the error %v", parsed.Aliased, err)
	}
	_, err = newTestParser().Parse(Source{Text: anchor + strings.Repeat("- *a\n", 11), Line: 1})
	if !fault.Is(err, apierror.LimitExceeded) {
		t.Errorf("11 aliases gave the error %v", err)
	}
}

func TestDeepNestingBeforeManyCommentsIsRefusedUnparsed(t *testing.T) {
	comments := strings.Repeat("#\n #\n", 50_000)
	if !unwindsSlowly(strings.Repeat("- ", 9000)+"a\n"+comments, 20) {
		t.Error("9,000 levels go to kyaml")
	}
	if unwindsSlowly("a: |\n b\n"+strings.Repeat(" ", 9000)+"c\n"+comments, 20) {
		t.Error("one far indented line is taken for deep nesting")
	}
}

// tagged lists the nodes that have a tag in their text.
func tagged(n *yaml.Node) (found string) {
	if n.Style&yaml.TaggedStyle != 0 {
		found = "(" + n.Tag + " " + n.Value + ")"
	}
	for _, child := range n.Content {
		found += tagged(child)
	}
	return found
}

func TestABareTagMakesAString(t *testing.T) {
	for text, want := range map[string]string{
		"a: ! 6":                  "(!!str 6)",
		"a: !":                    "(!!str )",
		"a: !\nb: c":              "(!!str )",
		"a: &x # c\n  ! true":     "(!!str true)",
		"a: ! &x 6":               "(!!str 6)",
		"! 1: b":                  "(!!str 1)",
		"a: !\n  b: c":            "(!!map )",
		"a: [! 1, ! [b]]":         "(!!str 1)(!!seq )",
		"a: &x\n! 1: c":           "(!!str 1)",
		"a: &x\n  !t b: c":        "(!t b)",
		"? a\n! 1: c":             "(!!str 1)",
		"a: &x b!\nc: '!'\nd: *x": "",
	} {
		parsed, err := newTestParser().Parse(Source{Text: text, Line: 1})
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if got := tagged(parsed.Root); got != want {
			t.Errorf("%q has the tags %s, want %s", text, got, want)
		}
	}
	parsed, err := newTestParser().Parse(Source{Text: "! <<: {a: b}", Line: 1})
	if err != nil || tree.Get(parsed.Root, "a") == nil {
		t.Errorf("a merge key with a bare tag did not merge: %v", err)
	}
}
