package tosca

import (
	"cmp"
	"slices"

	"github.com/krmd/krmd/service/internal/budget"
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
	// sources are its valid_source_types, with nil for an unknown one. If there are none, any source will do.
	sources []*entityType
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
			c.sources = t.sourcesOf(c)
			kind.capabilities = append(kind.capabilities, c)
		}
	}
	return kind.capabilities
}

func (t *template) sourcesOf(c *capability) (sources []*entityType) {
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
		return nil
	}
	list := lists[len(lists)-1]
	for _, name := range tree.Elements(list.Node) {
		sources = append(sources, t.find(nodeKind, written{name, list.file}, nil))
	}
	return sources
}

func (c *capability) admits(source *entityType) bool {
	return c.sources == nil || slices.ContainsFunc(c.sources, source.derivesFrom)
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
	if i := slices.IndexFunc(all, func(c *capability) bool { return want.isMetBy(c) && c.admits(source) }); i >= 0 {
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
			t.log.Addf(fault.Ignored, "node %s: no type declares the requirement %s", n.name, name)
			return written{file: n.file}
		}
		assignments := n.get("requirements")
		if err := cmp.Or(t.budget.Err(), assignments.checkEntries("requirements")); err != nil {
			return fault.In(err, "node "+n.name)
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
	err := cmp.Or(t.budget.Err(), t.budget.Reserve(budget.RelationshipBytes), checkRequirement(definition), checkRequirement(assignment))
	if err == nil {
		err = t.describe(r, definition, assignment)
	}
	named := firstSet(assignment.shortFor("node"), definition.get("node"))
	// A name that is both means the template in an assignment, and the type in a definition.
	if assignment.shortFor("node").isSet() || named.isSet() && t.find(nodeKind, named, nil) == nil {
		r.target = t.nodesByName[named.text()]
	}
	if err == nil && r.target == nil {
		r.target, err = t.choose(source, subject, want, named, firstSet(assignment.get("node_filter"), definition.get("node_filter")))
	}
	if err != nil || r.target == nil {
		return fault.In(err, subject)
	}
	r.capability = want.kind
	if want.name != "" {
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

// checkRequirement refuses shapes that would be read as no wish at all, and so be filled by the wrong node.
func checkRequirement(requirement written) error {
	for _, part := range []written{requirement, requirement.get("relationship")} {
		if tree.IsList(part.Node) && !part.isBlank() {
			return part.errorf("a list stands where a name or a mapping belongs")
		}
	}
	return cmp.Or(requirement.get("node").checkName("node"), requirement.get("capability").checkName("capability"))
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
	reference = firstSet(reference, defined.shortFor("type"))
	if reference.isSet() {
		r.kind, err = t.require(relationshipKind, reference)
		if err != nil {
			return err
		}
	}
	r.interfaces = append(typeLayers(r.kind.inherited("interfaces")),
		layer{defined.get("interfaces"), false}, layer{named.get("interfaces"), true}, layer{assigned.get("interfaces"), true})
	return nil
}

// choose returns the first template that fits a requirement which names none, or nil.
func (t *template) choose(source *node, subject string, want wanted, typeReference, filter written) (*node, error) {
	asked := query{want: want, source: source.kind}
	if typeReference.isSet() {
		asked.kind = t.find(nodeKind, typeReference, nil)
		if asked.kind == nil {
			return nil, typeReference.errorf("%q is neither a node template nor a node type", typeReference.text())
		}
	}
	tests, err := t.readFilter(subject, filter)
	if err != nil {
		return nil, err
	}
	var found []*node
	if asked.kind != nil || want.name != "" || filter.isSet() {
		found, err = t.search(asked, tests)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(slices.Clone(found), func(n *node) bool { return n == source })
	}
	switch len(found) {
	case 0:
		t.log.Addf(fault.Unfilled, "%s: no template fits, so it is left unfilled", subject)
		return nil, nil
	case 1:
	default:
		t.log.Addf(fault.Ambiguous, "%s: several templates fit; the first, %s, is taken", subject, found[0].name)
	}
	return found[0], nil
}
