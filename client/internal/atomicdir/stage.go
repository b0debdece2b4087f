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
	name string
	data []byte
	// old is the file that it replaces, or nil.
	old     fs.FileInfo
	sources []fs.FileInfo
}

// narrow takes from mode the reading and writing that some source denies to the group
// or to others. file tells which group the mode is for.
func (c content) narrow(mode fs.FileMode, file fs.FileInfo) fs.FileMode {
	_, group := ownerOf(file)
	for _, source := range c.sources {
		allowed := source.Mode().Perm()
		_, sourceGroup := ownerOf(source)
		if sourceGroup != group {
			// Members of either group are now among the others of the other file.
			both := allowed & (allowed >> 3) & 0o7
			allowed = both<<3 | both
		}
		mode &^= 0o066 &^ allowed
	}
	return mode
}

// prepare writes an entry's new content beside it, and gives an old file its second name.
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
	old, err := t.disk.OpenFile(e.Name, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	err = t.write(e.backup(), content{old: c.old}, old)
	return cmp.Or(err, old.Close(), t.disk.Chtimes(e.backup(), time.Time{}, c.old.ModTime()))
}

// stageFolder builds what a cleared folder becomes. Files and folders that stay keep their modes.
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
	err = t.disk.Mkdir(name, 0o700)
	if err != nil || !canSyncFolders {
		// A system that cannot sync a folder cannot set its mode through a handle either.
		return err
	}
	dir, err := t.disk.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	giveOwner(dir, old)
	return cmp.Or(dir.Chmod(old.Mode()|0o700), dir.Close())
}

// write creates a file, and gives it its owner and mode before any of its data.
func (t *transaction) write(name string, c content, data io.Reader) error {
	mode := fs.FileMode(0o666)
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
	switch {
	case c.old != nil:
		giveOwner(file, c.old)
	case len(c.sources) == 0:
		return nil
	case c.sources[0].Mode()&0o004 == 0:
		// Those who could read a private file should be able to read what moved out of it.
		giveOwner(file, c.sources[0])
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	wanted := info.Mode()
	if c.old != nil {
		wanted = c.old.Mode()
	}
	mode := c.narrow(wanted, info)
	if c.old != nil && mode != wanted {
		t.note(c.name, fmt.Sprintf("its mode is now %04o, not %04o, as it has content from a more private file", mode.Perm(), wanted.Perm()))
	}
	if mode == info.Mode() {
		return nil
	}
	return file.Chmod(mode)
}

// giveOwner gives a file the owner and the group of model, as far as this user may.
func giveOwner(file handle, model fs.FileInfo) {
	user, group := ownerOf(model)
	if file.Chown(user, group) != nil {
		_ = file.Chown(-1, group) // Only root may give a file away, and only a member may set a group.
	}
}
