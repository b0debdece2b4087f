package expr

import (
	"errors"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/interpreter"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// Program is a compiled expression, bound to one call. It is safe for concurrent use.
type Program struct {
	program cel.Program
	budget  *budget.Budget

	mu sync.Mutex
	// inUse is the memory that the evaluations under way hold, and reserved is the most that it has been.
	inUse, reserved int
}

// Evaluator evaluates a program at any number of places in one resource, and
// converts each of the resource's mappings only once. It remembers nodes, so it
// must not outlive the visit to the resource. It is not safe for concurrent use.
type Evaluator struct {
	program *Program
	object  *yaml.Node
	// nodes converts the nodes of the resource and of the request.
	nodes   *adapter
	current evaluation
}

// evaluation is what an Evaluator forgets from one place to the next.
type evaluation struct {
	self, value *yaml.Node
	// doubles remembers spellings, so that a number that is only passed along keeps its
	// digits. It holds null for a double that two different numbers were rounded to.
	doubles map[types.Double]*yaml.Node
	// built is the size of what the expression has built.
	built int
	// needed is the memory that the evaluation takes, of which held is counted in the program's inUse.
	needed, held int
	// refusal is the error with which the call's budget refused memory.
	refusal error
}

// On returns an Evaluator for the resource whose tree is object.
func (p *Program) On(object *yaml.Node) *Evaluator {
	e := &Evaluator{program: p, object: object}
	e.nodes = newAdapter(e)
	return e
}

// ErrMissingField is the answer of a condition to an object that lacks a field that it reads.
var ErrMissingField = errors.New("the object lacks a field that the condition reads")

// Test evaluates a condition.
func (p *Program) Test(object *yaml.Node) (bool, error) {
	result, err := p.On(object).run(nil, nil)
	switch {
	case err != nil && isMissingField(err):
		return false, ErrMissingField
	case err != nil && tree.IsList(object) && isFieldOfList(err):
		// A plain document may be a list, which has no fields at all.
		return false, ErrMissingField
	case err != nil:
		return false, p.explain(err)
	}
	holds, ok := result.(types.Bool)
	if !ok {
		return false, notACondition(result.Type().TypeName())
	}
	return bool(holds), nil
}

// Holds evaluates a validation.
func (e *Evaluator) Holds(self *yaml.Node) (bool, error) {
	result, err := e.run(self, nil)
	if err != nil {
		return false, e.program.explain(err)
	}
	holds, ok := result.(types.Bool)
	if !ok {
		return false, notACondition(result.Type().TypeName())
	}
	return bool(holds), nil
}

// Evaluate evaluates a formula. self and value may be nil.
func (e *Evaluator) Evaluate(self, value *yaml.Node) (*yaml.Node, error) {
	result, err := e.run(self, value)
	if err != nil {
		return nil, e.program.explain(err)
	}
	return e.toNode(result)
}

func (e *Evaluator) run(self, value *yaml.Node) (ref.Val, error) {
	if err := e.program.budget.Err(); err != nil {
		return nil, err
	}
	e.current = evaluation{self: self, value: value}
	defer e.release()
	result, _, err := e.program.program.ContextEval(e.program.budget.Context(), variables{e})
	if e.current.refusal != nil {
		return nil, e.current.refusal
	}
	return result, err
}

// evaluatorName is the variable, which no expression can spell, under which a step finds its Evaluator.
const evaluatorName = "@evaluator"

// variables shows an Evaluator to CEL as its set of variables.
type variables struct{ evaluator *Evaluator }

func (v variables) Parent() interpreter.Activation { return nil }

func (v variables) ResolveName(name string) (any, bool) {
	e := v.evaluator
	switch name {
	case evaluatorName:
		return e, true
	case objectName:
		return e.nodes.value(e.object), true
	case selfName:
		return e.nodes.value(e.current.self), true
	case oldSelfName:
		return types.OptionalNone, true
	case valueName:
		return e.nodes.value(e.current.value), true
	}
	return nil, false
}

func evaluatorOf(scope interpreter.Activation) *Evaluator {
	found, _ := scope.ResolveName(evaluatorName)
	return found.(*Evaluator)
}

// stop ends an evaluation as CEL's own limits do: with a panic that CEL recovers and returns as an error.
func stop() {
	panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded})
}

// stopIfCancelled ends the evaluation if the call has ended.
func (e *Evaluator) stopIfCancelled() {
	if e.program.budget.Err() != nil {
		stop()
	}
}

// isMissingField has to go by CEL's words, since its errors have no types that tell them apart.
func isMissingField(err error) bool {
	return strings.HasPrefix(err.Error(), "no such key") || strings.HasPrefix(err.Error(), "index out of bounds")
}

// isFieldOfList goes by CEL's words for the same reason.
func isFieldOfList(err error) bool { return strings.HasPrefix(err.Error(), "unsupported index type") }

func (p *Program) tooCostly() error {
	return budget.Exceeded("the expression costs more than %d on one resource", p.budget.ExpressionCost, "max-expression-cost")
}

// explain words an evaluation error anew, since CEL's own words quote values.
func (p *Program) explain(err error) error {
	if err := p.budget.Err(); err != nil {
		return err
	}
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return refusal
	}
	if _, stopped := errors.AsType[interpreter.EvalCancelledError](err); stopped {
		return p.tooCostly()
	}
	cause := "a function refused its argument"
	text := err.Error()
	switch {
	case errors.Is(err, ErrLargeRegex):
		cause = ErrLargeRegex.Error()
	case isMissingField(err):
		cause = "it reads a field or element that is missing; test with has(), or use .? and orValue()"
	case strings.HasPrefix(text, "no such overload"):
		cause = "an operator or function got a value of the wrong type; int(), double() and string() convert"
	case strings.HasSuffix(text, "by zero"):
		cause = "it divides by zero"
	case strings.HasSuffix(text, "overflow"):
		cause = "a number overflows"
	case strings.HasPrefix(text, "type conversion"):
		cause = "a value cannot be converted"
	}
	return invalid("the expression failed: %s", cause)
}
