package expr

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// CEL charges a function only once it has run. That is too late for one whose
// work or result can be far larger than its arguments, so this file checks first.

// function is the body of a call. None of its arguments is an error.
type function func(e *Evaluator, args []ref.Val) ref.Val

// estimate says beforehand what a call will cost, in CEL's units. It may give up above limit.
type estimate func(args []ref.Val, limit int) int

// guarded returns a call that cannot run out of bounds: the given one, or one that stands in for it.
func guarded(env *cel.Env, call interpreter.InterpretableCall) (interpreter.InterpretableCall, error) {
	var body function
	var err error
	switch name := call.Function(); name {
	case "replace":
		body, err = refusedIfCostly(env, name, replaceCost)
	case "split":
		body, err = refusedIfCostly(env, name, splitCost)
	case "join":
		body, err = refusedIfCostly(env, name, joinCost)
	case "format":
		body, err = refusedIfCostly(env, name, formatCost)
	case "indexOf", "lastIndexOf":
		body, err = refusedIfCostly(env, name, searchCost)
	case "sets.contains", "sets.intersects", "sets.equivalent":
		body, err = refusedIfCostly(env, name, pairsCost)
	case overloads.Matches:
		body, err = matcher(call.Args()[1])
	case "json.encode":
		body = encodeJSON
	case "yaml.encode":
		body = encodeYAML
	case "json.parse":
		body = parseJSON
	case "yaml.parse":
		body = parseYAML
	default:
		return call, nil
	}
	return replacedCall{InterpretableCall: call, body: body}, err
}

// replacedCall is a call with a body of this package's. CEL charges it as it would the original.
type replacedCall struct {
	interpreter.InterpretableCall
	body function
}

func (c replacedCall) Eval(scope interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(scope, c.Exec)
}

func (c replacedCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	args := make([]ref.Val, len(c.Args()))
	for i, arg := range c.Args() {
		args[i] = arg.Exec(frame)
		if types.IsError(args[i]) {
			return args[i]
		}
	}
	result := c.body(evaluatorOf(frame), args)
	frame.CostTracker().EvalVarArgs(frame, c.ID(), c, args, result)
	return result
}

// refusedIfCostly returns CEL's function of that name, behind an estimate of its cost.
func refusedIfCostly(env *cel.Env, name string, cost estimate) (function, error) {
	bindings, err := env.Functions()[name].Bindings()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(bindings, func(binding *functions.Overload) bool { return binding.Operator == name })
	if i < 0 {
		return nil, errors.ErrUnsupported
	}
	binding := bindings[i]
	return func(e *Evaluator, args []ref.Val) ref.Val {
		limit := e.program.budget.ExpressionCost
		if cost(args, limit) > limit {
			return types.WrapErr(e.program.tooCostly())
		}
		if binding.Function == nil {
			return binding.Binary(args[0], args[1])
		}
		return binding.Function(args...)
	}, nil
}

func replaceCost(args []ref.Val, _ int) int {
	return occurrences(args) * len(stringOf(args[2])) / bytesPerCost
}

func splitCost(args []ref.Val, _ int) int {
	const bytesPerPart = 32
	return occurrences(args) * bytesPerPart / bytesPerCost
}

func joinCost(args []ref.Val, _ int) int {
	separator := stringOf(args[len(args)-1])
	length := 0
	for element := range elementsOf(args[0]) {
		length += len(stringOf(element)) + len(separator)
	}
	return length / bytesPerCost
}

func formatCost(args []ref.Val, limit int) int {
	return sizeOf(args[1], bytesPerCost*(limit+1)) / bytesPerCost
}

// searchCost is what CEL itself will charge for a search, which compares the needle at each position.
func searchCost(args []ref.Val, _ int) int {
	const comparisonsPerCost = 10
	return utf8.RuneCountInString(stringOf(args[0])) * utf8.RuneCountInString(stringOf(args[1])) / comparisonsPerCost
}

// pairsCost is for a function that compares each element of one list with each of another.
func pairsCost(args []ref.Val, _ int) int {
	cost := 1
	for _, arg := range args {
		if list, isList := arg.(traits.Lister); isList {
			cost *= int(list.Size().(types.Int))
		}
	}
	return cost
}

// occurrences counts the second argument in the first, up to a limit if the last is one.
func occurrences(args []ref.Val) int {
	count := strings.Count(stringOf(args[0]), stringOf(args[1]))
	if limit, limited := args[len(args)-1].(types.Int); limited && limit >= 0 {
		return min(count, int(limit))
	}
	return count
}

// stringOf returns "" for any other value than a string.
func stringOf(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}
