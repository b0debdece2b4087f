package edit

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// These are the changes that the actions make at each place on their path.

// Upsert writes value.
func Upsert(b *budget.Budget, value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		// The walk gives a new value the place of the old one, and does so more cheaply.
		if tree.IsScalar(value) && !tree.Equal(old, value) {
			return value, nil
		}
		return tree.Replace(b, old, value), nil
	}
}

// Remove removes what is there.
func Remove(*yaml.Node) (*yaml.Node, error) { return nil, nil }

// SetDefault writes value where nothing or null is.
func SetDefault(b *budget.Budget, value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if tree.IsUnset(old) {
			return tree.Replace(b, old, value), nil
		}
		return old, nil
	}
}

// Enforce writes value where nothing is, and refuses any other value.
func Enforce(b *budget.Budget, value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if old != nil && !tree.Equal(old, value) {
			return nil, apierror.Newf(apierror.Conflict, "it holds another value than the one enforced; remove it, or make the two agree")
		}
		return tree.Replace(b, old, value), nil
	}
}

func insert(_ *budget.Budget, value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if old != nil {
			return nil, apierror.Newf(apierror.KeyExists, "it already exists").Offer(apierror.ReplaceByUpsert)
		}
		return value, nil
	}
}

func notAList(n *yaml.Node) error {
	return apierror.Newf(apierror.TypeMismatch, "it is %s, not a list", tree.TypeOf(n))
}

// Append adds elements to a list, which it creates if need be.
func Append(elements ...*yaml.Node) keypath.Change {
	created := tree.List(elements...)
	return func(old *yaml.Node) (*yaml.Node, error) {
		switch {
		case tree.IsUnset(old):
			return created, nil
		case !tree.IsList(old):
			return nil, notAList(old)
		case len(elements) == 0:
			return old, nil
		}
		return tree.WithContent(old, slices.Concat(tree.Elements(old), elements)), nil
	}
}

// AppendUnique is Append for those elements that the list does not hold yet.
func AppendUnique(b *budget.Budget, elements ...*yaml.Node) keypath.Change {
	// The elements are hashed once, however many lists they go into.
	offered := tree.NewBag(b)
	var distinct []*yaml.Node
	for _, element := range elements {
		if b.Err() == nil && offered.Find(element) == nil {
			offered.Add(element)
			distinct = append(distinct, element)
		}
	}
	return func(old *yaml.Node) (*yaml.Node, error) {
		present := map[*yaml.Node]bool{}
		for _, element := range tree.Elements(old) {
			if err := b.Err(); err != nil {
				return nil, err
			}
			present[offered.Find(element)] = true
		}
		missing := slices.DeleteFunc(slices.Clone(distinct), func(element *yaml.Node) bool { return present[element] })
		return Append(missing...)(old)
	}
}

func drop(b *budget.Budget, keepEmpty bool, values ...*yaml.Node) keypath.Change {
	// Looked up by its hash, a large value is not walked again for each element.
	unwanted := tree.NewBag(b)
	for _, value := range values {
		unwanted.Add(value)
	}
	return func(old *yaml.Node) (*yaml.Node, error) {
		if tree.IsUnset(old) {
			return old, nil
		}
		if !tree.IsList(old) {
			return nil, notAList(old)
		}
		var left []*yaml.Node
		for _, element := range tree.Elements(old) {
			if err := b.Err(); err != nil {
				return nil, err
			}
			if unwanted.Find(element) == nil {
				left = append(left, element)
			}
		}
		switch {
		case len(left) == 0 && !keepEmpty:
			return nil, nil
		case len(left) == len(tree.Elements(old)):
			return old, nil
		}
		return tree.WithContent(old, left), nil
	}
}

// merge applies a JSON Merge Patch, as RFC 7386 defines it.
func merge(b *budget.Budget, patch *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if !tree.IsMap(patch) {
			return tree.Replace(b, old, patch), nil
		}
		old = tree.OrEmpty(old)
		if err := keypath.CheckUniqueKeys(old, patch); err != nil {
			return nil, err
		}
		var err error
		merged := tree.Overlay(old, patch, func(_ string, field, given *yaml.Node) *yaml.Node {
			err = cmp.Or(err, b.Err())
			if err != nil {
				return field
			}
			if tree.IsUnset(given) {
				return nil
			}
			field, err = merge(b, given)(field)
			return field
		})
		return merged, err
	}
}
