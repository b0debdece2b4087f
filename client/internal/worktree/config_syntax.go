package worktree

import (
	"regexp"
	"strings"
)

// setting is one assignment in a file of Git's settings. Its section and name are in lower case.
type setting struct{ section, subsection, name, value string }

var (
	headerSyntax = regexp.MustCompile(`^\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]`)
	nameSyntax   = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9-]*)[ \t]*(=?)`)
	escapeSyntax = regexp.MustCompile(`\\(.)`)
)

// parseConfig passes over a line that it cannot read, as it does over a comment.
func parseConfig(text string) []setting {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	var settings []setting
	var s setting
	for text != "" {
		text = strings.TrimLeft(text, " \t\n")
		if header := headerSyntax.FindStringSubmatch(text); header != nil {
			s.section, s.subsection = strings.ToLower(header[1]), escapeSyntax.ReplaceAllString(header[2], "$1")
			text = text[len(header[0]):]
			continue
		}
		name := nameSyntax.FindStringSubmatch(text)
		if name == nil {
			_, text, _ = strings.Cut(text, "\n")
			continue
		}
		s.name = strings.ToLower(name[1])
		s.value, text = cutValue(text[len(name[0]):])
		if name[2] == "" {
			s.value = "true"
		}
		settings = append(settings, s)
	}
	return settings
}

// cutValue reads a value up to the end of its last line.
func cutValue(text string) (value, rest string) {
	var read []byte
	// kept is the length of the value without the blanks at its end.
	kept, quoted := 0, false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\n', !quoted && (c == '#' || c == ';'):
			_, rest, _ = strings.Cut(text[i:], "\n")
			return string(read[:kept]), rest
		case !quoted && (c == ' ' || c == '\t'):
			if len(read) > 0 {
				read = append(read, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			read = append(read, unescape(text[i])...)
		default:
			read = append(read, c)
		}
		kept = len(read)
	}
	return string(read[:kept]), ""
}

func unescape(c byte) string {
	switch c {
	case '\n':
		return ""
	case 'n':
		return "\n"
	case 't':
		return "\t"
	case 'b':
		return "\b"
	}
	return string([]byte{c})
}
