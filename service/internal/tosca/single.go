package tosca

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Request parses operations with the settings of one ParseOperation call.
type Request struct {
	planner
	spec *krmdv1.ParseOperationRequest
}

// NewRequest checks all of a request but its operations.
func NewRequest(b *budget.Budget, log *fault.Log, spec *krmdv1.ParseOperationRequest) (_ *Request, err error) {
	r := &Request{planner{budget: b, log: log, parser: syntax.NewParser(b), yamlValues: spec.GetYamlValues()}, spec}
	if actor := spec.GetActor(); actor != nil && actor.GetRole() == nil {
		return nil, fault.Request("actor needs one of node, relationship and group")
	} else if actor != nil && (spec.GetInterfaceName() == "" || spec.GetOperationName() == "") {
		return nil, fault.Request("an actor needs interfaceName and operationName")
	}
	if declared := spec.GetDeclaredPlugins(); declared != nil {
		r.plugins = map[string]bool{}
		for _, name := range declared.GetNames() {
			r.plugins[name] = true
		}
	}
	r.configuration, err = override(b, "configuration", spec.GetConfiguration())
	if err != nil {
		return nil, err
	}
	r.inputs, err = override(b, "inputs", spec.GetInputs())
	return r, err
}

func override(b *budget.Budget, name string, field *krmdv1.Value) (*yaml.Node, error) {
	if field == nil {
		return nil, nil
	}
	value, err := syntax.Value(b, field.GetJson())
	if err == nil && !tree.IsUnset(value) && !tree.IsMap(value) {
		return nil, fault.Request("%s is %s; it must be a mapping", name, tree.TypeOf(value))
	}
	return value, fault.In(err, name)
}

// Parse parses one operation. resource, which may be nil, is where it was stored, and place names that.
func (r *Request) Parse(operation *yaml.Node, resource *krmdv1.ResourceReference, place string) (*krmdv1.Operation, error) {
	r.parser.Reset()
	r.resource = place
	op := &krmdv1.Operation{
		InterfaceName: r.spec.GetInterfaceName(), OperationName: r.spec.GetOperationName(),
		Actor: r.spec.GetActor(), Resource: resource,
	}
	name := op.GetInterfaceName()
	d, err := longForm(written{operation, &file{}})
	err = cmp.Or(err, checkData(d.inputs, "inputs"))
	if err == nil {
		err = r.plan(op, d, name == "Configure" || name == "tosca:Configure" || name == configureInterface)
	}
	return op, err
}
