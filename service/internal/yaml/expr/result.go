package expr

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// conversion turns a CEL value into a tree. CEL shares what a value repeats, so the nodes have to be counted.
type conversion struct {
	*Evaluator
	nodesLeft int
}

func (e *Evaluator) toNode(value ref.Val) (n *yaml.Node, err error) {
	// Reading a list's elements calls stop if the call has ended, and CEL may no longer be there to recover.
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case interpreter.EvalCancelledError:
			err = e.program.explain(stopped)
		default:
			panic(stopped)
		}
	}()
	c := conversion{Evaluator: e, nodesLeft: e.program.budget.ExpressionCost}
	return c.node(value, 0)
}

func (c *conversion) node(value ref.Val, depth int) (*yaml.Node, error) {
	c.stopIfCancelled()
	c.nodesLeft--
	if c.nodesLeft < 0 {
		return nil, c.program.tooCostly()
	}
	if depth > c.program.budget.Depth {
		return nil, c.program.budget.TooDeep()
	}
	switch value := value.(type) {
	case types.Null:
		return tree.Null(), nil
	case types.Bool:
		return tree.Bool(bool(value)), nil
	case types.Int:
		return tree.Int(int64(value)), nil
	case types.Uint:
		return tree.Plain(strconv.FormatUint(uint64(value), 10)), nil
	case types.Double:
		return c.double(value)
	case types.String:
		if utf8.ValidString(string(value)) {
			return tree.String(string(value)), nil
		}
	case *nodeMap:
		return value.node, nil
	case traits.Mapper:
		return c.mapping(value, depth)
	case traits.Lister:
		return c.list(value, depth)
	}
	return nil, invalid("the expression gives a value that YAML cannot hold; convert it with string() or orValue()")
}

func (c *conversion) double(value types.Double) (*yaml.Node, error) {
	if spelled := c.current.doubles[value]; spelled != nil {
		if tree.IsUnset(spelled) {
			return nil, invalid("the expression reads two numbers that have too many digits for CEL to tell apart")
		}
		return spelled, nil
	}
	if math.IsInf(float64(value), 0) || math.IsNaN(float64(value)) {
		return nil, invalid("the expression gives a number that is not finite")
	}
	text := strconv.FormatFloat(float64(value), 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return tree.Plain(text), nil
}

func (c *conversion) list(value traits.Lister, depth int) (*yaml.Node, error) {
	var elements []*yaml.Node
	for element := range elementsOf(value) {
		n, err := c.node(element, depth+1)
		if err != nil {
			return nil, err
		}
		elements = append(elements, n)
	}
	return tree.List(elements...), nil
}

func (c *conversion) mapping(value traits.Mapper, depth int) (*yaml.Node, error) {
	var fields []tree.Field
	for key := range elementsOf(withSortedKeys(value)) {
		if key.Type() != types.StringType {
			return nil, invalid("the expression gives a map with a key that is not a string")
		}
		field, err := c.node(value.Get(key), depth+1)
		if err != nil {
			return nil, err
		}
		fields = append(fields, tree.F(stringOf(key), field))
	}
	return tree.Map(fields...), nil
}
