package check

import (
	"cmp"
	"regexp"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// constraints is what an OpenAPI schema asks of a value beyond its type. It holds no node of the text that it was read from.
type constraints struct {
	properties map[string]*constraints
	// items is for the elements of a list, others for the values under keys that are no properties, and keys for those keys.
	items, others, keys *constraints
	required            []string
	// defaults holds the properties that have one, in their order.
	defaults               []tree.Field
	isNullable, hasDefault bool
	// tag, if set, says as which type a rule in CEL sees a scalar.
	tag string

	enum     []*yaml.Node
	pattern  *pattern
	format   format
	bounds   []bound
	multiple float64
	// isSet asks for distinct elements, and uniqueBy for elements that differ in these keys.
	isSet    bool
	uniqueBy []string

	allOf, anyOf, oneOf []*constraints
	not                 *constraints
	validations         []celRule

	// The rest is only in rules.yaml, which explains it.
	choices   []choice
	cases     []valueCase
	relations []relation
	notEmpty  []string
	// nested holds the fields in which a mapping has the type of the one around it.
	nested []string
	// ignored finds the places in a mapping of which the server checks only the types.
	ignored []finder
}

// bound is a limit on a number, or on the size of a string, a list or a mapping.
type bound struct {
	of                  tree.Type
	limit               float64
	isUpper, isExcluded bool
}

// pattern is compiled when it is first needed, since a large definition has many that no resource reaches.
type pattern struct {
	source  string
	compile func() (*regexp.Regexp, error)
}

// celRule is a rule in CEL.
type celRule struct{ source, message string }

// choice says how many of some fields may be set.
type choice struct {
	fields      []string
	least, most int
}

// valueCase holds the constraints that a mapping gains by the value of one of its fields.
type valueCase struct {
	field   string
	byValue map[string]*constraints
}

// finder returns some of the places that are written in a mapping.
type finder func(p *place) []*place

// reader reads constraints. What it cannot make sense of asks for nothing.
type reader struct {
	budget *budget.Budget
	// own holds what only rules.yaml may name. It is nil for any other schema.
	own *vocabulary
	err error
}

func (r *reader) read(schema *yaml.Node) *constraints {
	if !tree.IsMap(schema) {
		return nil
	}
	r.err = cmp.Or(r.err, r.budget.Err(), r.budget.Reserve(budget.ConstraintsBytes))
	if r.err != nil {
		return nil
	}
	c := &constraints{}
	for keyword, value := range tree.Fields(schema) {
		isKnown := r.readStructure(c, keyword, value) || r.readValue(c, schema, keyword, value)
		if !isKnown && r.own != nil {
			r.readOwn(c, keyword, value)
		}
	}
	return c
}

func (r *reader) readStructure(c *constraints, keyword string, value *yaml.Node) (isKnown bool) {
	switch keyword {
	case "properties":
		c.properties = map[string]*constraints{}
		for name, property := range tree.Fields(value) {
			c.properties[name] = r.read(property)
			if fallback := tree.Get(property, "default"); !tree.IsUnset(fallback) {
				c.defaults = append(c.defaults, tree.F(name, r.keep(fallback)))
			}
		}
	case "items":
		c.items = r.read(value)
	case "additionalProperties":
		c.others = r.read(value)
	case "required":
		c.required = textsOf(value)
	case "default":
		c.hasDefault = true
	case "x-kubernetes-embedded-resource":
		if tree.IsTrue(value) {
			c.allOf = append(c.allOf, &constraints{required: []string{yaml.APIVersionField, yaml.KindField}})
		}
	case "nullable":
		c.isNullable = tree.IsTrue(value)
	case "allOf":
		c.allOf = append(c.allOf, r.readAll(value)...)
	case "anyOf":
		c.anyOf = r.readAll(value)
	case "oneOf":
		c.oneOf = r.readAll(value)
	case "not":
		c.not = r.read(value)
	case "x-kubernetes-list-type":
		c.isSet = tree.Text(value) == "set"
	case "x-kubernetes-list-map-keys":
		c.uniqueBy = textsOf(value)
	case "x-kubernetes-validations":
		c.validations = validationsOf(value)
	default:
		return false
	}
	return true
}

func (r *reader) readValue(c *constraints, schema *yaml.Node, keyword string, value *yaml.Node) (isKnown bool) {
	limit := func(of tree.Type, isUpper bool, exclusive string) {
		if tree.TypeOf(value) == tree.NumberType {
			c.bounds = append(c.bounds, bound{of, tree.Float(value), isUpper, exclusive != "" && tree.IsTrue(tree.Get(schema, exclusive))})
		}
	}
	switch keyword {
	case "enum":
		c.enum = tree.Elements(r.keep(value))
	case "pattern":
		c.pattern = newPattern(r.budget, tree.Text(value))
	case "format":
		c.format, c.tag = r.formatOf(tree.Text(value)), cmp.Or(tagOf(tree.Text(value)), c.tag)
	case "type":
		c.tag = cmp.Or(c.tag, tagOf(tree.Text(value)))
	case "multipleOf":
		if tree.TypeOf(value) == tree.NumberType {
			c.multiple = tree.Float(value)
		}
	case "minimum":
		limit(tree.NumberType, false, "exclusiveMinimum")
	case "maximum":
		limit(tree.NumberType, true, "exclusiveMaximum")
	case "minLength", "maxLength":
		limit(tree.StringType, keyword == "maxLength", "")
	case "minItems", "maxItems":
		limit(tree.ListType, keyword == "maxItems", "")
	case "minProperties", "maxProperties":
		limit(tree.MapType, keyword == "maxProperties", "")
	default:
		return false
	}
	return true
}

func (r *reader) readAll(list *yaml.Node) (all []*constraints) {
	for _, schema := range tree.Elements(list) {
		all = append(all, cmp.Or(r.read(schema), &constraints{}))
	}
	return all
}

// keep returns a copy of a node that outlives its parser.
func (r *reader) keep(n *yaml.Node) *yaml.Node {
	r.err = cmp.Or(r.err, r.budget.Reserve(tree.Weigh(n, r.budget.ResultBytes).Nodes*budget.NodeBytes))
	if r.err != nil {
		return tree.Null()
	}
	return tree.Expand(n)
}

func textsOf(list *yaml.Node) (texts []string) {
	for _, element := range tree.Elements(list) {
		texts = append(texts, tree.Spelling(element))
	}
	return texts
}

func tagOf(typeOrFormat string) string {
	switch typeOrFormat {
	case "number":
		return tree.FloatTag
	case "duration":
		return expr.DurationTag
	case "date-time":
		return expr.TimestampTag
	}
	return ""
}

func newPattern(b *budget.Budget, source string) *pattern {
	return &pattern{source, sync.OnceValues(func() (*regexp.Regexp, error) {
		size, err := expr.RegexSize(source)
		if err := cmp.Or(err, b.Reserve(size*budget.RegexpInstructionBytes)); err != nil {
			return nil, err
		}
		return regexp.Compile(source)
	})}
}

// of returns the constraints for the value under a key.
func (c *constraints) of(key string) *constraints {
	if property, isNamed := c.properties[key]; isNamed {
		return property
	}
	return c.others
}

// appendSet appends constraints unless they are nil, along with all that they include.
func appendSet(all []*constraints, c *constraints) []*constraints {
	if c == nil {
		return all
	}
	all = append(all, c)
	for _, included := range c.allOf {
		all = appendSet(all, included)
	}
	return all
}
