package tosca

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// property names a property of a node, or of one of its capabilities.
type property struct {
	capability wanted
	name       string
}

// test is one constraint of a node_filter.
type test struct {
	property
	constraint
}

// valueOf returns a node's property, with its type's defaults, or nil.
func (t *template) valueOf(n *node, p property) *yaml.Node {
	if p.capability.name == "" {
		return constant(propertyOf(n.written, n.kind, p.name))
	}
	all := t.capabilitiesOf(n.kind)
	i := slices.IndexFunc(all, p.capability.isMetBy)
	if i < 0 {
		return nil
	}
	if own := n.get("capabilities", all[i].name, "properties", p.name); own.isSet() {
		return constant(own.Node)
	}
	var definitions []written
	if all[i].kind != nil {
		definitions = all[i].kind.inherited("properties", p.name)
	}
	for _, definition := range all[i].definitions {
		definitions = append(definitions, definition.get("properties", p.name))
	}
	return constant(lastDefault(definitions))
}

func (t *template) readFilter(subject string, filter written) ([]test, error) {
	capabilities := filter.get("capabilities")
	if err := cmp.Or(filter.checkMapping("node_filter"), capabilities.checkEntries("capabilities of node_filter")); err != nil {
		return nil, err
	}
	tests, err := t.readTests(subject, wanted{}, filter, nil)
	for name, part := range capabilities.entries() {
		if err == nil {
			tests, err = t.readTests(subject, t.wanted(written{tree.String(name), part.file}), part, tests)
		}
	}
	return tests, err
}

// readTests appends the tests of a filter, or of its part for one capability.
func (t *template) readTests(subject string, of wanted, filter written, tests []test) ([]test, error) {
	properties := filter.get("properties")
	if err := cmp.Or(filter.checkMapping("a capability of node_filter"), properties.checkEntries("properties of node_filter")); err != nil {
		return nil, err
	}
	for name, clauses := range properties.entries() {
		if isBareValue(clauses.Node) {
			clauses.Node = tree.Map(tree.F("equal", clauses.Node))
		}
		for operator, argument := range clauses.entries() {
			c, known, err := t.readConstraint(operator, argument)
			if err != nil {
				return nil, err
			}
			if known {
				tests = append(tests, test{property{of, name}, c})
			} else {
				t.log.Addf(fault.Ignored, "%s: a test of %s is skipped, since it depends on a function or a schema", subject, name)
			}
		}
	}
	return tests, nil
}

// isBareValue reports whether a filter gives a property a value to equal, rather than operators.
func isBareValue(clauses *yaml.Node) bool {
	return tree.IsScalar(clauses) || functionName(clauses) != "" || slices.ContainsFunc(tree.Elements(clauses), tree.IsScalar)
}
