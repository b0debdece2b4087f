//go:build unix

package atomicdir

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const canSyncFolders = true

// lockTree takes an exclusive lock on dir, and shared ones on the folders above it. Two runs
// thus exclude each other just when one's folder holds the other's. All lock from the
// top down, so they cannot deadlock. The locks need no file, and end with the process.
func lockTree(dir string) (unlock func(), err error) {
	var held []*os.File
	unlock = func() {
		for _, folder := range held {
			_ = folder.Close() // Nothing was written to it.
		}
	}
	for _, path := range lineage(dir) {
		folder, err := os.Open(path) //nolint:gosec // The user names the folder.
		if errors.Is(err, fs.ErrPermission) {
			// The user may pass through this folder but not read it, and so cannot work on it either.
			continue
		}
		if err == nil {
			held = append(held, folder)
			err = lockFolder(folder, path == dir)
		}
		if err != nil {
			unlock()
			return nil, err
		}
	}
	return unlock, nil
}

func lockFolder(folder *os.File, exclusive bool) error {
	how := syscall.LOCK_SH
	if exclusive {
		how = syscall.LOCK_EX
	}
	for {
		err := syscall.Flock(int(folder.Fd()), how)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err == nil, errors.Is(err, errors.ErrUnsupported):
			// On a file system without locks, the check of each file's Version is the only guard.
			return nil
		default:
			return &fs.PathError{Op: "lock", Path: folder.Name(), Err: err}
		}
	}
}

func ownerOf(info fs.FileInfo) (user, group int) {
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid)
}

// deniesWriting reports whether the mode or the ACL of a file keeps this user from writing to it.
func deniesWriting(path string) bool { return errors.Is(unix.Access(path, unix.W_OK), unix.EACCES) }

func linkCount(_ disk, _ string, info fs.FileInfo) (int, error) {
	return int(info.Sys().(*syscall.Stat_t).Nlink), nil //nolint:gosec // No file has that many links.
}
