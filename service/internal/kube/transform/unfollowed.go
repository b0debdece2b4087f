package transform

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// This file reports what looks like a reference to something that changes, but has no certain target.

func isRefKey(key string) bool {
	return strings.HasSuffix(key, "Ref") || strings.HasSuffix(key, "Refs")
}

// checkUnfollowed looks at a mapping as it was and as it is now. followed holds the keys that were known as references.
func (f follower) checkUnfollowed(at position, before, after *yaml.Node, followed []string) {
	if isRefKey(at.key) && !slices.Contains(followed, yaml.NameField) {
		f.checkUnknown(tree.Get(before, yaml.NameField), tree.ScalarText(tree.Get(before, yaml.NamespaceField)))
	}
	if len(f.plan.former.namespaces) == 0 {
		return
	}
	for key, value := range tree.Fields(after) {
		if strings.HasSuffix(strings.TrimSuffix(key, "s"), "amespace") {
			f.checkNamespace(value)
		}
	}
}

// checkUnknown reports the name of a resource of any kind that it would no longer reach. written may be nil.
func (f follower) checkUnknown(written *yaml.Node, namespace string) {
	name := tree.ScalarText(written)
	if namespace == "" && strings.Contains(name, "/") {
		namespace, name, _ = strings.Cut(name, "/")
	}
	for _, kind := range f.plan.former.kinds[name] {
		isItself := kind == kindOf(f.from.ID) && name == f.from.Name
		found, exists := f.find(reference{}, kind, namespace, name)
		if exists && !isItself && (found.ambiguous || found.name != "" || f.namespaceToWrite(reference{}, namespace, found) != "") {
			finding := fault.Findingf(fault.BrokenReference,
				"this may refer to the %s that was renamed or moved, but does not give its kind; if it does refer to it, change it first", kind.kind)
			f.Report(finding.At("", written.Line))
			return
		}
	}
}

func (f follower) checkNamespace(n *yaml.Node) {
	for _, element := range tree.Elements(n) {
		f.checkNamespace(element)
	}
	if f.plan.former.namespaces[tree.ScalarText(n)] != "" {
		finding := fault.Findingf(fault.BrokenReference, "this has the old name of a Namespace, in a field that krmd does not know; if it means that Namespace, change it first")
		f.Report(finding.At("", n.Line))
	}
}
