package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/term"
)

// The colours of a diff, as git has them.
const (
	bold  = "1"
	red   = "31"
	green = "32"
	cyan  = "36"
)

func wantsColour(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// printDiff compares the real texts, so that a changed Secret shows as changed, and prints the masked ones.
func (a *app) printDiff(ctx context.Context, c change) error {
	var masked [2][]string
	for i, text := range []string{c.text, c.result} {
		hidden, err := a.local.MaskSecrets(ctx, text)
		if err != nil {
			return err
		}
		masked[i] = slices.Collect(strings.Lines(hidden))
	}
	diff, err := udiff.ToUnifiedDiff("", "", c.text, udiff.Lines(c.text, c.result), udiff.DefaultContextLines)
	if err != nil {
		return err
	}
	var out strings.Builder
	coloured := wantsColour(a.stdout)
	add := func(colour, line string) {
		text, ended := strings.CutSuffix(line, "\n")
		if coloured && colour != "" {
			text = "\x1b[" + colour + "m" + text + "\x1b[0m"
		}
		if out.WriteString(text + "\n"); !ended {
			out.WriteString("\\ No newline at end of file\n")
		}
	}
	from, to := c.path, c.path
	if c.added {
		from = "/dev/null"
	} else if c.removed {
		to = "/dev/null"
	}
	add(bold, "--- "+from+"\n")
	add(bold, "+++ "+to+"\n")
	shift := 0
	for _, hunk := range diff.Hunks {
		before := hunk.FromLine - 1
		after := before + shift
		counts := map[udiff.OpKind]int{}
		for _, line := range hunk.Lines {
			counts[line.Kind]++
		}
		add(cyan, fmt.Sprintf("@@ -%s +%s @@\n",
			lineRange(before, counts[udiff.Equal]+counts[udiff.Delete]), lineRange(after, counts[udiff.Equal]+counts[udiff.Insert])))
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				add(red, "-"+masked[0][before])
				before++
			case udiff.Insert:
				add(green, "+"+masked[1][after])
				after++
			default:
				add("", " "+masked[0][before])
				before, after = before+1, after+1
			}
		}
		shift = after - before
	}
	_, err = io.WriteString(a.stdout, out.String())
	return err
}

func lineRange(index, count int) string { return fmt.Sprintf("%d,%d", index+min(count, 1), count) }
