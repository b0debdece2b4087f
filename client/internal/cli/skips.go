package cli

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// skippedFileCode is the code of the findings that a summary stands for.
const skippedFileCode = "SKIPPED_FILE"

// surprise is how likely it is that the user expected a skipped file to be read.
type surprise int

const (
	// noResources is that of a file such as Helm values, which most repositories have.
	noResources surprise = iota
	// chartTemplate is that of a file whose resources only Helm can render.
	chartTemplate
	// mayHoldResources is that of a file which the command may have been meant for.
	mayHoldResources
)

// skips are the files that were passed over, by krmctl or by the service.
type skips struct {
	showAll bool
	files   []skip
	// unlisted is whether some were left out of files.
	unlisted bool
	// untold counts those that drew no warning.
	untold int
}

type skip struct {
	path, cause string
	surprise    surprise
}

// add adds a file that the user may well miss.
func (s *skips) add(path, cause string) { s.addAs(mayHoldResources, path, cause) }

func (s *skips) addAs(level surprise, path, cause string) {
	s.files = append(s.files, skip{path, cause, level})
}

// addWanted adds what the user asked to have passed over. It is left out of the summary.
func (s *skips) addWanted(path, cause string) {
	if s.showAll {
		s.add(path, cause)
	} else {
		s.unlisted = true
	}
}

// hint ends a message about files that are missing, if a rule may be the reason.
func (s *skips) hint() string {
	if !s.unlisted {
		return ""
	}
	return "; --show-skipped names what is ignored or excluded"
}

// resourceHeader matches the kind of a document or of a list's element in YAML, or an apiVersion in JSON.
// A Chart.yaml has an apiVersion too, and Helm values have kinds further down.
var resourceHeader = regexp.MustCompile(`(?m)^\x{feff}?(?:- )?["']?kind["']?\s*:|^- apiVersion:|"apiVersion"\s*:`)

// addAnswered adds the files of a folder that the service passed over.
func (s *skips) addAnswered(files *folder, skipped ...*krmdv1.SkippedFile) {
	for _, file := range skipped {
		level := noResources
		if resourceHeader.MatchString(files.files[file.GetName()].text) {
			level = mayHoldResources
		}
		s.addAs(level, files.pathOf(file.GetName()), file.GetCause())
	}
}

// warnings returns a line for each file if there are few or all are wanted, and else one line for all.
func (s *skips) warnings() []string {
	const mostToList = 2
	if len(s.files) > mostToList && !s.showAll {
		return []string{fmt.Sprintf("%d files were skipped, such as %s; --show-skipped names each, and says why", len(s.files), s.files[0].path)}
	}
	slices.SortFunc(s.files, func(a, b skip) int { return strings.Compare(a.path, b.path) })
	lines := make([]string, len(s.files))
	for i, file := range s.files {
		lines[i] = file.path + " was skipped: " + file.cause
	}
	return lines
}

// warnOfSkips tells of the files that were passed over since it was last called, if they may hold resources.
func (a *app) warnOfSkips() { a.warnOfSkipsFrom(mayHoldResources) }

// warnOfSkipsFrom is warnOfSkips for the files that are at least so surprising. With --plain any file could have been meant.
func (a *app) warnOfSkipsFrom(least surprise) {
	s := &a.skips
	count := len(s.files)
	if !s.showAll {
		s.files = slices.DeleteFunc(s.files, func(file skip) bool {
			return file.surprise < least && (!a.plain || file.surprise == chartTemplate)
		})
	}
	s.untold += count - len(s.files)
	a.warn(s.warnings())
	s.files = nil
}
