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

// adapter shows trees to CEL for one evaluation, converting only what is read.
type adapter struct {
	variables map[string]*yaml.Node
	maps      map[*yaml.Node]*nodeMap
	// doubles remembers spellings, so that a number that is only passed along keeps its
	// digits. It holds null for a double that two different numbers were rounded to.
	doubles map[types.Double]*yaml.Node

	program *Program
	// built is the size of what the expression has built, of which held is counted in the program's inUse.
	built, held int
	refusal     error
}

// adapterName is the variable, which no expression can spell, under which the adapter finds itself.
const adapterName = "@adapter"

func (p *Program) newAdapter(variables map[string]*yaml.Node) *adapter {
	return &adapter{variables: variables, maps: map[*yaml.Node]*nodeMap{}, doubles: map[types.Double]*yaml.Node{}, program: p}
}

type nodeMap struct {
	orderedMap
	node *yaml.Node
}

// ResolveName and Parent make the adapter CEL's set of variables.
func (a *adapter) ResolveName(name string) (any, bool) {
	if name == adapterName {
		return a, true
	}
	n, found := a.variables[name]
	return a.value(n), found
}

func (a *adapter) Parent() interpreter.Activation { return nil }

// NativeToValue converts the members of a collection as CEL reaches them.
func (a *adapter) NativeToValue(native any) ref.Val {
	if n, ok := native.(*yaml.Node); ok {
		return a.value(n)
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

func (a *adapter) value(n *yaml.Node) ref.Val {
	switch n = tree.Resolve(n); tree.TypeOf(n) {
	case tree.BoolType:
		return types.Bool(tree.IsTrue(n))
	case tree.StringType:
		return types.String(n.Value)
	case tree.NumberType:
		if whole, ok := tree.Whole(n); ok && n.Tag == tree.IntTag {
			return types.Int(whole)
		}
		if large, err := strconv.ParseUint(n.Value, 0, 64); err == nil && n.Tag == tree.IntTag {
			return types.Uint(large)
		}
		double := types.Double(tree.Float(n))
		if seen := a.doubles[double]; seen != nil && !tree.Equal(seen, n) {
			n = tree.Null()
		}
		a.doubles[double] = n
		return double
	case tree.ListType:
		return types.NewList(a, n.Content)
	case tree.MapType:
		if a.maps[n] == nil {
			var keys []string
			for key := range tree.Fields(n) {
				keys = append(keys, key)
			}
			a.maps[n] = &nodeMap{orderedMap{types.NewMap(a, tree.Index(n)), types.NewStringList(a, keys)}, n}
		}
		return a.maps[n]
	default:
		return types.NullValue
	}
}

// conversion turns a result into a tree. CEL shares what a result repeats, so the size has to be counted.
type conversion struct {
	*adapter
	nodesLeft int
}

func (c *conversion) node(value ref.Val, depth int) (*yaml.Node, error) {
	if c.nodesLeft--; c.nodesLeft < 0 {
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
		list := tree.List()
		for it := value.Iterator(); it.HasNext() == types.True; {
			element, err := c.node(it.Next(), depth+1)
			if err != nil {
				return nil, err
			}
			list.Content = append(list.Content, element)
		}
		return list, nil
	}
	return nil, invalid("the expression gives a value that YAML cannot hold; convert it with string() or orValue()")
}

func (c *conversion) double(value types.Double) (*yaml.Node, error) {
	if n := c.doubles[value]; n != nil && tree.IsUnset(n) {
		return nil, invalid("the expression reads two numbers that have too many digits for CEL to tell apart")
	} else if n != nil {
		return n, nil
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

func (c *conversion) mapping(value traits.Mapper, depth int) (*yaml.Node, error) {
	var fields []tree.Field
	for _, key := range elementsOf(sorted(value)) {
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
