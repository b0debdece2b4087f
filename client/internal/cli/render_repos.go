package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// modelRoot is where OSM keeps its clones. The paths in a model, and in the engine's answer, begin with it.
const modelRoot = "/repos"

var (
	errOutsideRepos   = errors.New("the model names this folder, which is not below " + modelRoot + "; --repos says where that is on this machine")
	errLinkOutside    = errors.New("a link on the way to it leads outside --repos")
	errClearsLink     = errors.New("it is to be cleared, but is a link or a file and not a folder")
	errClearsInput    = errors.New("it is to be cleared, but holds the model, its variables, its secrets or its templates")
	errClearsGit      = errors.New("it is in a folder that is to be cleared, and holds a repository's history")
	errLinkedTemplate = errors.New("it is among the templates, but is a link or no regular file; put a copy in its place")
	errNotRegular     = errors.New("it is to be written, but is a link, a folder or some other thing that is no regular file")
)

// repositories is the locked folder that stands for modelRoot. Its methods take paths as the model has them.
type repositories struct {
	*folder
	// given is the root as the user named it.
	given string
	// cleared holds the folders that the run clears.
	cleared []string
}

// snapshot holds what a run would replace or remove, by its path in the model.
type snapshot map[string]oldFile

type oldFile struct {
	data []byte
	// irregular is set for a link or the like, which has no data.
	irregular bool
}

func nameInRepos(name string) string { return strings.TrimPrefix(name, modelRoot+"/") }

// shown returns how the user would name a path of the model.
func (r *repositories) shown(name string) string { return filepath.Join(r.given, nameInRepos(name)) }

func (r *repositories) refusal(name string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &fs.PathError{Path: r.shown(name), Err: err}
}

// openRepos locks the root. The caller releases the lock.
func (a *app) openRepos(ctx context.Context, root string, locations *krmdv1.RenderAppResponse) (*repositories, error) {
	var names []string
	for _, folder := range slices.Concat(locations.GetSources(), locations.GetTargets()) {
		if !strings.HasPrefix(folder, modelRoot+"/") {
			return nil, &fs.PathError{Path: folder, Err: errOutsideRepos}
		}
		names = append(names, filepath.FromSlash(nameInRepos(folder)))
	}
	if !isDir(root) {
		return nil, errors.New("there is no folder " + root + "; give --repos the folder that holds the repositories")
	}
	resolved, err := realPath(root)
	if err != nil {
		return nil, err
	}
	r := &repositories{folder: &folder{root: resolved}, given: root, cleared: locations.GetCleared()}
	return r, r.lock(ctx, a, resolved, names)
}

// resolve returns the place of a path on this machine, free of links. It need not exist, but must lie inside the root.
func (r *repositories) resolve(name string) (string, error) {
	existing, missing := filepath.Join(r.root, nameInRepos(name)), ""
	for !exists(existing) {
		existing, missing = filepath.Dir(existing), filepath.Join(filepath.Base(existing), missing)
	}
	resolved, err := realPath(existing)
	if err != nil {
		return "", r.refusal(name, err)
	}
	if _, inside := within(r.root, resolved); !inside {
		return "", r.refusal(name, errLinkOutside)
	}
	return filepath.Join(resolved, missing), nil
}

// walk visits all that is below a folder, if it exists. It follows no link there.
func (r *repositories) walk(folder string, visit func(name, onDisk string, entry fs.DirEntry) error) error {
	dir, err := r.resolve(folder)
	if err != nil || !isDir(dir) {
		return err
	}
	return filepath.WalkDir(dir, func(onDisk string, entry fs.DirEntry, err error) error {
		relative, _ := within(dir, onDisk)
		name := path.Join(folder, filepath.ToSlash(relative))
		if err != nil {
			return r.refusal(name, err)
		}
		if onDisk == dir {
			return nil
		}
		return visit(name, onDisk, entry)
	})
}

// noText stands in a request for a file that is none of text, so that the engine can warn of it.
const noText = "\x00"

