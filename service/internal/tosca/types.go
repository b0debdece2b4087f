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

// derivesFrom reports whether t is ancestor or derives from it.
func (t *entityType) derivesFrom(ancestor *entityType) bool {
	if ancestor != nil && strings.HasPrefix(ancestor.name, "tosca.") {
		return isA(t, ancestor.name)
	}
	return t != nil && slices.Contains(t.lineage, ancestor)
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
	for _, key := range []string{"type", "description", "required", "constraints", "status", "entry_schema"} {
		if tree.Get(definition, key) != nil {
			return nil
		}
	}
	if tree.IsUnset(definition) || tree.IsMap(definition) && len(tree.Pairs(definition)) == 0 {
		return nil
	}
	return definition // types may also just write the value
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
	budget         *budget.Budget
	entry, builtin *namespace
}

func (space *namespace) find(name typeName, prefixesLeft int) *entityType {
	if t := space.types[name]; t != nil || prefixesLeft == 0 {
		return t
	}
	prefix, rest, _ := strings.Cut(name.name, ":")
	for _, inner := range space.prefixed[prefix] {
		if t := inner.find(typeName{name.kind, rest}, prefixesLeft-1); t != nil {
			return t
		}
	}
	return nil
}

// find returns the type that a reference names, other than except, or nil. A file
// may also use what the entry imports, as in ARIA, where all files share one namespace.
func (c *catalog) find(kind typeKind, reference written, except *entityType) *entityType {
	const mostPrefixes = 2
	spaces := []*namespace{reference.file.home, c.entry, c.builtin}
	if reference.file.home == c.builtin {
		spaces = spaces[:1]
	}
	for _, space := range spaces {
		if t := space.find(typeName{kind, reference.text()}, mostPrefixes); t != nil && (t != except || space == c.builtin) {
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
	t := c.find(kind, reference, nil)
	if t == nil {
		return nil, reference.errorf("the %s type %q is unknown; define or import it", kind, reference.text())
	}
	return t, t.broken
}

// link works out the lineage of a type. below holds the types that wait for it.
func (c *catalog) link(t *entityType, below []*entityType) error {
	switch reference := t.get("derived_from"); {
	case t.lineage != nil:
		return nil
	case slices.Contains(below, t):
		return reference.errorf("the %s type %q derives from itself", t.kind, t.name)
	case len(below) > c.budget.Depth:
		return t.locate(c.budget.TooDeep())
	default:
		var parent *entityType
		if reference.isSet() {
			if parent = c.find(t.kind, reference, t); parent == nil {
				t.broken = reference.errorf("the %s type %q derives from %q, which is unknown", t.kind, t.name, reference.text())
			}
		} else if t.file.home != c.builtin {
			parent = c.normative(t.kind, "Root")
		}
		if parent != nil {
			if err := c.link(parent, append(below, t)); err != nil {
				return err
			}
			t.lineage, t.broken = parent.lineage, parent.broken
		}
		if t.lineage = append(slices.Clip(t.lineage), t); len(t.lineage) > c.budget.Depth {
			return t.locate(c.budget.TooDeep())
		}
		return c.budget.Reserve(16 * len(t.lineage))
	}
}
