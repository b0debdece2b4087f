package cli

import (
	"context"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// section shows the changes to one resource, or to what else a file holds.
type section struct {
	// resource is empty for what is none. path is empty if the resource alone says which is meant.
	resource, path string
	lines          []shownLine
}

// sections groups the changes, in the order in which they came.
func (c *comparison) sections(ctx context.Context) ([]*section, error) {
	type subject struct{ resource, file string }
	var all []*section
	bySubject := map[subject]*section{}
	filesOf := c.filesByResource(ctx)
	for _, change := range c.changes {
		about := subject{change.GetResource(), change.GetFile()}
		files := filesOf[about.resource]
		if len(files) == 1 {
			// What was removed from a resource that has moved is reported in its earlier file.
			about.file = ""
		}
		s := bySubject[about]
		if s == nil {
			s = &section{resource: about.resource}
			if about.resource == "" || len(files) > 1 {
				s.path = c.pathOf(about.file, isRemovedWhole(change))
			}
			bySubject[about] = s
			all = append(all, s)
		}
		lines, err := c.linesOfChange(ctx, change)
		if err != nil {
			return nil, err
		}
		s.lines = append(s.lines, lines...)
	}
	return all, nil
}

func isRemovedWhole(change *krmdv1.Change) bool {
	return change.GetChange() == removed && change.GetPath() == ""
}

// filesByResource returns the files that have or had a resource of each name. It counts the unchanged ones too,
// since the name of one that changed may just as well be taken for theirs.
func (c *comparison) filesByResource(ctx context.Context) map[string][]string {
	if len(c.manifests) < 2 || len(c.changes) == 0 {
		return nil
	}
	files := map[string][]string{}
	note := func(change *krmdv1.Change) {
		name := change.GetResource()
		// Two files are enough to show that a name is shared.
		if name != "" && len(files[name]) < 2 && !slices.Contains(files[name], change.GetFile()) {
			files[name] = append(files[name], change.GetFile())
		}
	}
	for _, file := range c.manifests {
		// Compared with nothing, a file lists its resources. One that is broken and unchanged has none.
		alone := &krmdv1.FileVersions{Name: file.GetName(), After: file.After}
		listing, _ := c.local.Diff(ctx, &krmdv1.DiffRequest{Files: []*krmdv1.FileVersions{alone}, ByMeaning: true})
		for _, change := range listing.GetChanges() {
			note(change)
		}
	}
	for _, change := range c.changes {
		if isRemovedWhole(change) {
			note(change)
		}
	}
	return files
}
