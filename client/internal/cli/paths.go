package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/krmd/krmd/service"
)

// meansStdin reports whether a command's arguments ask for standard input.
func meansStdin(paths []string) bool { return len(paths) == 0 || slices.Equal(paths, []string{"-"}) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isPipe reports whether a path can be read, but stands for no file in a folder: a pipe, a device, or an open file that was deleted.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	_, err = realPath(path)
	return err != nil || !info.Mode().IsRegular()
}

func isKustomization(path string) bool { return service.IsKustomization(filepath.ToSlash(path)) }

// kustomizationsIn returns the paths of the kustomization files that a folder has.
func kustomizationsIn(dir string) []string {
	var paths []string
	for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths
}

// within returns path relative to dir, if it is dir or lies below it.
func within(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// foldersUpFrom returns dir and the folders above it, up to the top of its Git repository, or else of the disk.
func foldersUpFrom(dir string) (folders []string, inRepository bool) {
	for {
		folders = append(folders, dir)
		if exists(filepath.Join(dir, ".git")) {
			return folders, true
		}
		if dir == filepath.Dir(dir) {
			return folders, false
		}
		dir = filepath.Dir(dir)
	}
}

// realPath returns a path as an absolute one that is free of links.
func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// futurePath is realPath for an absolute path whose end need not exist yet.
func futurePath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	if path == filepath.Dir(path) {
		return path
	}
	return filepath.Join(futurePath(filepath.Dir(path)), filepath.Base(path))
}

// realPaths returns the real paths of those that have one. An unset flag, a missing file and a pipe have none.
func realPaths(paths []string) []string {
	var all []string
	for _, path := range paths {
		resolved, err := realPath(path)
		if err == nil && path != "" {
			all = append(all, resolved)
		}
	}
	return all
}
