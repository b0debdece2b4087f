package tosca

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

type typeKind string

const (
	nodeKind         typeKind = "node"
	relationshipKind typeKind = "relationship"
	interfaceKind    typeKind = "interface"
	capabilityKind   typeKind = "capability"
	groupKind        typeKind = "group"
	policyKind       typeKind = "policy"
)

const configureInterface = "tosca.interfaces.relationship.Configure"

type typeName struct {
	kind typeKind
	name string
}

// entityType is a type of any kind.
type entityType struct {
	typeName
	written
	// lineage runs from the root type down to this one.
	lineage []*entityType
	// broken says why the lineage is incomplete. That counts only if the type is used.
	broken error
	// capabilities are those of a node type, once they are known.
	capabilities []*capability
}

// identity is the same for a normative type and a template's own copy of it.
type identity struct {
	normative typeName
	other     *entityType
}

func (t *entityType) identity() identity {
	if t != nil && strings.HasPrefix(t.name, "tosca.") {
		return identity{normative: t.typeName}
	}
	return identity{other: t}
}

// derivesFrom reports whether t is ancestor or derives from it.
func (t *entityType) derivesFrom(ancestor *entityType) bool {
	want := ancestor.identity()
	return t != nil && slices.ContainsFunc(t.lineage, func(own *entityType) bool { return own.identity() == want })
}

// inherited returns what the types of the lineage write under keys, the root's first.
func (t *entityType) inherited(keys ...string) []written {
	var all []written
	for _, ancestor := range t.lineage {
		if part := ancestor.get(keys...); part.Node != nil {
			all = append(all, part)
		}
	}
	return all
}

// definedValue returns the value that a property or input definition gives, or nil.
func definedValue(definition *yaml.Node) *yaml.Node {
	for _, key := range []string{"value", "default"} {
		if value := tree.Get(definition, key); value != nil {
			return value
		}
	}
	for _, key := range []string{"type", "description", "required", "constraints", "status", "entry_schema", "key_schema", "metadata"} {
		if tree.Get(definition, key) != nil {
			return nil
		}
	}
	if tree.IsUnset(definition) || tree.IsMap(definition) && len(tree.Pairs(definition)) == 0 {
		return nil
	}
	// A type may also give the value itself, with no definition around it.
	return definition
}

// lastDefault returns the value of the last of several definitions that gives one.
func lastDefault(definitions []written) *yaml.Node {
	for _, definition := range slices.Backward(definitions) {
		if value := definedValue(definition.Node); value != nil {
			return value
		}
	}
	return nil
}

// propertyOf returns a template's property, or else its type's default.
func propertyOf(template written, t *entityType, name string) *yaml.Node {
	if own := template.get("properties", name); own.isSet() {
		return own.Node
	}
	return lastDefault(t.inherited("properties", name))
}

// catalog finds types by the names that files use.
type catalog struct {
	entry, builtin *namespace
}

// find follows a name's prefixes. Imports may form a cycle, so it takes each namespace once per prefix.
func (space *namespace) find(name typeName) *entityType {
	const mostPrefixes = 8
	spaces := []*namespace{space}
	for range mostPrefixes + 1 {
		prefix, rest, _ := strings.Cut(name.name, ":")
		var inner []*namespace
		seen := map[*namespace]bool{}
		for _, outer := range spaces {
			if t := outer.types[name]; t != nil {
				return t
			}
			for _, next := range outer.prefixed[prefix] {
				if !seen[next] {
					seen[next], inner = true, append(inner, next)
				}
			}
		}
		spaces, name.name = inner, rest
		if len(spaces) == 0 {
			break
		}
	}
	return nil
}

// find returns the type that a reference names, other than except, or nil. A file
// may also use what the entry imports, as in ARIA, where all files share one namespace.
func (c *catalog) find(kind typeKind, reference written, except *entityType) *entityType {
	spaces := []*namespace{reference.file.home, c.entry, c.builtin}
	if reference.file.home == c.builtin {
		spaces = spaces[:1]
	}
	for _, space := range spaces {
		if t := space.find(typeName{kind, reference.text()}); t != nil && (t != except || space == c.builtin) {
			return t
		}
	}
	if except != nil && except.name == reference.text() {
		return except
	}
	return nil
}

// normative returns a built-in type.
func (c *catalog) normative(kind typeKind, name string) *entityType {
	return c.builtin.types[typeName{kind, name}]
}

// isA reports whether t is or derives from a normative type, also where the template brings its own copy of that.
func isA(t *entityType, fullName string) bool {
	return t != nil && slices.ContainsFunc(t.lineage, func(ancestor *entityType) bool { return ancestor.name == fullName })
}

// require returns the type that a reference names.
func (c *catalog) require(kind typeKind, reference written) (*entityType, error) {
	if err := reference.checkName("the " + string(kind) + " type"); err != nil {
		return nil, err
	}
	t := c.find(kind, reference, nil)
	if t == nil {
		return nil, reference.errorf("the %s type %q is unknown; define or import it", kind, reference.text())
	}
	return t, t.broken
}

// link works out the lineage of a type. below holds the types that wait for it.
func (t *template) link(kind *entityType, below []*entityType) error {
	reference := kind.get("derived_from")
	switch {
	case kind.lineage != nil:
		return nil
	case slices.Contains(below, kind):
		return reference.errorf("the %s type %q derives from itself", kind.kind, kind.name)
	case len(below) > t.budget.Depth:
		return kind.locate(t.budget.TooDeep())
	}
	var parent *entityType
	if reference.isSet() {
		parent = t.find(kind.kind, reference, kind)
		if parent == nil {
			kind.broken = reference.errorf("the %s type %q derives from %q, which is unknown", kind.kind, kind.name, reference.text())
		}
	} else if kind.file.home != t.builtin {
		parent = t.normative(kind.kind, "Root")
	}
	if parent != nil {
		if err := t.link(parent, append(below, kind)); err != nil {
			return err
		}
		kind.lineage, kind.broken = parent.lineage, parent.broken
	}
	kind.lineage = append(slices.Clip(kind.lineage), kind)
	if len(kind.lineage) > t.budget.Depth {
		return kind.locate(t.budget.TooDeep())
	}
	return t.budget.Reserve(budget.AncestorBytes * len(kind.lineage))
}
