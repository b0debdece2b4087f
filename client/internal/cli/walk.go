package cli

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/git-pkgs/gitignore"
	"github.com/spf13/pflag"
)

const ignoreFile = ".krmignore"

// inputFlags adds the flags of a command that reads files and folders.
func (a *app) inputFlags(f *pflag.FlagSet) {
	f.BoolVar(&a.plain, "plain", false, "take any YAML or JSON, such as Helm values, and apply no rule of Kubernetes")
	f.Func("exclude", "pass over the files and folders that this `glob` matches, such as 'tests/**' or '*.json'", func(glob string) error {
		glob = strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(glob), "./"), "/")
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return errors.New(`it is empty or no glob; close each [ and {`)
		}
		a.excluded = append(a.excluded, glob)
		return nil
	})
	f.BoolVar(&a.skips.showAll, "show-skipped", false, "name each file that is passed over, and say why")
}

// isExcluded reports whether --exclude matches a file or folder: by its own name, by
// its path as the user would write it, or by its name within the folder that the user gave.
func (a *app) isExcluded(userPath, name string) bool {
	spellings := []string{filepath.Base(userPath), filepath.ToSlash(filepath.Clean(userPath)), name}
	for _, glob := range a.excluded {
		if slices.ContainsFunc(spellings, func(spelling string) bool { return doublestar.MatchUnvalidated(glob, spelling) }) {
			return true
		}
	}
	return false
}

// walker finds the manifests in a folder. Its names are relative to that folder, with forward slashes.
type walker struct {
	*app
	dir argument
	// passedOver holds the absolute paths that are no input, such as the pipeline file.
	passedOver []string
	// ignored holds the rules of each .krmignore so far. Its paths start at the top
	// of the repository, from where the folder is reached by way of prefix.
	ignored *gitignore.Matcher
	prefix  string
	// templates is the name of the chart's templates folder that the walk entered last.
	templates string
}

// walk visits the manifests under dir.
func (a *app) walk(dir argument, passedOver []string, visit func(name string) error) error {
	w := walker{app: a, dir: dir, passedOver: passedOver, ignored: gitignore.New("")}
	if err := w.readRulesAbove(); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(dir.path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return w.enter(name)
		case w.takes(name, entry):
			return visit(filepath.FromSlash(name))
		}
		return nil
	})
}

// readRulesAbove reads each .krmignore between the top of the git repository and the folder.
func (w *walker) readRulesAbove() error {
	var above []string
	for dir := w.dir.resolved; !exists(filepath.Join(dir, ".git")); {
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
		above = append(above, dir)
	}
	for _, dir := range slices.Backward(above) {
		if err := w.readRules(dir, w.prefix); err != nil {
			return err
		}
		below, _ := within(dir, w.dir.resolved)
		next, _, _ := strings.Cut(filepath.ToSlash(below), "/")
		w.prefix = path.Join(w.prefix, next)
	}
	if w.ignored.MatchPath(w.prefix, true) {
		// The user named this folder, which outweighs a rule that passes over all of it.
		w.ignored = gitignore.New("")
	}
	return nil
}

// readRules reads the .krmignore in dir, if there is one. scope is the folder's path among the rules.
func (w *walker) readRules(dir, scope string) error {
	file, err := readSource(filepath.Join(dir, ignoreFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if scope == "." {
		scope = ""
	}
	w.ignored.AddPatterns([]byte(strings.TrimPrefix(file.text, "\ufeff")), scope)
	if faults := w.ignored.Errors(); len(faults) > 0 {
		return &fs.PathError{Path: file.path, Err: faults[0]}
	}
	return nil
}

func (w *walker) userPath(name string) string { return filepath.Join(w.dir.path, name) }

// enter returns fs.SkipDir for a folder that is passed over.
func (w *walker) enter(name string) error {
	if name != "." && w.isUnwanted(name, true) {
		return fs.SkipDir
	}
	// The files in it are still visited, so that they can be counted.
	isTemplates := path.Base(name) == "templates" && exists(filepath.Join(w.userPath(path.Dir(name)), "Chart.yaml"))
	if isTemplates && !w.isInTemplates(name) {
		w.templates = name
	}
	return w.readRules(w.userPath(name), path.Join(w.prefix, name))
}

func (w *walker) isInTemplates(name string) bool {
	return w.templates != "" && strings.HasPrefix(name, w.templates+"/")
}

func (w *walker) takes(name string, entry fs.DirEntry) bool {
	switch {
	case !hasManifestExtension(name) || w.isUnwanted(name, false):
	case w.isInTemplates(name):
		w.skips.add(w.userPath(name), "it is a template of a Helm chart")
	case !entry.Type().IsRegular():
		w.skips.add(w.userPath(name), "it is a link, or no regular file")
	default:
		return true
	}
	return false
}

// isUnwanted reports whether the user expects a file or folder to be passed over, and so needs no warning.
func (w *walker) isUnwanted(name string, isDir bool) bool {
	switch {
	case strings.HasPrefix(path.Base(name), "."), slices.Contains(w.passedOver, filepath.Join(w.dir.resolved, name)):
	case w.isExcluded(w.userPath(name), name):
		w.skips.addWanted(w.userPath(name), "--exclude matches it")
	case w.ignored.MatchPath(path.Join(w.prefix, name), isDir):
		w.skips.addWanted(w.userPath(name), ignoreFile+" lists it")
	default:
		return false
	}
	return true
}
