// Package check says what an API server would refuse in a resource, without asking one.
//
// One walk serves all kinds. It goes by their types, and by constraints in the vocabulary of OpenAPI, which come from
// a CustomResourceDefinition, from the table of kinds, or from rules.yaml. Where it cannot be sure, it gives no error.
package check

import (
	"cmp"
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/expr"
)

// Finding is an error, unless it says otherwise.
type Finding struct {
	fault.Finding
	IsWarning bool
	// Column counts characters from 1, and is 0 if it is not known.
	Column int
	// MissingFile is the path that a kustomization needs.
	MissingFile string
}

// Charge bounds the texts of a finding, and accounts for it.
func (f *Finding) Charge(b *budget.Budget) error {
	const fieldBytes = 200
	f.Finding = f.Shortened()
	texts := len(f.Message) + len(f.Path) + len(f.MissingFile)
	return cmp.Or(b.CountGrowth(fieldBytes+texts), b.Reserve(budget.CheckFindingBytes+texts))
}

// Subject is a resource to check.
type Subject struct {
	// ID has the kind that it is checked against. For a patch that is its target's.
	ID   krm.ID
	Root *yaml.Node
	// Column returns that of a node of Root.
	Column func(*yaml.Node) int
	// IsFragment is whether it may be only a part of a resource. IsPatch is whether it is known to be one.
	IsFragment, IsPatch bool
	// Rewrites says what a build may still do to the values under a key, wherever that stands.
	Rewrites func(key string) (isTouched, isReplaced bool)
}

// mayRewrite reports whether the cluster may get something else at a place than the resource has.
func (s Subject) mayRewrite(p *place) bool {
	for p.parent != nil && p.index != notAnElement {
		p = p.parent
	}
	for at := p; at.parent != nil; at = at.parent {
		if isTouched, isReplaced := s.Rewrites(at.key); isReplaced || isTouched && at == p {
			return true
		}
	}
	// A rule about a whole resource may read any field.
	isTouched, _ := s.Rewrites("spec")
	return p.parent == nil && isTouched
}

// Checker checks the resources of one call. Once it has all the definitions, it is safe for concurrent use.
type Checker struct {
	budget   *budget.Budget
	compiler *expr.Compiler
	table    *schema.Table
	kinds    *schema.Kinds
	rules    *Rules
	release  schema.Release
	// groupsOfKind returns the groups in which Kubernetes has each of its kinds.
	groupsOfKind func() map[string][]string

	mu          sync.Mutex
	definitions map[groupKind][]definition
	programs    map[string]func() (*expr.Program, error)
}

// NewChecker returns a Checker for a cluster of some release.
func NewChecker(b *budget.Budget, compiler *expr.Compiler, table *schema.Table, rules *Rules, release schema.Release) *Checker {
	return &Checker{
		budget: b, compiler: compiler, table: table, kinds: schema.NewKinds(b, table), rules: rules, release: release,
		groupsOfKind: sync.OnceValue(schema.KindsOfKubernetes),
		definitions:  map[groupKind][]definition{}, programs: map[string]func() (*expr.Program, error){},
	}
}

// Check returns the findings about a resource. They have lines, but name neither it nor its file.
func (c *Checker) Check(s Subject) ([]Finding, error) {
	listed, err := c.kinds.Lookup(s.ID.APIVersion, s.ID.Kind)
	if err != nil {
		return nil, err
	}
	if defined := c.definitions[groupKind{s.ID.Group(), s.ID.Kind}]; defined != nil && !listed.BuiltIn {
		return c.checkDefined(s, defined, listed)
	}
	w := &walk{Checker: c, subject: s}
	if !w.checkServed(listed) {
		return w.asAnyDocument()
	}
	how := asCustom
	if listed.BuiltIn {
		how = asGo
	}
	return w.asResource(listed.Type, nil, listed.Scope, how)
}

// Keys checks only what any document must keep to.
func (c *Checker) Keys(s Subject) ([]Finding, error) {
	return (&walk{Checker: c, subject: s}).asAnyDocument()
}

func (w *walk) root() *place { return &place{index: notAnElement, value: w.subject.Root} }

func (w *walk) asAnyDocument() ([]Finding, error) {
	w.value(w.root(), nil, nil, onlyTypes)
	return w.findings, w.err
}

func (w *walk) asResource(t *schema.Type, own *constraints, scope schema.Scope, how reading) ([]Finding, error) {
	all := slices.Concat(appendSet(nil, own), w.rulesOf(anyResource, nil, asGo))
	if scope == schema.Namespaced {
		all = append(all, w.rulesOf(namespacedResource, nil, asGo)...)
	}
	if how == asCustom {
		all = append(all, w.rulesOf(customResource, nil, asGo)...)
	}
	w.value(w.root(), t, all, how)
	if w.subject.ID.Kind == "Secret" && how == asGo {
		w.checkEncrypted()
	}
	return w.findings, w.err
}

// checkEncrypted warns of the first value of a Secret that anybody can read.
func (w *walk) checkEncrypted() {
	for _, key := range []string{"data", "stringData"} {
		for entry := range w.root().field(key).entries() {
			if entry.isSet() && tree.IsScalar(entry.value) && !entry.standsIn() {
				w.add(fault.NotEncrypted, entry, "is in the clear; encrypt the Secret before you commit it", true)
				return
			}
		}
	}
}
