package cli

import (
	"context"
	"strings"
)

// asText returns the changes for a terminal or a log.
func (c *comparison) asText(ctx context.Context) (string, error) {
	sections, err := c.sections(ctx)
	p := painterFor(c.stdout)
	colours := map[sign]colour{plus: green, minus: red, tilde: yellow}
	var out strings.Builder
	for _, s := range sections {
		out.WriteString(p.paint(bold, s.title(printable)) + "\n")
		for _, line := range s.lines {
			indent := "  "
			if line.isDetail {
				indent = "    "
			}
			out.WriteString(indent + p.paint(colours[line.sign], string(line.sign)+" "+printable(line.text)) + "\n")
		}
	}
	return out.String(), err
}

// title names the section. quote makes a name safe for the output.
func (s *section) title(quote func(string) string) string {
	switch {
	case s.resource == "":
		return quote(s.path)
	case s.path == "":
		return quote(s.resource)
	}
	return quote(s.resource) + " in " + quote(s.path)
}
