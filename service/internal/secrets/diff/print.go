package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/secrets/mask"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

const contextLines = 3

// refusalLine is shown as removed in a hunk that would otherwise apply and write
// asterisks in place of a value. No file has this line, so git and patch refuse the hunk.
const refusalLine = mask.Stars + " This hunk adds masked values, so it cannot be applied.\n"

// printer writes a diff. Once the budget has refused, it keeps the error and writes no more.
type printer struct {
	budget *budget.Budget
	text   strings.Builder
	err    error
}

func (p *printer) write(text string) {
	if p.err == nil {
		p.err = p.budget.Err()
	}
	if p.err == nil {
		p.err = p.budget.CountGrowth(len(text))
	}
	if p.err == nil {
		p.text.WriteString(text)
	}
}

func (p *printer) line(sign, line string) {
	p.write(sign + line)
	if !strings.HasSuffix(line, "\n") {
		p.write("\n\\ No newline at end of file\n")
	}
}

func (p *printer) file(f File, before, after version, changes []pair.Region) error {
	p.write("--- " + label(f.Name, f.Added) + "\n")
	p.write("+++ " + label(f.Name, f.Removed) + "\n")
	for len(changes) > 0 && p.err == nil {
		near := 1
		for near < len(changes) && changes[near].Before.Start-changes[near-1].Before.End <= 2*contextLines {
			near++
		}
		p.hunk(before, after, changes[:near])
		changes = changes[near:]
	}
	return p.err
}

func (p *printer) hunk(before, after version, changes []pair.Region) {
	first, last := changes[0], changes[len(changes)-1]
	above, below := min(contextLines, first.Before.Start), min(contextLines, len(before.lines)-last.Before.End)
	whole := pair.Region{
		Before: pair.Span{Start: first.Before.Start - above, End: last.Before.End + below},
		After:  pair.Span{Start: first.After.Start - above, End: last.After.End + below},
	}

	addsMasked := slices.ContainsFunc(changes, func(c pair.Region) bool { return after.hasMasked(c.After) })
	removesMasked := slices.ContainsFunc(changes, func(c pair.Region) bool { return before.hasMasked(c.Before) })
	needsRefusal := addsMasked && !removesMasked
	counted := whole.Before
	if needsRefusal {
		counted.End++
	}
	p.write(fmt.Sprintf("@@ -%s +%s @@\n", lineRange(counted), lineRange(whole.After)))

	kept := whole
	for i, change := range changes {
		kept.Before.End = change.Before.Start
		p.context(before, after, kept)
		if i == 0 && needsRefusal {
			p.line("-", refusalLine)
		}
		for _, line := range before.shown[change.Before.Start:change.Before.End] {
			p.line("-", line)
		}
		for _, line := range after.shown[change.After.Start:change.After.End] {
			p.line("+", line)
		}
		kept.Before.Start, kept.After.Start = change.Before.End, change.After.End
	}
	kept.Before.End = whole.Before.End
	p.context(before, after, kept)
}

// context writes unchanged lines. An edit elsewhere can make a line secret, so it is masked if either version says so.
func (p *printer) context(before, after version, kept pair.Region) {
	for i := range kept.Before.Length() {
		x, y := kept.Before.Start+i, kept.After.Start+i
		switch {
		case !before.isMasked(x):
			p.line(" ", after.shown[y])
		case !after.isMasked(y), before.shown[x] == after.shown[y]:
			p.line(" ", before.shown[x])
		default:
			p.line(" ", mask.Lines(before.lines[x]))
		}
	}
}

func (v version) hasMasked(lines pair.Span) bool {
	return !slices.Equal(v.lines[lines.Start:lines.End], v.shown[lines.Start:lines.End])
}

// lineRange counts from one. An empty range is named by the line above it.
func lineRange(lines pair.Span) string {
	return fmt.Sprintf("%d,%d", lines.Start+min(lines.Length(), 1), lines.Length())
}

// label writes a file's name as git does: in quotes, with C's escapes, unless it is
// plain ASCII, and with a tab after it if it has a space, which would else end it.
func label(name string, isAbsent bool) string {
	if isAbsent {
		return "/dev/null"
	}
	const special, letters = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	var escaped strings.Builder
	for _, c := range []byte(name) {
		switch i := strings.IndexByte(special, c); {
		case i >= 0:
			escaped.WriteString(`\` + letters[i:i+1])
		case c < ' ' || c > '~':
			fmt.Fprintf(&escaped, `\%03o`, c)
		default:
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() > len(name) {
		name = `"` + escaped.String() + `"`
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}
