package tosca

import (
	"errors"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/expr"
	"github.com/krmd/krmd/service/internal/tree"
)

// matching returns the test of a pattern, which has to match the whole of a value.
func (t *template) matching(argument *yaml.Node, given written) (func(*yaml.Node) bool, error) {
	const longest, bytesPerInstruction = 4096, 100
	// The errors of package regexp are dropped, since they would quote the pattern.
	malformed := given.errorf("pattern is not an RE2 regular expression of at most %d bytes", longest)
	text := tree.Spelling(argument)
	if !tree.IsScalar(argument) || len(text) > longest {
		return nil, malformed
	}
	instructions, err := expr.RegexSize(text)
	if errors.Is(err, expr.ErrLargeRegex) {
		return nil, given.errorf("in pattern, %v", err)
	}
	if err != nil {
		return nil, malformed
	}
	if err := t.budget.Reserve(bytesPerInstruction * instructions); err != nil {
		return nil, given.locate(err)
	}
	pattern, err := regexp.Compile("^(?:" + text + ")$")
	if err != nil {
		return nil, malformed
	}
	return func(value *yaml.Node) bool {
		return tree.IsScalar(value) && pattern.MatchReader(cancellableText{strings.NewReader(tree.Spelling(value)), t.budget})
	}, nil
}

// cancellableText ends when the call does, which stops the match that is reading it.
type cancellableText struct {
	text   *strings.Reader
	budget *budget.Budget
}

func (t cancellableText) ReadRune() (rune, int, error) {
	if err := t.budget.Err(); err != nil {
		return 0, 0, err
	}
	return t.text.ReadRune()
}
