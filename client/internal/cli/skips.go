package cli

import (
	"fmt"
	"slices"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// skippedFileCode is the code of the findings that a summary stands for.
const skippedFileCode = "SKIPPED_FILE"

// skips are the files that were passed over, by krmctl or by the service.
type skips struct {
	showAll bool
	files   []skip
	// unlisted is whether some were left out of files.
	unlisted bool
}

type skip struct{ path, cause string }

func (s *skips) add(path, cause string) { s.files = append(s.files, skip{path, cause}) }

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

// addAnswered adds the files of a folder that the service passed over.
func (s *skips) addAnswered(files *folder, skipped []*krmdv1.SkippedFile) {
	for _, file := range skipped {
		s.add(files.pathOf(file.GetName()), file.GetCause())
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

// warnOfSkips tells of the files that were passed over since it was last called.
func (a *app) warnOfSkips() {
	a.warn(a.skips.warnings())
	a.skips.files = nil
}
