package tosca

import (
	"errors"
	"regexp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// matching returns the test of a pattern, which has to match the whole of a value.
func (t *template) matching(argument *yaml.Node, given written) (func(*yaml.Node) bool, error) {
	const longest = 4096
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
	if err := t.budget.Reserve(budget.RegexpInstructionBytes * instructions); err != nil {
		return nil, given.locate(err)
	}
	pattern, err := regexp.Compile("^(?:" + text + ")$")
	if err != nil {
		return nil, malformed
	}
	return func(value *yaml.Node) bool {
		return tree.IsScalar(value) && pattern.MatchReader(t.budget.Runes(tree.Spelling(value)))
	}, nil
}
