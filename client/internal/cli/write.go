package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/client/internal/worktree"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

var errNotAnInput = errors.New("resources are bound for this file, which is not among the inputs; name it too, or its folder")

// changes pairs each file of an answer with the file that was read.
func (f *folder) changes(response *krmdv1.RunResponse) []change {
	if input, isNameless := f.files[nameless]; isNameless {
		if result := client.Text(response.GetResourceList()); result != input.text {
			return []change{{source: input, result: result}}
		}
	}
	var changes []change
	for _, file := range response.GetFiles() {
		before, existed := f.files[file.GetName()]
		before.path = f.pathOf(file.GetName())
		c := change{source: before, name: file.GetName(), added: !existed, removed: file.GetEmptied(), sources: file.GetSources()}
		if !c.removed {
			c.result = file.GetText()
		}
		if c.added && len(c.sources) == 1 && strings.HasPrefix(c.result, byteOrderMark) {
			// Only a file that is renamed whole brings its byte order mark along.
			c.encoding = f.files[c.sources[0]].encoding
		}
		changes = append(changes, c)
	}
	return changes
}

// checkWritable refuses the changes that must not be made in place.
func (f *folder) checkWritable(changes []change) error {
	if err := checkNewFiles(changes); err != nil {
		return err
	}
	if err := f.checkMoves(changes); err != nil {
		return err
	}
	return f.checkLinks(changes)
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

// checkMoves refuses a new file that Git treats otherwise than the files that its resources come from.
// The next commit would lack those resources, or would publish what was kept out of Git.
func (f *folder) checkMoves(changes []change) error {
	var locator worktree.Locator
	for _, c := range changes {
		if !c.added {
			continue
		}
		for _, source := range c.sources {
			from, fromErr := locator.Repository(f.absolute(source))
			to, toErr := locator.Repository(futurePath(f.absolute(c.name)))
			if err := errors.Join(fromErr, toErr); err != nil {
				return err
			}
			if from != to {
				return &fs.PathError{Path: c.path, Err: moveRefusal(f.pathOf(source), from, to)}
			}
		}
	}
	return nil
}

// moveRefusal takes the repositories that would commit the old file and the new one.
func moveRefusal(source, from, to string) error {
	cause := "it lies in another repository than %s"
	switch {
	case from == "":
		cause = "Git would commit it, with resources from %s, which Git leaves out"
	case to == "":
		cause = "Git would leave it out, and so a commit would lose resources of %s"
	}
	return fmt.Errorf(cause+"; choose another name, or create the file empty and name it too", source)
}

// checkLinks refuses to remove a file that a link in the folder leads to.
func (f *folder) checkLinks(changes []change) error {
	removed := map[string]bool{}
	for _, c := range changes {
		removed[c.name] = c.removed
	}
	for _, name := range slices.Sorted(maps.Keys(f.others)) {
		if f.others[name] != symlink {
			continue
		}
		if target := f.nameOf(futurePath(f.absolute(name))); removed[target] {
			return &fs.PathError{Path: f.pathOf(name), Err: fmt.Errorf("this link leads to %s, which would be removed; delete the link first", f.pathOf(target))}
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
