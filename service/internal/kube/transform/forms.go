package transform

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// This file follows the references that are no plain names of resources.

func (f follower) inNamespaceNames(n *yaml.Node) (*yaml.Node, error) {
	if tree.IsList(n) {
		return f.eachElement(n, f.inNamespaceNames)
	}
	successor := f.plan.successorOf(tree.ScalarText(n))
	if successor == "" {
		return n, nil
	}
	name := tree.String(successor)
	return name, f.Charge(f.Weigh(name))
}

// inGrant makes the namespace of a ReferenceGrant's entry go with the resources of its kind.
func (f follower) inGrant(kind groupKind, from *yaml.Node, key string) (*yaml.Node, error) {
	written := tree.Get(from, key)
	found, exists := f.plan.former.byKind[address{kind: kind, namespace: tree.ScalarText(written)}]
	switch {
	case !exists:
		return f.under(from, key, f.inNamespaceNames)
	case found.ambiguous:
		finding := fault.Findingf(fault.BrokenReference, "only some of the resources that it grants to were moved; move them all, or grant to the new namespace too and allow this")
		f.Report(finding.At("", written.Line))
	case found.namespace != "":
		return f.write(from, entry(key, found.namespace))
	}
	return from, nil
}

// inDependencies follows the annotation by which kpt and Config Sync order resources.
func (f follower) inDependencies(n *yaml.Node) (*yaml.Node, error) {
	if tree.Text(n) == "" {
		return n, nil
	}
	all := strings.Split(tree.Text(n), ",")
	for i, spaced := range all {
		dependency := strings.TrimSpace(spaced)
		all[i] = strings.Replace(spaced, dependency, f.followDependency(n, dependency), 1)
	}
	return f.revise(n, strings.Join(all, ","))
}

func (f follower) followDependency(at *yaml.Node, dependency string) string {
	const clusterFields, namespacedFields, namespaceField = 3, 5, 2
	fields := strings.Split(dependency, "/")
	isNamespaced := len(fields) == namespacedFields && fields[1] == "namespaces"
	if !isNamespaced && len(fields) != clusterFields {
		return dependency
	}
	last, namespace := len(fields)-1, anyNamespace
	if isNamespaced {
		namespace = fields[namespaceField]
	}
	found, exists := f.plan.find(f.from, currentKind(fields[0], fields[last-1]), namespace, fields[last])
	if found.ambiguous {
		f.reportAmbiguous(at)
		return dependency
	}
	if !exists {
		found.namespace = f.plan.former.namespaces[namespace]
	}
	fields[last] = cmp.Or(found.name, fields[last])
	if isNamespaced {
		fields[namespaceField] = cmp.Or(found.namespace, namespace)
	}
	return strings.Join(fields, "/")
}
