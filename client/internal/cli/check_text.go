package cli

import (
	"context"
	"fmt"
	"strings"
)

// reportAsText words the findings as a compiler does. The errors come last, where a terminal still shows them, and then the count.
func (a *app) reportAsText(ctx context.Context, r *report) string {
	var warnings, errors strings.Builder
	p := painterFor(a.stdout)
	var lines *sourceLines
	for _, f := range r.findings {
		// The findings are in the order of their files, so each file is masked once.
		if lines == nil || lines.text != f.text {
			lines = a.sourceLinesOf(ctx, f.text)
		}
		out := &warnings
		if f.isError() {
			out = &errors
		}
		out.WriteString(findingAsText(p, f, lines))
	}
	return warnings.String() + errors.String() + r.summary() + "\n"
}

func findingAsText(p painter, f finding, lines *sourceLines) string {
	column := int(f.GetColumn())
	if column == 0 {
		column = lines.firstColumn(f.line())
	}
	severityColour := yellow
	if f.isError() {
		severityColour = red
	}
	place := fmt.Sprintf("%s:%d:%d:", printable(f.GetFile()), f.line(), column)
	severity := printable(f.GetSeverity()) + ":"
	statement := printable(f.description() + " [" + f.GetCode() + "]")
	heading := p.paint(bold, place) + " " + p.paint(severityColour, severity) + " " + statement + "\n"

	line := lines.safeLine(f)
	// The message about an unknown kind says all that its line would.
	if line == "" || f.GetCode() == "UNKNOWN_KIND" {
		return heading
	}
	shown, indent := excerpt(line, column)
	number := fmt.Sprintf("%5d", f.line())
	margin := strings.Repeat(" ", len(number))
	caret := strings.Repeat(" ", indent) + p.paint(severityColour, "^")
	return heading + number + " | " + shown + "\n" + margin + " | " + caret + "\n"
}
