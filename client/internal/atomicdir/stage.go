package atomicdir

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// content is a file to write.
type content struct {
	name       string
	data       []byte
	executable bool
	// link is where it leads, if it is a symbolic link.
	link string
	// old is the file that it replaces, or nil.
	old     *access
	sources []*access
}

func (c content) version() Version {
	if c.link != "" {
		return LinkVersion(c.link)
	}
	return VersionOf(c.data)
}

// prepare writes an entry's new content to its work folder, and gives an old file its second name.
func (t *transaction) prepare(e *entry) error {
	switch {
	case e.New == Absent:
		return nil
	case e.Cleared:
		return t.stageFolder(e)
	}
	c := e.files[0]
	err := t.write(e.staged(), c, bytes.NewReader(c.data))
	if err != nil || e.Old == Absent {
		return err
	}
	if t.disk.Link(e.Name, e.backup()) == nil {
		return nil
	}
	// Some file systems have no hard links, and Linux may refuse one to another user's file.
	if c.link != "" {
		target, err := t.disk.Readlink(e.Name)
		if err != nil {
			return err
		}
		return t.disk.Symlink(target, e.backup())
	}
	old, err := t.disk.OpenFile(e.Name, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	err = t.write(e.backup(), content{name: c.name, old: c.old}, old)
	return cmp.Or(err, old.Close(), t.disk.Chtimes(e.backup(), time.Time{}, c.old.ModTime()))
}

// stageFolder builds what a cleared folder becomes. Files and folders that stay keep their modes and ACLs.
func (t *transaction) stageFolder(e *entry) error {
	stagedName := func(name string) string { return e.staged() + strings.TrimPrefix(name, e.Name) }
	made := map[string]bool{}
	for _, c := range e.files {
		for _, dir := range lineage(filepath.Dir(c.name)) {
			if made[dir] || !holds(e.Name, dir) {
				continue
			}
			made[dir] = true
			if err := t.makeFolderLike(stagedName(dir), dir); err != nil {
				return err
			}
		}
		if err := t.write(stagedName(c.name), c, bytes.NewReader(c.data)); err != nil {
			return fmt.Errorf("writing %s: %w", c.name, cause(err))
		}
	}
	for dir := range made {
		if err := syncFolder(t.disk, stagedName(dir)); err != nil {
			return err
		}
	}
	return nil
}

// lookUpCleared describes what has a name in a cleared folder. It returns nil
// if the way there leads through a link, since the link is about to go.
func (t *transaction) lookUpCleared(name string) (fs.FileInfo, error) {
	for _, dir := range lineage(filepath.Dir(name)) {
		info, err := lookUp(t.disk, dir)
		if info == nil || !info.IsDir() {
			return nil, err
		}
	}
	return lookUp(t.disk, name)
}

func (t *transaction) makeFolderLike(name, model string) error {
	old, err := t.lookUpCleared(model)
	if err != nil {
		return err
	}
	if old == nil || !old.IsDir() {
		return t.disk.Mkdir(name, 0o777)
	}
	oldAccess, err := accessOf(filepath.Join(t.base, model), old)
	if err != nil {
		return err
	}
	if err := t.disk.Mkdir(name, 0o700); err != nil {
		return err
	}
	dir, err := t.disk.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	err = imitate(dir, oldAccess)
	// A system that cannot sync a folder cannot set its mode through a handle either.
	if err == nil && canSyncFolders {
		err = dir.Chmod(old.Mode() | 0o700)
	}
	return cmp.Or(err, dir.Close())
}

// write creates a file, and gives it its owner, mode and ACL before any of its data.
func (t *transaction) write(name string, c content, data io.Reader) error {
	if c.link != "" {
		return t.disk.Symlink(c.link, name)
	}
	mode := fs.FileMode(0o666)
	if c.executable {
		mode = 0o777
	}
	for _, source := range c.sources {
		mode &= source.Mode() | 0o600
	}
	if c.old != nil {
		mode = 0o600
	}
	file, err := t.disk.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = t.setAccess(file, c)
	if err == nil {
		_, err = io.Copy(file, data)
	}
	return cmp.Or(err, file.Sync(), file.Close())
}

func (t *transaction) setAccess(file handle, c content) error {
	var err error
	switch {
	case c.old != nil:
		err = imitate(file, c.old)
	case len(c.sources) == 0:
		return nil
	case c.sources[0].Mode()&0o004 == 0:
		// Those who could read a private file should be able to read what moved out of it. Another
		// file system may not take its ACL, and then the mode is narrowed below.
		_ = imitate(file, c.sources[0])
	}
	if err != nil {
		return err
	}
	now, err := accessOfOpen(file)
	if err != nil {
		return err
	}
	mode := narrow(now.Mode(), now, c.sources...)
	if c.old != nil {
		mode = t.modeOfReplaced(c, now)
	}
	if mode == now.Mode() {
		return nil
	}
	return file.Chmod(mode)
}

// modeOfReplaced returns the old file's mode, less what would let more users at the content.
func (t *transaction) modeOfReplaced(c content, file *access) fs.FileMode {
	kept := narrow(c.old.Mode(), file, c.old)
	mode := narrow(kept, file, c.sources...)
	reason := "it has content from a more private file"
	if mode == kept {
		reason = "you may not give it the group that it had"
	}
	if mode != c.old.Mode() {
		t.note(c.name, fmt.Sprintf("its mode is now %04o, not %04o, as %s", mode.Perm(), c.old.Mode().Perm(), reason))
	}
	return mode
}
