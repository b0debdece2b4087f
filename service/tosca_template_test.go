package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// toscaRequest makes main.yaml of its text, from line 2 on. A line "=== name" begins another file.
func toscaRequest(text string) *krmdv1.ParseTemplateRequest {
	files := map[string]string{}
	for file := range strings.SplitSeq("main.yaml\ntosca_definitions_version: tosca_simple_yaml_1_3"+text, "\n=== ") {
		name, content, _ := strings.Cut(file, "\n")
		files[name] = content + "\n"
	}
	return &krmdv1.ParseTemplateRequest{Entry: "./main.yaml", Files: files}
}

// toscaSummary gives a line to each operation, plugin and warning, and leaves out what is empty.
func toscaSummary(response *krmdv1.ParseTemplateResponse) string {
	var lines []string
	for _, op := range response.GetOperations() {
		actor := op.GetActor().GetNode().GetName() + op.GetActor().GetGroup().GetName()
		if r := op.GetActor().GetRelationship(); r != nil {
			actor = r.GetSource() + "-" + r.GetName() + "->" + r.GetTarget()
		}
		line := actor + " " + op.GetInterfaceName() + "." + op.GetOperationName() + " " + op.GetImplementation()
		for _, part := range [][2]string{
			{"by", op.GetPlugin()}, {"on", op.GetTask().GetHost()}, {"needs", strings.Join(op.GetDependencies(), ",")},
			{"set", op.GetConfiguration().GetJson()}, {"with", op.GetInputs().GetJson()}, {"within", fmt.Sprint(op.GetTimeoutSeconds())},
		} {
			if !slices.Contains([]string{"", "{}", "0"}, part[1]) {
				line += " " + part[0] + " " + part[1]
			}
		}
		lines = append(lines, line)
	}
	for _, plugin := range response.GetPlugins() {
		lines = append(lines, fmt.Sprintf("plugin %s %q %t", plugin.GetName(), plugin.GetVersion(), plugin.GetEnabled()))
	}
	return strings.Join(append(lines, response.GetWarnings()...), "\n")
}

// toscaProbe is a node type whose one operation shows its host.
const toscaProbe = `
node_types:
  Probe:
    derived_from: Root
    interfaces: {Standard: {start: p.sh}}
    capabilities: {room: Container}
    requirements: [{in: {capability: Container, occurrences: [0, 2]}}]
topology_template:
  node_templates:`

