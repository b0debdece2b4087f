package tosca

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	runLocally = "aria.orchestrator.execution_plugin.operations.run_script_locally"
	runWithSSH = "aria.orchestrator.execution_plugin.operations.run_script_with_ssh"
)

// task returns the plan of an operation, or nil if it needs none.
func (p *planner) task(op *krmdv1.Operation, given implementation, configuration, inputs *yaml.Node) (*krmdv1.Task, error) {
	node, relationship := op.GetActor().GetNode(), op.GetActor().GetRelationship()
	if given == nil {
		return nil, nil
	}
	role, name, fitting := "node", node.GetName(), []string{"SELF", "HOST"}
	if relationship != nil {
		role, name, fitting = "relationship", relationship.GetName(), []string{"SOURCE", "TARGET"}
	} else if node == nil {
		return nil, nil
	}
	host := given.field("operation_host")
	where := tree.Text(host.Node)
	if where != "" && where != "ORCHESTRATOR" && !slices.Contains(fitting, where) {
		return nil, host.locate(invalid(host.Node, "operation_host must be %s or ORCHESTRATOR for a %s", strings.Join(fitting, ", "), role))
	}
	if op.GetImplementation() == "" {
		return nil, nil
	}
	task := &krmdv1.Task{Name: op.GetInterfaceName() + ":" + op.GetOperationName() + "@" + role + ":" + name, Function: op.GetImplementation()}
	if op.GetPlugin() == "" {
		switch edge := tree.Get(configuration, edgeKey); {
		case node != nil:
			task.Host = node.GetHost()
		case edge == nil || tree.Text(edge) == sourceEdge:
			task.Host = relationship.GetSourceHost()
		case tree.Text(edge) == targetEdge:
			task.Host = relationship.GetTargetHost()
		default:
			return nil, given.field("dependencies").locate(apierror.Newf(apierror.InvalidOperation, "edge must be source or target"))
		}
		if where == "ORCHESTRATOR" {
			task.Host = ""
		}
		inputs = p.script(task, configuration, inputs)
	}
	var err error
	task.Inputs, err = p.value(inputs)
	return task, err
}

// script makes a task one of the execution plugin, and returns its inputs.
func (p *planner) script(task *krmdv1.Task, configuration, inputs *yaml.Node) *yaml.Node {
	planned := []tree.Field{tree.F("script_path", tree.String(task.GetFunction())), tree.F("process", p.process(configuration))}
	ssh := p.section(configuration, "ssh", "user", "password", "key", "key_filename", "address", "use_sudo", "warn_only", "hide_output")
	task.Function = runLocally
	if task.GetHost() != "" {
		task.Function = runWithSSH
		useSudo := cmp.Or(tree.Get(configuration, "use_sudo"), tree.Get(ssh, "use_sudo"), tree.Null())
		hideOutput := cmp.Or(tree.Get(configuration, "hide_output"), asList(tree.Get(ssh, "hide_output")), tree.Null())
		planned = append(planned, tree.F("use_sudo", p.asBoolean("use_sudo", useSudo)), tree.F("hide_output", hideOutput),
			tree.F("fabric_env", p.fabricEnv(tree.Get(configuration, "fabric_env"), ssh)))
	}
	return tree.Overlay(inputs, tree.Map(planned...), func(key string, given, value *yaml.Node) *yaml.Node {
		if given != nil {
			p.warnf("the input %s is replaced by the planned one", key)
		}
		return value
	})
}

// section returns a mapping of the configuration, or nil, and warns of what it cannot use.
func (p *planner) section(configuration *yaml.Node, name string, known ...string) *yaml.Node {
	section := tree.Get(configuration, name)
	if section != nil && !tree.IsMap(section) {
		p.warnf("%s is ignored, since it is not a mapping; set keys such as %s.%s", name, name, known[0])
		return nil
	}
	for key := range tree.Fields(section) {
		if !slices.Contains(known, key) {
			p.warnf("the setting %s is unknown", shown(name+"."+key))
		}
	}
	return section
}

func (p *planner) process(configuration *yaml.Node) *yaml.Node {
	process := p.section(configuration, "process", "cwd", "command_prefix", "eval_python", "args", "env")
	if process == nil {
		return nil
	}
	return mergeShallowly(process, tree.Map(
		tree.F("args", asList(tree.Get(process, "args"))),
		tree.F("eval_python", p.asBoolean("process.eval_python", tree.Get(process, "eval_python")))))
}

func (p *planner) fabricEnv(given, ssh *yaml.Node) *yaml.Node {
	if given != nil && !tree.IsMap(given) {
		return given
	}
	set := func(key string) *yaml.Node {
		if value := tree.Get(ssh, key); !tree.IsUnset(value) {
			return value
		}
		return nil
	}
	env := tree.Map(tree.F("user", set("user")), tree.F("password", set("password")), tree.F("key", set("key")),
		tree.F("key_filename", set("key_filename")), tree.F("host_string", set("address")),
		tree.F("warn_only", p.asBoolean("ssh.warn_only", set("warn_only"))))
	if given == nil && len(env.Content) == 0 {
		return tree.Null()
	}
	return mergeShallowly(env, given)
}

func (p *planner) asBoolean(name string, value *yaml.Node) *yaml.Node {
	if tree.IsUnset(value) || tree.TypeOf(value) == tree.BoolType {
		return value
	}
	text := strings.ToLower(tree.Text(value))
	if text != "true" && text != "false" {
		p.warnf("%s is neither true nor false, and counts as false", name)
	}
	return tree.Bool(text == "true")
}

// asList returns a mapping's values in the order of their keys, and anything else as it is.
func asList(value *yaml.Node) *yaml.Node {
	if !tree.IsMap(value) {
		return value
	}
	values := tree.Index(value)
	keys := slices.Sorted(maps.Keys(values))
	if !slices.ContainsFunc(keys, func(key string) bool { return !tree.IsDigits(key) }) {
		slices.SortStableFunc(keys, compareDigits)
	}
	list := tree.List()
	for _, key := range keys {
		list.Content = append(list.Content, values[key])
	}
	return list
}

// compareDigits compares whole numbers of any length.
func compareDigits(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}
