package service_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/krmd/krmd/service"
)

func TestToscaTemplateErrors(t *testing.T) {
	const nodes = "\ntopology_template:\n  node_templates:\n    "
	web := func(body string) string { return nodes + "web: {type: WebServer, " + body + "}" }
	create := func(operation string) string { return web("interfaces: {Standard: {create: " + operation + "}}") }
	// The two types of app merge their implementations across files.
	layered := func(base string) string {
		return "\nimports: [base.yaml]\nnode_types: {App: {derived_from: Base, interfaces: {Standard: {create: {implementation: {timeout: 1}}}}}}" +
			nodes + "app: {type: App}\n=== base.yaml\nnode_types:\n  Base:\n    interfaces:\n      Standard:\n        create:\n          implementation:\n            " + base
	}
	const inBase = " base.yaml:7: node app: operation Standard.create: "
	for _, c := range [][2]string{
		{"0", "INVALID_TEMPLATE main.yaml:1: tosca_definitions_version must be one of"},
		{"\nimports: [a.yaml]\n=== a.yaml\nx: 1\ny: [hunter2", "INVALID_TEMPLATE a.yaml:2: invalid YAML"},
		{"\nimports: ['https://me:hunter2@example.com/a.yaml']", `INVALID_TEMPLATE main.yaml:2: the import "https://example.com/a.yaml" is not among the files`},
		{"\nnode_types:\n  A: {derived_from: A}", `INVALID_TEMPLATE main.yaml:3: the node type "A" derives from itself`},
		{"\nimports: [b.yaml]\ninterface_types: {A: {derived_from: B}}\n=== b.yaml\ninterface_types: {B: {derived_from: A}}", `INVALID_TEMPLATE main.yaml:3: the interface type "A" derives from itself`},
		{"\nnode_types: {A: {derived_from: B}}" + nodes + "a: {type: A}", `INVALID_TEMPLATE main.yaml:2: node a: the node type "A" derives from "B", which is unknown`},
		{nodes + "a: {copy: b}\n    b: {copy: a}", "INVALID_TEMPLATE main.yaml:5: node b copies itself, by way of a"},
		{nodes + "a: {copy: b}", `INVALID_TEMPLATE main.yaml:4: node a copies "b", which is unknown`},
		{nodes + "a: {type: Root}\n    b: {copy: a, type: Rot}", `INVALID_TEMPLATE main.yaml:5: node b: the node type "Rot" is unknown`},
		{nodes + "a: {type: Root}\n    a: {type: Root}", `INVALID_TEMPLATE main.yaml:5: node_templates has "a" twice`},
		{"\ntopology_template: {relationship_templates: {r: {copy: r}}}", "INVALID_TEMPLATE main.yaml:2: relationship r copies itself"},
		{"\ntopology_template: {policies: helm}", "INVALID_TEMPLATE main.yaml:2: policies is a string"},
		{"\ntopology_template: {groups: [all]}", "INVALID_TEMPLATE main.yaml:2: an entry of groups is a string"},
		{"\ntopology_template: {policies: [p: {type: Plugin}, p: {type: Plugin}]}", "INVALID_TEMPLATE main.yaml:2: the plugin p is declared twice"},
		{"\ntopology_template: {policies: [p: {type: Plugin, properties: {version: [1]}}]}", "INVALID_TEMPLATE main.yaml:2: policy p: version is a list"},
		{web("requirements: [host]"), "INVALID_TEMPLATE main.yaml:4: node web: an entry of requirements is a string"},
		{web("requirements: [host: [vm]]"), "INVALID_TEMPLATE main.yaml:4: node web: requirement host: a list stands where"},
		{web("requirements: [host: vm]"), `INVALID_TEMPLATE main.yaml:4: node web: requirement host: "vm" is neither a node template nor a node type`},
		{web("interfaces: {Extra: {}}"), `INVALID_TEMPLATE main.yaml:4: node web: no type declares the interface "Extra"`},
		{web("interfaces: {Standard: {make: a.sh}}"), "INVALID_TEMPLATE main.yaml:4: node web: operation Standard.make: no type declares this operation"},
		{toscaFiltered("{properties: zone}"), "INVALID_TEMPLATE main.yaml:20: node app: requirement host: properties of node_filter is a string"},
		{toscaFiltered("{properties: [zone: {is: hunter2}]}"), `INVALID_TEMPLATE main.yaml:20: node app: requirement host: node_filter has an unknown operator "is"`},
		{toscaFiltered("{properties: [zone: {valid_values: hunter2}]}"), "INVALID_TEMPLATE main.yaml:20: node app: requirement host: valid_values needs a list"},
		{toscaFiltered("{properties: [zone: {pattern: '[hunter2'}]}"), "INVALID_TEMPLATE main.yaml:20: node app: requirement host: pattern is not"},
		{toscaFiltered("{properties: [zone: {pattern: 'a)|(?:b'}]}"), "INVALID_TEMPLATE main.yaml:20: node app: requirement host: pattern is not"},
		{toscaFiltered("{properties: [zone: {pattern: '" + strings.Repeat(".{0,1000}", 450) + "'}]}"), "INVALID_TEMPLATE main.yaml:20: node app: requirement host: in pattern, a regular expression is too large"},
		{create("{inputs: {a: {b: 1, b: 2}}}"), `INVALID_OPERATION main.yaml:4: node web: operation Standard.create: inputs has the key "b" twice`},
		{create("{inputs: {a: [.nan]}}"), "INVALID_OPERATION main.yaml:4: node web: operation Standard.create: inputs holds infinity or NaN"},
		{layered("primary: chef > hunter2"), "UNKNOWN_PLUGIN" + inBase + `the plugin "chef" is not declared`},
		{layered("{primary: a.sh, dependencies: [a > hunter2, a.b > 1]}"), "INVALID_OPERATION" + inBase + "dependency 1 sets a key"},
		{layered("{primary: a.sh, operation_host: SOURCE}"), "INVALID_OPERATION" + inBase + "operation_host must be SELF, HOST or ORCHESTRATOR for a node"},
	} {
		request := toscaRequest(c[0])
		request.Entry = "main.yaml"
		_, err := service.New(service.Limits{}).ParseTemplate(t.Context(), request)
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, c[1]) {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

// toscaRepeat writes format count times, with $N counting from 1 and $P from 0.
func toscaRepeat(count int, format string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("$N", fmt.Sprint(i+1), "$P", fmt.Sprint(i)).Replace(format))
	}
	return text.String()
}

