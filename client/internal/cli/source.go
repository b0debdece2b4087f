package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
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
	// version identifies the bytes that were read, so that a later save is noticed. Only a folder's files have one.
	version atomicdir.Version
}

func decode(path string, data []byte) (source, error) {
	text, encoding, err := service.DecodeText(path, data)
	return source{path: path, text: text, encoding: encoding}, err
}

func readSource(path string) (source, error) {
	data, err := os.ReadFile(path) //nolint:gosec // The user names the file.
	if err != nil {
		return source{path: path}, err
	}
	return decode(path, data)
}

func (a *app) readStdin() (source, error) {
	const path = "<stdin>"
	data, err := io.ReadAll(a.stdin)
	if err != nil {
		return source{path: path}, err
	}
	return decode(path, data)
}

// place puts an error in this source if it has a line.
func (s source) place(e *apierror.Error) {
	if e.Line > 0 {
		e.File = s.path
	}
}

// folder is files under one root, which nothing is written outside of.
type folder struct {
	// root is absolute and free of links.
	root string
	// names are relative to root, with forward slashes, in the order read.
	names []string
	files map[string]source
	// locked keeps other runs out from before the first read.
	locked *atomicdir.Folder
}

// request returns the files as a request carries them.
func (f *folder) request() []*krmdv1.File {
	files := make([]*krmdv1.File, len(f.names))
	for i, name := range f.names {
		files[i] = &krmdv1.File{Name: name, Text: f.files[name].text, Optional: f.files[name].found}
	}
	return files
}

// place gives an error the user's name for its file, and says how to pass over a file that the user did not name.
func (f *folder) place(e *apierror.Error) {
	unreadable := e.Reason == apierror.InvalidDocument || e.Reason == apierror.NotAResourceList
	if unreadable && e.Resource == "" && f.files[e.File].found {
		e.Cause += "; or pass over the file with --exclude or " + ignoreFile
	}
	if e.File != "" {
		e.File = f.pathOf(e.File)
	}
}

// pathOf returns how the user would name a file of the folder, even a new one.
func (f *folder) pathOf(name string) string {
	if file, known := f.files[name]; known {
		return file.path
	}
	return f.userPath(filepath.Join(f.root, filepath.FromSlash(name)))
}

// userPath returns how the user would name an absolute path.
func (f *folder) userPath(path string) string {
	name, _ := within(f.root, path)
	if file, known := f.files[filepath.ToSlash(name)]; known {
		return file.path
	}
	here, err := realPath(".")
	if err != nil {
		return path
	}
	if relative, ok := within(here, path); ok {
		return relative
	}
	return path
}

// within returns path relative to dir, if it is dir or lies below it.
func within(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// argument is a file or folder that the user named.
type argument struct {
	// resolved is path made absolute and free of links.
	path, resolved string
	isDir          bool
}

// resolveArgument accepts a file that is missing from its folder, because undoing
// an interrupted run may bring it back. If it does not, reading the file fails.
func resolveArgument(path string) (argument, error) {
	info, statErr := os.Stat(path)
	if statErr == nil {
		resolved, err := realPath(path)
		return argument{path: path, resolved: resolved, isDir: info.IsDir()}, err
	}
	dir, err := realPath(filepath.Dir(filepath.Clean(path)))
	if err != nil || !errors.Is(statErr, fs.ErrNotExist) {
		return argument{}, statErr
	}
	return argument{path: path, resolved: filepath.Join(dir, filepath.Base(path))}, nil
}

// readFolder locks the nearest folder that holds all paths. It reads the files among them,
// and the manifests in the folders but for the paths in skip. The caller releases the lock.
func (a *app) readFolder(ctx context.Context, paths []string, skip ...string) (*folder, error) {
	f := &folder{files: map[string]source{}}
	var inputs []argument
	var resolvedPaths []string
	for _, path := range paths {
		in, err := resolveArgument(path)
		if err != nil {
			return nil, err
		}
		if in.isDir {
			f.widen(in.resolved)
		} else {
			f.widen(filepath.Dir(in.resolved))
		}
		inputs = append(inputs, in)
		resolvedPaths = append(resolvedPaths, in.resolved)
	}
	warn := func(path, text string) { a.note("warning: %s: %s", f.userPath(path), text) }
	var err error
	f.locked, err = atomicdir.Open(ctx, f.root, resolvedPaths, warn)
	if err != nil {
		return nil, f.withUserPath(err)
	}
	err = a.readInputs(f, inputs, skip)
	if err == nil && len(f.names) == 0 {
		a.warnOfSkips()
		err = errors.New("there is no .yaml, .yml or .json file in " + strings.Join(paths, ", ") + " to read")
	}
	if err != nil {
		f.locked.Close()
		return nil, err
	}
	return f, nil
}

func (a *app) readInputs(f *folder, inputs []argument, skip []string) error {
	var passedOver []string
	for _, path := range skip {
		// What does not exist will not be found either.
		if resolved, err := realPath(path); err == nil && path != "" {
			passedOver = append(passedOver, resolved)
		}
	}
	for _, in := range inputs {
		var err error
		switch {
		case a.isExcluded(in.path, "") && filepath.Clean(in.path) != ".":
			a.skips.addWanted(in.path, "--exclude matches it")
		case in.isDir:
			err = a.walk(in, passedOver, func(name string) error {
				return a.readInput(f, filepath.Join(in.path, name), filepath.Join(in.resolved, name), true)
			})
		default:
			err = a.readInput(f, in.path, in.resolved, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) readInput(f *folder, path, resolved string, found bool) error {
	name, err := filepath.Rel(f.root, resolved)
	if err != nil {
		return err
	}
	name = filepath.ToSlash(name)
	if file, seen := f.files[name]; seen {
		if !found && isKustomization(path) {
			// To name it is the way to have it edited, even after its folder.
			file.found = false
			f.files[name] = file
		}
		return nil
	}
	data, err := os.ReadFile(path) //nolint:gosec // The user names the file.
	if err != nil {
		return err
	}
	file, err := decode(path, data)
	if err != nil && found && !mentionsAPIVersion(data) {
		a.skips.add(path, "it is not UTF-8, and holds no Kubernetes resource")
		return nil
	}
	file.found = found
	file.version = atomicdir.VersionOf(data)
	f.names = append(f.names, name)
	f.files[name] = file
	return err
}

// isKustomization reports whether a file has one of the names that kustomize looks for.
func isKustomization(path string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml", "Kustomization"}, filepath.Base(path))
}

// mentionsAPIVersion looks for the word in any encoding that extends ASCII, and in UTF-16.
func mentionsAPIVersion(data []byte) bool {
	return bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte("apiVersion"))
}

// widen moves the root up until it holds dir.
func (f *folder) widen(dir string) {
	if f.root == "" {
		f.root = dir
	}
	for f.root != filepath.Dir(f.root) {
		if _, ok := within(f.root, dir); ok {
			return
		}
		f.root = filepath.Dir(f.root)
	}
}
