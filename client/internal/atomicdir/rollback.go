package atomicdir

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// state is what has become of an entry.
type state struct {
	*entry
	// now is what has the entry's name.
	now Version
	// reached is whether the transaction got as far as changing it.
	reached bool
	// undoable is whether it is just as the transaction left it, with the old content at hand.
	undoable bool
	// displaced is the name that the old content has now.
	displaced string
}

// edited reports whether someone else has changed the entry.
func (s state) edited() bool { return !s.undoable && s.now != s.Old }

func (t *transaction) inspect(e *entry) (state, error) {
	now, versionErr := versionAt(t.disk, e.Name)
	target, targetErr := lookUp(t.disk, e.Name)
	staged, stagedErr := lookUp(t.disk, e.staged())
	stagedVersion, stagedVersionErr := versionAt(t.disk, e.staged())
	backup, backupErr := lookUp(t.disk, e.backup())
	s := state{entry: e, now: now, displaced: e.backup()}
	switch {
	case e.New == Absent, e.Cleared && staged != nil:
		// The old content leaves by a rename of its own.
		s.reached = backup != nil
		s.undoable = s.reached && now == Absent
	default:
		exchanged := staged != nil && (stagedVersion != e.New || os.SameFile(staged, backup))
		if exchanged {
			s.displaced = e.staged()
		}
		s.reached = staged == nil || exchanged || os.SameFile(staged, target)
		s.undoable = s.reached && now == e.New && (backup != nil || exchanged || e.Old == Absent)
	}
	return s, t.errorAt(e.Name, cmp.Or(versionErr, targetErr, stagedErr, stagedVersionErr, backupErr))
}

// rollBack puts the old files back, but for those that someone else has changed. It can
// be interrupted and run again. afterCrash is whether the user has had time to see the folder half written.
func (t *transaction) rollBack(afterCrash bool) error {
	if t.phase == done {
		// The journal must not say that the backups can go while they are being put back.
		if err := t.enter(installing); err != nil {
			return err
		}
	}
	if t.phase == installing {
		if err := t.undoAll(afterCrash); err != nil {
			return err
		}
		if err := t.enter(preparing); err != nil {
			return err
		}
	}
	return t.cleanUp()
}

func (t *transaction) undoAll(afterCrash bool) error {
	if err := t.checkMoves(afterCrash); err != nil {
		return err
	}
	for _, e := range slices.Backward(t.Entries) {
		s, err := t.inspect(e)
		if err != nil {
			return err
		}
		if s.undoable {
			if err := t.undo(s); err != nil {
				return t.errorAt(s.Name, err)
			}
		} else if s.reached && s.edited() {
			t.note(s.Name, "it was changed after the interrupted run wrote it, and stays as it is")
		}
	}
	return nil
}

// checkMoves refuses an undo that could lose a resource. Halfway through a move, a resource is in
// two files. The user may have deleted either copy, and then the undo could delete the last one.
func (t *transaction) checkMoves(afterCrash bool) error {
	var states []state
	for _, e := range t.Entries {
		if !e.Moves {
			continue
		}
		s, err := t.inspect(e)
		if err != nil {
			return err
		}
		states = append(states, s)
	}
	moveBegan := slices.ContainsFunc(states, func(s state) bool { return s.reached })
	for _, s := range states {
		if moveBegan && s.edited() && (afterCrash || s.reached) {
			return t.errorAt(s.Name, fmt.Errorf("it was changed after a run was interrupted while moving resources, so that run is not undone; "+
				"take what you need from the old texts, such as %s, then delete all that is named %s or %s", t.oldText(states), leftovers, journalName))
		}
	}
	return nil
}

// oldText returns the path of a backup that one of the entries has.
func (t *transaction) oldText(states []state) string {
	kept := slices.IndexFunc(states, func(s state) bool { return s.reached && s.Old != Absent })
	if kept < 0 {
		kept = slices.IndexFunc(states, func(s state) bool { return s.Old != Absent })
	}
	return filepath.Join(t.base, states[max(kept, 0)].backup())
}

func (t *transaction) undo(s state) error {
	if s.Cleared && s.now != Absent {
		// A folder cannot be renamed over another.
		err := t.disk.Rename(s.Name, s.staged())
		if err != nil || s.Old == Absent {
			return err
		}
	}
	if s.Old == Absent {
		return t.disk.Remove(s.Name)
	}
	return t.disk.Rename(s.displaced, s.Name)
}
