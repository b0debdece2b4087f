package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/schema"
)

// maxRecentWrites bounds the old trees that a visit keeps in memory.
const maxRecentWrites = 16

// history is what the actions of a visit have written. The resource is checked once, when the visit ends,
// since a later edit may mend what an earlier one wrote. Only if that finds a fault are the writes checked one by one, to name the edit.
type history struct {
	recent []write
	// authors holds the last write that drew each finding, among those that are no longer recent.
	authors map[findingKey]author
	counted int
	// fitted is whether any write was made under fitType.
	fitted bool
	// trail is the checker's, and is kept only for its memory.
	trail keypath.Trail
}

// emptied returns the history for the next resource.
func (h *history) emptied() history { return history{recent: h.recent[:0], trail: h.trail} }

// write is an action that changed a resource.
type write struct {
	before, after *yaml.Node
	edit          *int
	fitType       bool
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
	h.recent = append(h.recent, write{before, after, v.edit, v.env.FitType})
	h.fitted = h.fitted || v.env.FitType
	if len(h.recent) < maxRecentWrites {
		return nil
	}
	return v.findAuthors()
}

// findAuthors checks each recent write by itself, and forgets its trees.
func (v *visit) findAuthors() error {
	h := &v.history
	for _, w := range h.recent {
		findings, err := v.check(w.before, w.after, w.fitType)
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

func (v *visit) check(before, after *yaml.Node, typeChanges bool) ([]fault.Finding, error) {
	kind, err := v.kind()
	if err != nil {
		return nil, err
	}
	checker := schema.Checker{Budget: v.call.Budget, TypeChanges: typeChanges, Trail: v.history.trail}
	findings, err := checker.Check(kind.Type, before, after)
	v.history.trail = checker.Trail
	return findings, err
}

// checkWritten reports what the actions have written that does not fit the resource's kind, in the order of the edits.
func (v *visit) checkWritten(stored *yaml.Node) error {
	findings, err := v.check(stored, v.root, v.history.fitted)
	if err != nil || len(findings) == 0 {
		return err
	}
	if err := v.findAuthors(); err != nil {
		return err
	}
	authorOf := func(f fault.Finding) author { return v.history.authors[findingKey{f.Code, f.Path}] }
	slices.SortStableFunc(findings, func(a, b fault.Finding) int { return authorOf(a).order - authorOf(b).order })
	for _, finding := range findings {
		by := authorOf(finding)
		// An edit without fitType changes a type on purpose.
		if finding.Code == fault.TypeChanged && by.order == 0 {
			continue
		}
		finding.Edit = by.edit
		v.env.Report(finding)
	}
	return nil
}
