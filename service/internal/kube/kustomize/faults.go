package kustomize

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
)

// This file finds what keeps a folder from building as it is.

// remotePath matches what kustomize takes for a URL or a Git repository.
var remotePath = regexp.MustCompile(`://|^git@|^git::|\?|^[\w-]+(\.[\w-]+)*\.(com|org|io|net|dev)[/:]`)

func isLocal(written string) bool {
	return !remotePath.MatchString(written) && !strings.ContainsAny(written, "\n{") && !schema.StandsIn(written) && !path.IsAbs(written)
}

// Need is a path that a kustomization, or one of its plugins, cannot build without.
type Need struct {
	Key, Line int
	Path      string
	// Role is Whole if it has to hold resources, or be a folder with a kustomization.
	Role Role
	// IsOfFlux is whether a Flux Kustomization names it, which may mean another repository.
	IsOfFlux bool
}

// UnmetNeeds returns those for which the model has no document.
func (m *Model) UnmetNeeds() (needs []Need) {
	for _, d := range m.documents {
		for _, p := range d.paths {
			if (p.isLocal || IsFlux(d.ID) && isLocal(p.name)) && !m.has(p.name) {
				needs = append(needs, Need{d.Key, p.line, p.name, p.role, IsFlux(d.ID)})
			}
		}
	}
	return needs
}

// Twins reports the resources that a kustomization would build twice, each at the lowest one that does. Two in one file are left to the check of that file.
func (m *Model) Twins(report Report) {
	var builds []*build
	for _, d := range m.documents {
		if b := m.builds[d.Key]; b != nil {
			builds = append(builds, b)
		}
	}
	slices.SortStableFunc(builds, func(a, b *build) int { return len(a.layers) - len(b.layers) })
	isReported := map[[2]part]bool{}
	for _, b := range builds {
		for twin, earlier := range b.twins {
			pair := [2]part{earlier.part, twin.part}
			isInOneFile := twin.document.File == earlier.document.File && twin.part != earlier.part && !twin.isGenerated() && twin.document.ID == earlier.document.ID
			if isReported[pair] || isInOneFile || twin.Name == "" || m.budget.Err() != nil {
				continue
			}
			isReported[pair] = true
			finding := fault.Findingf(fault.Duplicate, "it would build %s twice, from %s and %s", twin.ID, earlier.document.File, twin.document.File)
			report(b.top.Key, finding.At("", b.top.lineOf(twin.document.File)))
		}
	}
}

// lineOf returns the last line that names a file or a folder above it, or 0.
func (d *Document) lineOf(file string) (line int) {
	for _, p := range d.paths {
		if strings.HasPrefix(file+"/", p.name+"/") {
			line = cmp.Or(p.line, line)
		}
	}
	return line
}
