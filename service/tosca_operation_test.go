package service_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// toscaSecret stands for a password, which no error or warning may show.
const toscaSecret = "hunter2"

// toscaRefusal returns an error as "REASON message".
func toscaRefusal(t *testing.T, err error) string {
	t.Helper()
	e, ok := errors.AsType[*apierror.Error](err)
	if !ok {
		t.Fatalf("got %v, want an API error", err)
	}
	if strings.Contains(e.Message+e.Path, toscaSecret) {
		t.Errorf("the error shows a value: %s", e.Message)
	}
	return string(e.Reason) + " " + e.Message
}

// toscaMutations returns text with each of its nodes replaced in turn by each kind of value.
func toscaMutations(t *testing.T, text string) (mutations []string) {
	t.Helper()
	root := yaml.MustParse(text)
	var replacements []*yaml.Node
	for _, value := range []string{"null", "7.5", "stray", "[]", "[null, [" + toscaSecret + "]]", "{}", "{type: {name: [" + toscaSecret + "]}}"} {
		replacements = append(replacements, yaml.MustParse("v: " + value).YNode().Content[1])
	}
	var visit func(parent *yaml.Node)
	visit = func(parent *yaml.Node) {
		for i, child := range parent.Content {
			if parent.Kind == yaml.MappingNode && i%2 == 0 {
				continue
			}
			for _, parent.Content[i] = range replacements {
				mutations = append(mutations, root.MustString())
			}
			parent.Content[i] = child
			visit(child)
		}
	}
	visit(root.YNode())
	return mutations
}

// toscaOperation sends a request that is written as YAML.
func toscaOperation(t *testing.T, limits service.Limits, text string) (*krmdv1.ParseOperationResponse, error) {
	t.Helper()
	svc, request := service.New(limits), &krmdv1.ParseOperationRequest{}
	body, err := service.New(service.Limits{}).ToJSON(t.Context(), text)
	if err == nil {
		err = restjson.Unmarshal([]byte(body), request)
	}
	if err != nil {
		t.Fatal(err)
	}
	return svc.ParseOperation(t.Context(), request)
}

func toscaScript(dependencies string) string {
	return "operation: {implementation: {primary: up.sh, dependencies: [" + dependencies + "]}}\n"
}

const (
	toscaOnHost = "interfaceName: Standard\noperationName: start\nactor: {node: {name: web, host: vm}}\n"
	toscaOnEdge = "interfaceName: tosca:Configure\noperationName: add_source\nactor: {relationship: {name: db, sourceHost: near, targetHost: far}}\n"
)

