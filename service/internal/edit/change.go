package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/tree"
)

// These are the changes that the actions make at each place on their path.

// Upsert writes value.
func Upsert(value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) { return tree.Replace(old, value), nil }
}

// Remove removes what is there.
func Remove(*yaml.Node) (*yaml.Node, error) { return nil, nil }

// SetDefault writes value where nothing or null is.
func SetDefault(value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if tree.IsUnset(old) {
			return tree.Replace(old, value), nil
		}
		return old, nil
	}
}

// Enforce writes value where nothing is, and refuses any other value.
func Enforce(value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if old != nil && !tree.Equal(old, value) {
			return nil, apierror.Newf(apierror.Conflict, "it holds another value than the one enforced; remove it, or make the two agree")
		}
		return tree.Replace(old, value), nil
	}
}

func insert(value *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if old != nil {
			return nil, apierror.Newf(apierror.KeyExists, "it already exists; use upsert to replace it")
		}
		return value, nil
	}
}

func notAList(n *yaml.Node) error {
	return apierror.Newf(apierror.TypeMismatch, "it is %s, not a list", tree.TypeOf(n))
}

// Append adds elements to a list, which it creates if need be.
func Append(elements []*yaml.Node, unique bool) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if !tree.IsUnset(old) && !tree.IsList(old) {
			return nil, notAList(old)
		}
		added := elements
		if unique {
			present := tree.NewBag(tree.Elements(old))
			added = slices.DeleteFunc(slices.Clone(elements), func(element *yaml.Node) bool {
				defer present.Add(element)
				return present.Find(element) != nil
			})
		}
		switch {
		case tree.IsUnset(old):
			return tree.List(added...), nil
		case len(added) == 0:
			return old, nil
		}
		return tree.WithContent(old, slices.Concat(tree.Elements(old), added)), nil
	}
}

func drop(value *yaml.Node, keepEmpty bool) keypath.Change {
	unwanted := tree.NewBag([]*yaml.Node{value}) // so that a large value is not walked for each element
	return func(old *yaml.Node) (*yaml.Node, error) {
		if tree.IsUnset(old) {
			return old, nil
		}
		if !tree.IsList(old) {
			return nil, notAList(old)
		}
		left := slices.DeleteFunc(slices.Clone(tree.Elements(old)), func(element *yaml.Node) bool { return unwanted.Find(element) != nil })
		switch {
		case len(left) == 0 && !keepEmpty:
			return nil, nil
		case len(left) == len(tree.Elements(old)):
			return old, nil
		}
		return tree.WithContent(old, left), nil
	}
}

// merge is RFC 7386.
func merge(patch *yaml.Node) keypath.Change {
	return func(old *yaml.Node) (*yaml.Node, error) {
		if !tree.IsMap(patch) {
			return tree.Replace(old, patch), nil
		}
		if !tree.IsMap(old) {
			old = tree.Map()
		}
		repeats := tree.AnyRepeated(old) != nil
		var err error
		merged := tree.Overlay(old, patch, func(key string, field, given *yaml.Node) *yaml.Node {
			if repeats && err == nil {
				err = keypath.CheckUnique(old, key)
			}
			if tree.IsUnset(given) || err != nil {
				return nil
			}
			field, err = merge(given)(field)
			return field
		})
		return merged, err
	}
}
