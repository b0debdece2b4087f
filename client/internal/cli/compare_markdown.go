package cli

import (
	"context"
	"strings"
)

// asMarkdown returns the changes for a pull request. All that comes from the files stands in
// code spans and fenced blocks, where it can be neither HTML nor a link nor a mention.
func (c *comparison) asMarkdown(ctx context.Context) (string, error) {
	if len(c.changes) == 0 {
		return "No changes.\n", nil
	}
	sections, err := c.sections(ctx)
	parts := make([]string, len(sections))
	for i, s := range sections {
		parts[i] = "#### " + s.title(codeSpan) + "\n\n" + diffBlock(s.lines)
	}
	return strings.Join(parts, "\n"), err
}

// diffBlock puts each sign first on its line, since only there does it give the line a colour.
func diffBlock(lines []shownLine) string {
	var body strings.Builder
	for _, line := range lines {
		gap := " "
		if line.isDetail {
			gap = "     "
		}
		body.WriteString(string(line.sign) + gap + printable(line.text) + "\n")
	}
	const shortestFence = 3
	fence := backticksAround(body.String(), shortestFence)
	return fence + "diff\n" + body.String() + fence + "\n"
}

func codeSpan(text string) string {
	text = printable(text)
	delimiter := backticksAround(text, 1)
	if strings.Contains(text, "`") {
		// The spaces keep a backtick at either end from joining the delimiter, and are not shown.
		text = " " + text + " "
	}
	return delimiter + text + delimiter
}

// backticksAround returns a run of backticks that is longer than any in the text.
func backticksAround(text string, atLeast int) string {
	length := atLeast
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
