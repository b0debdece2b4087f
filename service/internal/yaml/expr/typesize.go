package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/parser"
)

// CEL's checker cannot be cancelled, and it spells a type out each time that it
// looks at one. A short expression can have an enormous type, in two ways:
//
//	[1].map(x, {x: x}).map(x, {x: x})      Each step doubles the type.
//	[].all(a, [].all(b, a == {b: b}))      The type of a grows once b's is inferred.
//
// This file wraps the parts from which such a type would grow in dyn(). That
// changes no result. A type error within such a part is found when the
// expression runs, as it is for everything that comes from a resource.

// deepestType is the most levels of lists, maps and optionals that the checker gets to see.
const deepestType = 3

// typeBound is what can be said of an expression's type without checking it.
type typeBound struct {
	// depth is at least the number of levels in the type.
	depth int
	// open is whether the type may have a part that is yet to be inferred, as that of [] has.
	open bool
}

func (b typeBound) join(other typeBound) typeBound {
	return typeBound{depth: max(b.depth, other.depth), open: b.open || other.open}
}

// typeLimiter rewrites one parsed expression.
type typeLimiter struct {
	generic map[string]bool
	places  *ast.SourceInfo
	factory ast.ExprFactory
	nextID  int64
	// variables holds the bounds of the macros' variables that are in scope.
	variables map[string]typeBound
}

// keepTypesSmall changes parsed so that checking it takes time in proportion to its length.
func keepTypesSmall(parsed *ast.AST, generic map[string]bool) {
	limiter := typeLimiter{
		generic:   generic,
		places:    parsed.SourceInfo(),
		factory:   ast.NewExprFactory(),
		nextID:    ast.MaxID(parsed),
		variables: map[string]typeBound{},
	}
	limiter.visit(parsed.Expr())
}

func (l *typeLimiter) visit(e ast.Expr) typeBound {
	switch e.Kind() {
	case ast.IdentKind:
		return l.variables[e.AsIdent()]
	case ast.SelectKind:
		return l.visit(e.AsSelect().Operand())
	case ast.ListKind:
		return l.visitParts(e.AsList().Elements())
	case ast.MapKind:
		var parts []ast.Expr
		for _, entry := range e.AsMap().Entries() {
			parts = append(parts, entry.AsMapEntry().Key(), entry.AsMapEntry().Value())
		}
		return l.visitParts(parts)
	case ast.StructKind:
		for _, field := range e.AsStruct().Fields() {
			l.visit(field.AsStructField().Value())
		}
	case ast.CallKind:
		return l.visitCall(e.AsCall())
	case ast.ComprehensionKind:
		return l.visitMacro(e.AsComprehension())
	}
	return typeBound{}
}

// visitParts returns the bound of a type that is one level above those of parts.
func (l *typeLimiter) visitParts(parts []ast.Expr) typeBound {
	whole := typeBound{open: len(parts) == 0}
	for _, part := range parts {
		bound := l.visit(part)
		if bound.depth >= deepestType {
			bound = l.forgetType(part)
		}
		whole = whole.join(bound)
	}
	whole.depth++
	return whole
}

func (l *typeLimiter) visitCall(call ast.CallExpr) typeBound {
	operands := call.Args()
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	name := call.FunctionName()
	keepsDepth := name == operators.Add || name == operators.Conditional || name == operators.OptSelect
	if l.generic[name] && !keepsDepth {
		bound := l.visitParts(operands)
		bound.open = true
		return bound
	}
	var joined typeBound
	for _, operand := range operands {
		joined = joined.join(l.visit(operand))
	}
	if keepsDepth {
		return joined
	}
	return typeBound{}
}

// visitMacro takes what all(), map(), optMap() and their like expand to.
func (l *typeLimiter) visitMacro(loop ast.ComprehensionExpr) typeBound {
	element := l.visitShared(loop.IterRange())
	element.depth = max(element.depth-1, 0)
	// A loop's own accumulator starts as a constant or [], and takes its type from the step.
	var accumulator typeBound
	if loop.AccuVar() != parser.HiddenAccumulatorName {
		accumulator = l.visitShared(loop.AccuInit())
	}
	defer l.declare(loop.AccuVar(), accumulator)()
	undeclare := l.declare(loop.IterVar(), element)
	l.visit(loop.LoopCondition())
	step := l.visit(loop.LoopStep())
	undeclare()
	return step.join(l.visit(loop.Result()))
}

// visitShared takes an expression that gives a variable its type. That type must
// not be open, or one use of the variable could enlarge the type of all the others.
func (l *typeLimiter) visitShared(e ast.Expr) typeBound {
	bound := l.visit(e)
	if bound.open {
		return l.forgetType(e)
	}
	return bound
}

// declare brings a variable into scope, and returns the function that ends the scope.
func (l *typeLimiter) declare(name string, bound typeBound) func() {
	outer := l.variables[name]
	l.variables[name] = bound
	return func() { l.variables[name] = outer }
}

// forgetType turns e into dyn(e).
func (l *typeLimiter) forgetType(e ast.Expr) typeBound {
	inner := l.factory.NewUnspecifiedExpr(l.nextID)
	l.nextID++
	inner.SetKindCase(e)
	if place, known := l.places.GetOffsetRange(e.ID()); known {
		l.places.SetOffsetRange(inner.ID(), place)
	}
	e.SetKindCase(l.factory.NewCall(e.ID(), overloads.TypeConvertDyn, inner))
	return typeBound{}
}

// genericFunctions names functions as the parser does, which reads optional.of(x) as a call of "of".
func genericFunctions(env *cel.Env) map[string]bool {
	generic := map[string]bool{}
	for name, function := range env.Functions() {
		for _, overload := range function.OverloadDecls() {
			if hasTypeParameter(overload.ResultType()) {
				generic[name[strings.LastIndexByte(name, '.')+1:]] = true
			}
		}
	}
	return generic
}

func hasTypeParameter(t *types.Type) bool {
	return t.Kind() == types.TypeParamKind || slices.ContainsFunc(t.Parameters(), hasTypeParameter)
}
