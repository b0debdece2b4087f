package cli

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// folder holds the files that were read under one root. Nothing is written outside that root.
type folder struct {
	// root is absolute and free of links.
	root string
	// names are relative to root, with forward slashes, in the order read.
	names []string
	files map[string]source
	// others are the files and links that were found and not read, by names of the same form.
	others map[string]role
	// locked keeps other runs out. It is taken before the first file is read.
	locked *atomicdir.Folder
}

// These are the names of a text that is on no disk. It needs a real one only if it is to be written to a file.
const nameless, nameOfStdin = "", "stdin.yaml"

// folderOf returns a folder of one text that is on no disk.
func folderOf(name string, input source) *folder {
	return &folder{names: []string{name}, files: map[string]source{name: input}}
}

func (f *folder) add(name string, file source) {
	f.names = append(f.names, name)
	f.files[name] = file
}

// unlock lets other runs in. It may be called more than once.
func (f *folder) unlock() {
	if f.locked != nil {
		f.locked.Close()
	}
}

// runRequest returns a request with the input. join asks for the result as one text.
func (f *folder) runRequest(join bool) *krmdv1.RunRequest {
	if input, isNameless := f.files[nameless]; isNameless {
		return &krmdv1.RunRequest{ResourceList: client.YAML(input.text)}
	}
	return &krmdv1.RunRequest{Files: f.request(), JoinFiles: join}
}

// encoding returns that of a joined result. Only a lone file that the user named keeps its own.
func (f *folder) encoding() service.Encoding {
	if first := f.files[f.names[0]]; len(f.names) == 1 && !first.found {
		return first.encoding
	}
	return service.Encoding{}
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
	if input, isNameless := f.files[nameless]; isNameless {
		input.place(e)
		return
	}
	unreadable := e.Reason == apierror.InvalidDocument || e.Reason == apierror.NotAResourceList
	if unreadable && e.Resource == "" && f.files[e.File].found {
		e.Cause += "; or pass over the file with --exclude or " + ignoreFile
	}
	if e.File != "" {
		e.File = f.pathOf(e.File)
	}
}

// nameOf returns the name of an absolute path in the folder.
func (f *folder) nameOf(path string) string {
	name, _ := within(f.root, path)
	return filepath.ToSlash(name)
}

// absolute is the reverse of nameOf.
func (f *folder) absolute(name string) string { return filepath.Join(f.root, filepath.FromSlash(name)) }

// pathOf returns how the user would name a file of the folder, even a new one.
func (f *folder) pathOf(name string) string {
	if file, known := f.files[name]; known {
		return file.path
	}
	return f.userPath(f.absolute(name))
}

// userPath returns how the user would name an absolute path.
func (f *folder) userPath(path string) string {
	if file, known := f.files[f.nameOf(path)]; known {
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

// withUserPath words an error about an absolute path with the user's name for it.
func (f *folder) withUserPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: failure.Op, Path: f.userPath(failure.Path), Err: failure.Err}
	}
	return err
}

// lock locks dir, of which the run will use the given paths. Warnings and errors name files as the user would.
func (f *folder) lock(ctx context.Context, a *app, dir string, paths []string) error {
	warn := func(path, text string) { a.note("warning: %s: %s", f.userPath(path), text) }
	locked, err := atomicdir.Open(ctx, dir, paths, warn)
	f.locked = locked
	return f.withUserPath(err)
}
