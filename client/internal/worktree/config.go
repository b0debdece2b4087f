package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// config holds the last value of each of Git's settings, by a key such as core.excludesfile.
type config map[string]string

func (c config) isOn(key string) bool { return isTrue(c[key]) }

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// readConfig reads the settings of the system, the user, the repository and the environment, in that order.
func (r *repository) readConfig() (config, error) {
	var files []string
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL"); isSet {
		files = append(files, global)
	} else {
		files = append(files, inConfigHome("config"), expandHome("~/.gitconfig"))
	}
	files = append(files, filepath.Join(r.commonDir, "config"), filepath.Join(r.gitDir, "config.worktree"))
	settings := config{}
	for _, file := range files {
		if err := r.readConfigFile(settings, file, 0); err != nil {
			return nil, err
		}
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		key, isSet := os.LookupEnv(fmt.Sprint("GIT_CONFIG_KEY_", i))
		if !isSet {
			break
		}
		settings[strings.ToLower(key)] = os.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))
	}
	return settings, nil
}

func (r *repository) readConfigFile(settings config, file string, depth int) error {
	const deepestInclude = 10
	if depth > deepestInclude {
		return &fs.PathError{Op: "read", Path: file, Err: errors.New("these settings of Git include themselves; remove the include")}
	}
	text, err := readSetting(file)
	if err != nil {
		return err
	}
	for _, s := range parseConfig(text) {
		isInclude := s.section == "include" || s.section == "includeif" && r.meets(s.subsection, file)
		if isInclude && s.name == "path" {
			if err := r.readConfigFile(settings, resolve(filepath.Dir(file), expandHome(s.value)), depth+1); err != nil {
				return err
			}
		} else if s.subsection == "" {
			settings[s.section+"."+s.name] = s.value
		}
	}
	return nil
}

// meets judges the condition of an includeIf in a file of settings.
func (r *repository) meets(condition, file string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "onbranch":
		head, _ := readSetting(filepath.Join(r.gitDir, "HEAD"))
		branch, isBranch := strings.CutPrefix(strings.TrimSpace(head), "ref: refs/heads/")
		return isBranch && doublestar.MatchUnvalidated(pattern, branch)
	case "gitdir":
		return doublestar.MatchUnvalidated(gitDirPattern(pattern, file), filepath.ToSlash(r.gitDir))
	case "gitdir/i":
		return doublestar.MatchUnvalidated(lowerASCII(gitDirPattern(pattern, file)), lowerASCII(filepath.ToSlash(r.gitDir)))
	case "hasconfig":
		own, _ := readSetting(filepath.Join(r.commonDir, "config"))
		return slices.ContainsFunc(parseConfig(own), func(s setting) bool {
			return s.section == "remote" && s.name == "url" && doublestar.MatchUnvalidated(pattern, "remote.*.url:"+s.value)
		})
	}
	return false
}

func gitDirPattern(pattern, file string) string {
	pattern = expandHome(pattern)
	switch {
	case strings.HasPrefix(pattern, "./"):
		return filepath.ToSlash(filepath.Join(filepath.Dir(file), pattern))
	case filepath.IsAbs(pattern):
		return filepath.ToSlash(pattern)
	}
	return "**/" + pattern
}

// expandHome replaces a leading ~/. It returns "" if there is no home.
func expandHome(path string) string {
	rest, inHome := strings.CutPrefix(path, "~/")
	if !inHome {
		return path
	}
	// Git prefers HOME even on Windows.
	home, _ := os.UserHomeDir()
	home, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("HOME"), home))
	if err != nil || !filepath.IsAbs(home) {
		return ""
	}
	return filepath.Join(home, rest)
}

func inConfigHome(name string) string {
	if dir := os.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	return expandHome("~/.config/git/" + name)
}
