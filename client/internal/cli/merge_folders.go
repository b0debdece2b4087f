package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

var errChangesType = errors.New("it would turn from a file, link or folder into another of those, which merge does not do; make that change by hand, and merge again")

// folderMerge is a merge of three folders.
type folderMerge struct {
	*merging
	base, ours, theirs *side
	updates            []update
}

// update is a file of ours that the merge adds, changes or deletes.
type update struct {
	name          string
	before, after *version
}

// mergeFolders merges all files of three folders, and prints the result or writes it to ours.
func (m *merging) mergeFolders(ctx context.Context, basePath, ourPath, theirPath string) error {
	// Ours comes last, since its lock is kept, and one folder may lie in another.
	paths := []string{basePath, theirPath, ourPath}
	sides := make([]*side, len(paths))
	for i, path := range paths {
		if i > 0 {
			sides[i-1].folder.unlock()
		}
		s, err := m.readSide(ctx, path, paths)
		if err != nil {
			return err
		}
		sides[i] = s
	}
	f := &folderMerge{merging: m, base: sides[0], theirs: sides[1], ours: sides[2]}
	defer f.ours.folder.unlock()
	if !m.inPlace {
		f.ours.folder.unlock()
	}
	if err := f.findUpdates(ctx); err != nil {
		return err
	}
	// This comes first, so that what is printed promises nothing that --in-place would refuse.
	if err := f.checkWritable(); err != nil {
		return err
	}
	if !m.inPlace {
		return f.printUpdates()
	}
	return f.write(ctx)
}

func (f *folderMerge) versionsOf(name string) versions {
	return versions{f.base.files[name], f.ours.files[name], f.theirs.files[name]}
}

func (f *folderMerge) add(name string, result *version) {
	if ours := f.ours.files[name]; !ours.equals(result) {
		f.updates = append(f.updates, update{name: name, before: ours, after: result})
	}
}

// findUpdates merges the manifests together, since resources may have moved among them, and each other file by itself.
func (f *folderMerge) findUpdates(ctx context.Context) error {
	names := f.namesIn(f.base, f.ours, f.theirs)
	f.warnOfSkips()
	var manifests []string
	for _, name := range names {
		v := f.versionsOf(name)
		if err := f.warnOfMode(v); err != nil {
			return err
		}
		isManifest, err := areManifests(v.all()...)
		if err != nil {
			return err
		}
		if isManifest {
			manifests = append(manifests, name)
			continue
		}
		result, err := f.byBytes(ctx, f.ours.pathOf(name), v)
		if err != nil {
			return err
		}
		f.add(name, result)
	}
	if len(manifests) == 0 {
		return nil
	}
	return f.mergeManifests(ctx, manifests)
}

// warnOfMode tells of their change to the executable bit of a file that we have, since a file that is replaced keeps its mode.
func (f *folderMerge) warnOfMode(v versions) error {
	if v.ours == nil || v.theirs == nil || v.ours.isLink() || v.theirs.isLink() {
		return nil
	}
	wanted := v.theirs.isExecutable
	if v.ours.isExecutable == wanted || v.base != nil && v.base.isExecutable == wanted {
		return nil
	}
	command := "chmod -x"
	if wanted {
		command = "chmod +x"
	}
	problem := &fs.PathError{Path: v.ours.path, Err: fmt.Errorf("they changed its mode, which merge does not follow; use %s", command)}
	if f.strict {
		return problem
	}
	f.warn([]string{describe(problem)})
	return nil
}

func (f *folderMerge) mergeManifests(ctx context.Context, names []string) error {
	response, err := f.call(ctx, &krmdv1.MergeRequest{
		BaseFiles:  f.base.request(names),
		OurFiles:   f.ours.request(names),
		TheirFiles: f.theirs.request(names),
		Prefer:     f.prefer,
	})
	if err != nil {
		return reword(err, func(e *apierror.Error) { placeInVersion(e, f.versionsOf) })
	}
	for _, conflict := range response.GetConflicts() {
		f.addConflicts(f.ours.pathOf(conflict.GetFile()), conflict)
	}
	for _, file := range response.GetFiles() {
		v := f.versionsOf(file.GetName())
		model := cmp.Or(v.ours, v.theirs, v.base)
		switch {
		case model == nil:
			return fmt.Errorf("the answer has the file %s, which was not sent", file.GetName())
		case file.GetEmptied():
			f.add(file.GetName(), nil)
		default:
			f.add(file.GetName(), model.withContent(file.GetText()))
		}
	}
	return nil
}

// request returns those of the named files that the side has.
func (s *side) request(names []string) []*krmdv1.File {
	var files []*krmdv1.File
	for _, name := range names {
		if v := s.files[name]; v != nil {
			files = append(files, &krmdv1.File{Name: name, Text: v.content()})
		}
	}
	return files
}

// checkWritable refuses a change of a file's type, and the removal of a file that a link which stays leads to.
func (f *folderMerge) checkWritable() error {
	dir := f.ours.folder
	dir.others = map[string]role{}
	for name, v := range f.ours.files {
		dir.others[name] = v.role
	}
	var removals []change
	for _, u := range f.updates {
		delete(dir.others, u.name)
		if u.after == nil {
			removals = append(removals, change{name: u.name, removed: true})
			continue
		}
		isTaken := u.before == nil && f.ours.hasObstacleTo(u.name)
		if isTaken || u.before != nil && u.before.isLink() != u.after.isLink() {
			return &fs.PathError{Path: f.ours.pathOf(u.name), Err: errChangesType}
		}
	}
	return dir.checkLinks(removals)
}

// write makes all the updates, or none.
func (f *folderMerge) write(ctx context.Context) error {
	var plan atomicdir.Plan
	var changes []change
	for _, u := range f.updates {
		file := atomicdir.File{Name: u.name, Before: u.before.onDisk(), Remove: u.after == nil}
		switch v := cmp.Or(u.after, u.before); {
		case v.isLink():
			file.Link = string(v.data)
		case u.before == nil:
			// A new file is no more open than the one that it comes from.
			file.Data, file.Executable, file.Sources = v.data, v.isExecutable, realPaths([]string{v.path})
		case u.after != nil:
			file.Data = v.data
		}
		plan.Files = append(plan.Files, file)
		changes = append(changes, change{source: source{path: f.ours.pathOf(u.name)}, added: u.before == nil, removed: u.after == nil})
	}
	if err := f.ours.folder.locked.Apply(ctx, plan); err != nil {
		return f.ours.folder.withUserPath(err)
	}
	if isTerminal(f.stderr) {
		f.note("%s", summaryOf(changes, 0))
	}
	return nil
}
