// Package yamltest generates manifests in the many layouts that people write, for tests.
package yamltest

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Main runs a package's tests with a fixed seed and 500 cases for each property, unless flags say otherwise.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// Options say what the text may hold.
type Options struct {
	// Anchors allows anchors, aliases, merge keys and tags.
	Anchors bool
	// Extra gives each resource any value as metadata.extra, and a long line at its end.
	Extra bool
}

type generator struct {
	*rapid.T
	Options
	out             strings.Builder
	step, listStep  int
	anchors, merged []string
	named           int
}

// Manifests draws a stream or a ResourceList of one to four resources, each with a mapping as its spec.
func Manifests(t *rapid.T, options Options) string {
	g := &generator{T: t, Options: options}
	g.step, g.listStep = pick(g, 2, 4, 1), pick(g, 0, 2)
	g.write(pick(g, "", "", "# header\n\n", "---\n", "# preamble\n---\n"))
	count := pick(g, 1, 2, 3, 4)
	if g.oneIn(2) {
		g.write("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:" + g.comment() + "\n")
		for range count {
			g.gap(g.listStep)
			g.write(spaces(g.listStep) + "- ")
			g.resource(g.listStep + 2)
		}
		g.write(pick(g, "", "", "\nfunctionConfig: {a: b}\n", "# the end\n"))
	} else {
		for i := range count {
			g.anchors, g.merged = nil, nil
			if i > 0 {
				g.write(pick(g, "---\n", "---\n", "--- # next\n", "---\n---\n", "---\n# about it\n", "...\n---\n"))
			}
			g.resource(0)
		}
	}
	text := g.out.String()
	if g.oneIn(6) {
		text = strings.TrimSuffix(text, "\n")
	}
	if g.oneIn(6) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func pick[T any](g *generator, choices ...T) T { return rapid.SampledFrom(choices).Draw(g.T, "choice") }

func spaces(n int) string { return strings.Repeat(" ", n) }

func (g *generator) oneIn(n int) bool  { return rapid.IntRange(1, n).Draw(g.T, "chance") == n }
func (g *generator) write(text string) { g.out.WriteString(text) }
func (g *generator) comment() string   { return pick(g, "", "", "", " # note", "  ", "   #: [x") }

func (g *generator) gap(column int) {
	g.write(pick(g, "", "", "", "", "\n", spaces(column)+"# above\n", "\n"+spaces(column)+"# apart\n\n", "# flush\n"))
}

func (g *generator) resource(column int) {
	in := spaces(column)
	g.write("apiVersion: v1\n" + in + "kind: " + pick(g, "Service", "Namespace", "Widget", "ConfigMap") + "\n")
	g.write(in + "metadata:\n" + in + spaces(g.step) + "name: " + pick(g, "a", "'b'", `"c"`) + "\n")
	if g.Extra {
		g.write(in + spaces(g.step) + "extra:")
		g.value(column+g.step, 2, true)
		g.gap(column)
	}
	g.write(in + "spec:\n")
	g.mapping(column+g.step, 3, false)
	if g.Extra {
		g.write(in + "status: " + strings.Repeat("long ", 30) + "line\n")
	}
}

func (g *generator) mapping(column, depth int, inline bool) {
	if len(g.merged) > 0 && !inline && g.oneIn(4) {
		g.write(spaces(column) + "<<: *" + pick(g, g.merged...) + "\n")
	}
	keys := []string{"a", `"b"`, "c d ", "é"}
	for i, key := range keys[:pick(g, 1, 2, 3, 4)] {
		if i > 0 || !inline {
			g.gap(column)
			g.write(spaces(column))
		}
		g.write(key + ":")
		g.value(column, depth-1, true)
	}
}

func (g *generator) list(column, depth int, inline bool) {
	for i := range pick(g, 1, 2, 3) {
		if i > 0 || !inline {
			g.gap(column)
			g.write(spaces(column))
		}
		g.write("-")
		g.value(column, depth-1, false)
	}
}

func (g *generator) value(column, depth int, underKey bool) {
	if len(g.anchors) > 0 && g.oneIn(5) {
		g.write(" *" + pick(g, g.anchors...) + g.comment() + "\n")
		return
	}
	anchor := ""
	if g.Anchors && g.oneIn(5) {
		g.named++
		anchor = fmt.Sprintf("x%d", g.named)
		g.write(" &" + anchor)
		defer func() { g.anchors = append(g.anchors, anchor) }()
	}
	shape := "scalar"
	if depth > 0 {
		shape = pick(g, "scalar", "scalar", "mapping", "list", "flow")
	}
	inline := !underKey && anchor == "" && !g.oneIn(4)
	switch {
	case shape == "scalar":
		g.scalar(column)
	case shape == "flow":
		g.write(" " + g.flow(column, depth) + g.comment() + "\n")
	case inline && shape == "mapping":
		g.write(" ")
		g.mapping(column+2, depth, true)
	case inline:
		g.write(" ")
		g.list(column+2, depth, true)
	case shape == "mapping":
		g.write(g.comment() + "\n")
		g.mapping(column+g.step, depth, false)
		if anchor != "" {
			g.merged = append(g.merged, anchor)
		}
	case underKey:
		g.write(g.comment() + "\n")
		g.list(column+g.listStep, depth, false)
	default:
		g.write(g.comment() + "\n")
		g.list(column+2, depth, false)
	}
}

func (g *generator) scalar(column int) {
	in := spaces(column + 2)
	if g.oneIn(4) {
		g.write(" " + pick(g, "|", "|-", "|+", ">", ">-", ">+", "|2") + g.comment() + "\n")
		g.write(pick(g, in+"one\n", in+"one\n"+in+"# two \n\n"+in+"  three\n", "\n"+in+"a: b\n\n", in+"x\n"+in+"  \n", ""))
		return
	}
	if g.Anchors && g.oneIn(12) {
		g.write(" !!str 12\n")
		return
	}
	g.write(pick(g, " word", " 1", " 0755", " 1.10", " yes", " ~", "", " a:b c#d", " 'it''s'", ` "a\tb \u00e9"`, ` ""`, " -x", " :a:b", " 港🚢",
		" wrapped\n"+in+"line", " 'wrapped\n\n"+in+"line'", " \"joined \\\n"+in+"line\"", "\n"+in+"# why\n"+in+"below"))
	g.write(g.comment() + "\n")
}

func (g *generator) flow(column, depth int) string {
	if depth == 0 {
		return pick(g, "word", "1", `"two, three"`, "'x'", "a:b", "null")
	}
	brackets := pick(g, "[]", "{}")
	in := "\n" + spaces(column+2)
	layout := pick(g, [3]string{"", ", ", ""}, [3]string{" ", ",  ", " "}, [3]string{in, "," + in, "," + in}, [3]string{" # open" + in, ", # note" + in + "# above" + in, " # last" + in})
	var entries []string
	for _, key := range []string{"a: ", `"b": `, "c: "}[:pick(g, 0, 1, 2, 3)] {
		if brackets == "[]" {
			key = ""
		}
		entries = append(entries, key+g.flow(column+2, pick(g, 0, depth-1)))
	}
	if len(entries) == 0 {
		return brackets
	}
	return brackets[:1] + layout[0] + strings.Join(entries, layout[1]) + layout[2] + brackets[1:]
}

// Damage makes up to three small random changes, after which text may or may not be YAML.
func Damage(t *rapid.T, text string) string {
	pieces := []string{"", " ", "\n", "\t", "\r", ":", ": ", "- ", "-", "#", " #", "'", `"`, `\`, "[", "]", "{", "}", ",", "?", "|", ">", "&a ", "*a", "---", "...", "%", "\u2028", "\x00"}
	for range rapid.IntRange(0, 3).Draw(t, "changes") {
		// rapid favours small numbers, and the product spreads them over the text.
		at := rapid.IntRange(0, 1<<20).Draw(t, "at") * 7919 % (len(text) + 1)
		end := min(at+rapid.IntRange(0, 2).Draw(t, "cut"), len(text))
		text = text[:at] + rapid.SampledFrom(pieces).Draw(t, "piece") + text[end:]
	}
	return text
}

// Seeds are fuzzing seeds.
func Seeds(options Options) []string {
	seeds := make([]string, 40)
	for i := range seeds {
		seeds[i] = rapid.Custom(func(t *rapid.T) string { return Manifests(t, options) }).Example(i)
	}
	return seeds
}
