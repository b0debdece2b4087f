package csar

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
)

var errNotRegular = errors.New("it is not a regular file")

// zipped is a zip file. It has its own index, since that of archive/zip quietly repairs a name such as ../a.
type zipped struct {
	io.Closer
	files map[string][]*zip.File
}

func startsAsZip(location string) bool {
	file, err := os.Open(location) //nolint:gosec // The user names the file.
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var start [4]byte
	_, err = io.ReadFull(file, start[:])
	return err == nil && string(start[:]) == "PK\x03\x04"
}

func openZip(location string) (*zipped, error) {
	reader, err := zip.OpenReader(location)
	if errors.Is(err, zip.ErrFormat) {
		return nil, errors.New("it is not a zip file, or is cut short")
	}
	// The names are checked below, whatever GODEBUG says about them.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	z := &zipped{Closer: reader, files: map[string][]*zip.File{}}
	for _, file := range reader.File {
		// Some programs on Windows write backslashes, although the format forbids them.
		slashed := strings.ReplaceAll(file.Name, `\`, "/")
		if strings.HasSuffix(slashed, "/") {
			continue
		}
		name := path.Clean(slashed)
		if path.IsAbs(name) || strings.HasPrefix(name+"/", "../") {
			return nil, errors.Join(fmt.Errorf("the name %q leads out of the archive", file.Name), reader.Close())
		}
		z.files[name] = append(z.files[name], file)
	}
	return z, nil
}

func (z *zipped) open(name string) (io.ReadCloser, uint64, error) {
	const encryptedFlag = 1
	files := z.files[name]
	if len(files) == 0 {
		return nil, 0, fs.ErrNotExist
	}
	file := files[0]
	switch {
	case len(files) > 1:
		return nil, 0, errors.New("the archive holds more than one file of this name")
	case file.Mode()&fs.ModeSymlink != 0:
		return nil, 0, errors.New("it is a link; put the file itself in the archive")
	case !file.Mode().IsRegular():
		return nil, 0, errNotRegular
	case file.Flags&encryptedFlag != 0:
		return nil, 0, errors.New("it is encrypted; unpack the archive, and name its folder")
	}
	content, err := file.Open()
	// Entries may share their packed bytes, so those count too.
	return content, max(file.UncompressedSize64, file.CompressedSize64), err
}

func (z *zipped) rootFiles() ([]string, error) {
	names := slices.Sorted(maps.Keys(z.files))
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "/") }), nil
}

// folder is an unpacked archive. It follows a link only as long as that stays inside.
type folder struct{ *os.Root }

func openFolder(location string) (folder, error) {
	root, err := os.OpenRoot(location)
	return folder{root}, err
}

func (f folder) open(name string) (io.ReadCloser, uint64, error) {
	// Look first, since opening a named pipe would wait for ever.
	info, err := f.Stat(name)
	switch {
	case errors.Is(err, syscall.ENOTDIR), err == nil && info.IsDir():
		return nil, 0, fs.ErrNotExist
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, errNotRegular
	}
	file, err := f.Open(name)
	return file, uint64(max(info.Size(), 0)), err
}

func (f folder) rootFiles() ([]string, error) {
	entries, err := fs.ReadDir(f.FS(), ".")
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
