package keypath

import (
	"context"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

func TestSearchesReachEachPlaceOnce(t *testing.T) {
	const depth = 60
	chain := tree.Int(1)
	for range depth {
		chain = tree.Map(tree.F("a", chain))
	}
	// The alias shares the nodes of the chain, but its places are others.
	root := tree.List(chain, &yaml.Node{Kind: yaml.AliasNode, Alias: chain})
	for text, perChain := range map[string]int{
		"..a": depth, "..a..a..a": depth - 2, "..a.a..a.*..a": depth - 4, strings.Repeat("..a", depth/2): depth/2 + 1,
	} {
		path, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		want, reads, writes := 2*perChain, 0, 0
		count := func(calls *int) {
			if *calls++; *calls > want {
				t.Fatalf("%s reaches more than its %d places", text, want)
			}
		}
		how := Walk{Budget: budget.New(context.Background(), budget.Limits{}, nil), Mode: Extend}
		_, readErr := Read(path, root, how, func(Place) (bool, error) { count(&reads); return true, nil })
		_, writeErr := path.Rewrite(root, how, func(old *yaml.Node) (*yaml.Node, error) { count(&writes); return old, nil })
		if readErr != nil || writeErr != nil || reads != want || writes != want {
			t.Errorf("%s: %d reads (%v) and %d writes (%v), want %d", text, reads, readErr, writes, writeErr, want)
		}
	}
}
