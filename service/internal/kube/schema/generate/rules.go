package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// rules is the part of an OpenAPI schema that says more than the types do.
type rules struct {
	Required    []string         `json:"required,omitempty"`
	Properties  map[string]rules `json:"properties,omitempty"`
	Items       *rules           `json:"items,omitempty"`
	Enum        []string         `json:"enum,omitempty"`
	Pattern     string           `json:"pattern,omitempty"`
	MinLength   json.Number      `json:"minLength,omitempty"`
	MaxLength   json.Number      `json:"maxLength,omitempty"`
	MinItems    json.Number      `json:"minItems,omitempty"`
	MaxItems    json.Number      `json:"maxItems,omitempty"`
	Minimum     json.Number      `json:"minimum,omitempty"`
	Maximum     json.Number      `json:"maximum,omitempty"`
	Default     json.RawMessage  `json:"default,omitempty"`
	Validations []validation     `json:"x-kubernetes-validations,omitempty"`
}

type validation struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
}

func (r *rules) isEmpty() bool { return reflect.ValueOf(*r).IsZero() }

// addField adds what the source says of one field of a struct.
func (r *rules) addField(s source, within declaration, field *ast.Field, name, options string) error {
	var own markers
	if field.Doc != nil {
		own = markersIn(field.Doc.List)
	}
	if isRequired(within, field, own, options) {
		r.Required = append(r.Required, name)
	}
	property, err := rulesOfValue(s, within, field.Type)
	if err == nil {
		err = property.addMarkers(within, own)
	}
	if property.isEmpty() {
		return err
	}
	if r.Properties == nil {
		r.Properties = map[string]rules{}
	}
	r.Properties[name] = property
	return err
}

func isRequired(within declaration, field *ast.Field, own markers, options string) bool {
	// The API server reads Kubernetes' own kinds into Go, where a missing number or boolean is just zero.
	if name, isPlain := field.Type.(*ast.Ident); isPlain && !within.isFlux() && predeclared(name.Name) != "" && name.Name != "string" {
		return false
	}
	switch {
	case own.has("+optional", "+kubebuilder:validation:Optional", "+default", "+kubebuilder:default"):
		return false
	case own.has("+required", "+kubebuilder:validation:Required"):
		return true
	}
	return !strings.Contains(options, "omit")
}

func (d declaration) isFlux() bool { return strings.HasPrefix(d.pkg.ImportPath, "github.com/fluxcd/") }

// rulesOfValue returns those that come with a type that is no struct. A struct has a row of its own.
func rulesOfValue(s source, within declaration, expression ast.Expr) (r rules, err error) {
	switch e := expression.(type) {
	case *ast.StarExpr:
		return rulesOfValue(s, within, e.X)
	case *ast.ArrayType:
		items, err := rulesOfValue(s, within, e.Elt)
		if !items.isEmpty() {
			r.Items = &items
		}
		return r, err
	case *ast.MapType, *ast.StructType:
		return r, nil
	}
	pkg, name, err := s.resolve(within, expression)
	if err != nil {
		return r, err
	}
	declared := pkg.types[name]
	if _, isStruct := declared.expression.(*ast.StructType); isStruct || declared.expression == nil {
		return r, nil
	}
	if values := pkg.constants[name]; declared.markers.has("+enum") && !slices.Contains(values, unknownConstant) {
		r.Enum = slices.Compact(slices.Sorted(slices.Values(values)))
	}
	return r, r.addMarkers(declared, declared.markers)
}

var validationMarker = regexp.MustCompile(`^XValidation:rule=("(?:[^"\\]|\\.)*"), ?message=("(?:[^"\\]|\\.)*")$`)

// addMarkers adds what kubebuilder would write into a definition. Kubernetes' own types have a few such markers too, which its server ignores.
func (r *rules) addMarkers(within declaration, all markers) error {
	if !within.isFlux() {
		return nil
	}
	numbers := map[string]*json.Number{
		"MinLength": &r.MinLength, "MaxLength": &r.MaxLength, "MinItems": &r.MinItems, "MaxItems": &r.MaxItems, "Minimum": &r.Minimum, "Maximum": &r.Maximum,
	}
	for _, marker := range all {
		if value, isDefault := strings.CutPrefix(marker, "+kubebuilder:default"); isDefault {
			r.Default = defaultOf(strings.TrimLeft(value, ":="))
		}
		marker, isValidation := strings.CutPrefix(marker, "+kubebuilder:validation:")
		name, value, _ := strings.Cut(marker, "=")
		name = strings.TrimSuffix(name, ":")
		switch parts := validationMarker.FindStringSubmatch(marker); {
		case !isValidation, name == "Optional", name == "Required", name == "Type":
		case parts != nil:
			r.Validations = append(r.Validations, validation{unquoted(parts[1]), unquoted(parts[2])})
		case name == "Enum":
			r.Enum = strings.Split(strings.ReplaceAll(value, `"`, ""), ";")
		case name == "Pattern":
			r.Pattern = unquoted(value)
		case numbers[name] != nil:
			*numbers[name] = json.Number(value)
		default:
			return fmt.Errorf("the marker %s is unknown", marker)
		}
	}
	return nil
}

// defaultOf returns nothing for a mapping. Flux has those only for a status, which is not checked.
func defaultOf(value string) json.RawMessage {
	switch {
	case strings.HasPrefix(value, "{"):
		return nil
	case json.Valid([]byte(value)):
		return json.RawMessage(value)
	}
	return json.RawMessage(strconv.Quote(value))
}

func unquoted(text string) string {
	if inner, err := strconv.Unquote(text); err == nil {
		return inner
	}
	return text
}

// spelled returns the rules as one line of JSON, or "" if there are none.
func (r *rules) spelled() (string, error) {
	if r.isEmpty() {
		return "", nil
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	return strings.TrimSpace(line.String()), err
}
