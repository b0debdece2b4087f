// Package transform holds the changes that know where Kubernetes keeps images, labels and references.
package transform

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// rewriter returns what is to stand in the place of a node, or the node itself for no change.
type rewriter func(*yaml.Node) (*yaml.Node, error)

// keyedRewriter is a rewriter that is told the key under which the node stands.
type keyedRewriter func(key string, n *yaml.Node) (*yaml.Node, error)

// walker rewrites one resource, and charges what it writes.
type walker struct{ *edit.Env }

// eachElement is tree.RewriteElements that stops when the call ends.
func (w walker) eachElement(list *yaml.Node, change rewriter) (*yaml.Node, error) {
	return tree.RewriteElements(list, func(old *yaml.Node) (*yaml.Node, error) {
		if err := w.Budget.Err(); err != nil {
			return nil, err
		}
		return change(old)
	})
}

// eachValue rewrites the values of a mapping. It leaves any other node alone.
func (w walker) eachValue(m *yaml.Node, change keyedRewriter) (*yaml.Node, error) {
	var changed []tree.Field
	for key, old := range tree.Fields(m) {
		value, err := change(key, old)
		if err != nil {
			return nil, err
		}
		if value != old {
			changed = append(changed, tree.F(key, value))
		}
	}
	if changed == nil {
		return m, w.Budget.Err()
	}
	return w.overlay(m, tree.Map(changed...))
}

// under rewrites the value of one key of a mapping.
func (w walker) under(m *yaml.Node, key string, change rewriter) (*yaml.Node, error) {
	old := tree.Get(m, key)
	value, err := change(old)
	if err != nil || value == old {
		return m, err
	}
	return w.overlay(m, tree.Map(tree.F(key, value)))
}

// revise returns a string with another text, in the layout that it has.
func (w walker) revise(old *yaml.Node, text string) (*yaml.Node, error) {
	if text == tree.Spelling(old) {
		return old, nil
	}
	revised := tree.Revision(text)
	return revised, w.Charge(w.Weigh(revised))
}

// everyMapping rewrites each mapping in n, the inner ones first. A mapping in a list is told the key of that list.
func (w walker) everyMapping(key string, n *yaml.Node, change keyedRewriter) (*yaml.Node, error) {
	if tree.IsList(n) {
		return w.eachElement(n, func(element *yaml.Node) (*yaml.Node, error) { return w.everyMapping(key, element, change) })
	}
	if !tree.IsMap(n) {
		return n, nil
	}
	n, err := w.eachValue(n, func(key string, value *yaml.Node) (*yaml.Node, error) { return w.everyMapping(key, value, change) })
	if err != nil {
		return nil, err
	}
	return change(key, n)
}

// overlay returns a mapping with the entries of another, which are nodes that have been charged already.
func (w walker) overlay(m, entries *yaml.Node) (*yaml.Node, error) {
	if err := keypath.CheckUniqueKeys(m, entries); err != nil {
		return nil, err
	}
	result := tree.Overlay(m, entries, func(_ string, old, given *yaml.Node) *yaml.Node {
		if tree.TypeOf(old) == tree.StringType && tree.Equal(old, given) {
			return old
		}
		return given
	})
	return result, w.Charge(tree.Weight{Nodes: 1})
}

// write sets entries in the mapping that lies under a chain of keys, and creates that mapping if need be.
func (w walker) write(n, entries *yaml.Node, keys ...string) (*yaml.Node, error) {
	return w.writeBelow(n, entries, keys, 0)
}

func (w walker) writeBelow(n, entries *yaml.Node, keys []string, depth int) (*yaml.Node, error) {
	if !tree.IsUnset(n) && !tree.IsMap(n) {
		place := "the resource"
		if depth > 0 {
			place = keypath.Keys(keys[:depth]...).String()
		}
		return nil, fault.At(n.Line, apierror.TypeMismatch, "%s is %s, not a mapping", place, tree.TypeOf(n))
	}
	if depth == len(keys) {
		result, err := w.overlay(tree.OrEmpty(n), entries)
		if err != nil || result == n {
			return result, err
		}
		return result, w.Charge(w.Weigh(entries))
	}
	old := tree.Get(n, keys[depth])
	value, err := w.writeBelow(old, entries, keys, depth+1)
	if err != nil || value == old {
		return n, err
	}
	return w.overlay(tree.OrEmpty(n), tree.Map(tree.F(keys[depth], value)))
}

// entry returns a mapping of one string.
func entry(key, text string) *yaml.Node { return tree.Map(tree.F(key, tree.String(text))) }

// rewriting returns the action that makes a change with a walker.
func rewriting(change func(w walker, root *yaml.Node) (*yaml.Node, error)) edit.Action {
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		return change(walker{env}, root)
	}
}
