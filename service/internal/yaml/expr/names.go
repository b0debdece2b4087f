package expr

import (
	"slices"
	"strings"

	"cel.dev/cel-go/common/ast"
)

// For each name that it does not know, CEL's checker searches all that it does
// know for one to suggest. For a.b.c it does so three times. Thousands of
// searches take seconds, and only the first error is reported anyway.

// mostSearches is the most searches for a suggestion that are left to the checker.
const mostSearches = 50

// refuseManyUnknownNames reports the first unknown name of an expression that has too many for the checker.
func (l *language) refuseManyUnknownNames(parsed *ast.AST) error {
	var first error
	searches := 0
	for _, e := range ast.MatchDescendants(ast.NavigateAST(parsed), ast.AllMatcher()) {
		name, count := l.unknownName(e)
		if count > 0 && first == nil {
			first = invalidAt(parsed.SourceInfo().GetStartLocation(e.ID()), "undeclared reference to '"+name+"'")
		}
		searches += count
		if searches > mostSearches {
			return first
		}
	}
	return nil
}

// unknownName returns the name that e uses and the searches that it causes, which are none if it is known.
func (l *language) unknownName(e ast.NavigableExpr) (name string, searches int) {
	switch {
	case e.Kind() == ast.IdentKind && !isMacroVariable(e):
		return e.AsIdent(), l.searchesFrom(e)
	case e.Kind() == ast.CallKind && !e.AsCall().IsMemberFunction():
		name = e.AsCall().FunctionName()
		if !l.env.HasFunction(strings.TrimPrefix(name, ".")) {
			return name, 1
		}
	}
	return "", 0
}

// searchesFrom follows an identifier through the fields after it, since "json"
// and "google" are unknown where json.encode and google.protobuf.Duration are known.
func (l *language) searchesFrom(identifier ast.NavigableExpr) int {
	name := strings.TrimPrefix(identifier.AsIdent(), ".")
	e := identifier
	for searches := 1; ; searches++ {
		if _, isType := l.env.CELTypeProvider().FindIdent(name); isType || slices.Contains(l.variables, name) {
			return 0
		}
		parent, found := e.Parent()
		switch {
		case found && parent.Kind() == ast.SelectKind:
			name += "." + parent.AsSelect().FieldName()
			e = parent
		case found && parent.Kind() == ast.CallKind && l.env.HasFunction(name+"."+parent.AsCall().FunctionName()):
			return 0
		default:
			return searches
		}
	}
}

// isMacroVariable reports whether a macro around an identifier declares it.
func isMacroVariable(identifier ast.NavigableExpr) bool {
	name := identifier.AsIdent()
	for e := identifier; ; {
		parent, found := e.Parent()
		if !found {
			return false
		}
		if parent.Kind() == ast.ComprehensionKind {
			loop := parent.AsComprehension()
			inScope := e.ID() != loop.IterRange().ID() && e.ID() != loop.AccuInit().ID()
			if inScope && (name == loop.IterVar() || name == loop.AccuVar()) {
				return true
			}
		}
		e = parent
	}
}
