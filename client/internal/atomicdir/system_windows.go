package atomicdir

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rogpeppe/go-internal/lockedfile"
)

const canSyncFolders = false

// lockTree makes all of a user's runs take turns, because Windows cannot lock a folder.
func lockTree(string) (unlock func(), err error) {
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), "krmctl.lock")).Lock()
}

// ownerOf gives every file the numbers that os.Geteuid and os.Getegid return on Windows.
func ownerOf(fs.FileInfo) (user, group int) { return -1, -1 }

// deniesWriting adds nothing to the mode, which shows the read-only attribute.
func deniesWriting(string) bool { return false }

func linkCount(d disk, name string, _ fs.FileInfo) (int, error) {
	file, err := d.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return 0, err
	}
	var details syscall.ByHandleFileInformation
	err = syscall.GetFileInformationByHandle(syscall.Handle(file.Fd()), &details)
	return int(details.NumberOfLinks), cmp.Or(err, file.Close())
}
