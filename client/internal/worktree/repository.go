package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// repository is one working tree.
type repository struct {
	top string
	// gitDir holds the index, and commonDir what all the working trees of a clone share.
	gitDir, commonDir string
	// excludeFiles hold rules for the whole tree, in the order of rising precedence.
	excludeFiles             []string
	ignoresCase, precomposes bool
	tracked                  func() (trackedFiles, error)
}

func openRepository(top string) (*repository, error) {
	r := &repository{top: top}
	if err := r.findGitDirs(); err != nil {
		return nil, err
	}
	settings, err := r.readConfig()
	if err != nil {
		return nil, err
	}
	r.ignoresCase = settings.isOn("core.ignorecase")
	r.precomposes = runtime.GOOS == "darwin" && settings.isOn("core.precomposeunicode")
	personal := inConfigHome("ignore")
	if file, isSet := settings["core.excludesfile"]; isSet {
		personal = resolve(top, expandHome(file))
	}
	r.excludeFiles = []string{personal, filepath.Join(r.commonDir, "info", "exclude")}
	r.tracked = sync.OnceValues(func() (trackedFiles, error) { return r.readTracked(settings["extensions.objectformat"]) })
	return r, nil
}

// findGitDirs follows the .git file of a submodule or of a linked working tree.
func (r *repository) findGitDirs() error {
	r.gitDir = filepath.Join(r.top, ".git")
	if info, err := os.Stat(r.gitDir); err == nil && info.Mode().IsRegular() {
		text, err := readSetting(r.gitDir)
		if err != nil {
			return err
		}
		if dir, isPointer := strings.CutPrefix(strings.TrimSpace(text), "gitdir: "); isPointer {
			r.gitDir = resolve(r.top, dir)
		}
	}
	common, err := readSetting(filepath.Join(r.gitDir, "commondir"))
	r.commonDir = cmp.Or(resolve(r.gitDir, strings.TrimSpace(common)), r.gitDir)
	return err
}

// spell returns a name or a pattern in the form in which this repository compares them.
func (r *repository) spell(text string) string {
	if r.precomposes {
		text = norm.NFC.String(text)
	}
	if r.ignoresCase {
		return lowerASCII(text)
	}
	return text
}

// lowerASCII folds only the letters that Git does, and keeps bytes that are not UTF-8.
func lowerASCII(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// trackedFiles are the names in the index, sorted. A submodule is there as a file is.
type trackedFiles []string

// holds reports whether a file is tracked, or a folder has a tracked file below it.
func (t trackedFiles) holds(name string, isDir bool) bool {
	if !isDir {
		_, found := slices.BinarySearch(t, name)
		return found
	}
	next, _ := slices.BinarySearch(t, name+"/")
	return next < len(t) && strings.HasPrefix(t[next], name+"/")
}

func (r *repository) readTracked(objectFormat string) (trackedFiles, error) {
	// A new repository has no index. But one whose own folder is out of reach may track anything.
	_, err := os.Stat(r.gitDir)
	var names []string
	if err == nil {
		names, err = readIndex(r.gitDir, objectFormat)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell which files Git tracks in %s (%s); repair the repository, or name the files one by one", r.top, err.Error())
	}
	for i, name := range names {
		names[i] = r.spell(name)
	}
	slices.Sort(names)
	return names, nil
}

// readSetting returns no text for a file that is missing or closed to this user, since Git goes on without it too.
func readSetting(path string) (string, error) {
	text, err := os.ReadFile(path) //nolint:gosec // Git's settings name the file.
	if isMissing(err) || errors.Is(err, fs.ErrPermission) {
		return "", nil
	}
	return string(text), err
}

// resolve returns path if it is absolute, and otherwise its place in dir. An empty path names nothing, and stays empty.
func resolve(dir, path string) string {
	if path == "" {
		return ""
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
