package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/schema"
)

// misfits holds the unknown fields and wrong types that the actions of a visit have written.
// They are reported when the visit ends, since a later edit may remove the field or change the resource's version.
type misfits struct {
	checker  schema.Checker
	findings []fault.Finding
	// outdated is whether the resource has changed since one of them was found.
	outdated bool
}

// checkWritten judges what the running action has written.
func (v *visit) checkWritten(before, after *yaml.Node) error {
	findings, err := v.check(before, after, v.env.FitType)
	v.misfits.outdated = len(v.misfits.findings) > 0
	for _, finding := range findings {
		finding.Edit = v.edit
		if finding.Code == fault.TypeChanged {
			v.env.Report(finding)
		} else {
			v.misfits.findings = append(v.misfits.findings, finding)
		}
	}
	return err
}

func (v *visit) check(before, after *yaml.Node, typeChanges bool) ([]fault.Finding, error) {
	kind, err := v.kind()
	if err != nil {
		return nil, err
	}
	checker := &v.misfits.checker
	checker.Budget, checker.TypeChanges = v.call.Budget, typeChanges
	return checker.Check(kind.Type, before, after)
}

// reportMisfits reports those that are still in the resource, each with the edit that wrote it.
func (v *visit) reportMisfits(stored *yaml.Node) error {
	if !v.misfits.outdated {
		v.env.Findings = append(v.env.Findings, v.misfits.findings...)
		return nil
	}
	// A finding takes the edit and the position of the last one that was made at its path.
	positions := make(map[string]int, len(v.misfits.findings))
	for i, finding := range v.misfits.findings {
		positions[finding.Path] = i
	}
	findings, err := v.check(stored, v.root, false)
	slices.SortStableFunc(findings, func(a, b fault.Finding) int { return positions[a.Path] - positions[b.Path] })
	for _, finding := range findings {
		if i, found := positions[finding.Path]; found {
			finding.Edit = v.misfits.findings[i].Edit
		}
		v.env.Report(finding)
	}
	return err
}
