package cli

import (
	"cmp"
	"context"
	"io"
	"strings"
)

// printDiffOfRun compares in process even with a server, which cannot know the user's names for the files.
func (a *app) printDiffOfRun(ctx context.Context, done run, changes []change) error {
	labels := a.labelsInDiff(changes)
	byName := map[string]string{}
	for i, c := range changes {
		byName[c.name] = labels[i]
	}
	// A lone text has no name in a folder, whatever the request calls it.
	label := func(name string) string { return cmp.Or(byName[name], byName[""], name) }
	diff, err := done.local.DiffOfRun(ctx, done.request, done.response, label)
	if err != nil {
		return err
	}
	return a.printDiff(diff)
}

func (a *app) printDiff(diff string) error {
	if isTerminal(a.stdout) {
		diff = diffForTerminal(diff, painterFor(a.stdout))
	}
	_, err := io.WriteString(a.stdout, diff)
	return err
}

// diffForTerminal escapes the characters that a terminal would obey, and adds colour if that is wanted.
func diffForTerminal(diff string, p painter) string {
	var out strings.Builder
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for i, line := range lines {
		if line == "" {
			continue
		}
		text := printableWithTabs(strings.TrimSuffix(line, "\r"))
		out.WriteString(p.paint(colourOfLine(lines[i:]), text) + "\n")
	}
	return out.String()
}

// colourOfLine returns the colour of the first of some lines of a diff, as git has it.
// A removed or added line can begin as a file's header does, but only a header leads to a hunk.
func colourOfLine(lines []string) colour {
	startsWith := func(i int, prefix string) bool { return i < len(lines) && strings.HasPrefix(lines[i], prefix) }
	switch {
	case startsWith(0, "--- ") && startsWith(2, "@@"), startsWith(0, "+++ ") && startsWith(1, "@@"):
		return bold
	case startsWith(0, "@@"):
		return cyan
	case startsWith(0, "-"):
		return red
	case startsWith(0, "+"):
		return green
	}
	return noColour
}

func printableWithTabs(line string) string {
	parts := strings.Split(line, "\t")
	for i, part := range parts {
		parts[i] = printable(part)
	}
	return strings.Join(parts, "\t")
}