func TestToscaOperationPlans(t *testing.T) {
	const unset = `"use_sudo":null,"hide_output":null,"fabric_env":null}`
	for _, c := range []struct {
		name, request, configuration, host, inputs string
		warnings                                   []string
	}{
		{name: "null is an operation", request: "operation: null\n" + toscaOnHost, configuration: `{}`},
		{name: "a group has no task", request: toscaScript(`a.0 > 1`) + "interfaceName: I\noperationName: o\nactor: {group: {name: g}}", configuration: `{"a":{"0":"1"}}`},
		{
			name: "empty parts of a key", request: toscaScript(`"> x", "a. > z", "k >"`), configuration: `{"":"x","a":{"":"z"},"k":""}`,
			warnings: []string{"the key of dependency 0 has an empty part", "the key of dependency 1 has an empty part"},
		},
		{
			name: "YAML values can be added to", request: toscaScript(`"db > {port: 80}", "db.tls > true", "none >"`) + "yamlValues: true",
			configuration: `{"db":{"port":80,"tls":true},"none":null}`,
		},
		{
			name: "overrides merge deeply and keep null", request: toscaScript(`a.b > 1, a.c > 2, d > 3`) + "configuration: {a: {b: null, e: [5]}, d: {f: 6}}",
			configuration: `{"a":{"b":null,"c":"2","e":[5]},"d":{"f":6}}`,
		},
		{name: "the default edge", request: toscaScript(``) + toscaOnEdge, configuration: `{"edge":"target"}`, host: "far", inputs: `{"script_path":"up.sh",` + unset},
		{
			name: "operation_host beats the default edge", request: "operation: {implementation: {primary: up.sh, operation_host: SOURCE}}\n" + toscaOnEdge,
			configuration: `{"edge":"source"}`, host: "near", inputs: `{"script_path":"up.sh",` + unset,
		},
		{
			name: "an override beats every edge", request: toscaScript(`edge > target`) + toscaOnEdge + "configuration: {edge: source}",
			configuration: `{"edge":"source"}`, host: "near", inputs: `{"script_path":"up.sh",` + unset,
		},
		{
			name: "a plugin has no host and any edge", request: "operation: {implementation: {primary: p > f, dependencies: [edge > up]}, inputs: {a: 1}}\n" + toscaOnEdge,
			configuration: `{"edge":"up"}`, inputs: `{"a":1}`,
		},
		{
			name:    "ssh keys lie under fabric_env",
			request: toscaScript(``) + toscaOnHost + "configuration: {ssh: {user: a, key: null, address: h, warn_only: 'TRUE', hide_output: {b: out, '10': err}}, fabric_env: {user: b}}",
			host:    "vm", inputs: `{"script_path":"up.sh","use_sudo":null,"hide_output":["err","out"],"fabric_env":{"user":"b","host_string":"h","warn_only":true}}`,
		},
		{
			name:    "a top-level null hides the ssh key",
			request: toscaScript(`ssh.use_sudo > true, ssh.user > a`) + toscaOnHost + "configuration: {use_sudo: null, fabric_env: null}\ninputs: {use_sudo: true}",
			host:    "vm", inputs: `{"use_sudo":null,"script_path":"up.sh","hide_output":null,"fabric_env":null}`,
			warnings: []string{"the input use_sudo is replaced by the planned one"},
		},
		{
			name: "process", request: toscaScript(`process.args.10 > c, process.args.9 > b, process.eval_python > yes, ssh > x`) + toscaOnHost,
			host: "vm", inputs: `{"script_path":"up.sh","process":{"args":["b","c"],"eval_python":false},` + unset,
			warnings: []string{"process.eval_python is neither true nor false, and counts as false", "ssh is ignored, since it is not a mapping; set keys such as ssh.user"},
		},
		{
			name: "a mistyped key may hold a password", request: toscaScript(`"ssh > {port: 22, password:hunter2}"`) + toscaOnHost + "yamlValues: true",
			host: "vm", inputs: `{"script_path":"up.sh",` + unset,
			warnings: []string{`the setting "ssh.port" is unknown`, "the setting (not shown) is unknown"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			response, err := toscaOperation(t, service.Limits{}, c.request)
			if err != nil {
				t.Fatal(err)
			}
			op := response.GetOperations()[0]
			if got := op.GetConfiguration().GetJson(); c.configuration != "" && got != c.configuration {
				t.Errorf("configuration %s, want %s", got, c.configuration)
			}
			if host, inputs := op.GetTask().GetHost(), op.GetTask().GetInputs().GetJson(); host != c.host || inputs != c.inputs {
				t.Errorf("task on %q with %s, want on %q with %s", host, inputs, c.host, c.inputs)
			}
			if !slices.Equal(response.GetWarnings(), c.warnings) {
				t.Errorf("warnings %q, want %q", response.GetWarnings(), c.warnings)
			}
		})
	}
}

// toscaStored is a request for the operations under spec.hooks of two resources.
func toscaStored(hooks string) string {
	return `resources:
  path: spec.hooks.*
  resourceList: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: other}}
    ---
    apiVersion: x.io/v1
    kind: App
    metadata: {name: web, namespace: shop}
    spec:
      hooks:
        up: helm > install
        down: ` + hooks + "\n"
}

