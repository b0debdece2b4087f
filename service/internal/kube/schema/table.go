package schema

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// rows is the table of built-in kinds. Its lines are sorted, so a row is found without reading the others.
//
//	kind GROUP/KIND PROJECT SCOPE VERSION=TYPE ...
//	life GROUP/VERSION/KIND FIRST REMOVED SUCCESSOR-GROUP/
//	rule NAME OPENAPI-SCHEMA
//	type NAME FIELD=TYPE[;STRATEGIES[;MERGE-KEY]] ...
//
// A TYPE is a scalar such as "string", the NAME of a row, "any", or a TYPE after "[]" for a list or "{}" for an open mapping.
// FIRST and REMOVED are minor releases of Kubernetes, or 0. A version that Flux no longer serves counts as removed in 1.
//
//go:embed kinds.txt
var rows string

// findRow returns the rest of the row that starts with a prefix.
func findRow(prefix string) (rest string, found bool) {
	for text := rows; text != ""; {
		start := strings.LastIndexByte(text[:len(text)/2], '\n') + 1
		row, after, _ := strings.Cut(text[start:], "\n")
		if rest, found := strings.CutPrefix(row, prefix); found {
			// Git may have checked the table out with CRLF.
			return strings.TrimSuffix(rest, "\r"), true
		}
		if row < prefix {
			text = after
		} else {
			text = text[:start]
		}
	}
	return "", false
}

// Table holds the types that have been read from the rows, so that calls can share them.
// It never outgrows the rows. The zero Table has read none, and is safe for concurrent use.
type Table struct {
	mu sync.Mutex
	// types holds them by their spelling.
	types map[string]*Type
}

// typeOf returns the type that the table spells so.
func (t *Table) typeOf(spelling string) *Type {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.typeOfLocked(spelling)
}

func (t *Table) typeOfLocked(spelling string) *Type {
	if known := t.types[spelling]; known != nil || spelling == "any" {
		return known
	}
	made := &Type{shape: scalarShape(spelling), name: spelling}
	switch {
	case strings.HasPrefix(spelling, "[]"):
		made.shape, made.element = List, t.typeOfLocked(spelling[2:])
	case strings.HasPrefix(spelling, "{}"):
		made.shape, made.element, made.open = Mapping, t.typeOfLocked(spelling[2:]), true
	case made.shape == Any:
		made.shape, made.table = Mapping, t
	}
	if t.types == nil {
		t.types = map[string]*Type{}
	}
	t.types[spelling] = made
	return made
}

// scalarShape returns the shape that the table and OpenAPI call by a name, or Any.
func scalarShape(name string) Shape {
	switch name {
	case "string", "base64", "time":
		return String
	case "boolean":
		return Boolean
	case "integer", "int32":
		return Integer
	case "number":
		return Number
	case "int-or-string":
		return IntOrString
	case "quantity":
		return Quantity
	}
	return Any
}

// fieldsOf reads the row of a type.
func (t *Table) fieldsOf(name string) []Field {
	row, _ := findRow("type " + name + " ")
	fields := make([]Field, 0, strings.Count(row, "="))
	t.mu.Lock()
	defer t.mu.Unlock()
	for entry := range strings.FieldsSeq(row) {
		name, entry, _ := strings.Cut(entry, "=")
		spelling, rules, _ := strings.Cut(entry, ";")
		strategies, mergeKey, _ := strings.Cut(rules, ";")
		fields = append(fields, Field{
			Name: name, Type: t.typeOfLocked(spelling), MergeKey: mergeKey,
			Merge:   strings.Contains(strategies, "merge"),
			Replace: strings.Contains(strategies, "replace"),
		})
	}
	return fields
}

// kind returns a kind of the table, or the zero Kind. In a version that the table lacks, it has a scope but no type.
func (t *Table) kind(group, version, name string) (kind Kind) {
	if strings.Contains(group+name, " ") {
		return Kind{}
	}
	row, found := findRow("kind " + group + "/" + name + " ")
	if !found {
		return Kind{}
	}
	project, row, _ := strings.Cut(row, " ")
	scope, versions, _ := strings.Cut(row, " ")
	kind.Scope = Namespaced
	if scope == "cluster" {
		kind.Scope = Cluster
	}
	for entry := range strings.FieldsSeq(versions) {
		if listed, spelling, _ := strings.Cut(entry, "="); listed == version {
			kind.Type, kind.BuiltIn, kind.IsListed = t.typeOf(spelling), project == "kubernetes", true
		}
	}
	return kind
}

// asResource returns a mapping with the fields of own, which may be nil, and those that every resource has.
func (t *Table) asResource(own *Type) *Type {
	text := t.typeOf("string")
	fields := []Field{{Name: "apiVersion", Type: text}, {Name: "kind", Type: text}, {Name: "metadata", Type: t.typeOf("meta/v1.ObjectMeta")}}
	if own.Shape() != Mapping {
		return &Type{shape: Mapping, open: true, fields: fields}
	}
	// Of two fields with one name, the first stays.
	fields = append(fields, own.fields...)
	sortFields(fields)
	fields = slices.CompactFunc(fields, func(a, b Field) bool { return a.Name == b.Name })
	return &Type{shape: Mapping, open: own.open, element: own.element, fields: fields}
}

func sortFields(fields []Field) {
	slices.SortStableFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
}
