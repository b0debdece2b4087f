package tosca

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// constraint is one of TOSCA's operators with its argument.
type constraint struct {
	accepts func(value *yaml.Node) bool
	// only is the one value that it accepts, if it is of that kind.
	only *yaml.Node
	// spelled tells constraints apart.
	spelled string
}

func (c constraint) holds(value *yaml.Node) bool { return !tree.IsUnset(value) && c.accepts(value) }

// largestValue bounds what is worked out and compared, since aliases can make a value far larger than its text.
const largestValue = 1 << 16

func isTooLarge(value *yaml.Node) bool { return tree.Weigh(value, largestValue).Bytes > largestValue }

// functionName returns the function that a value calls, or "".
func functionName(value *yaml.Node) string {
	if pairs := tree.Pairs(value); len(pairs) == 2 {
		if name := tree.Spelling(pairs[0]); strings.HasPrefix(name, "get_") || name == "concat" || name == "token" || name == "join" {
			return name
		}
	}
	return ""
}

// constant returns a value with concat worked out, or nil if it is too large or depends on another function.
func constant(value *yaml.Node) *yaml.Node {
	if value == nil || isTooLarge(value) {
		return nil
	}
	return evaluate(value)
}

func evaluate(value *yaml.Node) *yaml.Node {
	switch name := functionName(value); {
	case tree.IsList(value):
		list := tree.List()
		for _, element := range tree.Elements(value) {
			list.Content = append(list.Content, evaluate(element))
		}
		if !slices.Contains(list.Content, nil) {
			return list
		}
	case name == "concat":
		if parts := evaluate(tree.Get(value, name)); tree.IsList(parts) {
			var text strings.Builder
			for _, part := range tree.Elements(parts) {
				text.WriteString(tree.Spelling(part))
			}
			return tree.String(text.String())
		}
	case name == "":
		return value
	}
	return nil
}

// readConstraint returns known as false if the argument cannot be worked out.
func (t *template) readConstraint(operator string, given written) (c constraint, known bool, err error) {
	if isTooLarge(given.Node) {
		return c, false, given.errorf("a value in node_filter is larger than %d bytes", largestValue)
	}
	argument := evaluate(given.Node)
	if argument == nil || operator == "schema" {
		return c, false, nil
	}
	c.spelled, err = emit.YAML(t.budget, tree.Map(tree.F(operator, argument)), emit.Style{}, 0)
	if err = cmp.Or(err, t.budget.Err(), t.budget.Reserve(2*len(c.spelled))); err != nil {
		return c, false, given.locate(err)
	}
	options := tree.Elements(argument)
	comparing := func(measure func(*yaml.Node) *yaml.Node, outcomes ...int) func(*yaml.Node) bool {
		return func(value *yaml.Node) bool { return slices.Contains(outcomes, compare(measure(value), argument)) }
	}
	switch operator {
	case "equal":
		c.only, c.accepts = argument, oneOf(t.budget, argument)
	case "valid_values":
		if !tree.IsList(argument) {
			return c, false, given.errorf("valid_values needs a list")
		}
		c.accepts = oneOf(t.budget, options...)
		if len(options) == 1 {
			c.only = options[0]
		}
	case "greater_than":
		c.accepts = comparing(tree.Resolve, 1)
	case "greater_or_equal":
		c.accepts = comparing(tree.Resolve, 1, 0)
	case "less_than":
		c.accepts = comparing(tree.Resolve, -1)
	case "less_or_equal":
		c.accepts = comparing(tree.Resolve, -1, 0)
	case "length":
		c.accepts = comparing(length, 0)
	case "min_length":
		c.accepts = comparing(length, 1, 0)
	case "max_length":
		c.accepts = comparing(length, -1, 0)
	case "in_range":
		if len(options) != 2 {
			return c, false, given.errorf("in_range needs a list of two bounds")
		}
		c.accepts = func(value *yaml.Node) bool {
			low, high := compare(value, options[0]), compare(value, options[1])
			return (low == 0 || low == 1) && (high <= 0 || tree.Text(options[1]) == "UNBOUNDED")
		}
	case "pattern":
		c.accepts, err = t.matching(argument, given)
		if err != nil {
			return c, false, err
		}
	default:
		return c, false, given.errorf("node_filter has an unknown operator %s", shown(operator))
	}
	return c, true, nil
}

func oneOf(b *budget.Budget, options ...*yaml.Node) func(*yaml.Node) bool {
	scalars, collections := map[string]bool{}, tree.NewBag(b)
	for _, option := range options {
		if tree.IsScalar(option) {
			scalars[canonical(option)] = true
		} else {
			collections.Add(option)
		}
	}
	return func(value *yaml.Node) bool {
		if tree.IsScalar(value) {
			return scalars[canonical(value)]
		}
		return collections.Find(value) != nil
	}
}

func length(value *yaml.Node) *yaml.Node {
	return tree.Int(int64(utf8.RuneCountInString(tree.Spelling(value)) + len(tree.Elements(value)) + len(tree.Pairs(value))/2))
}

// incomparable is what compare gives for values that have no order.
const incomparable = 2

// compare orders numbers, quantities such as 2 GB, versions and other text.
func compare(a, b *yaml.Node) int {
	x, unitX, isX := quantity(a)
	y, unitY, isY := quantity(b)
	versionA, versionB := strings.Split(tree.Spelling(a), "."), strings.Split(tree.Spelling(b), ".")
	switch {
	case !tree.IsScalar(a) || !tree.IsScalar(b) || isX && isY && unitX != unitY:
		return incomparable
	case isX && isY:
		return cmp.Compare(x, y)
	case tree.IsDigits(versionA[0]) && tree.IsDigits(versionB[0]):
		for len(versionA) < len(versionB) {
			versionA = append(versionA, "0")
		}
		for len(versionB) < len(versionA) {
			versionB = append(versionB, "0")
		}
		return cmp.Compare(slices.CompareFunc(versionA, versionB, compareDigits), 0)
	case isX || isY:
		return incomparable
	}
	return strings.Compare(tree.Spelling(a), tree.Spelling(b))
}

// canonical spells equal scalars alike.
func canonical(value *yaml.Node) string {
	if amount, unit, ok := quantity(value); ok {
		return strconv.FormatFloat(amount, 'f', -1, 64) + unit
	}
	if tree.TypeOf(value) == tree.BoolType {
		return strconv.FormatBool(tree.IsTrue(value))
	}
	return tree.Spelling(value)
}
