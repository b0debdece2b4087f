package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/krmd/krmd/client/internal/atomicdir"
)

var errIsAnInput = errors.New("--output-dir would overwrite this input; choose another folder, or use --in-place")

// folderOfPipe returns a folder of one file that is on no disk, so that its resources can move to files.
func folderOfPipe(input source) *folder {
	const name = "stdin.yaml"
	return &folder{names: []string{name}, files: map[string]source{name: input}}
}

// writeTo writes every file of the result into dir, or none. Other files there stay as they are.
func (a *app) writeTo(ctx context.Context, dir string, inputs *folder, changes []change) error {
	plan := inputs.planCopy(changes)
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
	return output.withUserPath(output.locked.Apply(ctx, plan))
}

// planCopy lists the files of the result, changed or not.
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

// onDisk returns the absolute paths of files of the folder, so that their copies are made as private as they are.
func (f *folder) onDisk(names ...string) []string {
	if f.root == "" {
		return nil
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(f.root, filepath.FromSlash(name))
	}
	return paths
}

// holds reports whether path leads to a file that was read.
func (f *folder) holds(path string) bool {
	resolved, err := realPath(path)
	if err != nil || f.root == "" {
		return false
	}
	name, _ := within(f.root, resolved)
	_, wasRead := f.files[filepath.ToSlash(name)]
	return wasRead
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
