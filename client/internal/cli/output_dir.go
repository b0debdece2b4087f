package cli

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/krmd/krmd/client/internal/atomicdir"
)

var (
	errIsAnInput = errors.New("--output-dir would overwrite this input; choose another folder, or use --in-place")
	errIsStale   = errors.New("the run removes the file of this name, but --output-dir deletes nothing; delete this one, or choose an empty folder")
)

// writeTo writes every file of the result into dir, or none. Other files there stay as they are.
func (a *app) writeTo(ctx context.Context, dir string, inputs *folder, changes []change) error {
	if err := inputs.checkLinks(changes); err != nil {
		return err
	}
	plan := inputs.planCopy(changes)
	others, err := a.copyOthers(inputs, changes)
	if err != nil {
		return err
	}
	plan.Files = append(plan.Files, others...)
	names := make([]string, len(plan.Files))
	for i, file := range plan.Files {
		names[i] = filepath.FromSlash(file.Name)
	}
	output := &folder{}
	if err := output.lock(ctx, a, dir, names); err != nil {
		return err
	}
	defer output.locked.Close()
	for _, name := range names {
		if path := filepath.Join(dir, name); inputs.holds(path) {
			return &fs.PathError{Path: path, Err: errIsAnInput}
		}
	}
	for i, name := range names {
		if err := a.keepIfSame(ctx, filepath.Join(dir, name), &plan.Files[i]); err != nil {
			return err
		}
	}
	for _, c := range changes {
		// What an earlier run left under that name would keep a deleted resource, or double a moved one.
		if path := filepath.Join(dir, filepath.FromSlash(c.name)); c.removed && exists(path) && !inputs.holds(path) {
			return &fs.PathError{Path: path, Err: errIsStale}
		}
	}
	return output.withUserPath(output.locked.Apply(ctx, plan))
}

// keepIfSame lets an encrypted file stay as it is, if a private key shows that it holds what is to be written there.
func (a *app) keepIfSame(ctx context.Context, path string, file *atomicdir.File) error {
	if !bytes.Contains(file.Data, []byte("ENC[")) {
		return nil
	}
	// A file that is missing or unreadable is simply not the same.
	old, _ := os.ReadFile(path) //nolint:gosec // The user names the folder.
	if bytes.Equal(old, file.Data) {
		return nil
	}
	isSame, err := a.keyed(nil).HoldTheSame(ctx, string(old), string(file.Data))
	if isSame {
		file.Data = old
	}
	return err
}

// planCopy lists the files that were read or made, changed or not.
func (f *folder) planCopy(changes []change) atomicdir.Plan {
	var plan atomicdir.Plan
	changed := map[string]bool{}
	for _, c := range changes {
		changed[c.name] = true
		if c.removed {
			continue
		}
		sources := c.sources
		if !c.added {
			sources = append([]string{c.name}, sources...)
		}
		plan.Files = append(plan.Files, atomicdir.File{Name: c.name, Data: c.encoding.Encode(c.result), Sources: f.onDisk(sources...)})
	}
	for _, name := range f.names {
		if !changed[name] {
			file := f.files[name]
			plan.Files = append(plan.Files, atomicdir.File{Name: name, Data: file.encoding.Encode(file.text), Sources: f.onDisk(name)})
		}
	}
	return plan
}

// copyOthers lists the files of the folder that were not read, such as those that a kustomization's generators name.
func (a *app) copyOthers(f *folder, changes []change) ([]atomicdir.File, error) {
	for _, c := range changes {
		if _, isOther := f.others[c.name]; isOther && c.added {
			return nil, &fs.PathError{Path: c.path, Err: errNotAnInput}
		}
	}
	var files []atomicdir.File
	for _, name := range slices.Sorted(maps.Keys(f.others)) {
		if _, wasNamed := f.files[name]; wasNamed {
			continue
		}
		if f.others[name] == bystander {
			file, err := f.copyOf(name)
			if err != nil {
				return nil, f.withUserPath(err)
			}
			files = append(files, file)
		} else if target, isInside := f.linkTarget(name); isInside {
			files = append(files, atomicdir.File{Name: name, Link: target})
		} else {
			a.note("warning: %s was not copied: it is a link that leads out of the folder, or nowhere", f.pathOf(name))
		}
	}
	return files, nil
}

func (f *folder) copyOf(name string) (atomicdir.File, error) {
	info, err := os.Stat(f.absolute(name))
	if err != nil {
		return atomicdir.File{}, err
	}
	data, err := os.ReadFile(f.absolute(name))
	return atomicdir.File{Name: name, Data: data, Executable: info.Mode()&0o100 != 0, Sources: f.onDisk(name)}, err
}

// linkTarget returns a link's target as a relative path, so that the link's copy leads to the target's copy.
func (f *folder) linkTarget(name string) (target string, isInside bool) {
	resolved, err := realPath(f.absolute(name))
	if _, isInside := within(f.root, resolved); err != nil || !isInside {
		return "", false
	}
	target, err = filepath.Rel(filepath.Dir(f.absolute(name)), resolved)
	return target, err == nil
}

// onDisk returns the absolute paths of files of the folder, so that their copies are made as private as they are.
func (f *folder) onDisk(names ...string) []string {
	if f.root == "" {
		return nil
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = f.absolute(name)
	}
	return paths
}

// holds reports whether writing to path would replace a file of the folder.
func (f *folder) holds(path string) bool {
	dir, err := realPath(filepath.Dir(path))
	if err != nil || f.root == "" {
		return false
	}
	name := f.nameOf(filepath.Join(dir, filepath.Base(path)))
	_, wasRead := f.files[name]
	_, isOther := f.others[name]
	return wasRead || isOther
}

// checkOutputDir refuses a path that cannot become a folder, before any work is done.
func checkOutputDir(dir string) error {
	if dir == "" {
		return errors.New("it is empty")
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return errors.New("it is no folder")
	}
	return nil
}
