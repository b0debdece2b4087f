// Package csar reads the templates of a Cloud Service Archive, zipped or unpacked.
// It reads only the files that are asked for, and writes nothing to disk.
package csar

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/krmd/krmd/service"
)

// mostBytes bounds all that is read of one archive, since a few kilobytes of zip can unpack to gigabytes.
// Dense YAML then takes over a hundred times its size as a tree.
const mostBytes = 4 << 20

var errTooLarge = fmt.Errorf("the templates of a CSAR may be at most %d MiB in all", mostBytes>>20)

// store is a zip file or a folder. Its names are clean, relative and written with slashes.
type store interface {
	io.Closer
	// open returns a regular file, and how many bytes it takes to read it.
	open(name string) (io.ReadCloser, uint64, error)
	// rootFiles returns the names of the files that are in no folder.
	rootFiles() ([]string, error)
}

// Archive is an open CSAR. Its errors name their file as Path does.
type Archive struct {
	store    store
	location string
	// left is how many more bytes may be read.
	left uint64
}

// Is reports whether a path is meant as a CSAR: a folder, a zip file, or a file that is named like one.
func Is(location string) bool {
	info, err := os.Stat(location)
	if err != nil {
		return false
	}
	extension := strings.ToLower(filepath.Ext(location))
	if info.IsDir() || extension == ".csar" || extension == ".zip" {
		return true
	}
	return info.Mode().IsRegular() && startsAsZip(location)
}

// Open opens a zip file or a folder.
func Open(location string) (*Archive, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, err
	}
	a := &Archive{location: location, left: mostBytes}
	if info.IsDir() {
		a.store, err = openFolder(location)
	} else {
		a.store, err = openZip(location)
	}
	if err != nil {
		return nil, a.failure("", err)
	}
	return a, nil
}

// Close releases the archive. It was only read, so a failure to close it loses nothing.
func (a *Archive) Close() { _ = a.store.Close() }

// Path returns how the user would name a file of the archive, or the archive itself for "".
func (a *Archive) Path(name string) string {
	if name == "" {
		return a.location
	}
	return filepath.Join(a.location, filepath.FromSlash(name))
}

func (a *Archive) failure(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "read", Path: a.Path(name), Err: err}
}

// Text returns the text of a file. A name that starts with a slash counts from the
// archive's root. For a URL or a name outside the archive, the error is fs.ErrNotExist.
func (a *Archive) Text(name string) (string, error) {
	inside := path.Clean(strings.TrimLeft(name, "/"))
	if strings.Contains(name, "://") || !fs.ValidPath(inside) {
		return "", a.failure("", fs.ErrNotExist)
	}
	data, err := a.read(inside)
	if err != nil {
		return "", a.failure(inside, err)
	}
	text, _, err := service.DecodeText(a.Path(inside), data)
	return text, err
}

func (a *Archive) read(name string) ([]byte, error) {
	file, size, err := a.store.open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if size > a.left {
		return nil, errTooLarge
	}
	a.left -= size
	// A file that holds more than it claims is an error of the zip reader's, or has just grown.
	return io.ReadAll(io.LimitReader(file, mostBytes+1))
}
