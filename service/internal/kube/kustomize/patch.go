package kustomize

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// namesIn returns the name and the namespace that a JSON Patch writes, and those that it tests.
func namesIn(patch *yaml.Node) (sets, tests name) {
	for _, operation := range tree.Elements(patch) {
		n := &sets
		if text(operation, "op") == "test" {
			n = &tests
		}
		switch text(operation, "path") {
		case "/metadata":
			*n = name{text(operation, "value", yaml.NameField), text(operation, "value", yaml.NamespaceField)}
		case "/metadata/name":
			n.name = text(operation, "value")
		case "/metadata/namespace":
			n.namespace = text(operation, "value")
		}
	}
	return sets, tests
}

// asPartOf applies to a patch an action that is made for whole resources. target is one of those that the patch is for.
// A strategic merge patch has their shape already. Each value of a JSON Patch is put where it would stand in one.
func asPartOf(target krm.ID, action edit.Action, env *edit.Env, patch *yaml.Node) (*yaml.Node, error) {
	if tree.IsMap(patch) {
		return action(env, patch)
	}
	header := tree.Map(tree.F(yaml.APIVersionField, tree.String(target.APIVersion)), tree.F(yaml.KindField, tree.String(target.Kind)))
	return eachElement(func(operation *yaml.Node) (*yaml.Node, error) {
		keys := keysOfPointer(text(operation, "path"))
		if len(keys) == 0 || len(keys) > env.Budget.Depth {
			return operation, nil
		}
		return under("value", func(value *yaml.Node) (*yaml.Node, error) {
			whole := tree.Map(tree.F(keys[0], buried(value, keys[1:])))
			whole.Content = slices.Concat(header.Content, whole.Content)
			changed, err := action(env, whole)
			if err != nil || changed == whole {
				return value, err
			}
			return dugUp(tree.Get(changed, keys[0]), keys[1:]), nil
		})(operation)
	})(patch)
}

func keysOfPointer(pointer string) []string {
	start := strings.IndexByte(pointer, '/')
	if start < 0 {
		return nil
	}
	return slices.Collect(jsontext.Pointer(pointer[start:]).Tokens())
}

func isIndex(key string) bool { return key == "-" || tree.IsDigits(key) }

func buried(value *yaml.Node, keys []string) *yaml.Node {
	for _, key := range slices.Backward(keys) {
		if isIndex(key) {
			value = tree.List(value)
		} else {
			value = tree.Map(tree.F(key, value))
		}
	}
	return value
}

func dugUp(n *yaml.Node, keys []string) *yaml.Node {
	for _, key := range keys {
		if isIndex(key) {
			n = tree.Elements(n)[0]
		} else {
			n = tree.Get(n, key)
		}
	}
	return n
}

// IsOnlyFor reports whether a document is a patch that applies to something, and only to the documents of some keys.
func (m *Model) IsOnlyFor(key int, isOne func(key int) bool) bool {
	some, all := m.targetsAre(part{key, 0}, isOne)
	return some && all
}

// targetsAre tests the documents that a patch applies to.
func (m *Model) targetsAre(patch part, test func(key int) bool) (some, all bool) {
	all = true
	for _, in := range m.patched[patch] {
		for _, h := range in.members {
			passes := !h.member.isGenerated() && test(h.member.part.key)
			some, all = some || passes, all && passes
		}
	}
	return some, all
}

// firstTarget returns a resource that a patch applies to, or nil.
func (m *Model) firstTarget(patch part) *member {
	for _, in := range m.patched[patch] {
		if len(in.members) > 0 {
			return in.members[0].member
		}
	}
	return nil
}

// OnlyWhereItHas returns a patch with those changes that are to values which it had. What else an edit adds is meant for whole resources.
func OnlyWhereItHas(before, after *yaml.Node) *yaml.Node {
	switch old, changed := tree.Elements(before), tree.Elements(after); {
	case before == after, after != nil && tree.IsUnset(before):
		// A null in a patch deletes the field, and is not there to be filled in.
		return before
	case len(old) > 0 && len(old) == len(changed):
		elements := make([]*yaml.Node, len(old))
		for i := range old {
			elements[i] = OnlyWhereItHas(old[i], changed[i])
		}
		return tree.WithContentIfChanged(before, elements)
	case tree.IsMap(before) && tree.IsMap(after):
		values := tree.Index(after)
		return tree.Overlay(before, before, func(key string, value, _ *yaml.Node) *yaml.Node { return OnlyWhereItHas(value, values[key]) })
	}
	return after
}
