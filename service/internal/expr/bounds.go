package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/krmd/krmd/service/internal/tree"
)

// maxBuiltString bounds the functions whose result can be the product of their
// arguments' sizes. CEL charges for a call only after it has allocated.
const maxBuiltString = 4 << 20

var errTooLong = errors.New("the string is too long")

func boundedStrings() []cel.EnvOption {
	text := cel.StringType
	return []cel.EnvOption{
		cel.Function("replace",
			cel.MemberOverload("string_replace_string_string", []*cel.Type{text, text, text}, text, cel.FunctionBinding(replace)),
			cel.MemberOverload("string_replace_string_string_int", []*cel.Type{text, text, text, cel.IntType}, text, cel.FunctionBinding(replace))),
		cel.Function("join",
			cel.MemberOverload("list_join", []*cel.Type{cel.ListType(text)}, text,
				cel.UnaryBinding(func(list ref.Val) ref.Val { return join(list, types.String("")) })),
			cel.MemberOverload("list_join_string", []*cel.Type{cel.ListType(text), text}, text, cel.BinaryBinding(join))),
	}
}

// stringOf takes an argument whose type CEL has checked.
func stringOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}

func replace(args ...ref.Val) ref.Val {
	text, old, replacement := stringOf(args[0]), stringOf(args[1]), stringOf(args[2])
	count := strings.Count(text, old)
	if limit, limited := args[len(args)-1].(types.Int); limited && limit >= 0 {
		count = min(count, int(limit))
	}
	if count*(len(replacement)-len(old)) > maxBuiltString {
		return types.WrapErr(errTooLong)
	}
	return types.String(strings.Replace(text, old, replacement, count))
}

func join(list, separator ref.Val) ref.Val {
	var parts []string
	length := 0
	for _, element := range elementsOf(list) {
		if element.Type() != types.StringType {
			return types.NoSuchOverloadErr()
		}
		if length += len(stringOf(element)) + len(stringOf(separator)); length > maxBuiltString {
			return types.WrapErr(errTooLong)
		}
		parts = append(parts, stringOf(element))
	}
	return types.String(strings.Join(parts, stringOf(separator)))
}

// elementsOf returns a list's elements or a map's keys.
func elementsOf(collection ref.Val) []ref.Val {
	var all []ref.Val
	if iterable, ok := collection.(traits.Iterable); ok {
		for it := iterable.Iterator(); it.HasNext() == types.True; {
			all = append(all, it.Next())
		}
	}
	return all
}

// orderedMap iterates in a fixed order, so that a request always gets the same answer.
type orderedMap struct {
	traits.Mapper
	keys traits.Lister
}

func (m *orderedMap) Iterator() traits.Iterator { return m.keys.Iterator() }

// literal is a list or map that an expression builds, which includes each step
// of map() and filter(). CEL charges the same for [a, a] however large a is, so a
// short expression could double a value until comparing it never ends.
type literal struct {
	interpreter.InterpretableConstructor
}

func boundLiterals(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	if constructor, ok := step.(interpreter.InterpretableConstructor); ok {
		return literal{constructor}, nil
	}
	return step, nil
}

func (l literal) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return charged(frame, l.InterpretableConstructor.Exec(frame))
}

func (l literal) Eval(variables interpreter.Activation) ref.Val {
	return charged(variables, l.InterpretableConstructor.Eval(variables))
}

func charged(variables interpreter.Activation, value ref.Val) ref.Val {
	found, _ := variables.ResolveName(adapterName)
	if a, ok := found.(*adapter); !ok || !a.charge(value) {
		panic(interpreter.EvalCancelledError{Cause: interpreter.MemoryLimitExceeded}) // as CEL's own limits stop it
	}
	return sorted(value)
}

// charge takes a value's full size from what the evaluation may build, and reports whether that was enough.
func (a *adapter) charge(value ref.Val) bool {
	const perValue = 8
	a.bytesLeft -= perValue
	switch value := value.(type) {
	case types.String:
		a.bytesLeft -= len(value)
	case types.Bytes:
		a.bytesLeft -= len(value)
	case *types.Optional:
		return !value.HasValue() || a.charge(value.GetValue())
	case *nodeMap:
		a.bytesLeft -= tree.Weigh(value.node, a.bytesLeft).Bytes
	case traits.Iterable:
		mapper, isMap := value.(traits.Mapper)
		for it := value.Iterator(); a.bytesLeft >= 0 && it.HasNext() == types.True; {
			if next := it.Next(); a.charge(next) && isMap {
				a.charge(mapper.Get(next))
			}
		}
	}
	return a.bytesLeft >= 0
}

func sorted(value ref.Val) ref.Val {
	mapper, ok := value.(traits.Mapper)
	if !ok {
		return value
	}
	keys := elementsOf(mapper)
	slices.SortFunc(keys, func(a, b ref.Val) int { return cmp.Compare(fmt.Sprint(a.Value()), fmt.Sprint(b.Value())) })
	return &orderedMap{mapper, types.NewRefValList(types.DefaultTypeAdapter, keys)}
}
