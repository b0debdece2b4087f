package pipeline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/check"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
)

// checkBuilds learns what the kustomizations do to each resource, and reports what keeps them from building.
func (k *checking) checkBuilds() error {
	model, err := k.watchRepository(k.list)
	if err == nil && model == nil && k.hasLayers(k.list) {
		model, err = k.readModel(k.list, bothFiles)
	}
	if err != nil || model == nil {
		return err
	}
	needs := model.UnmetNeeds()
	k.forgetOtherFiles(needs)
	model.Twins(func(key int, finding fault.Finding) {
		err = cmp.Or(err, k.add(check.Finding{Finding: k.inKustomization(key, finding)}))
	})
	files := k.filesOfInput()
	for _, need := range needs {
		if finding, isUnmet := files.judge(need); isUnmet {
			finding.Finding = k.inKustomization(need.Key, finding.At("", need.Line))
			err = cmp.Or(err, k.add(finding))
		}
	}
	if err != nil {
		return err
	}
	k.standings, err = model.Standings()
	return err
}

// inKustomization gives a finding its file. A kustomization seldom has a name, and needs none.
func (k *checking) inKustomization(key int, finding fault.Finding) fault.Finding {
	finding.File, finding.Line = k.repository.resources[key].Place(finding.Line)
	return finding
}

// forgetOtherFiles drops the findings about files that held no resources, and have turned out to be patches or the data of a generator.
func (k *checking) forgetOtherFiles(needs []kustomize.Need) {
	isOther := map[string]bool{}
	for r := range k.list.All() {
		isOther[r.File()] = true
	}
	for _, need := range needs {
		isOther[need.Path] = isOther[need.Path] || need.Role == kustomize.Data
	}
	k.findings = slices.DeleteFunc(k.findings, func(f check.Finding) bool { return isOther[f.File] })
}

// inputFiles is what a request has, whether or not it could be read.
type inputFiles struct {
	isFile, isFolder map[string]bool
	// whySkipped holds the cause for each file that was passed over.
	whySkipped map[string]string
}

func (k *checking) filesOfInput() inputFiles {
	files := inputFiles{map[string]bool{}, map[string]bool{}, map[string]string{}}
	for _, in := range k.Inputs {
		files.isFile[in.Name] = true
		for folder := path.Dir(in.Name); !files.isFolder[folder]; folder = path.Dir(folder) {
			files.isFolder[folder] = true
		}
	}
	for _, skip := range k.Log.Skips() {
		files.whySkipped[skip.File] = skip.Cause
	}
	return files
}

// judge returns the finding for a path of which the model has nothing, unless the file is there all the same.
func (files inputFiles) judge(need kustomize.Need) (_ check.Finding, isUnmet bool) {
	broken := func(format string) check.Finding {
		return check.Finding{Finding: fault.Findingf(fault.BrokenReference, format, path.Base(need.Path)), MissingFile: need.Path}
	}
	hasKustomization := slices.ContainsFunc(krm.KustomizationNames(), func(name string) bool { return files.isFile[path.Join(need.Path, name)] })
	switch cause := files.whySkipped[need.Path]; {
	case need.IsOfFlux:
		// Flux needs no kustomization there. That the folder above is here suggests that this repository is meant.
		parent := path.Dir(need.Path)
		finding := check.Finding{Finding: fault.Findingf(fault.BrokenReference, "there are no manifests in %s", need.Path), IsWarning: true}
		return finding, !files.isFolder[need.Path] && parent != "." && files.isFolder[parent]
	case cause != "" && need.Role == kustomize.Whole:
		return check.Finding{Finding: fault.Findingf(fault.BrokenReference, "kustomize cannot read %s: %s", path.Base(need.Path), cause)}, true
	case files.isFile[need.Path], hasKustomization:
		return check.Finding{}, false
	case files.isFolder[need.Path]:
		finding := broken("the folder %s has no kustomization.yaml")
		finding.MissingFile += "/kustomization.yaml"
		return finding, true
	case need.Path == ".." || strings.HasPrefix(need.Path, "../"):
		finding := broken("%s lies outside the files that were given")
		finding.IsWarning = true
		return finding, true
	}
	return broken("%s does not exist"), true
}
