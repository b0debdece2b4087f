package cli

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// writeAll writes every file beside its target first, and only then renames them
// all, so that a full disk or a refusal leaves the folder as it was.
func writeAll(dir string, changes []change) (err error) {
	// An interrupt now would leave the folder half written.
	ignored := make(chan os.Signal, 1)
	signal.Notify(ignored, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(ignored)
	// A Root follows no link and no .. out of the folder.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	s := staging{root: root}
	defer func() { err = errors.Join(err, s.close()) }()
	temporary := make([]string, len(changes))
	for i, c := range changes {
		if c.removed {
			continue
		}
		if temporary[i], err = s.stage(c); err != nil {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				err = failure.Err
			}
			return &fs.PathError{Path: c.path, Err: err}
		}
	}
	// Files go last, once the resources that they held are in their new places.
	for i, c := range changes {
		if !c.removed {
			if err := root.Rename(temporary[i], filepath.FromSlash(c.name)); err != nil {
				return err
			}
		}
	}
	s.created = nil
	for _, c := range changes {
		if c.removed {
			err = errors.Join(err, root.Remove(filepath.FromSlash(c.name)))
		}
	}
	return err
}

// staging remembers what to take back if the write fails.
type staging struct {
	root    *os.Root
	created []string
}

func (s *staging) close() error {
	for i := range s.created {
		_ = s.root.Remove(s.created[len(s.created)-1-i]) // it may have been renamed already
	}
	return s.root.Close()
}

func (s *staging) makeDir(dir string) error {
	if _, err := s.root.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	s.created = append(s.created, dir)
	return s.root.Mkdir(dir, 0o777)
}

// stage writes a file's new content under a temporary name, with the old file's mode and owner.
func (s *staging) stage(c change) (temporary string, err error) {
	name := filepath.FromSlash(c.name)
	mode := fs.FileMode(0o666)
	var old fs.FileInfo
	if c.added {
		err = s.makeDir(filepath.Dir(name))
	} else {
		old, err = s.root.Stat(name)
		mode = 0o600 // until it has the old one
	}
	if err != nil {
		return "", err
	}
	temporary = filepath.Join(filepath.Dir(name), ".krmctl-"+rand.Text())
	file, err := s.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	s.created = append(s.created, temporary)
	_, err = file.Write(c.encoding.Encode(c.result))
	if old != nil {
		keepOwner(file, old)
		err = errors.Join(err, file.Chmod(old.Mode()))
	}
	return temporary, errors.Join(err, file.Sync(), file.Close())
}
