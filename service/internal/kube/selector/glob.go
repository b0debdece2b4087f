package selector

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// One match cannot be cancelled, and takes at worst the product of these three in steps.
const (
	longestGlob    = 256
	mostChoices    = 32
	longestMatched = krm.LongestFilename
)

// glob is the checked pattern of a selector's field.
type glob struct {
	budget         *budget.Budget
	field, pattern string
}

// compileGlob returns nil for an empty pattern.
func compileGlob(b *budget.Budget, field, pattern string) (*glob, error) {
	switch {
	case pattern == "":
		return nil, nil
	case len(pattern) > longestGlob:
		return nil, fault.Request("the selector's %s is longer than %d bytes", field, longestGlob)
	case !doublestar.ValidatePattern(pattern):
		return nil, fault.Request(`the selector's %s is not a glob; close each [ and {, or put \ before it`, field)
	case hasTooManyChoices(pattern):
		return nil, fault.Request("the braces in the selector's %s make more than %d choices", field, mostChoices)
	}
	return &glob{budget: b, field: field, pattern: strings.TrimPrefix(pattern, "./")}, nil
}

// hasTooManyChoices counts the patterns that braces stand for: {a,b}{c,d,e} makes six.
// It takes each comma for a choice of the last brace that opened, which can only count too many.
func hasTooManyChoices(pattern string) bool {
	choices := 1
	for _, group := range strings.Split(pattern, "{")[1:] {
		choices *= 1 + strings.Count(group, ",")
		if choices > mostChoices {
			return true
		}
	}
	return false
}

// matches is false for an empty name, since a resource that lacks a field does not match it.
func (g *glob) matches(name string) (bool, error) {
	if err := g.budget.Err(); err != nil || name == "" {
		return false, err
	}
	if len(name) > longestMatched {
		return false, apierror.Newf(apierror.LimitExceeded,
			"the selector's %s cannot test a name of more than %d bytes (a fixed limit)", g.field, longestMatched)
	}
	return doublestar.MatchUnvalidated(g.pattern, name), nil
}
