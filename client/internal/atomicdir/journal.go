package atomicdir

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const journalName = ".krmctl-journal"

// phase is the first byte of a journal. Overwriting one byte is atomic, and needs no free space.
type phase byte

const (
	preparing phase = iota
	installing
	done
)

// record is the rest of a journal. It is in gob, since JSON would spoil names that are not UTF-8.
// In the file, its names are relative to the folder that is Up levels above the journal.
type record struct {
	Up      int
	Entries []*entry
	// Made are the folders that did not exist, the outermost first.
	Made []string
}

// entry is one name that changes.
type entry struct {
	Name     string
	Old, New Version
	// Staged and Backup are the names, in the same folder, of the new content before it
	// is installed and of the old content until all is done.
	Staged, Backup string
	// Cleared is whether it is a folder that is replaced as a whole.
	Cleared bool
	// Moves is whether it gives content to another entry, or takes some from one.
	Moves bool

	// files is what to write: the file itself, or those of a cleared folder.
	files []content
	// exchanged is whether this process installed it by an exchange, which leaves the old file under the name Staged.
	exchanged bool
}

func (e *entry) staged() string { return filepath.Join(filepath.Dir(e.Name), e.Staged) }
func (e *entry) backup() string { return filepath.Join(filepath.Dir(e.Name), e.Backup) }

// folders returns the folders in which names change.
func (r *record) folders() []string {
	var dirs []string
	for _, e := range r.Entries {
		dirs = append(dirs, filepath.Dir(e.Name))
	}
	for _, made := range r.Made {
		dirs = append(dirs, filepath.Dir(made))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// encode returns a journal whose names are relative to dir.
func (r *record) encode(dir string, up int) ([]byte, error) {
	prefix := dir + string(filepath.Separator)
	stored := record{Up: up}
	for _, e := range r.Entries {
		relative := *e
		relative.Name = strings.TrimPrefix(e.Name, prefix)
		stored.Entries = append(stored.Entries, &relative)
	}
	for _, made := range r.Made {
		stored.Made = append(stored.Made, strings.TrimPrefix(made, prefix))
	}
	buffer := bytes.NewBuffer([]byte{byte(preparing)})
	err := gob.NewEncoder(buffer).Encode(stored)
	return buffer.Bytes(), err
}

// createJournal puts the journal in the nearest folder that holds every entry, where a
// later run over any of them looks. If that is not writable, it goes on down towards the first entry.
func (t *transaction) createJournal() error {
	dirs := t.folders()
	common := dirs[0]
	for _, dir := range dirs {
		for !holds(common, dir) {
			common = filepath.Dir(common)
		}
	}
	candidates := lineage(filepath.Dir(t.Entries[0].Name))
	var refusal error
	for up, dir := range candidates[slices.Index(candidates, common):] {
		name := filepath.Join(dir, journalName)
		file, err := t.disk.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) {
			refusal = err
			continue
		}
		if errors.Is(err, fs.ErrExist) {
			return t.errorAt(name, errors.New("another run has left this journal, and has to be cleared up first"))
		}
		if err != nil {
			return t.errorAt(t.Entries[0].Name, cmp.Or(refusal, err))
		}
		t.journal, t.journalName = file, name
		data, err := t.encode(common, up)
		if err == nil {
			_, err = file.Write(data)
		}
		return t.errorAt(dir, cmp.Or(err, file.Sync(), syncFolder(t.disk, dir)))
	}
	return t.errorAt(t.Entries[0].Name, refusal)
}

// enter puts all that was done so far on the disk, and then records the next phase.
func (t *transaction) enter(next phase) error {
	if err := t.syncFolders(); err != nil {
		return err
	}
	// A write that fails may still have reached the disk.
	t.phase = next
	_, err := t.journal.WriteAt([]byte{byte(next)}, 0)
	return t.errorAt(filepath.Dir(t.journalName), cmp.Or(err, t.journal.Sync()))
}

func (t *transaction) syncFolders() error {
	for _, dir := range t.folders() {
		if err := syncFolder(t.disk, dir); err != nil && !isMissing(err) {
			return t.errorAt(dir, err)
		}
	}
	return nil
}

func (t *transaction) closeJournal() {
	if t.journal != nil {
		_ = t.journal.Close() // Every write to it that matters has been synced.
		t.journal = nil
	}
}

// decodeJournal reads a journal. One that was cut short before anything else happened has no entries.
func decodeJournal(data []byte) (phase, record, error) {
	if len(data) == 0 {
		return preparing, record{}, nil
	}
	var r record
	reached := phase(data[0])
	err := gob.NewDecoder(bytes.NewReader(data[1:])).Decode(&r)
	if err != nil && reached == preparing {
		return preparing, record{}, nil
	}
	if err != nil || reached > done || r.Up < 0 || slices.ContainsFunc(r.Entries, isMalformed) {
		return 0, record{}, fmt.Errorf("this is not the journal of a run; check the files named %s beside the manifests, and delete them with it", leftovers)
	}
	return reached, r, nil
}

// isMalformed keeps a journal from having anything deleted that a run did not make.
func isMalformed(e *entry) bool {
	for _, name := range []string{e.Staged, e.Backup} {
		if matched, _ := filepath.Match(leftovers, name); !matched {
			return true
		}
	}
	return !filepath.IsLocal(e.Name)
}
