package schema

import (
	"cmp"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// Definition is a CustomResourceDefinition of a list. It is read once, when a kind of its group is first looked up.
type Definition struct {
	group string
	open  func(use func(root *yaml.Node) error) error

	read    sync.Once
	defined *definedKind
	err     error
}

// NewDefinition returns the definition with a name, which Kubernetes requires to be PLURAL.GROUP. open lends its tree to a function.
func NewDefinition(name string, open func(use func(root *yaml.Node) error) error) *Definition {
	_, group, _ := strings.Cut(name, ".")
	return &Definition{group: group, open: open}
}

// definedKind is what a definition says. A version with no schema has a nil type.
type definedKind struct {
	name     string
	scope    Scope
	versions map[string]*Type
}

// definedGroup is the definitions of one API group.
type definedGroup struct {
	definitions []*Definition
	// kinds is nil until they have been read.
	kinds map[string]*definedKind
}

// kind returns the group's kind of that name, or nil. Of several definitions the last counts, as it would in a cluster.
func (g *definedGroup) kind(k *Kinds, name string) (*definedKind, error) {
	if g.kinds != nil {
		return g.kinds[name], nil
	}
	kinds := map[string]*definedKind{}
	for _, d := range g.definitions {
		d.read.Do(func() {
			d.err = d.open(func(root *yaml.Node) error {
				reader := definitionReader{budget: k.budget, table: k.table}
				d.defined = reader.kind(tree.Get(root, "spec"))
				return reader.err
			})
		})
		if d.err != nil {
			return nil, d.err
		}
		kinds[d.defined.name] = d.defined
	}
	g.kinds = kinds
	return kinds[name], nil
}

// definitionReader turns OpenAPI schemas into types. What it cannot make sense of takes anything.
type definitionReader struct {
	budget *budget.Budget
	table  *Table
	err    error
}

func (r *definitionReader) kind(spec *yaml.Node) *definedKind {
	defined := &definedKind{name: tree.Text(tree.Get(spec, "names", "kind")), versions: map[string]*Type{}}
	switch tree.Text(tree.Get(spec, "scope")) {
	case "Namespaced":
		defined.scope = Namespaced
	case "Cluster":
		defined.scope = Cluster
	}
	// A definition of v1beta1 has its schema elsewhere, and its resources may have any field. So only its scope counts.
	for _, version := range tree.Elements(tree.Get(spec, "versions")) {
		if own := r.typeOf(tree.Get(version, "schema", "openAPIV3Schema")); own != nil {
			defined.versions[tree.Text(tree.Get(version, "name"))] = r.table.asResource(own)
		}
	}
	return defined
}

// TypeOfResource returns the type that the OpenAPI schema of a definition gives to its resources.
func (t *Table) TypeOfResource(b *budget.Budget, schema *yaml.Node) (*Type, error) {
	reader := definitionReader{budget: b, table: t}
	own := reader.typeOf(schema)
	return t.asResource(own), reader.err
}

func (r *definitionReader) typeOf(schema *yaml.Node) *Type {
	r.err = cmp.Or(r.err, r.budget.Err(), r.budget.Reserve(budget.DefinedTypeBytes))
	if r.err != nil {
		return nil
	}
	if tree.IsTrue(tree.Get(schema, "x-kubernetes-int-or-string")) {
		return r.table.typeOf("int-or-string")
	}
	switch name := tree.Text(tree.Get(schema, "type")); name {
	case "string", "boolean", "integer", "number":
		return r.table.typeOf(name)
	case "array":
		return &Type{shape: List, element: r.typeOf(tree.Get(schema, "items"))}
	case "object":
		return r.mapping(schema)
	}
	return nil
}

func (r *definitionReader) mapping(schema *yaml.Node) *Type {
	mapping := &Type{shape: Mapping}
	for name, property := range tree.Fields(tree.Get(schema, "properties")) {
		mapping.fields = append(mapping.fields, Field{Name: name, Type: r.typeOf(property)})
	}
	sortFields(mapping.fields)
	others := tree.Get(schema, "additionalProperties")
	mapping.element = r.typeOf(others)
	mapping.open = tree.IsMap(others) || tree.IsTrue(others) || tree.IsTrue(tree.Get(schema, "x-kubernetes-preserve-unknown-fields"))
	if tree.IsTrue(tree.Get(schema, "x-kubernetes-embedded-resource")) {
		return r.table.asResource(mapping)
	}
	return mapping
}
