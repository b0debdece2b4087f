package atomicdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// transaction is one Apply, in this process or in one that was interrupted.
type transaction struct {
	record
	disk disk
	// base is the absolute folder that all names are relative to.
	base        string
	journal     handle
	journalName string
	// journalFolder holds the journal. One that an earlier release left has none.
	journalFolder string
	phase         phase
	notes         []note
}

// note is a warning that is held back until the folder is consistent.
type note struct{ name, text string }

func (t *transaction) note(name, text string) { t.notes = append(t.notes, note{name, text}) }

func (t *transaction) report(warn func(path, text string)) {
	for _, n := range t.notes {
		warn(filepath.Join(t.base, n.name), n.text)
	}
}

func (t *transaction) run(ctx context.Context) error {
	err := t.commit(ctx)
	if err == nil {
		if err := t.cleanUp(); err != nil {
			t.note(t.journalName, fmt.Sprintf("every file was written, but the next run has to clear up: %v", cause(err)))
		}
		return nil
	}
	if t.journalName == "" {
		return err
	}
	if undoErr := t.rollBack(false); undoErr != nil {
		return t.errorAt(t.journalName, fmt.Errorf("the run failed (%w), and so did undoing it (%w); the next run tries again", err, undoErr))
	}
	return err
}

// commit goes as far as the point after which there is no way back.
func (t *transaction) commit(ctx context.Context) error {
	if err := t.createJournal(); err != nil {
		return err
	}
	for _, dir := range t.Made {
		if err := t.disk.Mkdir(dir, 0o777); err != nil {
			return t.errorAt(dir, err)
		}
	}
	if err := t.makeWorkFolders(); err != nil {
		return err
	}
	if err := t.forEach(ctx, t.prepare); err != nil {
		return err
	}
	if err := t.enter(installing); err != nil {
		return err
	}
	if err := t.forEach(ctx, t.install); err != nil {
		return err
	}
	if err := t.forEach(ctx, t.checkDisplaced); err != nil {
		return err
	}
	return t.enter(done)
}

func (t *transaction) forEach(ctx context.Context, step func(*entry) error) error {
	for _, e := range t.Entries {
		if ctx.Err() != nil {
			return fmt.Errorf("%w; nothing was written", context.Cause(ctx))
		}
		if err := step(e); err != nil {
			return t.errorAt(e.Name, err)
		}
	}
	return nil
}

func (t *transaction) expect(name string, want Version) error {
	got, err := versionAt(t.disk, name)
	if err == nil && got != want {
		return mismatch(want)
	}
	return err
}

// install puts an entry's new content in place. A file that is replaced is never missing.
func (t *transaction) install(e *entry) error {
	if err := t.expect(e.Name, e.Old); err != nil {
		return err
	}
	switch {
	case e.New == Absent:
		return t.disk.Rename(e.Name, e.backup())
	case e.Cleared:
		return t.installFolder(e)
	case e.Old == Absent:
		return t.installNewFile(e)
	}
	// Unlike a rename, an exchange keeps a file that was saved since the check. Not every file system can do it.
	if t.disk.Exchange(e.staged(), e.Name) == nil {
		e.exchanged = true
		return nil
	}
	return t.disk.Rename(e.staged(), e.Name)
}

func (t *transaction) installFolder(e *entry) error {
	if e.Old != Absent {
		if err := t.disk.Rename(e.Name, e.backup()); err != nil {
			return err
		}
	}
	return t.disk.Rename(e.staged(), e.Name)
}

func (t *transaction) installNewFile(e *entry) error {
	// Unlike a rename, a link cannot replace a file that has just appeared. Not every file system has links.
	err := t.disk.Link(e.staged(), e.Name)
	switch {
	case err == nil:
		return t.disk.Remove(e.staged())
	case errors.Is(err, fs.ErrExist):
		return errAppeared
	}
	return t.disk.Rename(e.staged(), e.Name)
}

// checkDisplaced looks once more at the old content, which is about to be deleted. It may have been
// saved just before it was replaced, or written since by a program that had it open.
func (t *transaction) checkDisplaced(e *entry) error {
	if e.exchanged {
		return t.expect(e.staged(), e.Old)
	}
	return t.expect(e.backup(), e.Old)
}

// cleanUp deletes all that the transaction made for its own use, and the journal last.
func (t *transaction) cleanUp() error {
	for _, e := range t.Entries {
		for _, name := range []string{e.staged(), e.backup()} {
			if err := t.disk.RemoveAll(name); err != nil && !isMissing(err) {
				return t.errorAt(name, err)
			}
		}
	}
	if err := t.removeHidden(t.workFolders()...); err != nil {
		return err
	}
	if t.phase != done {
		if err := t.removeMadeFolders(); err != nil {
			return err
		}
	}
	if err := t.sync(t.folders()); err != nil {
		return err
	}
	return t.removeJournal()
}

func (t *transaction) removeMadeFolders() error {
	for _, dir := range slices.Backward(t.Made) {
		info, err := lookUp(t.disk, dir)
		if info != nil && info.IsDir() {
			err = t.disk.Remove(dir)
		}
		// ErrExist means that someone has put a file in it since, so it stays.
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return t.errorAt(dir, err)
		}
	}
	return nil
}

// errorAt makes err, if there is one, an error about the given name.
func (t *transaction) errorAt(name string, err error) error {
	if err == nil {
		return nil
	}
	return failure(filepath.Join(t.base, name), err)
}

func failure(path string, err error) error {
	return &fs.PathError{Op: "write", Path: path, Err: cause(err)}
}

// cause drops the name from a system's error, since it is often a temporary one.
func cause(err error) error {
	switch wrapper := err.(type) { //nolint:errorlint // An error that wraps one of these has more to say.
	case *fs.PathError:
		return wrapper.Err
	case *os.LinkError:
		return wrapper.Err
	}
	return err
}
