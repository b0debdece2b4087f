package service

import (
	"context"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// These are no RPCs. They help krmctl to show the values of a Change.

// ToYAML returns a value in block style, with quotes only where a string needs them.
func (s *Service) ToYAML(ctx context.Context, value *krmdv1.Value) (string, error) {
	return call(ctx, s, func(c *pipeline.Call) (string, error) {
		parser := syntax.NewParser(c.Budget)
		defer parser.Release()
		parsed, err := parser.Parse(syntax.Source{Text: value.GetJson(), Line: 1, JSON: true})
		if err != nil {
			return "", err
		}
		return emit.Document(c.Budget, tree.Expand(parsed.Root))
	})
}

// Replacement says that Removed lines, from the one at index Start of the earlier version, have given way to Added.
type Replacement struct {
	Start          int
	Removed, Added []string
}

// CompareLines returns the replacements that turn one series of lines into another, in their order.
func (s *Service) CompareLines(ctx context.Context, before, after []string) ([]Replacement, error) {
	return call(ctx, s, func(c *pipeline.Call) ([]Replacement, error) {
		regions, err := pair.Sequence(c.Budget, before, after)
		replacements := make([]Replacement, len(regions))
		for i, r := range regions {
			replacements[i] = Replacement{
				Start:   r.Before.Start,
				Removed: before[r.Before.Start:r.Before.End],
				Added:   after[r.After.Start:r.After.End],
			}
		}
		return replacements, err
	})
}
