package tosca

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// search is what a requirement asks for apart from its filter.
type search struct {
	kind, source *entityType
	want         wanted
}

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

// candidates are the templates that a search finds, in document order.
type candidates struct {
	template *template
	all      []*node
	// byValue indexes them by property, so that many requirements that each ask for one value take linear time.
	byValue map[property]map[string][]*node
	// byTests remembers the answers to filters that are shared.
	byTests map[string][]*node
}

func (t *template) candidates(query search) *candidates {
	if t.searches[query] == nil {
		found := &candidates{template: t, byValue: map[property]map[string][]*node{}, byTests: map[string][]*node{}}
		fits := map[*entityType]bool{}
		for _, n := range t.nodes {
			if _, known := fits[n.kind]; !known {
				fits[n.kind] = (query.kind == nil || n.kind.derivesFrom(query.kind)) && t.offer(n.kind, query.want, query.source) != nil
			}
			if fits[n.kind] {
				found.all = append(found.all, n)
			}
		}
		t.searches[query] = found
	}
	return t.searches[query]
}

// passing returns up to two candidates, other than source, that pass all tests.
func (c *candidates) passing(tests []test, source *node) []*node {
	key := ""
	for _, test := range tests {
		key += test.capability.name + "\x00" + test.name + "\x00" + test.spelled + "\x00"
	}
	found, known := c.byTests[key]
	if !known {
		for _, n := range c.narrowed(tests) {
			fails := func(test test) bool { return !test.holds(c.template.valueOf(n, test.property)) }
			if !slices.ContainsFunc(tests, fails) {
				if found = append(found, n); len(found) == 3 { // one may be the source
					break
				}
			}
		}
		c.byTests[key] = found
	}
	return slices.DeleteFunc(slices.Clone(found), func(n *node) bool { return n == source })
}

func (c *candidates) narrowed(tests []test) []*node {
	fewest := c.all
	for _, test := range tests {
		if test.only == nil {
			continue
		}
		if c.byValue[test.property] == nil {
			index := map[string][]*node{}
			for _, n := range c.all {
				value := canonical(c.template.valueOf(n, test.property))
				index[value] = append(index[value], n)
			}
			c.byValue[test.property] = index
		}
		if some := c.byValue[test.property][canonical(test.only)]; len(some) < len(fewest) {
			fewest = some
		}
	}
	return fewest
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

func (t *template) readFilter(filter written) ([]test, error) {
	if err := filter.checkMapping("node_filter"); err != nil {
		return nil, err
	}
	tests, err := t.readTests(wanted{}, filter.get("properties"), nil)
	for name, part := range filter.get("capabilities").entries() {
		if err == nil {
			tests, err = t.readTests(t.wanted(written{tree.String(name), part.file}), part.get("properties"), tests)
		}
	}
	return tests, err
}

func (t *template) readTests(of wanted, properties written, tests []test) ([]test, error) {
	for name, clauses := range properties.entries() {
		if tree.IsScalar(clauses.Node) {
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
				t.budget.Warnf("a node_filter's test of %s is skipped, since it depends on a function", name)
			}
		}
	}
	return tests, nil
}
