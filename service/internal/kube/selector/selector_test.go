package selector

import (
	"errors"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// headerOnly is a resource that cannot be parsed.
type headerOnly struct{}

func (headerOnly) Identity() krm.ID          { return krm.ID{APIVersion: "v1", Kind: "Pod", Name: "web"} }
func (headerOnly) File() string              { return "apps/web.yaml" }
func (headerOnly) Root() (*yaml.Node, error) { return nil, errors.New("it was parsed") }

func TestAHeaderSettlesWhatItCan(t *testing.T) {
	for spec, want := range map[*krmdv1.Selector]bool{
		{Group: "core", Kinds: []string{"Pod"}, NamePattern: "w*", File: "**/*.yaml"}: true,
		{Not: &krmdv1.Selector{Kind: "Service", Labels: "a"}}:                         true,
		{Labels: "a", NamePattern: "db*"}:                                             false,
		{Labels: "a", Not: &krmdv1.Selector{File: "apps/*"}}:                          false,
	} {
		s, err := Compile(budget.New(t.Context(), budget.Limits{}, nil), nil, spec)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := s.Matches(headerOnly{}); got != want || err != nil {
			t.Errorf("%v: got %v, %v", spec, got, err)
		}
	}
}

// BenchmarkCostliestGlob shows how long one match, which cannot be cancelled, may take.
func BenchmarkCostliestGlob(b *testing.B) {
	pattern := strings.Repeat("{a,a}", 5) + "*" + strings.Repeat("a", longestGlob-32) + "b"
	g, err := compileGlob(budget.New(b.Context(), budget.Limits{}, nil), "file", pattern)
	if err != nil {
		b.Fatal(err)
	}
	name := strings.Repeat("a", longestMatched)
	for b.Loop() {
		if matches, err := g.matches(name); matches || err != nil {
			b.Fatal(matches, err)
		}
	}
}
