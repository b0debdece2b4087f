package kustomize

import (
	"cmp"

	"github.com/krmd/krmd/service/internal/kube/krm"
)

// part is a document, or something in it that has a name or a namespace of its own.
type part struct {
	key int
	// item is the index of a generator's link, or one of the two constants.
	item int
}

const (
	wholeDocument = -1
	// layerNamespace is the namespace that a kustomization gives to all that it holds.
	layerNamespace = -2
)

// member is a resource at one stage of a build. Kustomizations give it other names, and kustomize remembers the earlier ones.
type member struct {
	krm.ID
	part part
	// document is its own, or the kustomization that generates it.
	document *Document
	// earlier is nil for a resource as its file has it. Otherwise step, which is that of the document by, has made it this.
	earlier *member
	step    step
	by      *Document
}

// step is a change of a name or a namespace.
type step struct {
	namespace, prefix, suffix string
	// set is what a patch writes there.
	set name
}

func (m *member) isGenerated() bool { return m.part.item != wholeDocument }

func (m *member) isClusterScoped() bool { return !m.isGenerated() && m.document.ClusterScoped }

func (m *member) isNamespace() bool { return m.Kind == "Namespace" && m.APIVersion == "v1" }

// apply returns what a step makes of the member's name n.
func (s step) apply(m *member, n name) name {
	switch {
	case s.set != name{}:
		return name{cmp.Or(s.set.name, n.name), cmp.Or(s.set.namespace, n.namespace)}
	case m.isNamespace():
		n.name = cmp.Or(s.namespace, n.name)
	case m.Kind != "CustomResourceDefinition" && m.Kind != "APIService":
		n.name = s.prefix + n.name + s.suffix
	}
	if !m.isClusterScoped() {
		n.namespace = cmp.Or(s.namespace, n.namespace)
	}
	return n
}

// after returns the member as a step leaves it.
func (m *member) after(s step, by *Document) *member {
	next := &member{ID: m.ID, part: m.part, document: m.document, earlier: m, step: s, by: by}
	n := s.apply(m, name{m.Name, m.Namespace})
	next.Name, next.Namespace = n.name, n.namespace
	return next
}

// changes holds the new name and namespace of each part. What stays as it is, is empty.
type changes map[part]name

// of returns the name that the member will have at its stage, once the changes are made.
func (c changes) of(m *member) name {
	if m.earlier == nil {
		return name{cmp.Or(c[m.part].name, m.Name), cmp.Or(c[m.part].namespace, m.Namespace)}
	}
	s := m.step
	if s.namespace != "" {
		s.namespace = cmp.Or(c[part{m.by.Key, layerNamespace}].namespace, s.namespace)
	}
	return s.apply(m, c.of(m.earlier))
}