func TestToscaTemplateLimits(t *testing.T) {
	const imported = "\nimports: [a.yaml]\n=== a.yaml\n"
	for _, c := range []struct {
		limit       string
		under, over int
		text        func(size int) string
	}{
		{"max-depth", 19, 20, func(n int) string { return imported + "x: " + strings.Repeat("[", n) + strings.Repeat("]", n) }},
		{"max-depth", 20, 21, func(n int) string { return toscaRepeat(n, "\nimports: [f$N]\n=== f$N") }},
		{"max-depth", 18, 19, func(n int) string { return "\nnode_types:\n  T0: {}" + toscaRepeat(n, "\n  T$N: {derived_from: T$P}") }},
		{"max-alias-nodes", 50, 51, func(n int) string {
			aliases := "a: &a 1\nb: [" + strings.Repeat("*a, ", n) + "]"
			return "\n" + aliases + imported + aliases
		}},
		{"max-result-bytes", 10, 30, func(n int) string { return toscaProbe + toscaRepeat(n, "\n    p$N: {type: Probe}") }},
	} {
		svc := service.New(service.Limits{Depth: 20, AliasNodes: 100, ResultBytes: 10_000})
		if _, err := svc.ParseTemplate(t.Context(), toscaRequest(c.text(c.under))); err != nil {
			t.Errorf("%s at %d: %v", c.limit, c.under, err)
		}
		_, err := svc.ParseTemplate(t.Context(), toscaRequest(c.text(c.over)))
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, "LIMIT_EXCEEDED") || !strings.Contains(got, c.limit) {
			t.Errorf("%s at %d: %s", c.limit, c.over, got)
		}
	}
}

