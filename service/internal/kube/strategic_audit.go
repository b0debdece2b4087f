package kube

import (
	"iter"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// auditMerge speaks up where kustomize does not: it drops a list element of the
// patch whose merge key does not fit, and at worst the resource's whole list with it.
func auditMerge(env *edit.Env, patch, merged *yaml.Node) error {
	const advice = "each element of a list at or below it needs the merge keys that the resource has, such as name, or port and protocol"
	switch path, list := (&audit{comparisonsLeft: 100_000}).ignoredList(patch, merged); {
	case path == nil:
	case len(tree.Elements(list)) == 0:
		return fault.InPath(apierror.Newf(apierror.TypeMismatch, "the patch would empty the list; %s", advice), strings.Join(path, "."))
	default:
		where := strings.Join(path, ".")
		env.Report(fault.Findingf(fault.PatchIgnored, "a part of the patch for %s had no effect; %s", where, advice).At(where, 0))
	}
	return nil
}

// audit gives up on lists so large that comparing them would take longer than merging them.
type audit struct{ comparisonsLeft int }

// ignoredList finds a merged list that lacks an element of the patch.
func (a *audit) ignoredList(patch, merged *yaml.Node) (path []string, list *yaml.Node) {
	for key, given := range settings(patch) {
		field := tree.Get(merged, key)
		if tree.IsList(given) && !a.shows(field, given) {
			return []string{key}, field
		}
		path, list = a.ignoredList(given, field)
		if path != nil {
			return append([]string{key}, path...), list
		}
	}
	return nil, nil
}

// settings iterates over the fields of a patch that set values, as directives do not.
func settings(patch *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		if tree.Get(patch, "$patch") != nil {
			return
		}
		for key, given := range tree.Fields(patch) {
			if !strings.HasPrefix(key, "$") && !yield(key, given) {
				return
			}
		}
	}
}

// shows reports whether merged has all the values that patch sets.
func (a *audit) shows(merged, patch *yaml.Node) bool {
	a.comparisonsLeft--
	if a.comparisonsLeft < 0 {
		return true
	}
	if tree.IsScalar(patch) {
		return tree.IsUnset(patch) || tree.Equal(merged, patch)
	}
	for key, given := range settings(patch) {
		if !a.shows(tree.Get(merged, key), given) {
			return false
		}
	}
	for _, given := range tree.Elements(patch) {
		if !a.shows(nil, given) && !slices.ContainsFunc(tree.Elements(merged), func(element *yaml.Node) bool { return a.shows(element, given) }) {
			return false
		}
	}
	return true
}
