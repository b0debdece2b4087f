package tosca

import (
	"cmp"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// layer is what one type or template says about interfaces, or about one of them.
type layer struct {
	written
	// template layers assign; the others define.
	template bool
}

func typeLayers(parts []written) []layer {
	layers := make([]layer, len(parts))
	for i, part := range parts {
		layers[i].written = part
	}
	return layers
}

// byName groups things by name, in the order in which the names first appear.
type byName[T any] struct {
	names  []string
	things map[string][]T
}

func (g *byName[T]) add(name string, thing T) {
	if g.things == nil {
		g.things = map[string][]T{}
	}
	if g.things[name] == nil {
		g.names = append(g.names, name)
	}
	g.things[name] = append(g.things[name], thing)
}

// withInputs lays a layer's inputs over earlier ones.
func (l layer) withInputs(earlier, inputs *yaml.Node) (*yaml.Node, error) {
	if !tree.IsMap(inputs) {
		return earlier, nil
	}
	err := checkUnique(inputs, "inputs")
	merged := tree.Overlay(earlier, inputs, func(_ string, old, given *yaml.Node) *yaml.Node {
		if !l.template {
			given = definedValue(given)
		}
		err = cmp.Or(err, checkData(given, "inputs"))
		return cmp.Or(given, old)
	})
	return merged, l.locate(err)
}

// listOperations plans the operations of an actor, given its "interfaces" sections from the root type's on.
func (t *template) listOperations(actor *krmdv1.Actor, subject string, sections []layer) error {
	var interfaces byName[layer]
	for _, section := range sections {
		if err := section.checkMapping("interfaces"); err != nil {
			return fault.In(err, subject)
		}
		for name, part := range section.entries() {
			interfaces.add(name, layer{part, section.template})
		}
	}
	for _, name := range interfaces.names {
		if err := cmp.Or(t.budget.Err(), t.listInterface(actor, subject, name, interfaces.things[name])); err != nil {
			return fault.In(err, subject)
		}
	}
	return nil
}

// interfaceType returns the type that the last layer names, or nil if none does.
func (t *template) interfaceType(name string, layers []layer) (*entityType, error) {
	if layers[0].template {
		return nil, layers[0].errorf("no type declares the interface %q", name)
	}
	for _, l := range slices.Backward(layers) {
		if reference := l.get("type"); reference.isSet() {
			return t.require(interfaceKind, reference)
		}
	}
	return t.find(interfaceKind, written{tree.String(name), layers[0].file}, nil), nil
}

func (t *template) listInterface(actor *krmdv1.Actor, subject, name string, layers []layer) error {
	kind, err := t.interfaceType(name, layers)
	if err != nil {
		return err
	}
	ofKind := 0
	if kind != nil {
		layers, ofKind = append(typeLayers(kind.inherited()), layers...), len(kind.lineage)
	}
	inputs := tree.Map()
	var operations byName[layer]
	for i, l := range layers {
		what := "the interface " + name
		if err := cmp.Or(l.checkMapping(what), l.get("inputs").checkMapping("inputs of "+what),
			l.get("operations").checkMapping("operations of "+what)); err != nil {
			return err
		}
		inputs, err = l.withInputs(inputs, l.get("inputs").Node)
		if err != nil {
			return fault.In(err, "interface "+name)
		}
		for key, operation := range l.entries() {
			if isOperationKey(key, i < ofKind) {
				operations.add(key, layer{operation, l.template})
			}
		}
		for key, operation := range l.get("operations").entries() {
			operations.add(key, layer{operation, l.template})
		}
	}
	for _, operation := range operations.names {
		op := &krmdv1.Operation{InterfaceName: name, OperationName: operation, Actor: actor}
		if err := t.listOperation(op, subject, operations.things[operation], inputs, isA(kind, configureInterface)); err != nil {
			return fault.In(err, fmt.Sprintf("operation %s.%s", name, operation))
		}
	}
	return nil
}

func isOperationKey(key string, onInterfaceType bool) bool {
	switch key {
	case "type", "description", "inputs", "operations", "notifications":
		return false
	case "derived_from", "version", "metadata":
		return !onInterfaceType
	}
	return true
}

func (t *template) listOperation(op *krmdv1.Operation, subject string, layers []layer, interfaceInputs *yaml.Node, configures bool) error {
	if layers[0].template {
		return layers[0].errorf("no type declares this operation")
	}
	merged := definition{inputs: interfaceInputs}
	for _, l := range layers {
		d, err := longForm(l.written)
		if err = cmp.Or(err, t.budget.Err()); err != nil {
			return l.locate(err)
		}
		merged.inputs, err = l.withInputs(merged.inputs, d.inputs)
		if err != nil {
			return err
		}
		if l.template && d.implementation != nil {
			merged.implementation = nil
		}
		merged.implementation = append(merged.implementation, d.implementation...)
	}
	if merged.implementation == nil {
		return nil
	}
	primary := merged.implementation.field("primary")
	if tree.Text(primary.Node) == "" && !tree.IsMap(primary.Node) {
		return nil
	}
	t.parser.Reset()
	t.place = subject + ": operation " + op.GetInterfaceName() + "." + op.GetOperationName() + ": "
	t.operations = append(t.operations, op)
	return primary.locate(t.plan(op, merged, configures))
}