func TestToscaStoredOperations(t *testing.T) {
	response, err := toscaOperation(t, service.Limits{}, toscaStored(`"helm >"`))
	var got []string
	for _, op := range response.GetOperations() {
		got = append(got, op.GetResource().GetName()+" "+op.GetPlugin()+" "+op.GetImplementation())
	}
	want := []string{"web helm install", "web helm ", "App shop/web: nothing follows the plugin's name"}
	got = append(got, response.GetWarnings()...)
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestToscaOperationErrors(t *testing.T) {
	for request, want := range map[string]string{
		"yamlValues: true":                                  "INVALID_REQUEST give operation or resources",
		"operation: a\ninputs: [hunter2]":                   "INVALID_REQUEST inputs is a list",
		"operation: a\nactor: {}":                           "INVALID_REQUEST actor needs one of",
		"operation: [a]":                                    "INVALID_OPERATION the implementation is a list",
		"operation: {input: {}}":                            `INVALID_OPERATION the operation has an unknown key "input"`,
		"operation: {implementation: {timeout: -1}}":        "INVALID_OPERATION timeout must be a whole number",
		"operation: {implementation: {pw > hunter2}}":       "INVALID_OPERATION implementation has an unknown key (not shown)",
		"operation: chef > x\ndeclaredPlugins: {}":          `UNKNOWN_PLUGIN the plugin "chef" is not declared`,
		"operation: sql -phunter2 > x\ndeclaredPlugins: {}": "UNKNOWN_PLUGIN the plugin that it names is not declared",

		toscaScript(`a > hunter2, a > hunter2`):                "INVALID_OPERATION dependency 1 repeats dependency 0",
		toscaScript(`a > hunter2, a.b > 1`):                    "INVALID_OPERATION dependency 1 sets a key under one that already has a value",
		toscaScript(`"a > [hunter2"`) + "yamlValues: true":     "INVALID_OPERATION the value of dependency 0 is not YAML",
		toscaScript(`a > .inf`) + "yamlValues: true":           "INVALID_OPERATION the value of dependency 0 is not YAML",
		toscaScript(`edge > hunter2`) + toscaOnEdge:            "INVALID_OPERATION edge must be source or target",
		toscaScript(strings.Repeat("a.", 256) + "a > 1"):       "LIMIT_EXCEEDED the nesting is deeper than 256",
		toscaScript("a > " + strings.Repeat("x", 2000)):        "LIMIT_EXCEEDED the result is larger than 2000",
		toscaStored(`{implementation: {timeout: hunter2}}`):    "INVALID_OPERATION line 9: App shop/web: spec.hooks.*: timeout must be",
		toscaStored(`{inputs: {a: {b: hunter2, b: hunter2}}}`): `INVALID_OPERATION line 9: App shop/web: spec.hooks.*: inputs has the key "b" twice`,
	} {
		_, err := toscaOperation(t, service.Limits{ResultBytes: 2000}, request)
		if got := toscaRefusal(t, err); !strings.HasPrefix(got, want) {
			t.Errorf("%.200s\ngot  %s\nwant %s", request, got, want)
		}
	}
}

func TestToscaOperationTakesAnyShape(t *testing.T) {
	const operation = `
description: d
inputs: {a: [1]}
implementation:
  primary: {file: up.sh}
  dependencies: [ssh.password > hunter2, process.args.1 > a, {file: lib.sh}]
  timeout: 5
  operation_host: TARGET
`
	const overrides = "ssh: {use_sudo: true, hide_output: {a: b}, warn_only: true}\nprocess: {args: {1: a}, eval_python: true}\nfabric_env: {user: a}\nedge: source"
	indent := func(key, text string) string { return key + ":\n  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }
	var requests []string
	for _, mutated := range toscaMutations(t, operation) {
		requests = append(requests, indent("operation", mutated))
	}
	for _, mutated := range toscaMutations(t, overrides) {
		requests = append(requests, indent("operation", operation)+indent("configuration", mutated))
	}
	for _, request := range requests {
		response, err := toscaOperation(t, service.Limits{}, request+toscaOnEdge)
		if err != nil && !strings.HasPrefix(toscaRefusal(t, err), "INVALID_OPERATION") {
			t.Errorf("%s: %v", request, err)
		}
		if strings.Contains(strings.Join(response.GetWarnings(), ""), toscaSecret) {
			t.Errorf("%s: a warning shows a value: %q", request, response.GetWarnings())
		}
	}
}
