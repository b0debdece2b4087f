//go:build unix

package atomicdir

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// operation is one call to the disk. to is set if it has two names.
type operation struct{ verb, name, to string }

// watchedDisk calls before ahead of every operation, which fails if that returns an error.
type watchedDisk struct {
	disk
	before func(operation) error
}

func (d watchedDisk) do(op operation, act func() error) error {
	if err := d.before(op); err != nil {
		return err
	}
	return act()
}

func (d watchedDisk) OpenFile(name string, flag int, mode fs.FileMode) (handle, error) {
	op := operation{verb: "open", name: name}
	if flag&os.O_CREATE != 0 {
		op.verb = "create"
	}
	if err := d.before(op); err != nil {
		return nil, err
	}
	file, err := d.disk.OpenFile(name, flag, mode)
	return watchedFile{file, d, name}, err
}

func (d watchedDisk) Lstat(name string) (fs.FileInfo, error) {
	if err := d.before(operation{verb: "lstat", name: name}); err != nil {
		return nil, err
	}
	return d.disk.Lstat(name)
}

func (d watchedDisk) Readlink(name string) (string, error) {
	if err := d.before(operation{verb: "readlink", name: name}); err != nil {
		return "", err
	}
	return d.disk.Readlink(name)
}

func (d watchedDisk) Mkdir(name string, mode fs.FileMode) error {
	return d.do(operation{verb: "mkdir", name: name}, func() error { return d.disk.Mkdir(name, mode) })
}

func (d watchedDisk) Link(from, to string) error {
	return d.do(operation{"link", from, to}, func() error { return d.disk.Link(from, to) })
}

func (d watchedDisk) Symlink(target, name string) error {
	return d.do(operation{verb: "create", name: name}, func() error { return d.disk.Symlink(target, name) })
}

func (d watchedDisk) Rename(from, to string) error {
	return d.do(operation{"rename", from, to}, func() error { return d.disk.Rename(from, to) })
}

func (d watchedDisk) Exchange(a, b string) error {
	return d.do(operation{"exchange", a, b}, func() error { return d.disk.Exchange(a, b) })
}

func (d watchedDisk) Chtimes(name string, accessed, modified time.Time) error {
	return d.do(operation{verb: "chtimes", name: name}, func() error { return d.disk.Chtimes(name, accessed, modified) })
}

func (d watchedDisk) Remove(name string) error {
	return d.do(operation{verb: "remove", name: name}, func() error { return d.disk.Remove(name) })
}

func (d watchedDisk) RemoveAll(name string) error {
	return d.do(operation{verb: "remove", name: name}, func() error { return d.disk.RemoveAll(name) })
}

type watchedFile struct {
	handle
	disk watchedDisk
	name string
}

func (f watchedFile) before(verb string) error {
	return f.disk.before(operation{verb: verb, name: f.name})
}

func (f watchedFile) Read(data []byte) (int, error) {
	if err := f.before("read"); err != nil {
		return 0, err
	}
	return f.handle.Read(data)
}

// Write writes half of the data before it fails, as a full disk would.
func (f watchedFile) Write(data []byte) (int, error) {
	if err := f.before("write"); err != nil {
		written, _ := f.handle.Write(data[:len(data)/2])
		return written, err
	}
	return f.handle.Write(data)
}

func (f watchedFile) WriteAt(data []byte, offset int64) (int, error) {
	if err := f.before("mark"); err != nil {
		return 0, err
	}
	return f.handle.WriteAt(data, offset)
}

func (f watchedFile) Readdirnames(n int) ([]string, error) {
	if err := f.before("list"); err != nil {
		return nil, err
	}
	return f.handle.Readdirnames(n)
}

func (f watchedFile) Stat() (fs.FileInfo, error) {
	if err := f.before("stat"); err != nil {
		return nil, err
	}
	return f.handle.Stat()
}

func (f watchedFile) Chmod(mode fs.FileMode) error {
	return cmp.Or(f.before("chmod"), f.handle.Chmod(mode))
}

// Sync does not reach the disk, which would only slow the tests down.
func (f watchedFile) Sync() error { return f.before("sync") }

func (f watchedFile) Close() error { return cmp.Or(f.before("close"), f.handle.Close()) }

// watched returns a Folder, not yet open, whose operations pass through before.
func watched(before func(operation) error) *Folder {
	return &Folder{warn: func(string, string) {}, openDisk: func(dir string) (disk, error) {
		d, err := openDisk(dir)
		return watchedDisk{d, before}, err
	}}
}

func succeed(operation) error { return nil }

// apply does all that a run does: it opens root, applies the plan and closes it.
func apply(t *testing.T, root string, plan Plan, before func(operation) error) error {
	f := watched(before)
	if err := f.open(t.Context(), root, []string{"."}); err != nil {
		return err
	}
	defer f.Close()
	return f.Apply(t.Context(), plan)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree maps a name to a file's text, to "-> target" for a link, or to "/" for a folder.
type tree map[string]string

// modified is the time that the files of a tree start with.
var modified = time.Unix(1_000_000_000, 0)

// create writes the tree to a new folder.
func (files tree) create(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		target, isLink := strings.CutPrefix(text, "-> ")
		switch {
		case isLink:
			check(t, os.Symlink(target, path))
		case text == "/":
			check(t, os.MkdirAll(path, 0o755))
		default:
			check(t, os.WriteFile(path, []byte(text), 0o644))
			check(t, os.Chtimes(path, modified, modified))
		}
	}
	return root
}

// readTree returns all that is under root, hidden or not.
func readTree(t *testing.T, root string) tree {
	t.Helper()
	files := tree{}
	check(t, fs.WalkDir(os.DirFS(root), ".", func(name string, item fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
		case item.IsDir():
			files[name] = "/"
		case item.Type()&fs.ModeSymlink != 0:
			files[name], err = os.Readlink(filepath.Join(root, name))
			files[name] = "-> " + files[name]
		default:
			var data []byte
			data, err = os.ReadFile(filepath.Join(root, name))
			files[name] = string(data)
		}
		return err
	}))
	return files
}

// snapshot is readTree with the modes, and the times of the files.
func snapshot(t *testing.T, root string) tree {
	t.Helper()
	files := readTree(t, root)
	for name := range files {
		info, err := os.Lstat(filepath.Join(root, name))
		check(t, err)
		files[name] += fmt.Sprint(" ", info.Mode())
		if info.Mode().IsRegular() {
			files[name] += fmt.Sprint(" ", info.ModTime().UnixNano())
		}
	}
	return files
}

func expectTree(t *testing.T, when string, got, want tree) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Fatalf("%s, the folder holds\n%q, want\n%q", when, got, want)
	}
}

func write(name, text string, sources ...string) File {
	return File{Name: name, Data: []byte(text), Sources: sources}
}
