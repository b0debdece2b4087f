package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// maxRecentWrites bounds the old trees that a visit keeps in memory.
const maxRecentWrites = 16

// history is what the actions of a step have written to a resource. It is checked once, when the step ends,
// since a later edit may mend what an earlier one wrote. Only if that finds a fault are the writes checked one by one, to name the edit.
type history struct {
	recent []write
	// authors holds the last write that drew each finding, among those that are no longer recent.
	authors map[findingKey]author
	counted int
	// trail is the checker's, and is kept only for its memory.
	trail keypath.Trail
}

// empty makes the history that of another step or resource.
func (h *history) empty() { h.recent, h.authors, h.counted = h.recent[:0], nil, 0 }

// write is an action that changed a resource.
type write struct {
	before, after *yaml.Node
	edit          *int
}

type findingKey struct {
	code fault.Code
	path string
}

type author struct {
	edit *int
	// order counts from 1, as the findings were made.
	order int
}

// remember adds the running action to the history.
func (v *visit) remember(before, after *yaml.Node) error {
	h := &v.history
	h.recent = append(h.recent, write{before, after, v.edit})
	if len(h.recent) < maxRecentWrites {
		return nil
	}
	return v.findAuthors()
}

// findAuthors checks each recent write by itself, and forgets its trees.
func (v *visit) findAuthors() error {
	h := &v.history
	for _, w := range h.recent {
		findings, err := v.check(w.before, w.after)
		if err != nil {
			return err
		}
		for _, finding := range findings {
			if h.authors == nil {
				h.authors = map[findingKey]author{}
			}
			h.counted++
			h.authors[findingKey{finding.Code, finding.Path}] = author{w.edit, h.counted}
		}
	}
	clear(h.recent)
	h.recent = h.recent[:0]
	return nil
}

func (v *visit) check(before, after *yaml.Node) ([]fault.Finding, error) {
	kind, err := v.kind()
	if err != nil {
		return nil, err
	}
	if v.mayChangeID && !haveSameType(before, after) {
		// What fitted the old kind or version need not fit the new one.
		before = nil
	}
	checker := schema.Checker{Budget: v.call.Budget, Trail: v.history.trail}
	findings, err := checker.Check(kind.Type, before, after)
	v.history.trail = checker.Trail
	return findings, err
}

func haveSameType(a, b *yaml.Node) bool {
	same := func(key string) bool { return tree.Equal(tree.Get(a, key), tree.Get(b, key)) }
	return same(yaml.APIVersionField) && same(yaml.KindField)
}

// checkWritten reports what the actions have written that does not fit the resource's kind, in the order of the edits.
func (v *visit) checkWritten() error {
	findings, err := v.check(v.formerRoot, v.root)
	if err != nil || len(findings) == 0 {
		return err
	}
	if err := v.findAuthors(); err != nil {
		return err
	}
	authorOf := func(f fault.Finding) author { return v.history.authors[findingKey{f.Code, f.Path}] }
	slices.SortStableFunc(findings, func(a, b fault.Finding) int { return authorOf(a).order - authorOf(b).order })
	for _, finding := range findings {
		finding.Edit = authorOf(finding).edit
		v.env.Report(finding)
	}
	return nil
}
