package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// printUpdates prints a unified diff from our folder to the result, and a line for each file that a diff cannot show.
func (f *folderMerge) printUpdates(ctx context.Context) error {
	slices.SortFunc(f.updates, func(a, b update) int { return strings.Compare(a.name, b.name) })
	var files []*krmdv1.FileVersions
	var changes []change
	var unshown strings.Builder
	for _, u := range f.updates {
		path := f.ours.pathOf(u.name)
		if !u.isShownByDiff() {
			kind := changeOfWholeFile(u.name, u.before, u.after).GetChange()
			fmt.Fprintf(&unshown, "%s would be %s\n", printable(path), kind)
			continue
		}
		files = append(files, &krmdv1.FileVersions{Before: optionalText(u.before), After: optionalText(u.after)})
		changes = append(changes, change{source: source{path: path}, added: u.before == nil})
	}
	if len(files) == 0 {
		return f.printDiff(unshown.String())
	}
	for i, label := range f.labelsInDiff(changes) {
		files[i].Name = label
	}
	response, err := f.local.Diff(ctx, &krmdv1.DiffRequest{Files: files})
	if err != nil {
		return err
	}
	return f.printDiff(response.GetDiff() + unshown.String())
}

// isShownByDiff reports whether the update changes lines of valid text.
func (u update) isShownByDiff() bool {
	hasNoLines := func(v *version) bool { return v.isLink() || v.isUndecodable() || v.isBinary() }
	return !hasNoLines(u.before) && !hasNoLines(u.after) && u.before.content() != u.after.content()
}

func optionalText(v *version) *string {
	if v == nil {
		return nil
	}
	return &v.text
}