func TestToscaFilterRefusesWhatAliasesInflate(t *testing.T) {
	text := "\nbig: &big {concat: [" + strings.Repeat("x", 60_000) + "]}" + toscaFiltered("{properties: [zone: {valid_values: [*big, *big]}]}")
	_, err := service.New(service.Limits{}).ParseTemplate(t.Context(), toscaRequest(text))
	if got := toscaRefusal(t, err); !strings.HasSuffix(got, "a value in node_filter is larger than 65536 bytes") {
		t.Error(got)
	}
}

func TestToscaTemplateStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := service.New(service.Limits{}).ParseTemplate(ctx, toscaRequest(toscaProbe)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestToscaCollectTemplate(t *testing.T) {
	files := toscaRequest("\nimports: [lib/a.yaml, aria-1.0]\n=== lib/a.yaml\nimports: [b.yaml, ../main.yaml]\n=== lib/b.yaml\n=== b.yaml").GetFiles()
	collected, err := service.New(service.Limits{}).CollectTemplate(t.Context(), "main.yaml", func(name string) (string, bool) {
		text, found := files[name]
		return text, found
	})
	delete(files, "b.yaml")
	if err != nil || !maps.Equal(collected, files) {
		t.Errorf("got %q, %v; want %q", collected, err, files)
	}
}

func TestToscaTemplateTakesAnyShape(t *testing.T) {
	texts := []string{toscaFiltered("{properties: [cores: {in_range: [1, 3]}, zone: [pattern: e.*]], capabilities: [os: {properties: [type: linux]}]}")}
	for _, c := range toscaTemplates() {
		texts = append(texts, c.text)
	}
	svc, located := service.New(service.Limits{}), regexp.MustCompile(`^(INVALID_TEMPLATE|INVALID_OPERATION|UNKNOWN_PLUGIN) \S+\.yaml:\d+: `)
	for _, text := range texts {
		request := toscaRequest(text)
		for _, mutated := range toscaMutations(t, request.GetFiles()["main.yaml"]) {
			request.Files["main.yaml"] = mutated
			response, err := svc.ParseTemplate(t.Context(), request)
			if err != nil && !located.MatchString(toscaRefusal(t, err)) {
				t.Fatalf("%s: %v", mutated, err)
			}
			if strings.Contains(strings.Join(response.GetWarnings(), ""), toscaSecret) {
				t.Fatalf("%s: a warning shows a value: %q", mutated, response.GetWarnings())
			}
		}
	}
}

// BenchmarkParseTemplate has half the nodes as machines, and half as applications that find theirs in three ways.
func BenchmarkParseTemplate(b *testing.B) {
	const interfaces = "interfaces: {Standard: {create: {implementation: {primary: up.sh, dependencies: [lib.sh, ssh.user > ops]}}}}"
	const machine = "\n    vm$N: {type: VM, properties: {slot: $N}}"
	for _, shape := range []struct{ name, types, nodes string }{
		{"named", "", machine + "\n    app$N: {copy: app0, requirements: [host: vm$N, dependency: app$P]}"},
		{"filtered", "", machine + "\n    app$N: {type: App, requirements: [host: {node_filter: {properties: [slot: $N]}}]}"},
		{"typed", "\n  VM$N: {derived_from: VM}\n  App$N: {derived_from: App, requirements: [host: {capability: Container, node: VM$N}]}",
			"\n    vm$N: {type: VM$N}\n    app$N: {type: App$N, requirements: [dependency: Compute]}"},
	} {
		for _, nodes := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, nodes), func(b *testing.B) {
				request := toscaRequest("\nnode_types:\n  VM: {derived_from: Compute, " + interfaces + "}\n  App: {derived_from: WebServer, " + interfaces + "}" +
					toscaRepeat(nodes/2, shape.types) + "\ntopology_template:\n  node_templates:\n    app0: {type: App}" + toscaRepeat(nodes/2, shape.nodes))
				svc := service.New(service.Limits{})
				b.ReportAllocs()
				for b.Loop() {
					response, err := svc.ParseTemplate(b.Context(), request)
					if err != nil || response.GetOperations()[nodes].GetTask().GetHost() != fmt.Sprint("vm", nodes/2) {
						b.Fatal("the last application is not on the last machine: ", err)
					}
				}
			})
		}
	}
}
