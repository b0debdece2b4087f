package main

import (
	"fmt"
	"go/ast"
	"path"
	"reflect"
	"slices"
	"strings"
)

// table collects the rows for kinds, and for the types that they reach.
type table struct {
	source source
	// kinds holds whole rows by group and kind, and types holds lists of fields by the type's name.
	kinds, types map[string]string
	// rules holds the rules of each type that has some, and lives the rows that say when kinds are served.
	rules map[string]string
	lives []string
	// names holds the table's name for each Go struct that has been seen.
	names map[string]string
	// twins holds the first type with each Go name, list of fields and rules. Other versions of its group share its row.
	twins map[string]string
}

func newTable() *table {
	return &table{source: source{}, kinds: map[string]string{}, types: map[string]string{}, rules: map[string]string{}, names: map[string]string{}, twins: map[string]string{}}
}

// describe returns a Go type, which stands within a declaration, as the table spells it.
func (t *table) describe(within declaration, expression ast.Expr) (string, error) {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return t.describe(within, e.X)
	case *ast.ArrayType:
		if fmt.Sprint(e.Elt) == "byte" {
			return "base64", nil
		}
		element, err := t.describe(within, e.Elt)
		return "[]" + element, err
	case *ast.MapType:
		element, err := t.describe(within, e.Value)
		return "{}" + element, err
	case *ast.Ident:
		if scalar := predeclared(e.Name); scalar != "" {
			return scalar, nil
		}
	}
	pkg, name, err := t.source.resolve(within, expression)
	if err != nil {
		return "", err
	}
	return t.named(pkg, name)
}

func predeclared(name string) string {
	switch name {
	case "string":
		return "string"
	case "bool":
		return "boolean"
	case "int32":
		return "int32"
	case "int", "int64", "uint", "uint32", "uint64":
		return "integer"
	case "float32", "float64":
		return "number"
	}
	return ""
}

// resolve returns the package and the name of the declared type that an expression refers to.
func (s source) resolve(within declaration, expression ast.Expr) (*sourcePackage, string, error) {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return s.resolve(within, e.X)
	case *ast.Ident:
		return within.pkg, e.Name, nil
	case *ast.SelectorExpr:
		pkg, err := s.imported(within.file, fmt.Sprint(e.X))
		return pkg, e.Sel.Name, err
	}
	return nil, "", fmt.Errorf("the table cannot hold a %T", expression)
}

// ownJSON says what the types take that read their JSON by themselves.
func ownJSON(name string) (string, error) {
	switch name {
	case "Time", "MicroTime":
		return "time", nil
	case "Duration":
		return "string", nil
	case "IntOrString":
		return "int-or-string", nil
	case "Quantity":
		return "quantity", nil
	case "RawExtension", "FieldsV1", "JSON", "JSONSchemaPropsOrArray", "JSONSchemaPropsOrBool", "JSONSchemaPropsOrStringArray":
		return "any", nil
	}
	return "", fmt.Errorf("%s has its own UnmarshalJSON; say in ownJSON what it takes", name)
}

// named returns a declared type as the table spells it, and adds the row for a struct.
func (t *table) named(pkg *sourcePackage, name string) (string, error) {
	if pkg.ownJSON[name] {
		return ownJSON(name)
	}
	declared, found := pkg.types[name]
	if !found {
		return "", fmt.Errorf("%s declares no type %s", pkg.ImportPath, name)
	}
	if _, isStruct := declared.expression.(*ast.StructType); !isStruct {
		return t.describe(declared, declared.expression)
	}
	goName := pkg.ImportPath + "." + name
	if known := t.names[goName]; known != "" {
		return known, nil
	}
	// The name is set first, since a type may hold itself.
	own := shortPath(pkg.ImportPath) + "." + name
	t.names[goName] = own
	var itsRules rules
	fields, err := t.fields(declared, &itsRules)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	schema, err := itsRules.spelled()
	if err != nil {
		return "", err
	}
	slices.SortFunc(fields, func(a, b string) int { return strings.Compare(fieldName(a), fieldName(b)) })
	row := strings.Join(fields, " ")
	if twin := t.twins[name+" "+row+schema]; twin != "" {
		t.names[goName] = twin
		return twin, nil
	}
	if _, taken := t.types[own]; taken {
		return "", fmt.Errorf("two types are named %s", own)
	}
	t.twins[name+" "+row+schema], t.types[own] = own, row
	if schema != "" {
		t.rules[own] = schema
	}
	return own, nil
}

func fieldName(field string) string {
	name, _, _ := strings.Cut(field, "=")
	return name
}

// shortPath turns k8s.io/api/apps/v1 into apps/v1, and github.com/fluxcd/helm-controller/api/v2 into helm/v2.
func shortPath(importPath string) string {
	folder, last := path.Split(strings.Replace(importPath, "-controller/api/", "/", 1))
	return path.Base(folder) + "/" + last
}

// fields returns the JSON fields of a struct, with those of the structs that it embeds. It adds their rules to r.
func (t *table) fields(declared declaration, r *rules) ([]string, error) {
	if err := r.addMarkers(declared, declared.markers); err != nil {
		return nil, err
	}
	structure, isStruct := declared.expression.(*ast.StructType)
	if !isStruct {
		return t.embedded(declared, declared.expression, r)
	}
	var fields []string
	for _, field := range structure.Fields.List {
		var tag reflect.StructTag
		if field.Tag != nil {
			tag = reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
		}
		name, options, _ := strings.Cut(tag.Get("json"), ",")
		switch {
		case name == "-":
		case name == "" && len(field.Names) > 0:
			return nil, fmt.Errorf("the field %s has no JSON name", field.Names[0])
		case name == "":
			inner, err := t.embedded(declared, field.Type, r)
			if err != nil {
				return nil, err
			}
			fields = append(fields, inner...)
		default:
			described, err := t.describe(declared, field.Type)
			if err == nil {
				err = r.addField(t.source, declared, field, name, options)
			}
			if err != nil {
				return nil, err
			}
			fields = append(fields, name+"="+described+patchRules(tag))
		}
	}
	return fields, nil
}

func (t *table) embedded(within declaration, expression ast.Expr, r *rules) ([]string, error) {
	pkg, name, err := t.source.resolve(within, expression)
	if err != nil {
		return nil, err
	}
	return t.fields(pkg.types[name], r)
}

func patchRules(tag reflect.StructTag) string {
	rules := ";" + tag.Get("patchStrategy") + ";" + tag.Get("patchMergeKey")
	return strings.TrimRight(rules, ";")
}
