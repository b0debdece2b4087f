package service

import (
	"maps"
	"path"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/diff"
	"github.com/krmd/krmd/service/internal/document"
)

// textToCompare returns a list's text before any step, if the request wants a diff of it.
// It is the input, unless several files were joined.
func textToCompare(req *krmdv1.RunRequest, list *document.List) (string, error) {
	if !req.GetDiff() || list.InFolder() {
		return "", nil
	}
	return list.Write()
}

// diffOfRun compares an answer with its request. before is from textToCompare.
func diffOfRun(b *budget.Budget, req *krmdv1.RunRequest, before string, response *krmdv1.RunResponse) (string, error) {
	if result := response.GetResourceList(); result != nil {
		return diff.Unified(b, []diff.File{{Name: "resourceList", Before: before, After: result.GetYaml() + result.GetJson()}})
	}
	inputs := map[string]string{}
	for _, file := range req.GetFiles() {
		inputs[path.Clean(file.GetName())] = file.GetText()
	}
	files := make([]diff.File, len(response.GetFiles()))
	for i, file := range response.GetFiles() {
		input, existed := inputs[file.GetName()]
		files[i] = diff.File{Name: file.GetName(), Before: input, Added: !existed, Removed: file.GetEmptied()}
		if !file.GetEmptied() {
			files[i].After = file.GetText()
		}
		delete(inputs, file.GetName())
	}
	// A step may have copied from a Secret in a file that it did not change.
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		files = append(files, diff.File{Name: name, Before: inputs[name], After: inputs[name]})
	}
	return diff.Unified(b, files)
}
