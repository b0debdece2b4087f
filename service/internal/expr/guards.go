package expr

import (
	"errors"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/functions"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
)

// largestRegex is the most instructions that a pattern may compile to.
const largestRegex = 10_000

var errTooCostly = errors.New("the call would cost too much")

// estimator returns the estimate, in CEL's units, for a function whose work or
// result can be the product of its arguments' sizes. CEL charges only once it has run.
func estimator(function string, limit int) func(args []ref.Val) int {
	const bytesPerPart, comparisonsPerCost, regexStepsPerCost = 32, 1000, 100
	switch function {
	case "replace":
		return func(args []ref.Val) int { return occurrences(args) * len(stringOf(args[2])) / bytesPerCost }
	case "split":
		return func(args []ref.Val) int { return occurrences(args) * bytesPerPart / bytesPerCost }
	case "join":
		return func(args []ref.Val) int {
			length := 0
			for _, element := range elementsOf(args[0]) {
				length += len(stringOf(element)) + len(stringOf(args[len(args)-1]))
			}
			return length / bytesPerCost
		}
	case "indexOf", "lastIndexOf":
		return func(args []ref.Val) int { return len(stringOf(args[0])) * len(stringOf(args[1])) / comparisonsPerCost }
	case "matches":
		return func(args []ref.Val) int {
			length := len(stringOf(args[0]))
			if most := length * largestRegex / regexStepsPerCost; most <= limit {
				return most // which spares compiling the pattern twice
			}
			size, _ := types.RegexProgramSize(stringOf(args[1])) // the call itself reports a bad pattern
			return length * size / regexStepsPerCost
		}
	}
	return nil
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

// guarded returns a call that is refused beforehand if it would cost more than limit.
func guarded(env *cel.Env, call interpreter.InterpretableCall, limit int) (interpreter.InterpretableCall, error) {
	name := call.Function()
	estimate := estimator(name, limit)
	if estimate == nil {
		return call, nil
	}
	bindings, err := env.Functions()[name].Bindings()
	i := slices.IndexFunc(bindings, func(binding *functions.Overload) bool { return binding.Operator == name })
	if i < 0 {
		return nil, errors.Join(err, errors.ErrUnsupported)
	}
	return interpreter.NewCall(call.ID(), name, call.OverloadID(), call.Args(), func(args ...ref.Val) ref.Val {
		switch binding := bindings[i]; {
		case binding.OperandTrait != 0 && !args[0].Type().HasTrait(binding.OperandTrait):
			return types.NoSuchOverloadErr()
		case estimate(args) > limit:
			return types.WrapErr(errTooCostly)
		case binding.Function == nil:
			return binding.Binary(args[0], args[1])
		default:
			return binding.Function(args...)
		}
	}), nil
}