func toscaTemplates() []struct{ name, text, want string } {
	return []struct{ name, text, want string }{
		{"types merge an implementation by field, and a template replaces it", `
node_types:
  Base:
    derived_from: tosca:Root
    interfaces:
      Standard:
        create: {implementation: {primary: base.sh, dependencies: [a.sh, k > 1], timeout: 9}}
        start: {implementation: {primary: base.sh, dependencies: [a.sh]}}
        stop: stop.sh
  Leaf:
    derived_from: Base
    interfaces:
      Standard:
        create: leaf.sh
        start: {implementation: {dependencies: [b.sh]}}
topology_template:
  node_templates:
    plain: {type: Leaf}
    own:
      type: Leaf
      interfaces: {Standard: {create: own.sh, start: {inputs: {a: 1}}, stop: ""}}`, `
plain Standard.create leaf.sh needs a.sh set {"k":"1"} within 9
plain Standard.start base.sh needs b.sh
plain Standard.stop stop.sh
own Standard.create own.sh
own Standard.start base.sh needs b.sh with {"a":1}`},

		{"inputs are definitions on types and values on templates", `
interface_types:
  Care:
    inputs: {a: {type: string, default: interface type}}
    check:
      inputs:
        b: {type: string, default: unused, value: fixed}
        c: {type: string, default: operation}
        d: {type: string}
        e: {metadata: {unit: s}}
node_types:
  App: {interfaces: {Upkeep: {type: Care, check: check.sh}}}
topology_template:
  node_templates:
    app:
      type: App
      interfaces:
        Upkeep:
          inputs: {c: template, f: {default: 1}}
          check: {inputs: {g: {get_input: x}}}`, `
app Upkeep.check check.sh with {"a":"interface type","c":"operation","f":{"default":1},"b":"fixed","g":{"get_input":"x"}}`},

		{"a relationship has five layers, and its edge follows the interface's type", `
interface_types:
  Wiring: {derived_from: Configure, add_source: {inputs: {a: {default: 1}, b: {default: 1}}}}
  Audit: {add_source: audit.sh}
relationship_types:
  Uses:
    derived_from: ConnectsTo
    interfaces:
      Wire: {type: Wiring, add_source: {implementation: wire.sh, inputs: {b: {default: 2}, c: {default: 2}}}}
      Configure: {type: Audit}
node_types:
  App:
    derived_from: SoftwareComponent
    requirements:
    - db:
        capability: Node
        relationship: {type: Uses, interfaces: {Wire: {add_source: {inputs: {c: {default: 3}, d: {default: 3}}}}}}
topology_template:
  relationship_templates:
    first: {type: Uses, interfaces: {Wire: {add_source: {inputs: {d: 4, e: 4}}}}}
    second: {copy: first}
  node_templates:
    near: {type: Compute}
    far: {type: Compute}
    app:
      type: App
      requirements:
      - host: near
      - db: {node: far, relationship: {type: second, interfaces: {Wire: {add_source: {inputs: {e: 5}}}}}}`, `
app-db->far Configure.add_source audit.sh on near
app-db->far Wire.add_source wire.sh on far set {"edge":"target"} with {"a":1,"b":2,"c":3,"d":4,"e":5}`},

		{"copies merge mappings, replace lists and may form chains", `
topology_template:
  node_templates:
    third: {copy: second, requirements: [host: b]}
    second:
      copy: first
      interfaces: {Standard: {create: {implementation: {dependencies: [z.sh]}, inputs: {m: {q: 2}}}}}
    first:
      type: WebServer
      requirements: [host: a]
      interfaces: {Standard: {create: {implementation: {primary: c.sh, dependencies: [x.sh]}, inputs: {m: {p: 1}}}}}
    a: {type: Compute}
    b: {copy: a}`, `
third Standard.create c.sh on b needs z.sh with {"m":{"p":1,"q":2}}
second Standard.create c.sh on a needs z.sh with {"m":{"p":1,"q":2}}
first Standard.create c.sh on a needs x.sh with {"m":{"p":1}}`},

		{"the 1.3 grammar", `
interface_types:
  Backup:
    version: 2
    metadata: {owner: ops}
    operations: {save: ~}
    notifications: {done: {implementation: done.sh}}
node_types:
  Disk: {derived_from: tosca.nodes.Storage.BlockStorage, interfaces: {Backup: {type: Backup}}}
topology_template:
  node_templates:
    vm:
      type: Compute
      requirements: [local_storage: disk]
      interfaces:
        Standard:
          start: flat.sh
          operations:
            create: {implementation: {primary: {file: a > b.sh}, operation_host: ORCHESTRATOR}}
    disk:
      type: Disk
      interfaces:
        Backup:
          notifications: {done: other.sh}
          operations:
            save:
              implementation: {primary: save.sh, dependencies: [{file: k > v}], timeout: 60}
              outputs: {size: [SELF, size]}`, `
vm Standard.create a > b.sh
vm Standard.start flat.sh on vm
disk Backup.save save.sh needs k > v within 60`},

		{"plugins and groups", `
imports: [aria-1.0]
policy_types:
  Pinned: {derived_from: aria:Plugin, properties: {version: {default: 2.0}}}
topology_template:
  groups:
    all: {type: Root, interfaces: {Standard: {stop: chef > halt}}}
  policies:
  - helm: {type: aria.Plugin, properties: {version: 1.10}}
  - chef: {type: Pinned, properties: {enabled: false}}
  - juju: {type: Plugin, properties: {enabled: {get_input: juju}}}
  - grow: {type: Scaling}`, `
all Standard.stop halt by chef
plugin helm "1.10" true
plugin chef "2.0" false
plugin juju "" true
policy juju: enabled is ignored, since it depends on a function
group all: operation Standard.stop: the plugin "chef" is disabled`},

		{"imports in every form, in a cycle, and under prefixes", `
imports:
- named: lib/a.yaml
- {file: lib/b.yaml, namespace_prefix: b}
- {file: aria-1.0, namespace_prefix: x}
topology_template:
  policies: {helm: {type: x:Plugin}}
  node_templates: {one: {type: App}, two: {type: b:App}, three: {type: b:c:b:c:App}, four: {type: Compute}}
=== lib/a.yaml
imports: [../main.yaml, "https://example.com/t/c.yaml"]
node_types: {App: {derived_from: Remote}}
=== https://example.com/t/c.yaml
node_types:
  Remote: {interfaces: {Standard: {start: remote.sh}}}
  Compute: {interfaces: {Standard: {start: mine.sh}}}
=== lib/b.yaml
imports: [{file: c.yaml, namespace_prefix: c}]
node_types: {App: {interfaces: {Standard: {start: b.sh}}}}
=== lib/c.yaml
imports: [{file: ./b.yaml, namespace_prefix: b}]
node_types: {App: {interfaces: {Standard: {start: c.sh}}}}`, `
one Standard.start remote.sh
two Standard.start b.sh
three Standard.start c.sh
four Standard.start mine.sh
plugin helm "" true`},

		{"implicit requirements follow the last definition and valid_source_types", `
node_types:
  Site: {derived_from: WebApplication, interfaces: {Standard: {start: s.sh}}}
  Box: {derived_from: Container.Application, interfaces: {Standard: {start: b.sh}}}
  Tool: {derived_from: SoftwareComponent, interfaces: {Standard: {start: t.sh}}}
  Pinned: {derived_from: Tool, requirements: [host: {capability: Container, node: b}]}
  Loose: {derived_from: Tool, requirements: [host: {capability: Container, occurrences: [0, 1]}]}
  Store: {derived_from: Database, interfaces: {Standard: {start: d.sh}}}
topology_template:
  node_templates:
    a: {type: Compute}
    b: {type: Compute}
    nginx: {type: WebServer, requirements: [host: b]}
    docker: {type: Container.Runtime, requirements: [host: b]}
    site: {type: Site}
    box: {type: Box}
    tool: {type: Tool}
    pinned: {type: Pinned}
    loose: {type: Loose}
    store: {type: Store}`, `
site Standard.start s.sh on b
box Standard.start b.sh on b
tool Standard.start t.sh on a
pinned Standard.start t.sh on b
loose Standard.start t.sh
store Standard.start d.sh
node tool: requirement host: several templates fit; the first, a, is taken
node store: requirement host: no template fits, so it is left unfilled`},

		{"a host comes from a container first, and then from a dependent", toscaProbe + `
    a: {type: Compute}
    b: {type: Compute, requirements: [dependency: hosted, dependency: needed]}
    hosted: {type: Probe, requirements: [in: a]}
    needed: {type: Probe}
    needy: {type: Probe, requirements: [dependency: a]}
    riding: {type: Probe, requirements: [dependency: {node: a, relationship: HostedOn}]}`, `
hosted Standard.start p.sh on a
needed Standard.start p.sh on b
needy Standard.start p.sh
riding Standard.start p.sh on a`},

		{"host cycles end, and each node has its own way out", toscaProbe + `
    a: {type: Compute}
    b: {type: Compute}
    self: {type: Probe, requirements: [in: self]}
    p: {type: Probe, requirements: [in: q, in: a]}
    q: {type: Probe, requirements: [in: p, in: b]}
    r: {type: Probe, requirements: [in: s]}
    s: {type: Probe, requirements: [in: r]}`, `
self Standard.start p.sh
p Standard.start p.sh on b
q Standard.start p.sh on a
r Standard.start p.sh
s Standard.start p.sh`},
	}
}

