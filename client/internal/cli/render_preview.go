package cli

import (
	"context"
	"maps"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// preview does what --diff and --check ask for.
func (j *appJob) preview(ctx context.Context, repos *repositories, before snapshot, response *krmdv1.RenderAppResponse) error {
	changes := j.changesOf(repos, before, response)
	if j.diff {
		if err := j.printDiffOfApp(ctx, changes); err != nil {
			return err
		}
	}
	return j.reportCheck(changes)
}

func (j *appJob) printDiffOfApp(ctx context.Context, changes []change) error {
	var shown []change
	for _, c := range changes {
		switch {
		case j.hidesSecrets || j.secrets.areIn(c.text) || j.secrets.areIn(c.result):
			// A mask knows a value by its place, and a substituted secret can stand anywhere.
			j.note("%s would change; it is not shown, since it may hold a secret as plain text", c.path)
		case !c.added && !j.canMask(ctx, c.source), !service.HasManifestExtension(c.path):
			j.note("%s would change; it is not shown, since it is not YAML or JSON now", c.path)
		default:
			shown = append(shown, c)
		}
	}
	request := &krmdv1.DiffRequest{}
	for i, label := range j.labelsInDiff(shown) {
		file := &krmdv1.FileVersions{Name: label}
		if !shown[i].added {
			file.Before = &shown[i].text
		}
		if !shown[i].removed {
			file.After = &shown[i].result
		}
		request.Files = append(request.Files, file)
	}
	response, err := j.local.Diff(ctx, request)
	if err != nil {
		return err
	}
	return j.printDiff(response.GetDiff())
}

// changesOf returns the files that a run would add, change or remove, in the order of their names.
// A Secret that was encrypted anew is among them, since only a private key could have shown it to be the same.
func (j *appJob) changesOf(repos *repositories, before snapshot, response *krmdv1.RenderAppResponse) []change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(response.GetFiles()))
	slices.Sort(names)
	var changes []change
	for _, name := range slices.Compact(names) {
		old, existed := before[name]
		result, written := response.GetFiles()[name]
		c := change{source: source{path: repos.shown(name), text: string(old.data)}, result: result, added: !existed, removed: !written}
		if c.added || c.removed || old.irregular || c.text != result {
			changes = append(changes, c)
		}
	}
	return changes
}

// canMask reports whether the Secrets in a file can be found. Any other file might hold one in any form.
func (j *appJob) canMask(ctx context.Context, file source) bool {
	if file.text == "" || !service.HasManifestExtension(file.path) {
		return false
	}
	_, err := j.local.MaskSecrets(ctx, file.text)
	return err == nil
}
