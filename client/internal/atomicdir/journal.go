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

const (
	// journalName is the folder that hides journalFile from Git. Earlier releases left the journal itself under this name.
	journalName = ".krmctl-journal"
	journalFile = "plan"
)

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
	// Work is the name of the work folder beside it. It lies there so that it is on the same file system, and
	// hands down the same group and default ACL. Earlier releases had none, and used the entry's own folder.
	Work string
	// Staged and Backup are the names, in the work folder, of the new content before it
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

func (e *entry) work() string   { return filepath.Join(filepath.Dir(e.Name), e.Work) }
func (e *entry) staged() string { return filepath.Join(e.work(), e.Staged) }
func (e *entry) backup() string { return filepath.Join(e.work(), e.Backup) }

func (r *record) workFolders() []string {
	var dirs []string
	for _, e := range r.Entries {
		if e.Work != "" {
			dirs = append(dirs, e.work())
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// folders returns the user's folders in which names change.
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
		err := t.disk.Mkdir(name, 0o700)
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
		t.journalFolder, t.journalName = name, filepath.Join(name, journalFile)
		return t.errorAt(dir, t.writeJournal(common, up))
	}
	return t.errorAt(t.Entries[0].Name, refusal)
}

// writeJournal fills the journal's folder, which lies up levels below common.
func (t *transaction) writeJournal(common string, up int) error {
	data, err := t.encode(common, up)
	if err != nil {
		return err
	}
	if err := hideFromGit(t.disk, t.journalFolder); err != nil {
		return err
	}
	file, err := t.disk.OpenFile(t.journalName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	t.journal = file
	_, err = file.Write(data)
	return cmp.Or(err, file.Sync(), syncFolder(t.disk, t.journalFolder), syncFolder(t.disk, filepath.Dir(t.journalFolder)))
}

// removeJournal is the last step of all. Should a power cut bring the journal back, it leads only to the clean-up again.
func (t *transaction) removeJournal() error {
	t.closeJournal()
	if err := t.disk.Remove(t.journalName); err != nil && !isMissing(err) {
		return t.errorAt(t.journalName, err)
	}
	if t.journalFolder == "" {
		return nil
	}
	return t.removeHidden(t.journalFolder)
}

// enter puts all that was done so far on the disk, and then records the next phase.
func (t *transaction) enter(next phase) error {
	if err := t.sync(slices.Concat(t.workFolders(), t.folders())); err != nil {
		return err
	}
	// A write that fails may still have reached the disk.
	t.phase = next
	_, err := t.journal.WriteAt([]byte{byte(next)}, 0)
	return t.errorAt(filepath.Dir(t.journalName), cmp.Or(err, t.journal.Sync()))
}

func (t *transaction) sync(dirs []string) error {
	for _, dir := range dirs {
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
		return 0, record{}, fmt.Errorf("this is not the journal of a run; check what is named %s beside the manifests, and delete them with it", leftovers)
	}
	return reached, r, nil
}

// isMalformed keeps a journal from having anything deleted that a run did not make.
func isMalformed(e *entry) bool {
	for _, name := range []string{e.Staged, e.Backup, cmp.Or(e.Work, e.Staged)} {
		if matched, _ := filepath.Match(leftovers, name); !matched {
			return true
		}
	}
	return !filepath.IsLocal(e.Name)
}
