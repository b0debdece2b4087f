package atomicdir

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// disk is what a transaction needs of an os.Root. A Root follows no link out of its folder.
type disk interface {
	OpenFile(name string, flag int, mode fs.FileMode) (handle, error)
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	Mkdir(name string, mode fs.FileMode) error
	Link(from, to string) error
	Symlink(target, name string) error
	Rename(from, to string) error
	// Exchange makes two files trade names, in one step.
	Exchange(a, b string) error
	Chtimes(name string, accessed, modified time.Time) error
	Remove(name string) error
	RemoveAll(name string) error
	Close() error
}

// handle is the part of os.File that a transaction uses.
type handle interface {
	io.ReadWriteCloser
	io.WriterAt
	Readdirnames(n int) ([]string, error)
	Stat() (fs.FileInfo, error)
	Chmod(mode fs.FileMode) error
	Chown(user, group int) error
	Sync() error
	Fd() uintptr
	// Name returns the absolute path.
	Name() string
}

type rootDisk struct{ *os.Root }

func openDisk(dir string) (disk, error) {
	root, err := os.OpenRoot(dir)
	return rootDisk{root}, err
}

func (d rootDisk) OpenFile(name string, flag int, mode fs.FileMode) (handle, error) {
	return d.Root.OpenFile(name, flag, mode)
}

func (d rootDisk) Exchange(a, b string) error {
	dirA, err := d.Open(filepath.Dir(a))
	if err != nil {
		return err
	}
	defer dirA.Close()
	dirB, err := d.Open(filepath.Dir(b))
	if err != nil {
		return err
	}
	defer dirB.Close()
	return exchange(int(dirA.Fd()), filepath.Base(a), int(dirB.Fd()), filepath.Base(b))
}

// isMissing reports whether err means that nothing has the name, or that nothing can have it.
func isMissing(err error) bool {
	causes := []error{fs.ErrNotExist, syscall.ENOTDIR, syscall.ENAMETOOLONG, syscall.EINVAL, syscall.EILSEQ}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

// lookUp describes what has the name, and returns nil if nothing does.
func lookUp(d disk, name string) (fs.FileInfo, error) {
	info, err := d.Lstat(name)
	if isMissing(err) {
		return nil, nil
	}
	return info, err
}

// Version identifies the content of a file.
type Version string

// Absent is the Version of a file that does not exist.
const Absent Version = "absent"

// unsettled is the Version of a file that changed while it was read. No plan expects it.
const unsettled Version = "unsettled"

// VersionOf returns the Version of a file that holds data.
func VersionOf(data []byte) Version { return Version(fmt.Sprintf("file %x", sha256.Sum256(data))) }

// LinkVersion returns the Version of a symbolic link that leads to target.
func LinkVersion(target string) Version { return Version("link " + target) }

// versionAt returns the Version of what has the name, which may be a whole folder.
func versionAt(d disk, name string) (Version, error) {
	info, err := lookUp(d, name)
	switch {
	case err != nil:
		return "", err
	case info == nil:
		return Absent, nil
	case info.IsDir():
		return folderVersion(d, name)
	case info.Mode().IsRegular():
		return fileVersion(d, name, info)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := d.Readlink(name)
		return LinkVersion(target), err
	}
	return Version("special " + info.Mode().Type().String()), nil
}

func fileVersion(d disk, name string, before fs.FileInfo) (Version, error) {
	file, err := d.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	if err := cmp.Or(err, file.Close()); err != nil {
		return "", err
	}
	// Reading takes a while, and an editor may have saved in the meantime.
	after, err := lookUp(d, name)
	if err != nil || !os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) {
		return unsettled, err
	}
	return Version(fmt.Sprintf("file %x", hash.Sum(nil))), nil
}

// namesIn returns the names in a folder.
func namesIn(d disk, name string) ([]string, error) {
	dir, err := d.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	children, err := dir.Readdirnames(0)
	return children, cmp.Or(err, dir.Close())
}

func folderVersion(d disk, name string) (Version, error) {
	children, err := namesIn(d, name)
	if err != nil {
		return "", err
	}
	versions := map[string]Version{}
	for _, child := range children {
		versions[child], err = versionAt(d, filepath.Join(name, child))
		if err != nil {
			return "", err
		}
	}
	return combine(versions), nil
}

// plannedVersion returns the Version that the folder dir has once it holds just these files.
func plannedVersion(dir string, files []content) Version {
	versions := map[string]Version{}
	deeper := map[string][]content{}
	for _, c := range files {
		child, _, isDeeper := strings.Cut(c.name[len(dir)+1:], string(filepath.Separator))
		if isDeeper {
			deeper[child] = append(deeper[child], c)
		} else {
			versions[child] = c.version()
		}
	}
	for child, inner := range deeper {
		versions[child] = plannedVersion(filepath.Join(dir, child), inner)
	}
	return combine(versions)
}

// combine returns the Version of a folder from those of its children. Package fmt sorts a map's keys.
func combine(children map[string]Version) Version {
	return Version(fmt.Sprintf("folder %x", sha256.Sum256(fmt.Appendf(nil, "%q", children))))
}

// syncFolder makes the names in a folder last through a power cut.
func syncFolder(d disk, name string) error {
	if !canSyncFolders {
		return nil
	}
	dir, err := d.OpenFile(name, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	err = dir.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		// Some network file systems cannot do it.
		err = nil
	}
	return cmp.Or(err, dir.Close())
}
