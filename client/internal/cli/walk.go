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

	"github.com/krmd/krmd/client/internal/worktree"
	"github.com/krmd/krmd/service"
)

const ignoreFile = ".krmignore"

func (a *app) plainFlag(f *pflag.FlagSet) {
	underHeading(f, inputHeading, func() {
		f.BoolVar(&a.plain, "plain", false, "take any YAML or JSON, such as Helm values, and apply no rule of Kubernetes")
	})
}

// skipFlags adds the flags about the files that are passed over.
func (a *app) skipFlags(f *pflag.FlagSet) {
	underHeading(f, inputHeading, func() { a.addSkipFlags(f) })
}

func (a *app) addSkipFlags(f *pflag.FlagSet) {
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

// walker finds the files in a folder. Its names are relative to that folder, with forward slashes.
type walker struct {
	*app
	dir argument
	// passedOver holds the absolute paths that are no input, such as the pipeline file.
	passedOver []string
	// ignored holds the rules of each .krmignore so far. Its paths start at the top
	// of the repository, from where the folder is reached by way of prefix.
	ignored *gitignore.Matcher
	prefix  string
	// inGit holds the rules of Git for each folder on the way to the one that the walk is in, the outermost first.
	inGit []*worktree.Folder
	// templates is the name of the chart's templates folder that the walk entered last.
	templates string
}

// role is what a file in a folder is to a run.
type role int

const (
	// manifest is a file that may hold resources.
	manifest role = iota
	// bystander is any other regular file.
	bystander
	symlink
)

// walk visits the files under dir, but for those that are hidden, ignored or excluded.
func (a *app) walk(dir argument, passedOver []string, visit func(name string, kind role) error) error {
	inGit, err := worktree.Open(dir.resolved)
	if err != nil {
		return err
	}
	w := walker{app: a, dir: dir, passedOver: passedOver, ignored: gitignore.New(""), inGit: []*worktree.Folder{inGit}}
	if err := w.readRulesAbove(); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(dir.path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == "." {
			return w.enter(name)
		}
		unwanted, err := w.isUnwanted(name, entry.IsDir())
		switch {
		case err != nil:
			return err
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case unwanted:
			return nil
		case entry.IsDir():
			return w.enter(name)
		}
		if kind, hasRole := w.roleOf(name, entry); hasRole {
			return visit(filepath.FromSlash(name), kind)
		}
		return nil
	})
}

// readRulesAbove reads each .krmignore between the top of the git repository and the folder.
func (w *walker) readRulesAbove() error {
	folders, inRepository := foldersUpFrom(w.dir.resolved)
	if !inRepository {
		return nil
	}
	for _, dir := range slices.Backward(folders[1:]) {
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
	w.ignored.AddPatterns([]byte(strings.TrimPrefix(file.text, byteOrderMark)), scope)
	if faults := w.ignored.Errors(); len(faults) > 0 {
		return &fs.PathError{Path: file.path, Err: faults[0]}
	}
	return nil
}

func (w *walker) userPath(name string) string { return filepath.Join(w.dir.path, name) }

// enter reads the rules of a folder.
func (w *walker) enter(name string) error {
	if name != "." {
		depth := strings.Count(name, "/")
		inner, err := w.inGit[depth].Enter(path.Base(name))
		if err != nil {
			return err
		}
		w.inGit = append(w.inGit[:depth+1], inner)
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

// roleOf warns of a file that may hold resources and will not be read. A pipe, a socket or a device has no role.
func (w *walker) roleOf(name string, entry fs.DirEntry) (kind role, hasRole bool) {
	isLink := entry.Type()&fs.ModeSymlink != 0
	whySkipped, level := "", mayHoldResources
	switch {
	case isLink && isDir(w.userPath(name)):
		whySkipped = "it is a link to a folder"
	case !service.HasManifestExtension(name) && !isKustomization(name):
	case w.isInTemplates(name):
		whySkipped, level = "it is a template of a Helm chart", chartTemplate
	case !entry.Type().IsRegular():
		whySkipped = "it is a link, or no regular file"
	default:
		return manifest, true
	}
	hasRole = isLink || entry.Type().IsRegular()
	if whySkipped != "" && (!hasRole || !w.takesEveryFile) {
		w.skips.addAs(level, w.userPath(name), whySkipped)
	}
	if isLink {
		return symlink, true
	}
	return bystander, hasRole
}

// isHidden spares the files of variables that a kustomization's generators read, if the command takes every file.
func (w *walker) isHidden(name string, isDir bool) bool {
	base := path.Base(name)
	holdsVariables := !isDir && (path.Ext(base) == ".env" || strings.HasPrefix(base, ".env."))
	return strings.HasPrefix(base, ".") && (!holdsVariables || !w.takesEveryFile)
}

// isUnwanted reports whether the user expects a file or folder to be passed over, and so needs no warning.
func (w *walker) isUnwanted(name string, isDir bool) (bool, error) {
	if w.isHidden(name, isDir) || slices.Contains(w.passedOver, filepath.Join(w.dir.resolved, name)) {
		return true, nil
	}
	cause, err := w.ruleAgainst(name, isDir)
	if cause != "" && (isDir || service.HasManifestExtension(name)) {
		w.skips.addWanted(w.userPath(name), cause)
	}
	return cause != "", err
}

// ruleAgainst says which rule passes over a file or folder, and returns "" if none does.
func (w *walker) ruleAgainst(name string, isDir bool) (string, error) {
	switch {
	case w.isExcluded(w.userPath(name), name):
		return "--exclude matches it", nil
	case w.ignored.MatchPath(path.Join(w.prefix, name), isDir):
		return ignoreFile + " lists it", nil
	}
	standing, err := w.inGit[strings.Count(name, "/")].Standing(path.Base(name), isDir)
	switch standing {
	case worktree.Ignored:
		return "Git ignores it", nil
	case worktree.Submodule:
		return "it is a submodule, or another repository", nil
	}
	return "", err
}
