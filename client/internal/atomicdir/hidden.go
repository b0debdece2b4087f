package atomicdir

import (
	"cmp"
	"os"
	"path/filepath"
)

// hideFromGit makes Git ignore all that is put into a new folder, whatever other rules there are. The caller syncs the folder.
//
// The rule ignores its own file too, but only once it is written. So the file starts out under
// the one name that Git never adds, and there is no moment at which Git sees anything here.
func hideFromGit(d disk, dir string) error {
	draft := filepath.Join(dir, ".git")
	file, err := d.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write([]byte("*\n"))
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return d.Rename(draft, filepath.Join(dir, ".gitignore"))
}

// makeWorkFolders keeps other users out of them, so that none can open a file before it has its final mode and ACL.
func (t *transaction) makeWorkFolders() error {
	dirs := t.workFolders()
	for _, dir := range dirs {
		err := t.disk.Mkdir(dir, 0o700)
		if err == nil {
			err = hideFromGit(t.disk, dir)
		}
		if err != nil {
			return t.errorAt(filepath.Dir(dir), err)
		}
	}
	return t.sync(dirs)
}

// removeHidden deletes folders that are hidden from Git, once the files that their rules were for are deleted.
func (t *transaction) removeHidden(dirs ...string) error {
	// A power cut must not bring those files back without the rules.
	if err := t.sync(dirs); err != nil {
		return err
	}
	for _, dir := range dirs {
		if err := t.disk.RemoveAll(dir); err != nil && !isMissing(err) {
			return t.errorAt(dir, err)
		}
	}
	return nil
}
