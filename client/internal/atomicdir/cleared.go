package atomicdir

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
)

var errIgnored = errors.New("Git ignores it, and so could not restore it once its folder is cleared; move it away or delete it first") //nolint:staticcheck // Git is a name.

// checkCleared refuses to clear a folder if a read-only file would change or go, or one that Git ignores would go.
func (p *planner) checkCleared(e *entry) error {
	if !e.Cleared {
		return nil
	}
	planned := map[string]Version{}
	for _, c := range e.files {
		planned[c.name] = c.version()
	}
	// Where Git ignores the whole folder, the caller has named what it holds.
	repository, err := p.git.RepositoryOfFolder(filepath.Join(p.base, e.Name))
	if err != nil {
		return err
	}
	return p.forEachFile(e.Name, func(name string, info fs.FileInfo) error {
		if p.isReadOnly(name, info) {
			now, err := versionAt(p.disk, name)
			if err != nil || now != planned[name] {
				return cmp.Or(err, errReadOnly)
			}
		}
		if repository == "" || planned[name] != "" {
			return nil
		}
		keeper, err := p.git.Repository(filepath.Join(p.base, name))
		if err == nil && keeper == "" {
			return errIgnored
		}
		return err
	})
}

// forEachFile visits the regular files at and below a name. It follows no link.
func (p *planner) forEachFile(name string, visit func(name string, info fs.FileInfo) error) error {
	info, err := lookUp(p.disk, name)
	switch {
	case info == nil:
		return p.errorAt(name, err)
	case info.Mode().IsRegular():
		return p.errorAt(name, visit(name, info))
	case !info.IsDir():
		return nil
	}
	children, err := namesIn(p.disk, name)
	if err != nil {
		return p.errorAt(name, err)
	}
	for _, child := range children {
		if err := p.forEachFile(filepath.Join(name, child), visit); err != nil {
			return err
		}
	}
	return nil
}
