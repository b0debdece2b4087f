package cli

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/krmd/krmd/client/internal/atomicdir"
)

// argument is a file or folder that the user named.
type argument struct {
	// resolved is path made absolute and free of links.
	path, resolved string
	isDir          bool
}

// folder returns the argument if it is a folder, and else the one that holds it.
func (in argument) folder() string {
	if in.isDir {
		return in.resolved
	}
	return filepath.Dir(in.resolved)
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
	f := &folder{files: map[string]source{}, others: map[string]role{}}
	var inputs []argument
	var resolvedPaths []string
	for _, path := range paths {
		in, err := resolveArgument(path)
		if err != nil {
			return nil, err
		}
		f.widen(in.folder())
		inputs = append(inputs, in)
		resolvedPaths = append(resolvedPaths, in.resolved)
	}
	if err := f.lock(ctx, a, f.root, resolvedPaths); err != nil {
		return nil, err
	}
	err := a.readInputs(f, inputs, realPaths(skip))
	if err == nil && len(f.names) == 0 && !a.needsNoInput {
		a.warnOfSkipsFrom(noResources)
		err = errors.New("there is no .yaml, .yml or .json file in " + strings.Join(paths, ", ") + " to read" + a.skips.hint())
	}
	if err != nil {
		f.locked.Close()
		return nil, err
	}
	return f, nil
}

// inputFile is a file to read, and what came of reading it.
type inputFile struct {
	path, resolved string
	// found is whether it was found in a folder, and not named by the user.
	found bool
	data  []byte
	err   error
}

func (a *app) readInputs(f *folder, inputs []argument, passedOver []string) error {
	files, err := a.findInputs(f, inputs, passedOver)
	if err != nil {
		return err
	}
	readInParallel(files)
	for _, file := range files {
		if err := a.addInput(f, file); err != nil {
			return err
		}
	}
	return nil
}

// findInputs returns the files to read, and tells the folder of the others.
func (a *app) findInputs(f *folder, inputs []argument, passedOver []string) (files []inputFile, err error) {
	for _, in := range inputs {
		switch {
		case a.isExcluded(in.path, "") && filepath.Clean(in.path) != ".":
			a.skips.addWanted(in.path, "--exclude matches it")
		case in.isDir:
			err = a.walk(in, passedOver, func(name string, kind role) error {
				resolved := filepath.Join(in.resolved, name)
				if kind == manifest {
					files = append(files, inputFile{path: filepath.Join(in.path, name), resolved: resolved, found: true})
				} else {
					f.others[f.nameOf(resolved)] = kind
				}
				return nil
			})
		default:
			files = append(files, inputFile{path: in.path, resolved: in.resolved})
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// readInParallel uses every core, since opening a small file takes about as long as checking it.
func readInParallel(files []inputFile) {
	var readers sync.WaitGroup
	perReader := len(files)/runtime.GOMAXPROCS(0) + 1
	for share := range slices.Chunk(files, perReader) {
		readers.Go(func() {
			for i := range share {
				share[i].data, share[i].err = os.ReadFile(share[i].path)
			}
		})
	}
	readers.Wait()
}

// addInput adds a file to the folder, unless it is there.
func (a *app) addInput(f *folder, in inputFile) error {
	if _, err := filepath.Rel(f.root, in.resolved); err != nil {
		// On Windows no folder holds the files of two drives.
		return err
	}
	name := f.nameOf(in.resolved)
	if file, seen := f.files[name]; seen {
		if !in.found && isKustomization(in.path) {
			// A kustomization is edited only if the user names it. That counts even if its folder was named first.
			file.found = false
			f.files[name] = file
		}
		return nil
	}
	if in.err != nil {
		return in.err
	}
	file, err := decode(in.path, in.data)
	if err != nil && in.found && !mentions(in.data, "apiVersion") {
		a.skips.addAs(noResources, in.path, "it is not UTF-8, and holds no Kubernetes resource")
		f.others[name] = bystander
		return nil
	}
	file.found = in.found
	file.version = atomicdir.VersionOf(in.data)
	f.add(name, file)
	if a.keepsUndecodable {
		return nil
	}
	return err
}

// mentions looks for a word in any encoding that extends ASCII, and in UTF-16.
func mentions(data []byte, word string) bool {
	return bytes.Contains(bytes.ReplaceAll(data, []byte{0}, nil), []byte(word))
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
