// Package schema knows the kinds of Kubernetes and Flux, and those that a list defines: their fields, types, merge keys and scope.
package schema

import "sync"

// Shape is the sort of value that a field takes.
type Shape uint8

// The shapes. Any is that of a field which is free-form, or of which nothing is known.
const (
	Any Shape = iota
	String
	Boolean
	Integer
	Number
	IntOrString
	// Quantity is a number, or a string such as 100Mi.
	Quantity
	List
	Mapping
)

// Type describes the values of a field. The nil Type takes anything, at any depth. A Type is safe for concurrent use.
type Type struct {
	shape Shape
	// open is whether a mapping takes other keys than its fields.
	open bool
	// element is the type of a list's elements, or of the values under an open mapping's other keys.
	element *Type
	// fields is sorted by name.
	fields []Field
	// byName is made when a field is first needed.
	byName map[string]*Field

	// A type of the table has the name by which that spells it. The fields of a mapping are read from its row when they are first needed.
	table *Table
	name  string
	read  sync.Once
}

// Field is a key of a mapping.
type Field struct {
	Name string
	Type *Type
	// MergeKey is the key by which a strategic merge pairs the elements of a list of mappings.
	MergeKey string
	// Merge and Replace are the field's patch strategies.
	Merge, Replace bool
}

// Shape returns the sort of value that t takes.
func (t *Type) Shape() Shape {
	if t == nil {
		return Any
	}
	return t.shape
}

// Name returns the table's spelling of t, such as "core/v1.Container" or "int32". A collection of a definition has none.
func (t *Type) Name() string {
	if t == nil {
		return ""
	}
	return t.name
}

// Rules returns what the source of a type of the table asks of its fields, as an OpenAPI schema in JSON, or "".
func (t *Type) Rules() string {
	row, _ := findRow("rule " + t.Name() + " ")
	return row
}

// Element returns the type of a list's elements, and nil for any other type.
func (t *Type) Element() *Type {
	if t.Shape() != List {
		return nil
	}
	return t.element
}

// Field returns what lies under a key. allowed is false only if t is a mapping with fixed fields, and has no such field.
func (t *Type) Field(name string) (field Field, allowed bool) {
	if t.Shape() != Mapping {
		return Field{Name: name}, true
	}
	t.read.Do(t.readFields)
	if field := t.byName[name]; field != nil {
		return *field, true
	}
	return Field{Name: name, Type: t.element}, t.open
}

// Fields returns the named fields of a mapping, sorted by name. Do not modify the result.
func (t *Type) Fields() []Field {
	if t == nil {
		return nil
	}
	t.read.Do(t.readFields)
	return t.fields
}

func (t *Type) readFields() {
	if t.table != nil {
		t.fields = t.table.fieldsOf(t.name)
	}
	t.byName = make(map[string]*Field, len(t.fields))
	for i := range t.fields {
		t.byName[t.fields[i].Name] = &t.fields[i]
	}
}
