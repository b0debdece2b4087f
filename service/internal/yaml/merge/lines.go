package merge

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// changesTo returns the lines of a text, and where they differ from earlier ones.
func changesTo(b *budget.Budget, earlier []string, text string) (lines []string, changes []pair.Region, err error) {
	memory := budget.ComparedLineBytes * (len(earlier) + strings.Count(text, "\n"))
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

// lineChange is a change with the lines that it brings.
type lineChange struct {
	before pair.Span
	lines  []string
}

// peek returns its next change.
func (s *lineSide) peek() lineChange {
	change := s.changes[0]
	return lineChange{change.Before, s.lines[change.After.Start:change.After.End]}
}

func (s *lineSide) pass() {
	s.ahead = s.changes[0].After.End - s.changes[0].Before.End
	s.changes = s.changes[1:]
}

// earlierOf returns the side whose next change comes first, or nil if neither has one. New lines come before the line at their place.
func earlierOf(ours, theirs *lineSide) *lineSide {
	switch {
	case len(ours.changes)+len(theirs.changes) == 0:
		return nil
	case len(ours.changes) == 0:
		return theirs
	case len(theirs.changes) == 0:
		return ours
	}
	our, their := ours.peek().before, theirs.peek().before
	if cmp.Or(their.Start-our.Start, their.End-our.End) < 0 {
		return theirs
	}
	return ours
}

// meeting reports whether two changes have to be decided together. The lower does not begin before the upper.
type meeting func(upper, lower lineChange) bool

func touch(upper, lower lineChange) bool { return lower.before.Start <= upper.before.End }

// interfere lets changes touch, unless their order is unknown, two lines would run together, or a comment could come to stand above another entry.
func interfere(upper, lower lineChange) bool {
	if lower.before.Start != upper.before.End {
		return lower.before.Start < upper.before.End
	}
	if len(upper.lines) == 0 {
		return false
	}
	last := upper.lines[len(upper.lines)-1]
	upperGrowth, lowerGrowth := len(upper.lines)-upper.before.Length(), len(lower.lines)-lower.before.Length()
	return upperGrowth > 0 && lowerGrowth > 0 || !strings.HasSuffix(last, "\n") || syntax.IsCommentLine(last) && lowerGrowth != 0
}

// lines merges as Git does: changes that overlap or touch clash, unless they are the same. It returns our line for each clash.
func (m *merger) lines(baseText, ourText, theirText string) (text string, clashes []int) {
	return m.linesApart(touch, baseText, ourText, theirText)
}

// linesApart merges by lines. Changes that meet clash, unless they are the same.
func (m *merger) linesApart(meet meeting, baseText, ourText, theirText string) (text string, clashes []int) {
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
	for side := earlierOf(&ours, &theirs); side != nil; {
		lowest := side.peek()
		start := lowest.before.Start
		ourStart, theirStart := start+ours.ahead, start+theirs.ahead
		side.pass()
		for side = earlierOf(&ours, &theirs); side != nil && meet(lowest, side.peek()); side = earlierOf(&ours, &theirs) {
			if side.peek().before.End >= lowest.before.End {
				lowest = side.peek()
			}
			side.pass()
		}
		end := lowest.before.End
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
		change = aroundWholeEntry(change, done, ours, theirs)
		write(ours[done:change.Before.Start], "<<<<<<< ours")
		write(ours[change.Before.Start:change.Before.End], "=======")
		write(theirs[change.After.Start:change.After.End], ">>>>>>> theirs")
		done = change.Before.End
	}
	return out.String() + strings.Join(ours[done:], ""), err
}

// aroundWholeEntry slides lines that only one text has up over equal ones, but not above a line of ours, to where they begin furthest out.
func aroundWholeEntry(change pair.Region, top int, ours, theirs []string) pair.Region {
	span, lines := change.Before, ours
	if span.Length() == 0 {
		span, lines = change.After, theirs
	} else if change.After.Length() > 0 {
		return change
	}
	best := 0
	for by := 1; by <= change.Before.Start-top && by <= span.Start && lines[span.Start-by] == lines[span.End-by]; by++ {
		if depthOf(lines[span.Start-by]) < depthOf(lines[span.Start-best]) {
			best = by
		}
	}
	return pair.Region{Before: change.Before.Moved(-best), After: change.After.Moved(-best)}
}

// depthOf returns the indentation of a line. The marker of a document lies further out than any entry, and a blank line begins none.
func depthOf(line string) int {
	switch {
	case syntax.IsMarker(line, marker):
		return -1
	case strings.TrimSpace(line) == "":
		return math.MaxInt
	}
	return len(line) - len(strings.TrimLeft(line, " "))
}
