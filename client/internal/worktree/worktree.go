// Package worktree says which files of a folder Git ignores, and which folders belong to another repository.
//
// It reads Git's own files, as gitignore(5), git-config(1) and gitformat-index(5) describe them. So it
// gives the same answers where the git program is not installed, and runs nothing that a repository configures.
package worktree

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/git-pkgs/gitignore"
)

// Standing is what Git makes of a file or a folder.
type Standing int

const (
	// Included is what Git tracks or would add, and all that lies in no repository.
	Included Standing = iota
	// Ignored is what a rule matches, unless it is tracked or holds a tracked file.
	Ignored
	// Submodule is a repository inside another, whether the outer one lists it or not.
	Submodule
)

// Folder is a folder with the rules that hold in it.
type Folder struct {
	path string
	// repo is nil outside a repository.
	repo *repository
	// name is the folder's path in the repository, with forward slashes. It is empty at the top.
	name string
	// rules are in the order of rising precedence, and matcher holds them all.
	rules   []ruleFile
	matcher *gitignore.Matcher
}

// ruleFile is a text of patterns, and the name of the folder that they are relative to.
type ruleFile struct{ text, scope string }

// Open returns the folder at an absolute path that is free of links. A folder that Git ignores is
// taken as one outside any repository, since whoever names it means all that it holds.
func Open(dir string) (*Folder, error) { return new(Locator).open(dir) }

// Locator finds the repositories of files, and reads the rules of each folder once. Its zero value is ready for use.
type Locator struct{ folders map[string]*Folder }

// Repository returns the top of the repository that would commit a file, or "" if none would.
// The path is absolute and free of links, and need not exist.
func (l *Locator) Repository(file string) (string, error) {
	f, err := l.open(filepath.Dir(file))
	if err != nil || f.repo == nil {
		return "", err
	}
	standing, err := f.Standing(filepath.Base(file), false)
	if err != nil || standing == Ignored {
		return "", err
	}
	return f.repo.top, nil
}

// RepositoryOfFolder is Repository for a folder.
func (l *Locator) RepositoryOfFolder(dir string) (string, error) {
	f, err := l.open(dir)
	if err != nil || f.repo == nil {
		return "", err
	}
	return f.repo.top, nil
}

func (l *Locator) open(dir string) (*Folder, error) {
	if f, isKnown := l.folders[dir]; isKnown {
		return f, nil
	}
	f, err := l.descendTo(dir)
	if err != nil {
		return nil, err
	}
	if l.folders == nil {
		l.folders = map[string]*Folder{}
	}
	l.folders[dir] = f
	return f, nil
}

// descendTo goes from the top of the nearest repository down to dir.
func (l *Locator) descendTo(dir string) (*Folder, error) {
	if isTop(dir) {
		return openTop(dir)
	}
	if dir == filepath.Dir(dir) {
		return &Folder{path: dir}, nil
	}
	parent, err := l.open(filepath.Dir(dir))
	if err != nil {
		return nil, err
	}
	standing, err := parent.Standing(filepath.Base(dir), true)
	if err != nil || standing == Ignored {
		return &Folder{path: dir}, err
	}
	return parent.Enter(filepath.Base(dir))
}

func isTop(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func openTop(dir string) (*Folder, error) {
	repo, err := openRepository(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{path: dir, repo: repo, matcher: gitignore.New("")}
	for _, file := range repo.excludeFiles {
		text, err := readSetting(file)
		if err != nil {
			return nil, err
		}
		f.addRules(text)
	}
	return f, f.readGitignore()
}

// Enter returns a folder that lies directly in this one.
func (f *Folder) Enter(child string) (*Folder, error) {
	inner := *f
	inner.path = filepath.Join(f.path, child)
	if f.repo == nil {
		if isTop(inner.path) {
			return openTop(inner.path)
		}
		return &inner, nil
	}
	inner.name = path.Join(f.name, f.repo.spell(child))
	return &inner, inner.readGitignore()
}

// Standing judges a file or folder that lies directly in this one.
func (f *Folder) Standing(child string, isDir bool) (Standing, error) {
	if f.repo == nil {
		return Included, nil
	}
	if child == ".git" {
		return Ignored, nil
	}
	name := path.Join(f.name, f.repo.spell(child))
	matched := f.matcher.MatchPath(name, isDir)
	nested := isDir && isTop(filepath.Join(f.path, child))
	if !matched && !nested {
		return Included, nil
	}
	// The index is read only now, so a folder in which no rule matches does not pay for it.
	tracked, err := f.repo.tracked()
	switch {
	case err != nil:
		return Included, err
	case tracked.holds(name, isDir):
		return Included, nil
	case matched:
		return Ignored, nil
	}
	return Submodule, nil
}

func (f *Folder) readGitignore() error {
	file := filepath.Join(f.path, ".gitignore")
	info, err := os.Lstat(file)
	if isMissing(err) {
		return nil
	}
	// Git follows no link here.
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	text, err := os.ReadFile(file) //nolint:gosec // The user names the folder.
	f.addRules(string(text))
	return err
}

// addRules builds a matcher of the folder's own, so that a path is not tried on the rules of unrelated
// folders. As in Git, a malformed pattern matches nothing.
func (f *Folder) addRules(text string) {
	f.rules = append(slices.Clip(f.rules), ruleFile{text: f.repo.spell(text), scope: f.name})
	f.matcher = gitignore.New("")
	for _, rules := range f.rules {
		f.matcher.AddPatterns([]byte(rules.text), rules.scope)
	}
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}
