// Package selector decides which resources an action applies to.
package selector

import (
	"errors"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// deepestNot bounds the nesting of not, which has no use beyond a few levels.
const deepestNot = 16

// Selector is a compiled krmdv1.Selector. The zero Selector matches everything.
type Selector struct {
	id          krm.ID
	group       string
	kinds       map[string]bool
	name, file  *glob
	labels      labels.Selector
	annotations map[string]string
	where       *expr.Program
	not         *Selector
}

// Compile checks a selector, which may be nil.
func Compile(b *budget.Budget, compiler *expr.Compiler, spec *krmdv1.Selector) (*Selector, error) {
	depth := 0
	for inner := spec.GetNot(); inner != nil; inner = inner.GetNot() {
		depth++
		if depth > deepestNot {
			return nil, fault.Request(`the selector has more than %d levels of "not"`, deepestNot)
		}
	}
	s := &Selector{
		id:          krm.ID{APIVersion: spec.GetApiVersion(), Kind: spec.GetKind(), Name: spec.GetName(), Namespace: spec.GetNamespace()},
		group:       spec.GetGroup(),
		annotations: spec.GetAnnotations(),
	}
	var err error
	s.kinds, err = compileKinds(spec.GetKinds())
	if err != nil {
		return nil, err
	}
	s.name, err = compileGlob(b, "namePattern", spec.GetNamePattern())
	if err != nil {
		return nil, err
	}
	s.file, err = compileGlob(b, "file", spec.GetFile())
	if err != nil {
		return nil, err
	}
	s.labels, err = compileLabels(spec.GetLabels())
	if err != nil {
		return nil, err
	}
	if spec.GetWhere() != "" {
		s.where, err = compiler.Condition(b, spec.GetWhere())
		if err != nil {
			return nil, fault.In(err, "where")
		}
	}
	if spec.GetNot() != nil {
		s.not, err = Compile(b, compiler, spec.GetNot())
	}
	return s, fault.In(err, "not")
}

func compileKinds(kinds []string) (map[string]bool, error) {
	if len(kinds) == 0 {
		return nil, nil
	}
	set := map[string]bool{}
	for _, kind := range kinds {
		if kind == "" {
			return nil, fault.Request("one of the selector's kinds is empty")
		}
		set[kind] = true
	}
	return set, nil
}

func compileLabels(text string) (labels.Selector, error) {
	const longest = 16 << 10
	if text == "" {
		return nil, nil
	}
	if len(text) > longest {
		return nil, fault.Request("the selector's labels are longer than %d bytes", longest)
	}
	parsed, err := labels.Parse(text)
	if err != nil {
		return nil, fault.Request("the selector's labels are not a label selector such as app=web,tier in (a,b): %v", err)
	}
	return parsed, nil
}

func fits(want, have string) bool { return want == "" || want == have }

// NamesKind reports whether the selector, which may be nil, asks for a kind by its name.
func (s *Selector) NamesKind(kind string) bool {
	return s != nil && (s.id.Kind == kind || s.kinds[kind])
}

// NamesKindOrGroup reports whether the selector, which may be nil, asks for any kind or group.
func (s *Selector) NamesKindOrGroup() bool {
	return s != nil && (s.id.Kind != "" || s.kinds != nil || s.group != "" || s.id.APIVersion != "")
}

// NamesFiles reports whether the selector, which may be nil, goes by the names of files.
func (s *Selector) NamesFiles() bool { return s != nil && s.file != nil }

// NamesOneFile is NamesFiles for a glob that spells out the last part of the name.
func (s *Selector) NamesOneFile() bool {
	return s.NamesFiles() && !strings.ContainsAny(path.Base(s.file.pattern), "*?[")
}

// IsEmpty reports whether the selector, which may be nil, asks for nothing.
func (s *Selector) IsEmpty() bool {
	return s == nil || s.id == krm.ID{} && !s.NamesKindOrGroup() && s.NeedsOnlyID()
}

// NeedsOnlyID reports whether MatchesID always settles the matter.
func (s *Selector) NeedsOnlyID() bool {
	return s.name == nil && s.file == nil && s.not == nil && !s.needsTree()
}

// NeedsOnlyMetadata reports whether the identity and metadata of a resource always settle the matter.
func (s *Selector) NeedsOnlyMetadata() bool {
	return s == nil || s.where == nil && s.not.NeedsOnlyMetadata()
}

func (s *Selector) needsTree() bool {
	return s.labels != nil || len(s.annotations) > 0 || s.where != nil
}

// Subject is a resource whose tree is built only if a selector needs it.
type Subject interface {
	Identity() krm.ID
	// File returns the name of the resource's file, or "" if it is in none.
	File() string
	Root() (*yaml.Node, error)
}

// FileOf returns the name of a resource's file, or else its path annotation, or else "".
func FileOf(subject Subject) (string, error) {
	if subject.File() != "" {
		return subject.File(), nil
	}
	root, err := subject.Root()
	if err != nil {
		return "", err
	}
	annotated := krm.PlacementOf(root).File
	if annotated == "" {
		return "", nil
	}
	return path.Clean(annotated), nil
}

// MatchesID reports whether a resource of this identity can match.
func (s *Selector) MatchesID(id krm.ID) bool {
	if s.kinds != nil && !s.kinds[id.Kind] {
		return false
	}
	if s.group != "" && (id.APIVersion == "" || s.group != id.GroupName()) {
		return false
	}
	return fits(s.id.Kind, id.Kind) && fits(s.id.Name, id.Name) && fits(s.id.Namespace, id.Namespace) && fits(s.id.APIVersion, id.APIVersion)
}

// Verdict is what a selector says of a resource.
type Verdict struct {
	Matches bool
	// Undecided is whether that rests on a condition which read a field that the resource lacks.
	Undecided bool
}

// Matches is Judge for a caller that need not know how sure the verdict is.
func (s *Selector) Matches(subject Subject) (bool, error) {
	verdict, err := s.Judge(subject)
	return verdict.Matches, err
}

// Judge tests a resource. The tests that need no tree come first, so most resources are never parsed.
func (s *Selector) Judge(subject Subject) (Verdict, error) {
	if !s.MatchesID(subject.Identity()) {
		return Verdict{}, nil
	}
	if matches, err := s.matchesGlobs(subject); !matches {
		return Verdict{}, err
	}
	var excluded Verdict
	if s.not != nil {
		var err error
		excluded, err = s.not.Judge(subject)
		if excluded.Matches || err != nil {
			return Verdict{Undecided: excluded.Undecided}, fault.In(err, "not")
		}
	}
	if !s.needsTree() {
		return Verdict{Matches: true, Undecided: excluded.Undecided}, nil
	}
	verdict, err := s.judgeTree(subject)
	if verdict.Matches {
		verdict.Undecided = excluded.Undecided
	}
	return verdict, err
}

// NamesKindAlone reports whether the selector asks for a kind by its name, in whatever group.
func (s *Selector) NamesKindAlone(kind string) bool {
	return s != nil && s.group == "" && s.id.APIVersion == "" && (s.id.Kind == kind || s.kinds[kind])
}

func (s *Selector) matchesGlobs(subject Subject) (bool, error) {
	if s.name != nil {
		if matches, err := s.name.matches(subject.Identity().Name); !matches {
			return false, err
		}
	}
	if s.file == nil {
		return true, nil
	}
	file, err := FileOf(subject)
	if err != nil {
		return false, err
	}
	return s.file.matches(file)
}

func (s *Selector) judgeTree(subject Subject) (Verdict, error) {
	root, err := subject.Root()
	if err != nil {
		return Verdict{}, err
	}
	if s.labels != nil && !s.labels.Matches(Strings(root, yaml.LabelsField)) {
		return Verdict{}, nil
	}
	if len(s.annotations) > 0 && !s.matchesAnnotations(subject.File(), root) {
		return Verdict{}, nil
	}
	if s.where == nil {
		return Verdict{Matches: true}, nil
	}
	holds, err := s.where.Test(root)
	if errors.Is(err, expr.ErrMissingField) {
		return Verdict{Undecided: true}, nil
	}
	return Verdict{Matches: holds}, fault.In(err, "where")
}

func (s *Selector) matchesAnnotations(file string, root *yaml.Node) bool {
	annotations := Strings(root, yaml.AnnotationsField)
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

// Strings returns the labels or the annotations of a resource, as they are spelled.
func Strings(root *yaml.Node, field string) labels.Set {
	set := labels.Set{}
	for key, value := range tree.Fields(tree.Get(root, yaml.MetadataField, field)) {
		set[key] = tree.Spelling(value)
	}
	return set
}