func TestToscaTemplates(t *testing.T) {
	anchors := struct{ name, text, want string }{"anchors and merge keys", `
dsl_definitions:
  - &script {primary: a.sh, dependencies: [k > 1]}
  - &vm {type: Compute, interfaces: {Standard: {create: {implementation: *script}}}}
topology_template:
  node_templates:
    z: *vm
    a: {copy: z, interfaces: {Standard: {create: {implementation: {<<: *script, primary: b.sh}}}}}`, `
z Standard.create a.sh on z set {"k":"1"}
a Standard.create b.sh on a set {"k":"1"}`}
	for _, c := range append(toscaTemplates(), anchors) {
		t.Run(c.name, func(t *testing.T) {
			response, err := service.New(service.Limits{}).ParseTemplate(t.Context(), toscaRequest(c.text))
			if got := toscaSummary(response); err != nil || got != c.want[1:] {
				t.Errorf("got %v\n%s\nwant%s", err, got, c.want)
			}
		})
	}
}

func toscaFiltered(filter string) string {
	return `
node_types:
  VM:
    derived_from: Compute
    properties: {zone: {type: string, default: west}}
    capabilities: {os: {properties: {type: {default: bsd}}}}
topology_template:
  node_templates:
    small:
      type: VM
      properties: {zone: east, cores: 2, release: 1.9.3, tags: [a], owner: {get_input: o}}
      capabilities: {host: {properties: {mem_size: 512 MB}}, os: {properties: {type: linux}}}
    large:
      type: VM
      properties: {cores: 16, release: 1.10.0, tags: [a, b], owner: {concat: [o, ps]}}
      capabilities: {host: {properties: {mem_size: 4 GiB}}}
    app:
      type: WebServer
      interfaces: {Standard: {start: s.sh}}
      requirements: [host: {node_filter: ` + filter + `}]`
}

