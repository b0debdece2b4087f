package cli

import (
	"path/filepath"
	"slices"
)

// labelsInDiff names files so that git apply and patch take them. Both refuse a path that is absolute, goes up,
// or leads through a link. If the names cannot start from the working folder, a note says where they do.
func (a *app) labelsInDiff(changes []change) []string {
	labels, places := make([]string, len(changes)), make([]string, len(changes))
	for i, c := range changes {
		labels[i] = filepath.ToSlash(c.path)
		if c.added || exists(c.path) && !isPipe(c.path) {
			places[i] = realPathOfNew(c.path)
		}
	}
	here, err := realPath(".")
	if err != nil || slices.Contains(places, "") {
		return labels
	}
	base := baseOfDiff(here, places)
	for i, place := range places {
		if relative, inside := within(base, place); inside {
			labels[i] = filepath.ToSlash(relative)
		}
	}
	if base != here {
		a.note("the diff names its files from %s; apply it there", base)
	}
	return labels
}

// realPathOfNew is realPath for a file that need not exist yet. It returns "" if there is none.
func realPathOfNew(path string) string {
	missing := ""
	for !exists(path) && path != filepath.Dir(path) {
		path, missing = filepath.Dir(path), filepath.Join(filepath.Base(path), missing)
	}
	resolved, err := realPath(path)
	if err != nil {
		return ""
	}
	return filepath.Join(resolved, missing)
}

// baseOfDiff returns the working folder if it holds all the files. Otherwise it goes up from the files,
// to the first folder that holds the working folder too, or is the top of their Git repository.
func baseOfDiff(here string, places []string) string {
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(places, func(place string) bool {
			_, inside := within(dir, place)
			return !inside
		})
	}
	if holdsAll(here) {
		return here
	}
	for dir := filepath.Dir(places[0]); ; dir = filepath.Dir(dir) {
		_, holdsHere := within(dir, here)
		if dir == filepath.Dir(dir) || (holdsHere || exists(filepath.Join(dir, ".git"))) && holdsAll(dir) {
			return dir
		}
	}
}
