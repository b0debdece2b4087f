// Package diff writes unified diffs of files, with the values of Secrets masked.
//
// It compares the real texts, so that a changed Secret shows as changed, and
// prints the lines of the masked ones.
package diff

import (
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/mask"
)

// File is the two versions of a file of YAML or JSON.
type File struct {
	Name          string
	Before, After string
	// Added and Removed say that the file does not exist before, or after.
	Added, Removed bool
}

func (f File) isUnchanged() bool { return f.Before == f.After }

// Unified returns one diff of all the files that differ, in the form that `git apply -p0` takes.
// The other files serve only to recognise the values that were copied from their Secrets.
func Unified(b *budget.Budget, all []File) (string, error) {
	files := slices.DeleteFunc(slices.Clone(all), File.isUnchanged)
	if len(files) == 0 {
		return "", nil
	}

	// An edit can carry a value from one file to another, so all the earlier versions are read first.
	masker := mask.New(b)
	for _, f := range all {
		if !f.isUnchanged() {
			continue
		}
		if err := masker.Unchanged(f.Before); err != nil {
			return "", fault.InFile(err, f.Name)
		}
	}
	maskedBefore := make([]string, len(files))
	for i, f := range files {
		var err error
		maskedBefore[i], err = masker.Before(f.Before)
		if err != nil {
			return "", fault.InFile(err, f.Name)
		}
	}

	out := printer{budget: b}
	memory := lineMemory{budget: b}
	for i, f := range files {
		maskedAfter, err := masker.After(f.After)
		if err != nil {
			return "", fault.InFile(err, f.Name)
		}
		if err := memory.reserveFor(f); err != nil {
			return "", err
		}
		before, after := newVersion(f.Before, maskedBefore[i]), newVersion(f.After, maskedAfter)
		changes, err := compare(b, before.lines, after.lines)
		if err != nil {
			return "", err
		}
		if err := out.file(f, before, after, changes); err != nil {
			return "", err
		}
	}
	return out.text.String(), nil
}

// version is the lines of a text, each with its line break, and what is shown for each.
type version struct{ lines, shown []string }

func newVersion(text, masked string) version {
	lines := splitLines(text)
	if masked == text {
		return version{lines: lines, shown: lines}
	}
	return version{lines: lines, shown: splitLines(masked)}
}

func (v version) isMasked(line int) bool { return v.shown[line] != v.lines[line] }

func splitLines(text string) []string {
	return slices.AppendSeq(make([]string, 0, countLines(text)), strings.Lines(text))
}

// countLines is one too high for a text that ends in a line break.
func countLines(text string) int { return strings.Count(text, "\n") + 1 }

// lineMemory reserves for the file with the most lines, since files are compared in turn.
type lineMemory struct {
	budget   *budget.Budget
	reserved int
}

func (m *lineMemory) reserveFor(f File) error {
	const bytesPerLine = 160
	needed := bytesPerLine * (countLines(f.Before) + countLines(f.After))
	if needed <= m.reserved {
		return nil
	}
	more := needed - m.reserved
	m.reserved = needed
	return m.budget.Reserve(more)
}
