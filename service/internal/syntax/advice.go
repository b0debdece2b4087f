package syntax

import (
	"regexp"
	"strings"
)

var bracketedPath = regexp.MustCompile(`path: [\w$.]+[?\[]`)

// advice names the usual causes that kyaml's words do not, if the faulty line or the one before it shows them.
func advice(text string, faulty int, problem string) string {
	number := 0
	for line := range strings.Lines(text) {
		switch number++; {
		case number > faulty:
			return ""
		case number < faulty-1 && !strings.HasPrefix(text, "//"):
		case strings.Contains(line, "{{"):
			return "; if this is a {{ template }}, render it first"
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			return "; indent with spaces, not tabs"
		case strings.Contains(line, ":\u00a0"):
			return "; replace the no-break space after the colon with a space"
		case strings.HasPrefix(line, "```"):
			return "; remove the Markdown fence"
		case strings.HasPrefix(strings.TrimSpace(line), "//"):
			return "; remove the // comment, which neither JSON nor YAML has"
		case strings.Contains(problem, "expected ','") && bracketedPath.MatchString(line):
			return "; inside { }, put a path that has ? or [ in quotes"
		}
	}
	return ""
}
