// Package expr evaluates CEL expressions on trees.
//
// CEL's own limits leave gaps: compiling cannot be cancelled, a function is
// charged only after it has run, and a list costs the same whatever it holds.
// So this package bounds the checker's work beforehand (names.go, typesize.go),
// refuses a costly function before it starts (guards.go), and charges what an
// expression builds by its size (bounds.go).
package expr

import (
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
)

// longestSource is the most characters that an expression may have.
const longestSource = 16 << 10

// The variables that an expression can read.
const (
	objectName = "object"
	selfName   = "self"
	valueName  = "value"
	// oldSelfName is for the rules of definitions. It is empty, as when a resource is created.
	oldSelfName = "oldSelf"
)

// Compiler compiles expressions. Its languages are built on first use, which most processes never reach.
type Compiler struct {
	conditions, formulas, validations func() (*language, error)
}

// language is a CEL environment and what this package has to know about it.
type language struct {
	env       *cel.Env
	variables []string
	// generic holds the functions whose result type follows from their arguments' types.
	generic map[string]bool
}

// NewCompiler returns a Compiler, which is safe for concurrent use.
func NewCompiler() *Compiler {
	return &Compiler{
		conditions: sync.OnceValues(func() (*language, error) { return newLanguage([]string{objectName}) }),
		formulas:   sync.OnceValues(func() (*language, error) { return newLanguage([]string{objectName, selfName, valueName}) }),
		validations: sync.OnceValues(func() (*language, error) {
			return newLanguage([]string{objectName, selfName, oldSelfName}, cel.EnableIdentifierEscapeSyntax(), ext.Network(), ext.Sets())
		}),
	}
}

func newLanguage(variables []string, more ...cel.EnvOption) (*language, error) {
	options := []cel.EnvOption{
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		cel.ParserExpressionSizeLimit(longestSource),
		ext.Strings(),
		ext.Encoders(),
	}
	for _, name := range variables {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	env, err := cel.NewEnv(append(options, more...)...)
	if err != nil {
		return nil, err
	}
	return &language{env: env, variables: variables, generic: genericFunctions(env)}, nil
}

// Condition compiles a test of `object`.
func (c *Compiler) Condition(b *budget.Budget, source string) (*Program, error) {
	return compileCondition(c.conditions, b, source)
}

// Validation compiles a test of `self`, which is a part of `object`.
func (c *Compiler) Validation(b *budget.Budget, source string) (*Program, error) {
	return compileCondition(c.validations, b, source)
}

func compileCondition(get func() (*language, error), b *budget.Budget, source string) (*Program, error) {
	conditions, err := get()
	if err != nil {
		return nil, err
	}
	checked, err := conditions.check(b, source)
	if err != nil {
		return nil, err
	}
	if kind := checked.OutputType().Kind(); kind != types.BoolKind && kind != types.DynKind {
		return nil, notACondition(checked.OutputType().String())
	}
	return conditions.plan(b, checked)
}

// Formula compiles an expression of `object`, `self` and `value`.
func (c *Compiler) Formula(b *budget.Budget, source string) (*Program, error) {
	formulas, err := c.formulas()
	if err != nil {
		return nil, err
	}
	checked, err := formulas.check(b, source)
	if err != nil {
		return nil, err
	}
	return formulas.plan(b, checked)
}

// check parses an expression and checks its names and types.
func (l *language) check(b *budget.Budget, source string) (*cel.Ast, error) {
	if err := b.Err(); err != nil {
		return nil, err
	}
	if err := b.Reserve(budget.ProgramBytes + budget.ProgramBytesPerCharacter*min(len(source), longestSource)); err != nil {
		return nil, err
	}
	parsed, issues := l.env.Parse(source)
	if err := firstIssue(issues); err != nil {
		return nil, err
	}
	if err := b.Err(); err != nil {
		return nil, err
	}
	if err := l.refuseManyUnknownNames(parsed.NativeRep()); err != nil {
		return nil, err
	}
	keepTypesSmall(parsed.NativeRep(), l.generic)
	checked, issues := l.env.Check(parsed)
	return checked, firstIssue(issues)
}

// plan turns a checked expression into a program that spends from b.
func (l *language) plan(b *budget.Budget, checked *cel.Ast) (*Program, error) {
	const loopStepsPerCheck = 16
	program, err := l.env.Program(checked,
		cel.CostLimit(uint64(max(b.ExpressionCost, 0))),
		cel.CostTrackerOptions(encodingCosts()...),
		cel.InterruptCheckFrequency(loopStepsPerCheck),
		cel.CustomDecoratorV2(bounded(b, l.env)))
	if err := b.Err(); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, invalid("the expression is invalid: %v", err)
	}
	return &Program{program: program, budget: b}, nil
}

func firstIssue(issues *cel.Issues) error {
	all := issues.Errors()
	if len(all) == 0 {
		return nil
	}
	return invalidAt(all[0].Location, all[0].Message)
}

func invalidAt(place common.Location, problem string) error {
	if place.Line() > 1 {
		return invalid("the expression is invalid at character %d of its line %d: %s", place.Column()+1, place.Line(), problem)
	}
	return invalid("the expression is invalid at character %d: %s", place.Column()+1, problem)
}

func invalid(format string, args ...any) error {
	return apierror.Newf(apierror.InvalidExpression, format, args...)
}

func notACondition(typeName string) error {
	return invalid("the expression gives %s; a condition must be true or false", typeName)
}
