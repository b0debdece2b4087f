package cli

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/krmd/krmd/client/internal/atomicdir"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

var errNotAnInput = errors.New("resources are bound for this file, which is not among the inputs; name it too, or its folder")

// changes pairs each file of an answer with the file that was read.
func (f *folder) changes(results []*krmdv1.File) []change {
	var changes []change
	for _, file := range results {
		before, existed := f.files[file.GetName()]
		before.path = f.pathOf(file.GetName())
		c := change{source: before, name: file.GetName(), added: !existed, removed: file.GetEmptied(), sources: file.GetSources()}
		if !c.removed {
			c.result = file.GetText()
		}
		if c.added && len(c.sources) == 1 && strings.HasPrefix(c.result, "\ufeff") {
			// Only a file that is renamed whole brings its byte order mark along.
			c.encoding = f.files[c.sources[0]].encoding
		}
		changes = append(changes, c)
	}
	return changes
}

// checkNewFiles refuses changes that would overwrite a file that was not read.
func checkNewFiles(changes []change) error {
	for _, c := range changes {
		if c.added && exists(c.path) {
			return &fs.PathError{Path: c.path, Err: errNotAnInput}
		}
	}
	return nil
}

// write makes all the changes to the folder, or none.
func (f *folder) write(ctx context.Context, changes []change) error {
	var plan atomicdir.Plan
	for _, c := range changes {
		file := atomicdir.File{Name: c.name, Data: c.encoding.Encode(c.result), Remove: c.removed, Before: c.version, Sources: c.sources}
		if c.added {
			file.Before = atomicdir.Absent
		}
		plan.Files = append(plan.Files, file)
	}
	return f.withUserPath(f.locked.Apply(ctx, plan))
}
