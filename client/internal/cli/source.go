package cli

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service"
)

// source is a text that was read.
type source struct {
	// path is how the user would name it.
	path     string
	text     string
	encoding service.Encoding
	// found is whether it was found in a folder, and so need not hold resources.
	found bool
}

func decode(path string, data []byte, readErr error) (s source, err error) {
	if s.path = path; readErr != nil {
		return s, readErr
	}
	s.text, s.encoding, err = service.DecodeText(path, data)
	return s, err
}

func readSource(path string) (source, error) {
	data, err := os.ReadFile(path) //nolint:gosec // the user names the file
	return decode(path, data, err)
}

func (a *app) readStdin() (source, error) {
	data, err := io.ReadAll(a.stdin)
	return decode("<stdin>", data, err)
}

// place puts an error in this source if it has a line.
func (s source) place(e *apierror.Error) (string, int) {
	if e.Line == 0 {
		return "", 0
	}
	return s.path, e.Line
}

// folder is files under one root, which nothing is written outside of.
type folder struct {
	// root is absolute and free of links.
	root string
	// names are relative to root, with forward slashes, in the order read.
	names []string
	files map[string]source
}

// pathOf returns how the user would name a file of the folder, even a new one.
func (f *folder) pathOf(name string) string {
	if file, known := f.files[name]; known {
		return file.path
	}
	path := filepath.Join(f.root, filepath.FromSlash(name))
	if here, err := realPath("."); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// readFolder reads files, and the manifests in folders but for the file skip.
// The root is the nearest folder that holds them all.
func (a *app) readFolder(paths []string, skip string) (*folder, error) {
	f := &folder{files: map[string]source{}}
	var order []string
	sources := map[string]source{}
	skip, _ = realPath(skip) // at worst nothing is skipped
	add := func(path, resolved string, found bool) error {
		if _, seen := sources[resolved]; seen || found && resolved == skip {
			return nil
		}
		file, err := readSource(path)
		file.found = found
		order, sources[resolved] = append(order, resolved), file
		return err
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		resolved, err := realPath(path)
		if err != nil {
			return nil, err
		}
		if info.IsDir() {
			f.widen(resolved)
			err = a.walk(path, func(name string) error { return add(filepath.Join(path, name), filepath.Join(resolved, name), true) })
		} else {
			f.widen(filepath.Dir(resolved))
			err = add(path, resolved, false)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, resolved := range order {
		name, err := filepath.Rel(f.root, resolved)
		if err != nil {
			return nil, err
		}
		name = filepath.ToSlash(name)
		f.names, f.files[name] = append(f.names, name), sources[resolved]
	}
	if len(f.names) == 0 {
		return nil, errors.New("there is no .yaml, .yml or .json file in " + strings.Join(paths, ", "))
	}
	return f, nil
}

// widen moves the root up until it holds dir.
func (f *folder) widen(dir string) {
	for f.root != "" {
		if inner, err := filepath.Rel(f.root, dir); err == nil && filepath.IsLocal(inner) || f.root == filepath.Dir(f.root) {
			return
		}
		f.root = filepath.Dir(f.root)
	}
	f.root = dir
}

// walk visits the manifests under dir. It passes over hidden names and links.
func (a *app) walk(dir string, visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			return nil
		case !entry.Type().IsRegular():
			a.note("warning: %s was skipped: it is a link, or no regular file", filepath.Join(dir, name))
			return nil
		}
		return visit(filepath.FromSlash(name))
	})
}
