package syntax

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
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
	text := fmt.Sprintf("(kind %d, style %d, %s %q, line %d, anchor %q", n.Kind, n.Style, n.Tag, n.Value, n.Line, n.Anchor)
	if n.Alias != nil {
		text += fmt.Sprint(", alias of ", tree.Origin(n.Alias))
	}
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

type failer interface{ Fatalf(string, ...any) }

// checkScanner holds the scanner to kyaml, and reports whether it was sure.
func checkScanner(t failer, text string) bool {
	src := Source{Text: text, Line: 1}
	scanned, sure, scanErr := newTestParser().scan(src, Outline{Levels: everything})
	outline, sureOfOutline, _ := newTestParser().scan(src, Outline{Levels: 1, Key: "metadata"})
	if sure != sureOfOutline {
		t.Fatalf("the full scan is sure: %t; the outline: %t\n%q", sure, sureOfOutline, text)
	}
	HabitsOf(text)
	decoded, err := newTestParser().decode(src)
	if err == nil && decoded.Root != nil && IsOrdinaryText(text) {
		checkLayout(t, decoded)
	}
	if !sure {
		return false
	}
	if (err == nil) != (scanErr == nil) {
		t.Fatalf("the scanner says %v, and kyaml %v\n%q", scanErr, err, text)
	}
	if err != nil {
		return true
	}
	if got, want := dump(scanned.Root, everything), dump(decoded.Root, everything); got != want || scanned.Aliased != decoded.Aliased {
		t.Fatalf("%q\nscanned as %s\nbut kyaml reads %s", text, got, want)
	}
	if got, want := dump(outline.Root, 0), dump(decoded.Root, 0); got != want {
		t.Fatalf("%q\noutlined as %s\nbut kyaml reads %s", text, got, want)
	}
	return true
}

// checkLayout holds a layout to kyaml: each node that was typed starts where kyaml says, and the text without its comments has the same data.
func checkLayout(t failer, parsed Tree) {
	layout, text := &parsed.Layout, withKnownVersion(parsed.Layout.Text)
	if !layout.IsKnown() {
		return
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v\n%q", err, text)
	}
	var compare func(ours, theirs *yaml.Node)
	compare = func(ours, theirs *yaml.Node) {
		start, end := layout.Start(ours), layout.End(ours)
		line, column := 1+strings.Count(text[:start], "\n"), 1+utf8.RuneCountInString(text[LineStart(text, start):start])
		if start > end || start < end && (line != theirs.Line || column != theirs.Column) {
			t.Fatalf("%q: a node spans %d to %d, and kyaml has it at %d:%d", text, start, end, theirs.Line, theirs.Column)
		}
		if isOneLine := !strings.Contains(text[start:end], "\n"); ours.Kind == yaml.ScalarNode && ours.Style == 0 && isOneLine && text[layout.Body(ours):end] != ours.Value {
			t.Fatalf("%q: the scalar %q spans %d to %d", text, ours.Value, start, end)
		}
		for i, child := range ours.Content {
			compare(child, theirs.Content[i])
		}
	}
	compare(parsed.Root, document.Content[0])
	bare := []byte(text)
	for _, c := range layout.Comments(0, len(text)) {
		copy(bare[c.Start()+1:c.End()], strings.Repeat("x", c.End()-c.Start()))
	}
	again, err := newTestParser().decode(Source{Text: string(bare), Line: 1})
	if err != nil || dump(again.Root, everything) != dump(parsed.Root, everything) {
		t.Fatalf("%q: some of its comments are data: %q", text, bare)
	}
}

func TestTheScannerFindsTheLayoutOfUnusualYAML(t *testing.T) {
	for _, text := range unusual() {
		parsed, err := newTestParser().Parse(Source{Text: text, Line: 1})
		if err != nil || !parsed.Layout.IsKnown() {
			t.Errorf("%q has no layout: %v", text, err)
		}
		checkScanner(t, text)
	}
}

func unusual() []string {
	return []string{
		"%YAML 1.2\n---\na: b\n...\n# end\n", "--- {a: b}", "--- !t\na: b", "word\n more", "'a' # c", "|\n a\n",
		"? a\n? b\n: - c\nd:", "a:\tb\t# c\nd: e\tf\n", "a: \"\\_\"#c", "a: 'b\n- c'", "a: |\n b\n \tc\n",
		"a: [b: c, ? d, e\n f, \"g\": h]", "a: {b, c: , ? d : e, f: !!str , ? g\n : h}", "a: !<tag:x,y> b",
		"&a b: *a\n*a : c", "a: &x\n  !t\n  b\nc: &y\n- d\ne: &z\n", "a: &x {b: 1}\nc: {<<: *x}\nd:\n  <<: [*x]\n",
	}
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
		if text := strings.TrimSuffix(firstDocument(yamltest.Manifests(t, yamltest.Options{Anchors: true})), "\r"); !checkScanner(t, text) {
			t.Fatalf("the scanner has doubts about\n%s", text)
		}
	})
}

func TestScannerAcceptsOnlyWhatKyamlDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := firstDocument(yamltest.Manifests(t, yamltest.Options{Anchors: true}))
		for range 10 {
			checkScanner(t, yamltest.Damage(t, text))
		}
	})
}

func FuzzScanner(f *testing.F) {
	for _, seed := range yamltest.Seeds(yamltest.Options{Anchors: true}) {
		f.Add(firstDocument(seed))
	}
	for _, seed := range []string{"a: b", "- [a, {b: c}]", "a: >-\n  b\n\n   c\n", "a: \"b\\x41\\\n c\"", "- - a\n  - b: |1\n     c", "'a' : b\n c"} {
		f.Add(seed)
	}
	for _, seed := range unusual() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkScanner(t, text) })
}
