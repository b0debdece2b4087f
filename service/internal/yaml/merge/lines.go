package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// bytesPerLine is the memory that comparing a line takes.
const bytesPerLine = 160

// changesTo returns the lines of a text, and where they differ from earlier ones.
func changesTo(b *budget.Budget, earlier []string, text string) (lines []string, changes []pair.Region, err error) {
	memory := bytesPerLine * (len(earlier) + strings.Count(text, "\n"))
	if err := b.Reserve(memory); err != nil {
		return nil, nil, err
	}
	defer b.Release(memory)
	lines = slices.Collect(strings.Lines(text))
	changes, err = pair.Sequence(b, earlier, lines)
	return lines, changes, err
}

// lineSide is one side of a merge by lines, from where the merge has come to.
type lineSide struct {
	lines   []string
	changes []pair.Region
	// ahead is how many more lines than the base it has so far.
	ahead int
}

// next returns the line of the base at which its next change begins.
func (s *lineSide) next(otherwise int) int {
	if len(s.changes) == 0 {
		return otherwise
	}
	return s.changes[0].Before.Start
}

// take passes the changes that begin up to a line of the base, and returns the line at which they end.
func (s *lineSide) take(end int) int {
	for len(s.changes) > 0 && s.changes[0].Before.Start <= end {
		end = max(end, s.changes[0].Before.End)
		s.ahead = s.changes[0].After.End - s.changes[0].Before.End
		s.changes = s.changes[1:]
	}
	return end
}

// lines merges as Git does: changes that overlap or touch clash, unless they are the same. It returns our line for each clash.
func (m *merger) lines(baseText, ourText, theirText string) (text string, clashes []int) {
	base := slices.Collect(strings.Lines(baseText))
	var ours, theirs lineSide
	var ourErr, theirErr error
	ours.lines, ours.changes, ourErr = changesTo(m.budget, base, ourText)
	theirs.lines, theirs.changes, theirErr = changesTo(m.budget, base, theirText)
	if m.err = cmp.Or(m.err, ourErr, theirErr); m.err != nil {
		return "", nil
	}
	var out []string
	done := 0
	for len(ours.changes)+len(theirs.changes) > 0 {
		start := min(ours.next(len(base)), theirs.next(len(base)))
		ourStart, theirStart := start+ours.ahead, start+theirs.ahead
		end := start
		for min(ours.next(end+1), theirs.next(end+1)) <= end {
			end = theirs.take(ours.take(end))
		}
		old, our, their := base[start:end], ours.lines[ourStart:end+ours.ahead], theirs.lines[theirStart:end+theirs.ahead]
		switch {
		case slices.Equal(our, old):
			our = their
		case !slices.Equal(their, old) && !slices.Equal(our, their):
			clashes = append(clashes, ourStart+1)
			our = winner(m, our, their)
		}
		out, done = append(append(out, base[done:start]...), our...), end
	}
	return strings.Join(append(out, base[done:]...), ""), clashes
}

// withMarkers returns what two texts have in common, with Git's markers around each difference.
func withMarkers(b *budget.Budget, ourText, theirText string) (string, error) {
	ours := slices.Collect(strings.Lines(ourText))
	theirs, changes, err := changesTo(b, ours, theirText)
	eol := cmp.Or(emit.LineEnding(ourText), emit.LineEnding(theirText), "\n")
	var out strings.Builder
	write := func(lines []string, marker string) {
		text := strings.Join(lines, "")
		out.WriteString(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			out.WriteString(eol)
		}
		out.WriteString(marker + eol)
	}
	done := 0
	for _, change := range changes {
		write(ours[done:change.Before.Start], "<<<<<<< ours")
		write(ours[change.Before.Start:change.Before.End], "=======")
		write(theirs[change.After.Start:change.After.End], ">>>>>>> theirs")
		done = change.Before.End
	}
	return out.String() + strings.Join(ours[done:], ""), err
}
