package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// whyUnusable looks on the disk for a path that a kustomization needs and that the request lacked.
// It returns "" if kustomize will find what it needs there.
func (f *folder) whyUnusable(name string) string {
	path := f.absolute(name)
	if isKustomization(path) && isDir(filepath.Dir(path)) {
		// The service asks for one name, but kustomize takes any of three.
		path = filepath.Dir(path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.userPath(path) + " does not exist"
	case err != nil:
		return f.userPath(path) + " cannot be read: " + errors.Unwrap(err).Error()
	case info.IsDir() && len(kustomizationsIn(path)) == 0:
		return "the folder " + f.userPath(path) + " has no kustomization.yaml"
	}
	return ""
}
