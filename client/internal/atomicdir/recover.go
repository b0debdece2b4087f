package atomicdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// findJournals returns the folders above and in paths that hold a journal, the outermost first.
// The lock is held, so the runs that wrote them have ended.
func (f *Folder) findJournals(paths []string) []string {
	candidates := map[string]bool{}
	for _, path := range paths {
		path = absolute(f.root, path)
		for _, dir := range lineage(path) {
			candidates[dir] = true
		}
		// What cannot be read here is reported by the caller, if it needs it.
		_ = filepath.WalkDir(path, func(inner string, item fs.DirEntry, _ error) error {
			switch {
			case item == nil || inner == path:
			case item.Name() == journalName:
				candidates[filepath.Dir(inner)] = true
			case item.IsDir() && strings.HasPrefix(item.Name(), "."):
				return fs.SkipDir
			}
			return nil
		})
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(candidates)), func(dir string) bool {
		info, err := os.Lstat(filepath.Join(dir, journalName))
		// Above the root, as in /tmp, another user's journal is none of this run's business.
		return err != nil || !info.Mode().IsRegular() && !info.IsDir() || !holds(f.root, dir) && (!holds(dir, f.root) || !isMine(info))
	})
}

// recoverAll clears up after interrupted runs. top is the locked folder.
func (f *Folder) recoverAll(ctx context.Context, top string, dirs []string) error {
	if len(dirs) == 0 {
		return nil
	}
	ctx, release := holdSignals(ctx)
	defer release()
	for _, dir := range dirs {
		if err := f.recoverOne(top, dir); err != nil {
			return err
		}
	}
	// The root may be a folder that the interrupted run had made.
	var err error
	f.root, f.base, err = locate(f.root)
	return cmp.Or(err, context.Cause(ctx))
}

func (f *Folder) recoverOne(top, dir string) error {
	path := filepath.Join(dir, journalName)
	t, err := loadJournal(path)
	if err != nil {
		return failure(path, err)
	}
	if !holds(top, t.base) {
		return failure(path, fmt.Errorf("a run over several folders in %s was interrupted; run krmctl on the same paths to clear up", t.base))
	}
	t.disk, err = f.openDisk(t.base)
	if err != nil {
		return err
	}
	defer t.disk.Close()
	if len(t.Entries) == 0 {
		// The run ended before it had changed anything, or when it had all but cleared up.
		return t.removeJournal()
	}
	journal, err := t.disk.OpenFile(t.journalName, os.O_WRONLY, 0)
	if err != nil {
		return failure(path, err)
	}
	t.journal = journal
	defer t.closeJournal()
	if t.phase == done {
		t.note(".", "an earlier run wrote all its files but did not clear up; that is now done")
		err = t.cleanUp()
	} else {
		t.note(".", "an earlier run was interrupted, and has been undone")
		err = t.rollBack(true)
	}
	if err == nil {
		t.report(f.warn)
	}
	return err
}

func loadJournal(path string) (*transaction, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !isMine(info) {
		return nil, errors.New("another user's run was interrupted here; that user's next run clears up")
	}
	file := path
	if info.IsDir() {
		file = filepath.Join(path, journalFile)
	}
	data, err := os.ReadFile(file) //nolint:gosec // The user names the folder.
	if err != nil && !isMissing(err) {
		return nil, err
	}
	t := &transaction{}
	t.phase, t.record, err = decodeJournal(data)
	if err != nil {
		return nil, err
	}
	above := lineage(filepath.Dir(path))
	t.base = above[max(0, len(above)-1-t.Up)]
	t.journalName, err = filepath.Rel(t.base, file)
	if info.IsDir() {
		t.journalFolder = filepath.Dir(t.journalName)
	}
	return t, err
}
