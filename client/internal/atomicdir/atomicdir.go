// Package atomicdir applies a set of writes and removals under one folder, all or nothing.
//
// Apply records its plan in a journal, and then goes through three phases:
//
//	preparing   Each new text is written to a work folder beside its target, where each old file gets a second name.
//	installing  The new texts take the place of the old files.
//	done        The work folders and the journal are deleted.
//
// All that a phase did is on the disk before the journal names the next one. A failure
// before the last phase puts the old files back, and after a crash the next Open does.
// Nothing outside the folder is written, even through a link. Git ignores the work folders and the journal at every moment.
package atomicdir

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// Plan is what Apply does. Its names are relative to the folder, and may use forward slashes.
type Plan struct {
	// Clear names folders below the root that lose all they hold. Each ends up with
	// the Files that lie in it, and is gone if there are none. No file that Git ignores is lost that way.
	Clear []string
	Files []File
}

// File is a file to write or to remove.
type File struct {
	Name   string
	Data   []byte
	Remove bool
	// Executable is whether a file that is new may be run.
	Executable bool
	// Link, if it is set, makes the file a symbolic link to that path.
	Link string
	// Before is what must be there now. Left empty, it lets any regular file be overwritten.
	// It does not count in a cleared folder.
	Before Version
	// Sources are the files that Data has content from, as names in the folder or as
	// absolute paths. The file becomes no more open than any of them.
	Sources []string
}

// Folder is a locked folder. Its errors are of type *fs.PathError if they concern one file.
type Folder struct {
	// root is absolute and free of links. base is the same, or the nearest folder above it that exists.
	root, base string
	unlock     func()
	warn       func(path, text string)
	// openDisk lets tests make any file operation fail.
	openDisk func(dir string) (disk, error)
}

// Open locks the folder root, which need not exist yet. It waits while this folder, one
// above it or one below it is open, even in the same process.
//
// It then undoes any interrupted Apply that may concern paths, which are the files and
// folders in root that the caller will read or write. They are absolute, or relative to root.
// warn is given an absolute path and what the user should know about it.
func Open(ctx context.Context, root string, paths []string, warn func(path, text string)) (*Folder, error) {
	f := &Folder{warn: warn, openDisk: openDisk}
	if err := f.open(ctx, root, paths); err != nil {
		return nil, err
	}
	return f, nil
}

// Close releases the lock. It may be called more than once.
func (f *Folder) Close() {
	if f.unlock != nil {
		f.unlock()
		f.unlock = nil
	}
}

func (f *Folder) open(ctx context.Context, root string, paths []string) error {
	// top is the folder to lock. It moves up when a journal above the root has to be dealt with.
	top := ""
	for {
		var err error
		f.root, f.base, err = locate(root)
		if err != nil {
			return err
		}
		if top == "" || !holds(top, f.base) {
			top = f.base
		}
		if err := f.lock(top); err != nil {
			// A run that fails takes back the folders that it made, perhaps while this one waited.
			if _, statErr := os.Stat(top); isMissing(statErr) {
				top = ""
				continue
			}
			return err
		}
		rootNow, baseNow, err := locate(root)
		if err != nil || rootNow != f.root || baseNow != f.base {
			f.Close()
			continue
		}
		dirs := f.findJournals(paths)
		if len(dirs) > 0 && !holds(top, dirs[0]) {
			f.Close()
			top = dirs[0]
			continue
		}
		err = f.recoverAll(ctx, top, dirs)
		if err != nil {
			f.Close()
		}
		return err
	}
}

func (f *Folder) lock(dir string) error {
	var err error
	locked := make(chan struct{})
	go func() {
		f.unlock, err = lockTree(dir)
		close(locked)
	}()
	select {
	case <-locked:
	case <-time.After(time.Second):
		f.warn(dir, "waiting for another run that has locked this folder, or one above or below it")
		<-locked
	}
	return err
}

// Apply carries out the plan, or returns an error and leaves the folder as it was.
// SIGINT, SIGTERM and SIGHUP are such an error, unless they come when all is in place.
func (f *Folder) Apply(ctx context.Context, plan Plan) error {
	ctx, release := holdSignals(ctx)
	defer release()
	d, err := f.openDisk(f.base)
	if err != nil {
		return err
	}
	defer d.Close()
	t := &transaction{disk: d, base: f.base}
	defer t.closeJournal()
	err = t.plan(f.root, plan)
	if err != nil || len(t.Entries) == 0 {
		return err
	}
	if err := t.run(ctx); err != nil {
		return err
	}
	t.report(f.warn)
	return nil
}

// holdSignals makes the signals that would end the process cancel a context instead.
func holdSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	held := []os.Signal{syscall.SIGTERM}
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		// What nohup or a shell has told the process to ignore stays ignored.
		if !signal.Ignored(s) {
			held = append(held, s)
		}
	}
	return signal.NotifyContext(ctx, held...)
}

// locate returns path as an absolute one without links, and the longest part of it that exists.
func locate(path string) (whole, existing string, err error) {
	path, err = filepath.Abs(path)
	if err != nil {
		return "", "", err
	}
	existing, err = filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return existing, existing, err
	}
	parent, existing, err := locate(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), existing, err
}

// holds reports whether path is dir or lies below it.
func holds(dir, path string) bool {
	inner, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(inner)
}

// lineage returns path and the folders above it, the outermost first.
func lineage(path string) []string {
	parent := filepath.Dir(path)
	if parent == path {
		return []string{path}
	}
	return append(lineage(parent), path)
}

// absolute returns path if it is absolute, and otherwise its place in dir.
func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