// readTemplates returns the files under the sources. A hidden one goes without its text.
func (r *repositories) readTemplates(sources []string) (map[string]string, error) {
	files := map[string]string{}
	read := func(name, onDisk string, entry fs.DirEntry) error {
		hidden, isManifest := strings.HasPrefix(entry.Name(), "."), service.HasManifestExtension(name)
		switch {
		case hidden && entry.IsDir():
			files[name] = noText
			return fs.SkipDir
		case entry.IsDir():
			return nil
		case hidden, !isManifest && !entry.Type().IsRegular():
			files[name] = noText
			return nil
		case !entry.Type().IsRegular():
			// Without it the App would lack resources, which Flux would then delete.
			return r.refusal(name, errLinkedTemplate)
		}
		data, err := os.ReadFile(onDisk) //nolint:gosec // It lies in a folder that the model names.
		if err != nil {
			return r.refusal(name, err)
		}
		if !isManifest && !utf8.Valid(data) {
			files[name] = noText
			return nil
		}
		file, err := decode(r.shown(name), data)
		files[name] = file.text
		return err
	}
	for _, source := range sources {
		if err := r.walk(source, read); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// addPresentOutput adds the manifests that the targets hold now, so that the engine can keep their Secrets.
func (r *repositories) addPresentOutput(files map[string]string, targets []string) error {
	read := func(name, onDisk string, entry fs.DirEntry) error {
		if _, isTemplate := files[name]; isTemplate || !entry.Type().IsRegular() || !service.HasManifestExtension(name) {
			return nil
		}
		data, err := os.ReadFile(onDisk) //nolint:gosec // It lies in a folder that the model names.
		if err != nil {
			return r.refusal(name, err)
		}
		// What is no text holds no Secret that Flux could read, and must not keep the App from being updated.
		if file, err := decode(name, data); err == nil {
			files[name] = file.text
		}
		return nil
	}
	for _, target := range targets {
		if err := r.walk(target, read); err != nil {
			return err
		}
	}
	return nil
}

// readCleared returns what the folders to be cleared hold. It refuses one that holds a source, or one of the run's other inputs.
func (r *repositories) readCleared(locations *krmdv1.RenderAppResponse, inputs ...string) (snapshot, error) {
	needed := realPaths(inputs)
	for _, source := range locations.GetSources() {
		resolved, err := r.resolve(source)
		if err != nil {
			return nil, err
		}
		needed = append(needed, resolved)
	}
	before := snapshot{}
	for _, folder := range r.cleared {
		if err := r.checkClearable(folder, needed); err != nil {
			return nil, err
		}
		err := r.walk(folder, func(name, onDisk string, entry fs.DirEntry) error {
			switch {
			case entry.Name() == ".git":
				return r.refusal(name, errClearsGit)
			case entry.IsDir():
				return nil
			case !entry.Type().IsRegular():
				before[name] = oldFile{irregular: true}
				return nil
			}
			return r.readInto(before, name, onDisk)
		})
		if err != nil {
			return nil, err
		}
	}
	return before, nil
}

func (r *repositories) checkClearable(folder string, needed []string) error {
	dir, err := r.resolve(folder)
	if err != nil {
		return err
	}
	info, err := os.Lstat(filepath.Join(r.root, nameInRepos(folder)))
	if err == nil && !info.IsDir() {
		return r.refusal(folder, errClearsLink)
	}
	for _, input := range needed {
		if _, inside := within(dir, input); inside {
			return r.refusal(folder, errClearsInput)
		}
	}
	return nil
}

// readOverwritten adds the files that are to be written, and lie in no cleared folder.
func (r *repositories) readOverwritten(response *krmdv1.RenderAppResponse, before snapshot) error {
	for _, name := range slices.Sorted(maps.Keys(response.GetFiles())) {
		if r.isCleared(name) {
			continue
		}
		dir, err := r.resolve(path.Dir(name))
		if err != nil {
			return err
		}
		onDisk := filepath.Join(dir, path.Base(name))
		info, err := os.Lstat(onDisk)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return r.refusal(name, err)
		case !info.Mode().IsRegular():
			return r.refusal(name, errNotRegular)
		}
		if err := r.readInto(before, name, onDisk); err != nil {
			return err
		}
	}
	return nil
}

func (r *repositories) isCleared(name string) bool {
	for ; name != path.Dir(name); name = path.Dir(name) {
		if _, found := slices.BinarySearch(r.cleared, name); found {
			return true
		}
	}
	return false
}

func (r *repositories) readInto(before snapshot, name, onDisk string) error {
	data, err := os.ReadFile(onDisk) //nolint:gosec // It lies in a folder that the model names.
	if err != nil {
		return r.refusal(name, err)
	}
	before[name] = oldFile{data: data}
	return nil
}
