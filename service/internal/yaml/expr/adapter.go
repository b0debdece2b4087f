package expr

import (
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// adapter shows trees to CEL, and converts only what is read.
type adapter struct {
	evaluator *Evaluator
	maps      map[*yaml.Node]*nodeMap
}

func newAdapter(e *Evaluator) *adapter {
	return &adapter{evaluator: e, maps: map[*yaml.Node]*nodeMap{}}
}

// nodeMap is a mapping that knows its node, so that passing it along copies nothing.
type nodeMap struct {
	orderedMap
	node *yaml.Node
}

// NativeToValue converts the members of a collection as CEL reaches them.
// Whatever walks a large value, such as == or in, comes by here for each member,
// so this is where it is cancelled.
func (a *adapter) NativeToValue(native any) ref.Val {
	a.evaluator.stopIfCancelled()
	if n, ok := native.(*yaml.Node); ok {
		return a.value(n)
	}
	return types.DefaultTypeAdapter.NativeToValue(native)
}

func (a *adapter) value(n *yaml.Node) ref.Val {
	n = tree.Resolve(n)
	switch tree.TypeOf(n) {
	case tree.BoolType:
		return types.Bool(tree.IsTrue(n))
	case tree.StringType:
		return stringAs(n.Tag, n.Value)
	case tree.NumberType:
		return a.number(n)
	case tree.ListType:
		return types.NewList(a, n.Content)
	case tree.MapType:
		return a.mapping(n)
	default:
		return types.NullValue
	}
}

// The tags of the strings that an expression sees as another type, as the rules of a definition do with those that have a format.
const (
	DurationTag  = "!krmd/duration"
	TimestampTag = "!krmd/timestamp"
)

func stringAs(tag, text string) ref.Val {
	switch tag {
	case DurationTag:
		return types.String(text).ConvertToType(types.DurationType)
	case TimestampTag:
		return types.String(text).ConvertToType(types.TimestampType)
	}
	return types.String(text)
}

func (a *adapter) number(n *yaml.Node) ref.Val {
	if n.Tag == tree.IntTag {
		if whole, ok := tree.Whole(n); ok {
			return types.Int(whole)
		}
		if large, err := strconv.ParseUint(n.Value, 0, 64); err == nil {
			return types.Uint(large)
		}
	}
	current := &a.evaluator.current
	if current.doubles == nil {
		current.doubles = map[types.Double]*yaml.Node{}
	}
	double := types.Double(tree.Float(n))
	if seen := current.doubles[double]; seen != nil && !tree.Equal(seen, n) {
		n = tree.Null()
	}
	current.doubles[double] = n
	return double
}

func (a *adapter) mapping(n *yaml.Node) *nodeMap {
	if converted := a.maps[n]; converted != nil {
		return converted
	}
	var keys []string
	for key := range tree.Fields(n) {
		keys = append(keys, key)
	}
	ordered := orderedMap{Mapper: types.NewMap(a, tree.Index(n)), keys: types.NewStringList(a, keys)}
	a.maps[n] = &nodeMap{orderedMap: ordered, node: n}
	return a.maps[n]
}
