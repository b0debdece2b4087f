package syntax

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/yamltest"
)

func TestMain(m *testing.M) { yamltest.Main(m) }

func newTestParser() *Parser {
	return NewParser(budget.New(context.Background(), budget.Limits{Depth: 20, AliasNodes: 1000, ResultBytes: 1 << 20}, nil))
}

// dump spells out all that the rest of the service reads from a tree, down to a depth.
func dump(n *yaml.Node, depth int) string {
	if n == nil {
		return "nothing"
	}
	text := fmt.Sprintf("(kind %d, style %d, %s %q, line %d, origin %d", n.Kind, n.Style, n.Tag, n.Value, n.Line, n.Column)
	for i, child := range n.Content {
		switch {
		case depth > 0:
			text += "\n" + dump(child, depth-1)
		case depth == 0 && i > 0 && n.Content[i-1].Value == "metadata":
			text += "\n" + dump(child, -2)
		case depth == 0 || depth == -2:
			text += "\n" + dump(child, -1)
		}
	}
	return text + ")"
}

// checkScanner holds the scanner to kyaml, and reports whether it was sure.
func checkScanner(t interface{ Fatalf(string, ...any) }, text string) bool {
	src := Source{Text: text, Line: 1}
	scanned, sure := newTestParser().scan(src, Outline{Levels: everything})
	outline, sureOfOutline := newTestParser().scan(src, Outline{Levels: 1, Key: "metadata"})
	if sure != sureOfOutline {
		t.Fatalf("the full scan is sure: %t; the outline: %t\n%q", sure, sureOfOutline, text)
	}
	if !sure {
		return false
	}
	decoded, err := newTestParser().decode(src)
	if err != nil {
		t.Fatalf("the scanner accepts what kyaml refuses: %v\n%q", err, text)
	}
	if got, want := dump(scanned, everything), dump(decoded.Root, everything); got != want {
		t.Fatalf("%q\nscanned as %s\nbut kyaml reads %s", text, got, want)
	}
	if got, want := dump(outline, 0), dump(decoded.Root, 0); got != want {
		t.Fatalf("%q\noutlined as %s\nbut kyaml reads %s", text, got, want)
	}
	return true
}

func firstDocument(text string) string {
	text, _, _ = strings.Cut(strings.TrimPrefix(text, "# preamble"), "\n...")
	if i := strings.Index(text[min(3, len(text)):], "\n---"); i >= 0 {
		return text[:i+4]
	}
	return text
}

func TestScannerReadsOrdinaryManifests(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if text := strings.TrimSuffix(firstDocument(yamltest.Manifests(t, yamltest.Options{})), "\r"); !checkScanner(t, text) {
			t.Fatalf("the scanner has doubts about\n%s", text)
		}
	})
}

func TestScannerAcceptsOnlyWhatKyamlDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := firstDocument(yamltest.Manifests(t, yamltest.Options{}))
		for range 10 {
			checkScanner(t, yamltest.Damage(t, text))
		}
	})
}

func FuzzScanner(f *testing.F) {
	for _, seed := range yamltest.Seeds(yamltest.Options{}) {
		f.Add(firstDocument(seed))
	}
	for _, seed := range []string{"a: b", "- [a, {b: c}]", "a: >-\n  b\n\n   c\n", "a: \"b\\x41\\\n c\"", "- - a\n  - b: |1\n     c", "'a' : b\n c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkScanner(t, text) })
}
