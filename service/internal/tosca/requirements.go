package tosca

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

const containerCapability = "tosca.capabilities.Container"

// relationship is a requirement that a node fills.
type relationship struct {
	name   string
	target *node
	kind   *entityType
	// capability is the type of what it uses of the target, or nil.
	capability *entityType
	interfaces []layer
}

// capability is a node type's capability, with its definitions from the root type's on.
type capability struct {
	name        string
	kind        *entityType
	definitions []written
}

// shortFor returns what a mapping has under key, or the string that stands for such a mapping.
func (w written) shortFor(key string) written {
	if tree.IsScalar(w.Node) {
		return w
	}
	return w.get(key)
}

// firstSet returns the first of several that says something, or else the last.
func firstSet(choices ...written) written {
	if i := slices.IndexFunc(choices, written.isSet); i >= 0 {
		return choices[i]
	}
	return choices[len(choices)-1]
}

func groupEntries(sections []written) (group byName[written]) {
	for _, section := range sections {
		for name, definition := range section.entries() {
			group.add(name, definition)
		}
	}
	return group
}

func (t *template) capabilitiesOf(kind *entityType) []*capability {
	if kind.capabilities == nil {
		group := groupEntries(kind.inherited("capabilities"))
		for _, name := range group.names {
			c := &capability{name: name, definitions: group.things[name]}
			for _, definition := range c.definitions {
				c.kind = cmp.Or(t.find(capabilityKind, definition.shortFor("type"), nil), c.kind)
			}
			kind.capabilities = append(kind.capabilities, c)
		}
	}
	return kind.capabilities
}

// admits reports whether a capability's valid_source_types, if it has any, include source.
func (t *template) admits(c *capability, source *entityType) bool {
	var lists []written
	if c.kind != nil {
		lists = c.kind.inherited("valid_source_types")
	}
	for _, definition := range c.definitions {
		if list := definition.get("valid_source_types"); list.isSet() {
			lists = append(lists, list)
		}
	}
	if len(lists) == 0 {
		return true
	}
	list := lists[len(lists)-1]
	for _, name := range tree.Elements(list.Node) {
		if source.derivesFrom(t.find(nodeKind, written{name, list.file}, nil)) {
			return true
		}
	}
	return len(tree.Elements(list.Node)) == 0
}

// wanted is what a requirement asks of a capability: a name, a type, or nothing.
type wanted struct {
	name string
	kind *entityType
}

func (t *template) wanted(reference written) wanted {
	want := wanted{reference.text(), t.find(capabilityKind, reference, nil)}
	if want.kind != nil && want.kind.name == "tosca.capabilities.Compute" {
		want.kind = t.normative(capabilityKind, containerCapability) // 1.3 and older types mix
	}
	return want
}

func (w wanted) isMetBy(c *capability) bool {
	return w.name == "" || c.name == w.name || c.kind.derivesFrom(w.kind)
}

// offer returns the capability of a node type that meets a want and admits source, or nil.
func (t *template) offer(kind *entityType, want wanted, source *entityType) *capability {
	all := t.capabilitiesOf(kind)
	if i := slices.IndexFunc(all, func(c *capability) bool { return want.isMetBy(c) && t.admits(c, source) }); i >= 0 {
		return all[i]
	}
	return nil
}

func (t *template) fillRequirements() error {
	for _, n := range t.nodes {
		definitions := groupEntries(n.kind.inherited("requirements"))
		definitionOf := func(name string) written {
			if all := definitions.things[name]; len(all) > 0 {
				return all[len(all)-1]
			}
			t.budget.Warnf("node %s: no type declares the requirement %s", n.name, name)
			return written{file: n.file}
		}
		assignments := n.get("requirements")
		if assignments.isSet() && tree.IsScalar(assignments.Node) {
			return assignments.errorf("node %s: requirements must be a list", n.name)
		}
		assigned := map[string]bool{}
		for name, assignment := range assignments.entries() {
			assigned[name] = true
			if err := t.fill(n, name, definitionOf(name), assignment); err != nil {
				return err
			}
		}
		for _, name := range definitions.names {
			if definition := definitionOf(name); !assigned[name] && !definition.get("occurrences").isSet() {
				if err := t.fill(n, name, definition, written{file: n.file}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (t *template) fill(source *node, name string, definition, assignment written) error {
	subject := "node " + source.name + ": requirement " + name
	r := &relationship{name: name}
	want := t.wanted(firstSet(assignment.get("capability"), definition.shortFor("capability")))
	const relationshipBytes = 512
	err := cmp.Or(t.budget.Err(), t.budget.Reserve(relationshipBytes), t.describe(r, definition, assignment))
	if named := assignment.shortFor("node"); err == nil && named.isSet() {
		r.target = t.nodesByName[named.text()]
	}
	if err == nil && r.target == nil {
		r.target, err = t.choose(source, subject, want,
			firstSet(assignment.shortFor("node"), definition.get("node")),
			firstSet(assignment.get("node_filter"), definition.get("node_filter")))
	}
	if err != nil || r.target == nil {
		return fault.In(err, subject)
	}
	if r.capability = want.kind; want.name != "" {
		all := t.capabilitiesOf(r.target.kind)
		if c := t.offer(r.target.kind, want, source.kind); c != nil {
			r.capability = c.kind
		} else if i := slices.IndexFunc(all, want.isMetBy); i >= 0 {
			r.capability = all[i].kind
		}
	}
	source.outbound = append(source.outbound, r)
	return nil
}

// describe gives a relationship its type and the layers of its interfaces.
func (t *template) describe(r *relationship, definition, assignment written) (err error) {
	defined, assigned := definition.get("relationship"), assignment.get("relationship")
	reference := assigned.shortFor("type")
	named := written{file: assignment.file}
	if body, found := t.relationships[reference.text()]; found && reference.isSet() {
		named, reference = body, body.get("type")
	}
	r.kind = t.normative(relationshipKind, "Root")
	if reference = firstSet(reference, defined.shortFor("type")); reference.isSet() {
		if r.kind, err = t.require(relationshipKind, reference); err != nil {
			return err
		}
	}
	r.interfaces = append(typeLayers(r.kind.inherited("interfaces")),
		layer{defined.get("interfaces"), false}, layer{named.get("interfaces"), true}, layer{assigned.get("interfaces"), true})
	return nil
}

// choose returns the first template that fits a requirement which names none, or nil.
func (t *template) choose(source *node, subject string, want wanted, typeReference, filter written) (*node, error) {
	query := search{want: want, source: source.kind}
	if typeReference.isSet() {
		if query.kind = t.find(nodeKind, typeReference, nil); query.kind == nil {
			return nil, typeReference.errorf("%q is neither a node template nor a node type", typeReference.text())
		}
	}
	tests, err := t.readFilter(filter)
	if err != nil {
		return nil, err
	}
	var found []*node
	if query.kind != nil || want.name != "" || filter.isSet() {
		found = t.candidates(query).passing(tests, source)
	}
	switch len(found) {
	case 0:
		t.budget.Warnf("%s: no template fits, so it is left unfilled", subject)
		return nil, nil
	case 1:
	default:
		t.budget.Warnf("%s: several templates fit; the first, %s, is taken", subject, found[0].name)
	}
	return found[0], nil
}
