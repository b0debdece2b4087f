package tree

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// RewriteElements returns a list with each element replaced by what change makes of it.
// If none changes, or n is no list, it returns n itself.
func RewriteElements(n *yaml.Node, change func(*yaml.Node) (*yaml.Node, error)) (*yaml.Node, error) {
	var failure error
	elements := replaced(Elements(n), func(_ int, old *yaml.Node) *yaml.Node {
		if failure != nil {
			return old
		}
		element, err := change(old)
		if err != nil {
			failure = err
			return old
		}
		return InPlaceOf(old, element)
	})
	switch {
	case failure != nil:
		return nil, failure
	case elements == nil:
		return n, nil
	}
	return WithContent(n, elements), nil
}

// replaced returns what visit makes of each node. It returns nil, and allocates nothing, if all stay as they are.
func replaced(nodes []*yaml.Node, visit func(i int, n *yaml.Node) *yaml.Node) []*yaml.Node {
	var results []*yaml.Node
	for i, n := range nodes {
		result := visit(i, n)
		if result == n {
			continue
		}
		if results == nil {
			results = slices.Clone(nodes)
		}
		results[i] = result
	}
	return results
}
