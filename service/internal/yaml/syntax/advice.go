package syntax

import (
	"regexp"
	"strings"
)

// unquotedIndicator matches the start of an unquoted value that has a ? or a [, as in {a: b[0]}.
var unquotedIndicator = regexp.MustCompile(`[:,\[{] *[\w$./-]+[?\[]`)

// advice names a usual cause that kyaml's message does not, if the faulty line or the one before it shows one.
func advice(text string, faulty int, problem string) string {
	number := 0
	for line := range strings.Lines(text) {
		number++
		switch {
		case number > faulty:
			return ""
		case number < faulty-1 && !strings.HasPrefix(text, "//"):
			continue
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
		case strings.Contains(problem, "expected ','") && unquotedIndicator.MatchString(line):
			return "; inside { } or [ ], put a value that has ? or [ in quotes"
		}
	}
	return ""
}
