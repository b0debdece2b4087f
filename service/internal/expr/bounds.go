package expr

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/krmd/krmd/service/internal/tree"
)

// CEL charges the same for [a, a] or a + a however large a is, and looks at the
// clock only in loops. So a short expression could double a value until it fills
// the memory. This file charges what each step builds by its full size.

// bytesPerCost turns the limit on CEL's cost into one on what an evaluation builds.
const bytesPerCost = 8

func bounded(env *cel.Env, costLimit int) interpreter.InterpretableDecoratorV2 {
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		switch step := step.(type) {
		case interpreter.InterpretableConstructor:
			return literal{step}, nil
		case interpreter.InterpretableCall:
			inner, err := guarded(env, step, costLimit)
			return call{inner}, err
		}
		return step, nil
	}
}

// literal is a list or map that an expression builds, which includes each step of map() and filter().
type literal struct {
	interpreter.InterpretableConstructor
}

func (l literal) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return sorted(charged(frame, l.InterpretableConstructor.Exec(frame), true))
}

func (l literal) Eval(variables interpreter.Activation) ref.Val {
	return sorted(charged(variables, l.InterpretableConstructor.Eval(variables), true))
}

// call is a function or an operator.
type call struct{ interpreter.InterpretableCall }

func (c call) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	result := c.InterpretableCall.Exec(frame)
	return charged(frame, result, c.built(result))
}

func (c call) Eval(variables interpreter.Activation) ref.Val {
	result := c.InterpretableCall.Eval(variables)
	return charged(variables, result, c.built(result))
}

// built reports whether a result is new, and not handed through.
func (c call) built(result ref.Val) bool {
	switch result.(type) {
	case types.String, types.Bytes:
		return true
	case traits.MutableLister:
		return false // a loop's result, whose elements are charged as they come
	case traits.Lister:
		return c.Function() == operators.Add || c.Function() == "split"
	}
	return false
}

func charged(variables interpreter.Activation, value ref.Val, built bool) ref.Val {
	found, _ := variables.ResolveName(adapterName)
	if a, ok := found.(*adapter); !ok || a.program.budget.Err() != nil || built && (!a.charge(value) || !a.reserve()) {
		panic(interpreter.EvalCancelledError{Cause: interpreter.MemoryLimitExceeded}) // as CEL's own limits stop it
	}
	return value
}

// charge adds a value's full size to what the evaluation has built, and reports whether that is within the limit.
func (a *adapter) charge(value ref.Val) bool {
	const perValue = 8
	limit := bytesPerCost * a.program.budget.ExpressionCost
	a.built += perValue
	switch value := value.(type) {
	case types.String:
		a.built += len(value)
	case types.Bytes:
		a.built += len(value)
	case *types.Optional:
		return !value.HasValue() || a.charge(value.GetValue())
	case *nodeMap:
		a.built += tree.Weigh(value.node, limit-a.built).Bytes
	case traits.Iterable:
		mapper, isMap := value.(traits.Mapper)
		for it := value.Iterator(); a.built <= limit && it.HasNext() == types.True; {
			if next := it.Next(); a.charge(next) && isMap {
				a.charge(mapper.Get(next))
			}
		}
	}
	return a.built <= limit
}

// reserve asks for the memory of what has been built. A call's evaluations use it
// in turn, so only what is beyond their greatest need so far is new.
func (a *adapter) reserve() bool {
	const worthReserving, overhead = 64 << 10, 4
	if a.built-a.held < worthReserving {
		return true
	}
	p := a.program
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inUse, a.held = p.inUse+a.built-a.held, a.built
	if a.refusal = p.budget.Reserve(overhead * (p.inUse - p.reserved)); a.refusal == nil {
		p.reserved = max(p.reserved, p.inUse)
	}
	return a.refusal == nil
}

func (a *adapter) release() {
	if a.held > 0 {
		a.program.mu.Lock()
		defer a.program.mu.Unlock()
		a.program.inUse -= a.held
	}
}
