package expr

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// CEL charges the same for [a, a] or a + a however large a is, and looks at the
// clock only in loops. So a short expression could double a value until it fills
// the memory. This file charges what each step builds by its full size.

const (
	// bytesPerCost turns the limit on CEL's cost into one on what an evaluation builds.
	bytesPerCost = 8
	// memoryPerByte is the memory that a value takes for each byte of its size.
	memoryPerByte = 4
)

// bounded wraps each step that builds something, as CEL plans it.
func bounded(b *budget.Budget, env *cel.Env) interpreter.InterpretableDecoratorV2 {
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		switch step := step.(type) {
		case interpreter.InterpretableConstructor:
			return chargedLiteral{step}, nil
		case interpreter.InterpretableCall:
			if err := b.Err(); err != nil {
				return nil, err
			}
			inner, err := guarded(env, step)
			return chargedCall{inner}, err
		}
		return step, nil
	}
}

// chargedLiteral is a list or map that an expression builds, which includes each step of map() and filter().
type chargedLiteral struct {
	interpreter.InterpretableConstructor
}

func (l chargedLiteral) Eval(scope interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(scope, l.Exec)
}

func (l chargedLiteral) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	result := l.InterpretableConstructor.Exec(frame)
	e := evaluatorOf(frame)
	e.stopIfCancelled()
	e.charge(result)
	return withSortedKeys(result)
}

// chargedCall is a function or an operator.
type chargedCall struct{ interpreter.InterpretableCall }

func (c chargedCall) Eval(scope interpreter.Activation) ref.Val {
	return interpreter.EvalActivation(scope, c.Exec)
}

func (c chargedCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	result := c.InterpretableCall.Exec(frame)
	e := evaluatorOf(frame)
	e.stopIfCancelled()
	if c.built(result) {
		e.charge(result)
	}
	return result
}

// built reports whether a result is new, and not handed through.
func (c chargedCall) built(result ref.Val) bool {
	switch result.(type) {
	case types.String, types.Bytes:
		return c.Function() != overloads.TypeConvertDyn
	case traits.MutableLister:
		// This is a loop's result, whose elements are charged as they come.
		return false
	case traits.Lister:
		return c.Function() == operators.Add || c.Function() == "split"
	}
	return false
}

// bytesLeft is how much more the evaluation may build.
func (e *Evaluator) bytesLeft() int {
	return bytesPerCost*e.program.budget.ExpressionCost - e.current.built
}

// charge adds a value to what the evaluation has built, and stops it if that is too much.
func (e *Evaluator) charge(value ref.Val) {
	size := sizeOf(value, e.bytesLeft())
	e.current.built += size
	if e.bytesLeft() < 0 || e.hold(memoryPerByte*size) != nil {
		stop()
	}
}

// sizeOf measures a value with all that it repeats. It gives up once the size is over limit.
func sizeOf(value ref.Val, limit int) int {
	const bytesPerValue = 8
	size := bytesPerValue
	switch value := value.(type) {
	case types.String:
		size += len(value)
	case types.Bytes:
		size += len(value)
	case *types.Optional:
		if value.HasValue() {
			size += sizeOf(value.GetValue(), limit-size)
		}
	case *nodeMap:
		size += tree.Weigh(value.node, limit-size).Bytes
	case traits.Iterable:
		mapper, isMap := value.(traits.Mapper)
		for it := value.Iterator(); size <= limit && it.HasNext() == types.True; {
			next := it.Next()
			size += sizeOf(next, limit-size)
			if isMap {
				size += sizeOf(mapper.Get(next), limit-size)
			}
		}
	}
	return size
}

// hold asks for memory until the evaluation ends. A call's evaluations use memory
// in turn, so only what is beyond their greatest need so far is reserved anew.
func (e *Evaluator) hold(bytes int) error {
	const worthReserving = 256 << 10
	current, p := &e.current, e.program
	current.needed += bytes
	if current.refusal != nil || current.needed-current.held < worthReserving {
		return current.refusal
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.inUse += current.needed - current.held
	current.held = current.needed
	current.refusal = p.budget.Reserve(p.inUse - p.reserved)
	if current.refusal == nil {
		p.reserved = max(p.reserved, p.inUse)
	}
	return current.refusal
}

// release leaves the memory of a finished evaluation to the next.
func (e *Evaluator) release() {
	if e.current.held == 0 {
		return
	}
	e.program.mu.Lock()
	defer e.program.mu.Unlock()
	e.program.inUse -= e.current.held
}
