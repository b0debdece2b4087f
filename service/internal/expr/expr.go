// Package expr evaluates CEL expressions on trees.
package expr

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
)

// Compiler compiles expressions. Its environments are built on first use, which most processes never reach.
type Compiler struct {
	condition, formula func() (*cel.Env, error)
}

// NewCompiler returns a Compiler, which is safe for concurrent use.
func NewCompiler() *Compiler {
	condition := sync.OnceValues(func() (*cel.Env, error) {
		return cel.NewEnv(
			cel.Variable("object", cel.DynType),
			cel.OptionalTypes(),
			cel.CrossTypeNumericComparisons(true),
			cel.ParserExpressionSizeLimit(16<<10),
			cel.RegexProgramSizeLimit(largestRegex),
			ext.Strings(),
			ext.Encoders())
	})
	formula := sync.OnceValues(func() (*cel.Env, error) {
		env, err := condition()
		if err != nil {
			return nil, err
		}
		return env.Extend(cel.Variable("self", cel.DynType), cel.Variable("value", cel.DynType))
	})
	return &Compiler{condition, formula}
}

// Program is a compiled expression, bound to one call. It is safe for concurrent use.
type Program struct {
	program cel.Program
	budget  *budget.Budget

	mu sync.Mutex
	// inUse is what the evaluations under way have built, and reserved is the most that it has been.
	inUse, reserved int
}

// Condition compiles a test of `object`.
func (c *Compiler) Condition(b *budget.Budget, source string) (*Program, error) {
	return compile(b, c.condition, source, true)
}

// Formula compiles an expression of `object`, `self` and `value`.
func (c *Compiler) Formula(b *budget.Budget, source string) (*Program, error) {
	return compile(b, c.formula, source, false)
}

func compile(b *budget.Budget, environment func() (*cel.Env, error), source string, condition bool) (*Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	const bytesPerCharacter = 400
	if err := errors.Join(b.Err(), b.Reserve(64<<10+bytesPerCharacter*min(len(source), 16<<10))); err != nil {
		return nil, err
	}
	ast, issues := env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, invalid("the expression is invalid at character %d: %s", first.Location.Column()+1, first.Message)
	}
	if kind := ast.OutputType().Kind(); condition && kind != types.BoolKind && kind != types.DynKind {
		return nil, invalid("the expression gives %s; a condition must be true or false", ast.OutputType())
	}
	program, err := env.Program(ast,
		cel.CostLimit(uint64(max(b.ExpressionCost, 0))),
		cel.InterruptCheckFrequency(16),
		cel.CustomDecoratorV2(bounded(env, b.ExpressionCost)))
	if err != nil {
		return nil, invalid("the expression is invalid: %v", err)
	}
	return &Program{program: program, budget: b}, nil
}

func invalid(format string, args ...any) error {
	return apierror.Newf(apierror.InvalidExpression, format, args...)
}

// Test evaluates a condition. It does not hold for an object that lacks a field that it reads.
func (p *Program) Test(object *yaml.Node) (bool, error) {
	result, err := p.evaluate(p.newAdapter(map[string]*yaml.Node{"object": object}))
	switch {
	case err != nil && isMissingField(err):
		return false, nil
	case err != nil:
		return false, p.explain(err)
	}
	holds, ok := result.(types.Bool)
	if !ok {
		return false, invalid("the expression gives %s; a condition must be true or false", result.Type().TypeName())
	}
	return bool(holds), nil
}

// Evaluate evaluates a formula. self and value may be nil.
func (p *Program) Evaluate(object, self, value *yaml.Node) (*yaml.Node, error) {
	variables := p.newAdapter(map[string]*yaml.Node{"object": object, "self": self, "value": value})
	result, err := p.evaluate(variables)
	if err != nil {
		return nil, p.explain(err)
	}
	conversion := conversion{adapter: variables, nodesLeft: p.budget.ExpressionCost}
	return conversion.node(result, 0)
}

func (p *Program) evaluate(variables *adapter) (ref.Val, error) {
	defer variables.release()
	result, _, err := p.program.ContextEval(p.budget.Context(), variables)
	return result, cmp.Or(variables.refusal, err)
}

func isMissingField(err error) bool {
	return strings.HasPrefix(err.Error(), "no such key") || strings.HasPrefix(err.Error(), "index out of bounds")
}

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
	if _, cancelled := errors.AsType[interpreter.EvalCancelledError](err); cancelled || errors.Is(err, errTooCostly) {
		return p.tooCostly()
	}
	cause := "a function refused its argument"
	switch text := err.Error(); {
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
