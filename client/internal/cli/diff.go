package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// The colours of a diff, as git has them.
const (
	bold  = "1"
	red   = "31"
	green = "32"
	cyan  = "36"
)

// printDiff compares in process even with a server, which then need not be sent every file twice more.
func (a *app) printDiff(ctx context.Context, changes []change) error {
	request := &krmdv1.DiffRequest{}
	for _, c := range changes {
		file := &krmdv1.FileVersions{Name: nameInDiff(c.path)}
		if !c.added {
			file.Before = new(c.text)
		}
		if !c.removed {
			file.After = new(c.result)
		}
		request.Files = append(request.Files, file)
	}
	response, err := a.local.Diff(ctx, request)
	if err != nil {
		return err
	}
	diff := response.GetDiff()
	if isTerminal(a.stdout) {
		diff = diffForTerminal(diff, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
	}
	_, err = io.WriteString(a.stdout, diff)
	return err
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// nameInDiff names a file from the working folder if it is inside that, since
// git refuses a path that is absolute or has "." in it.
func nameInDiff(path string) string {
	here, err := os.Getwd()
	if err == nil {
		relative, err := filepath.Rel(here, path)
		if err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// diffForTerminal escapes the characters that a terminal would obey, and adds colour if that is wanted.
func diffForTerminal(diff string, coloured bool) string {
	var out strings.Builder
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for i, line := range lines {
		if line == "" {
			continue
		}
		text := printableWithTabs(strings.TrimSuffix(line, "\r"))
		if colour := colourOfLine(lines[i:]); coloured && colour != "" {
			text = "\x1b[" + colour + "m" + text + "\x1b[0m"
		}
		out.WriteString(text + "\n")
	}
	return out.String()
}

// colourOfLine returns the colour of the first of some lines of a diff.
// A removed or added line can begin as a file's header does, but only a header leads to a hunk.
func colourOfLine(lines []string) string {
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
	return ""
}

func printableWithTabs(line string) string {
	parts := strings.Split(line, "\t")
	for i, part := range parts {
		parts[i] = printable(part)
	}
	return strings.Join(parts, "\t")
}
