package cli

import (
	"io"
	"os"

	"golang.org/x/term"
)

// colour is a terminal's code for a way to show text.
type colour string

const (
	noColour colour = ""
	bold     colour = "1"
	red      colour = "31"
	green    colour = "32"
	yellow   colour = "33"
	cyan     colour = "36"
)

// painter colours the text for one output. The zero painter leaves text as it is.
type painter struct{ coloured bool }

// painterFor returns a painter that uses colour only on a terminal that has it, and whose user has not turned it off.
func painterFor(out io.Writer) painter {
	return painter{coloured: isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

func (p painter) paint(c colour, text string) string {
	if !p.coloured || c == noColour {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

func isTerminal(out io.Writer) bool {
	file, isFile := out.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
