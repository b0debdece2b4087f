package atomicdir

import (
	"cmp"
	"os"
	"path/filepath"
)

// hideFromGit makes Git ignore all that is put into a new folder, whatever other rules there are.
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
	if err := d.Rename(draft, filepath.Join(dir, ".gitignore")); err != nil {
		return err
	}
	return syncFolder(d, dir)
}

// removeHidden deletes a folder that is hidden from Git, once the files that its rule was for are deleted.
func removeHidden(d disk, dir string) error {
	// A power cut must not bring those files back without the rule.
	err := syncFolder(d, dir)
	if err == nil {
		err = d.RemoveAll(dir)
	}
	if isMissing(err) {
		return nil
	}
	return err
}
