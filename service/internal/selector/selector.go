// Package selector decides which resources an action applies to.
package selector

import (
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/expr"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

// Selector is a compiled krmdv1.Selector. The zero Selector matches everything.
type Selector struct {
	id          krm.ID
	labels      labels.Selector
	annotations map[string]string
	where       *expr.Program
}

// Compile checks a selector, which may be nil.
func Compile(b *budget.Budget, compiler *expr.Compiler, spec *krmdv1.Selector) (*Selector, error) {
	s := &Selector{
		id:          krm.ID{APIVersion: spec.GetApiVersion(), Kind: spec.GetKind(), Name: spec.GetName(), Namespace: spec.GetNamespace()},
		annotations: spec.GetAnnotations(),
	}
	const longestLabelSelector = 16 << 10
	var err error
	switch text := spec.GetLabels(); {
	case len(text) > longestLabelSelector:
		return nil, fault.Request("the selector's labels are longer than %d bytes", longestLabelSelector)
	case text != "":
		if s.labels, err = labels.Parse(text); err != nil {
			return nil, fault.Request("the selector's labels are not a label selector such as app=web,tier in (a,b): %v", err)
		}
	}
	if spec.GetWhere() != "" {
		s.where, err = compiler.Condition(b, spec.GetWhere())
	}
	return s, fault.In(err, "where")
}

func fits(want, have string) bool { return want == "" || want == have }

// NeedsOnlyID reports whether a resource's identity always settles the matter.
func (s *Selector) NeedsOnlyID() bool {
	return s.labels == nil && len(s.annotations) == 0 && s.where == nil
}

// Subject is a resource whose tree is built only if a selector needs it.
type Subject interface {
	Identity() krm.ID
	// File returns the name of the resource's file, or "" if it is in none.
	File() string
	Root() (*yaml.Node, error)
}

// MatchesID reports whether a resource of this identity can match.
func (s *Selector) MatchesID(id krm.ID) bool {
	return fits(s.id.Kind, id.Kind) && fits(s.id.Name, id.Name) && fits(s.id.Namespace, id.Namespace) && fits(s.id.APIVersion, id.APIVersion)
}

// Matches tests a resource.
func (s *Selector) Matches(subject Subject) (bool, error) {
	if !s.MatchesID(subject.Identity()) {
		return false, nil
	}
	if s.NeedsOnlyID() {
		return true, nil
	}
	root, err := subject.Root()
	if err != nil {
		return false, err
	}
	if s.labels != nil && !s.labels.Matches(stringsOf(tree.Get(root, yaml.MetadataField, yaml.LabelsField))) {
		return false, nil
	}
	if len(s.annotations) > 0 && !s.matchesAnnotations(subject.File(), root) {
		return false, nil
	}
	if s.where == nil {
		return true, nil
	}
	holds, err := s.where.Test(root)
	return holds, fault.In(err, "where")
}

func (s *Selector) matchesAnnotations(file string, root *yaml.Node) bool {
	annotations := stringsOf(krm.Annotations(root))
	if file != "" {
		// A file counts as the annotation that kpt would have set, so that one pipeline serves a folder and a ResourceList.
		annotations[krm.PathAnnotation], annotations[krm.InternalPrefix+krm.PathAnnotation] = file, file
	}
	for key, want := range s.annotations {
		if have, found := annotations[key]; !found || have != want {
			return false
		}
	}
	return true
}

// stringsOf returns a mapping's values as they are spelled.
func stringsOf(m *yaml.Node) labels.Set {
	set := labels.Set{}
	for key, value := range tree.Fields(m) {
		set[key] = tree.Spelling(value)
	}
	return set
}