func TestToscaNodeFilters(t *testing.T) {
	const several = "small\nnode app: requirement host: several templates fit; the first, small, is taken"
	const none = "\nnode app: requirement host: no template fits, so it is left unfilled"
	for filter, want := range map[string]string{
		"properties: [zone: west]":                                          "large",
		"properties: {zone: {equal: {concat: [we, st]}}}":                   "large",
		"properties: [zone: {concat: [we, st]}]":                            "large",
		"properties: [owner: ops]":                                          "large",
		"properties: [zone: {valid_values: [north, west]}]":                 "large",
		"properties: [zone: {pattern: 'w.*'}]":                              "large",
		"properties: [zone: {pattern: es}]":                                 none,
		"properties: [cores: 16.0]":                                         "large",
		"properties: [cores: {greater_than: 2}]":                            "large",
		"properties: [cores: {greater_or_equal: 2}]":                        several,
		"properties: [cores: {less_than: 16}]":                              "small",
		"properties: [cores: [greater_than: 2, less_or_equal: 15]]":         none,
		"properties: [cores: {in_range: [3, UNBOUNDED]}]":                   "large",
		"properties: [cores: {in_range: [2, 16]}]":                          several,
		"properties: [release: {greater_than: 1.9.10}]":                     "large",
		"properties: [tags: [a, b]]":                                        "large",
		"properties: [tags: {length: 1}]":                                   "small",
		"properties: [tags: {min_length: 2}, zone: {max_length: 4}]":        "large",
		"properties: [missing: {less_than: 1}]":                             none,
		"capabilities: [os: {properties: [type: bsd]}]":                     "large",
		"capabilities: [OperatingSystem: {properties: [type: linux]}]":      "small",
		"capabilities: [host: {properties: [mem_size: 4096 MiB]}]":          "large",
		"capabilities: [host: {properties: [mem_size: {less_than: 1 GB}]}]": "small",
		"capabilities: [host: {properties: [mem_size: {less_than: 9 h}]}]":  none,
		"properties: [zone: {get_input: z}, cores: 16]": "large\n" +
			"node app: requirement host: a test of zone is skipped, since it depends on a function or a schema",
	} {
		response, err := service.New(service.Limits{}).ParseTemplate(t.Context(), toscaRequest(toscaFiltered("{"+filter+"}")))
		got := strings.TrimPrefix(strings.TrimPrefix(toscaSummary(response), "app Standard.start s.sh"), " on ")
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", filter, got, err, want)
		}
	}
}
