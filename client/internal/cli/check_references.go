package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// confirm reports whether a finding stands. One about a missing file stands only if the disk lacks it too, and is then made an error.
func (in *checkInput) confirm(f *krmdv1.Finding) bool {
	if f.MissingFile == nil {
		return true
	}
	if in.isStream[f.GetFile()] {
		// Nothing says which folder the paths in a stream start from.
		return false
	}
	cause := in.whyUnusable(f.GetMissingFile())
	if cause == "" {
		return false
	}
	f.Severity = new(service.SeverityError)
	text := in.files[f.GetFile()].text
	if generatesSecrets(text) && mayBeLiteral(lineAt(splitLines(text), int(f.GetLine()))) {
		// KEY=VALUE under files or envs is a common slip, and the value then passes for a path.
		f.Message = "this line names a file that does not exist or cannot be read; a KEY=VALUE belongs under literals"
		f.MissingFile = nil
		return true
	}
	f.Message = cause
	f.MissingFile = new(in.pathOf(f.GetMissingFile()))
	return true
}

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
