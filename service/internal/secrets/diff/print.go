package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/secrets/mask"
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

func (p *printer) file(f File, before, after version, changes []region) error {
	p.write("--- " + label(f.Name, f.Added) + "\n")
	p.write("+++ " + label(f.Name, f.Removed) + "\n")
	for len(changes) > 0 && p.err == nil {
		near := 1
		for near < len(changes) && changes[near].before.start-changes[near-1].before.end <= 2*contextLines {
			near++
		}
		p.hunk(before, after, changes[:near])
		changes = changes[near:]
	}
	return p.err
}

func (p *printer) hunk(before, after version, changes []region) {
	first, last := changes[0].first(), changes[len(changes)-1].last()
	above, below := min(contextLines, first.x), min(contextLines, len(before.lines)-last.x)
	whole := between(point{first.x - above, first.y - above}, point{last.x + below, last.y + below})

	addsMasked := slices.ContainsFunc(changes, func(c region) bool { return after.hasMasked(c.after) })
	removesMasked := slices.ContainsFunc(changes, func(c region) bool { return before.hasMasked(c.before) })
	needsRefusal := addsMasked && !removesMasked
	counted := whole.before
	if needsRefusal {
		counted.end++
	}
	p.write(fmt.Sprintf("@@ -%s +%s @@\n", lineRange(counted), lineRange(whole.after)))

	next := whole.first()
	for i, change := range changes {
		p.context(before, after, between(next, change.first()))
		if i == 0 && needsRefusal {
			p.line("-", refusalLine)
		}
		for _, line := range before.shown[change.before.start:change.before.end] {
			p.line("-", line)
		}
		for _, line := range after.shown[change.after.start:change.after.end] {
			p.line("+", line)
		}
		next = change.last()
	}
	p.context(before, after, between(next, whole.last()))
}

// context writes unchanged lines. An edit elsewhere can make a line secret, so it is masked if either version says so.
func (p *printer) context(before, after version, kept region) {
	for i := range kept.before.length() {
		x, y := kept.before.start+i, kept.after.start+i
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

func (v version) hasMasked(lines span) bool {
	return !slices.Equal(v.lines[lines.start:lines.end], v.shown[lines.start:lines.end])
}

// lineRange counts from one. An empty range is named by the line above it.
func lineRange(lines span) string {
	return fmt.Sprintf("%d,%d", lines.start+min(lines.length(), 1), lines.length())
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
