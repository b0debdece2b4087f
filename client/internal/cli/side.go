package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
)

// side is one of the files or folders that are compared or merged.
type side struct {
	// path is the argument.
	path string
	// files holds the versions by their names in the folder.
	files map[string]*version
	// folder is nil if the argument is a file.
	folder *folder
}

// readSide locks a folder and reads all its files, but for the other sides if they lie in it. The caller releases the lock.
func (a *app) readSide(ctx context.Context, path string, allSides []string) (*side, error) {
	dir, err := resolveArgument(path)
	if err != nil {
		return nil, err
	}
	s := &side{path: path, files: map[string]*version{}, folder: &folder{root: dir.resolved}}
	if err := s.folder.lock(ctx, a, dir.resolved, []string{dir.resolved}); err != nil {
		return nil, err
	}
	a.takesEveryFile = true
	err = a.walk(dir, realPaths(allSides), func(name string, kind role) error {
		v, err := readFoundVersion(filepath.Join(path, name), kind)
		s.files[filepath.ToSlash(name)] = v
		return err
	})
	if err != nil {
		s.folder.unlock()
		return nil, err
	}
	return s, nil
}

// pathOf returns how the user would name a file of a folder, even one that this side lacks.
func (s *side) pathOf(name string) string { return filepath.Join(s.path, filepath.FromSlash(name)) }

// passesOver reports whether the folder has a file of this name that was not read.
func (s *side) passesOver(name string) bool {
	if s.files[name] != nil {
		return false
	}
	info, err := os.Lstat(s.pathOf(name))
	return err == nil && !info.IsDir()
}

// namesIn returns the sorted names of the files that any side has. Among folders, one
// that a side has and ignores is left out, since it would seem to have been deleted there.
func (a *app) namesIn(sides ...*side) []string {
	isFound := map[string]bool{}
	for _, s := range sides {
		for name := range s.files {
			isFound[name] = true
		}
	}
	areFolders := !slices.ContainsFunc(sides, func(s *side) bool { return s.folder == nil })
	var names []string
	for _, name := range slices.Sorted(maps.Keys(isFound)) {
		at := slices.IndexFunc(sides, func(s *side) bool { return areFolders && s.passesOver(name) })
		if at < 0 {
			names = append(names, name)
		} else {
			a.skips.add(sides[at].pathOf(name), "it is ignored or excluded there, and so in the other folders too")
		}
	}
	return names
}

// sideArguments accepts one existing path for each of the names. One of them may be "-".
func sideArguments(count int, names string) cobra.PositionalArgs {
	return func(_ *cobra.Command, paths []string) error {
		if len(paths) != count {
			return fmt.Errorf("give %s, and not %s", names, counted(len(paths), "argument"))
		}
		for i, path := range paths {
			if path == "-" && slices.Contains(paths[:i], "-") {
				return errors.New(`only one argument can be "-", since standard input is read once`)
			}
			if _, err := os.Stat(path); err != nil && path != "-" {
				return err
			}
		}
		return nil
	}
}

// hasObstacleTo reports whether a new file's name is taken, or a file or link stands where one of its folders would.
func (s *side) hasObstacleTo(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if s.files[dir] != nil {
			return true
		}
	}
	return exists(s.pathOf(name))
}
