package service_test

import (
	"strings"
	"testing"

	"github.com/krmd/krmd/service"
)

func TestToscaAsWrittenToday(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"an empty list says nothing wherever a mapping could stand", `
capability_types: []
interface_types:
  Care: {inputs: [], operations: [], check: []}
node_types:
  Bare: []
  App:
    interfaces:
      Care: {type: Care, inputs: {a: 1}}
      Standard: {create: kept.sh, start: [], stop: kept.sh}
topology_template:
  node_templates:
    bare: {type: Bare, interfaces: []}
    app:
      type: App
      requirements: [dependency: {node: bare, relationship: [], node_filter: []}]
      interfaces:
        Care: {inputs: [], check: {implementation: check.sh, inputs: []}}
        Standard: {create: [], configure: [], stop: {implementation: []}}
    other: {type: App, interfaces: {Standard: []}}`, `
app Standard.create kept.sh
app Standard.stop kept.sh
app Care.check check.sh with {"a":1}
other Standard.create kept.sh
other Standard.stop kept.sh`},

		{"the name of an artifact stands for its file", `
imports: [base.yaml]
topology_template:
  policies: [helm: {type: Plugin}]
  node_templates:
    plain: {type: App}
    own:
      type: App
      artifacts:
      - setup: own/a > b.sh
      - lib: {description: refined}
      - unused: {type: File}
      interfaces: {Standard: {start: helm > setup, stop: {implementation: {primary: {file: setup}}}}}
      requirements:
      - dependency: {node: plain, relationship: {interfaces: {Configure: {add_target: setup}}}}
    copied: {copy: plain, artifacts: {lib: copied/lib.sh}}
  groups:
    all: {type: Root, interfaces: {Standard: {create: lib}}}
=== base.yaml
node_types:
  Base:
    artifacts: {setup: base/setup.sh, lib: {type: Bash, file: base/lib.sh}}
    interfaces: {Standard: {create: {implementation: {primary: setup, dependencies: [lib, other.sh, k > lib]}}}}
  App: {derived_from: Base, artifacts: {setup: {file: app/setup.sh}}}`, `
plain Standard.create app/setup.sh needs base/lib.sh,other.sh set {"k":"lib"}
own Standard.create own/a > b.sh needs base/lib.sh,other.sh set {"k":"lib"}
own Standard.start setup by helm
own Standard.stop setup
own-dependency->plain Configure.add_target own/a > b.sh set {"edge":"source"}
copied Standard.create app/setup.sh needs copied/lib.sh,other.sh set {"k":"lib"}
all Standard.create lib
plugin helm "" true`},

		{"the types of 1.3 fill requirements", `
node_types:
  Disk: {derived_from: tosca:Abstract.Storage, capabilities: {space: tosca.capabilities.Storage, net: Network}}
  App:
    derived_from: Container.Application
    requirements:
    - machine: {node: tosca.nodes.Abstract.Compute, relationship: Noted}
    - bucket: {node: AbstractStorage, capability: Endpoint, relationship: Noted}
relationship_types:
  Noted: {interfaces: {Configure: {add_target: note.sh}}}
topology_template:
  node_templates:
    vm: {type: Compute}
    disk: {type: Disk}
    bucket: {type: tosca.nodes.Storage.ObjectStorage}
    app: {type: App, requirements: [host: vm, storage: {relationship: Noted}]}`, `
app-storage->disk Configure.add_target note.sh on vm set {"edge":"source"}
app-machine->vm Configure.add_target note.sh on vm set {"edge":"source"}
app-bucket->bucket Configure.add_target note.sh on vm set {"edge":"source"}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			response, err := service.New(service.Limits{}).ParseTemplate(t.Context(), toscaRequest(c.text))
			if got := toscaSummary(response); err != nil || got != c.want[1:] {
				t.Errorf("got %v\n%s\nwant%s", err, got, c.want)
			}
		})
	}
}

func TestToscaRefusesBadArtifactsAndVersion2(t *testing.T) {
	naming := func(artifacts string) string {
		return "\nimports: [base.yaml]\ntopology_template: {node_templates: {a: {type: A, interfaces: {Standard: {create: setup}}}}}" +
			"\n=== base.yaml\nnode_types:\n  A:\n    artifacts: " + artifacts
	}
	const place = "INVALID_TEMPLATE base.yaml:3: node a: operation Standard.create: "
	for text, want := range map[string]string{
		naming("{setup: {type: Bash}}"):                 place + `the artifact "setup" has no file`,
		naming("{setup: {file: {get_input: hunter2}}}"): place + `the file of the artifact "setup" must be a string`,
		naming("{setup: ''}"):                           place + `the file of the artifact "setup" must be a string`,
		naming("[setup: a.sh, setup: b.sh]"):            place + `the artifact "setup" is defined twice`,

		"\nimports: [a.yaml]\n=== a.yaml\ntosca_definitions_version: tosca_2_0\nnode_types: 5": "INVALID_TEMPLATE a.yaml:1: tosca_definitions_version names TOSCA 2",
	} {
		_, err := service.New(service.Limits{}).ParseTemplate(t.Context(), toscaRequest(text))
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, want) {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestToscaQuantitiesCompareAcrossUnits(t *testing.T) {
	for _, c := range []struct {
		value, test string
		fits        bool
	}{
		{"10 Gbps", "greater_than: 900 Mbps", true},
		{"1 Kibps", "equal: 1024 bps", true},
		{"1 MBps", "equal: 8 Mbps", true},
		{"1 mbps", "equal: 1 MBps", false},
		{"2Tibps", "in_range: [2 Tbps, 3 Tbps]", true},
		{"1 Gbps", "less_than: 9 GB", false},
		{"4.1 Gbps", "equal: 4100 Mbps", true},
		{"4.1 GB", "greater_or_equal: 4100 MB", true},
	} {
		text := toscaProbe + "\n    vm: {type: Compute, properties: {p: " + c.value + "}}" +
			"\n    app: {type: WebServer, requirements: [host: {node_filter: {properties: [p: {" + c.test + "}]}}]}"
		response, err := service.New(service.Limits{}).ParseTemplate(t.Context(), toscaRequest(text))
		if fits := len(response.GetWarnings()) == 0; err != nil || fits != c.fits {
			t.Errorf("%s against %s: got %t, %v", c.value, c.test, fits, err)
		}
	}
}
