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
	"github.com/krmd/krmd/service/internal/secrets/mask"
	"github.com/krmd/krmd/service/internal/yaml/pair"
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
// So do the texts of meanwhile, which hold Secrets that existed between the two versions.
func Unified(b *budget.Budget, all []File, meanwhile ...string) (string, error) {
	files := slices.DeleteFunc(slices.Clone(all), File.isUnchanged)
	if len(files) == 0 {
		return "", nil
	}

	masker := mask.New(b)
	maskedBefore, err := study(masker, all, meanwhile)
	if err != nil {
		return "", err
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
		changes, err := pair.Sequence(b, before.lines, after.lines)
		if err != nil {
			return "", err
		}
		if err := after.maskAdded(masker, changes); err != nil {
			return "", err
		}
		if err := out.file(f, before, after, changes); err != nil {
			return "", err
		}
	}
	return out.text.String(), nil
}

// study shows the masker every text before any is printed, since an edit can carry a value from one to another.
// It returns the masked earlier version of each file that differs.
func study(masker *mask.Masker, all []File, meanwhile []string) (maskedBefore []string, _ error) {
	for _, f := range all {
		if f.isUnchanged() {
			if err := masker.Unchanged(f.Before); err != nil {
				return nil, fault.InFile(err, f.Name)
			}
			continue
		}
		masked, err := masker.Before(f.Before)
		if err != nil {
			return nil, fault.InFile(err, f.Name)
		}
		maskedBefore = append(maskedBefore, masked)
	}
	later := slices.Clone(meanwhile)
	for _, f := range all {
		if !f.isUnchanged() {
			later = append(later, f.After)
		}
	}
	for _, text := range later {
		if err := masker.Later(text); err != nil {
			return nil, err
		}
	}
	return maskedBefore, nil
}

// version is the lines of a text, each with its line break, and what is shown for each.
type version struct{ lines, shown []string }

func newVersion(text, masked string) version {
	return version{lines: splitLines(text), shown: splitLines(masked)}
}

func (v version) maskAdded(masker *mask.Masker, changes []pair.Region) (err error) {
	for _, change := range changes {
		for i := change.After.Start; i < change.After.End && err == nil; i++ {
			v.shown[i], err = masker.Added(v.shown[i])
		}
	}
	return err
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
	needed := budget.ComparedLineBytes * (countLines(f.Before) + countLines(f.After))
	if needed <= m.reserved {
		return nil
	}
	more := needed - m.reserved
	m.reserved = needed
	return m.budget.Reserve(more)
}
