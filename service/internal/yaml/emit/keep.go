package emit

import "strings"

// MayKeepBlankLines reports whether text might end in a block scalar with "+", to
// whose value the blank lines after it belong. It does not parse, so when in doubt it says yes.
func MayKeepBlankLines(text string) bool {
	if _, found := cutAtKeepHeader(text); !found {
		return false
	}
	if strings.ContainsAny(text, "\u0085\u2028\u2029") || strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		// YAML takes these for line breaks too, so the columns below would be wrong.
		return true
	}
	// While a scalar is open, a line that is indented no further than parent ends it.
	open, parent := false, 0
	// above is the last line that was neither blank nor a comment.
	above := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		content := strings.TrimLeft(line, " ")
		if content == "" {
			continue
		}
		if len(line)-len(content) <= parent {
			open = false
		}
		if before, found := cutAtKeepHeader(line); found {
			column := parentColumn(above, before)
			if !open || column < parent {
				parent = column
			}
			open = true
		}
		if content[0] != '#' {
			above = line
		}
	}
	return open
}

// cutAtKeepHeader returns what stands before the first header such as "|+" or ">2+".
func cutAtKeepHeader(text string) (before string, found bool) {
	for from := 0; ; {
		plus := strings.IndexByte(text[from:], '+')
		if plus < 0 {
			return "", false
		}
		header := strings.TrimRight(text[:from+plus], "123456789")
		if strings.HasSuffix(header, "|") || strings.HasSuffix(header, ">") {
			return header[:len(header)-1], true
		}
		from += plus + 1
	}
}

// parentColumn returns the column of the key or dash that owns a block scalar, or -1 if it cannot tell.
// It takes what stands before the header, and the line above for a header that stands alone.
//
//	"- - "       =>  2
//	"  - key: "  =>  4
func parentColumn(above, before string) int {
	if strings.TrimLeft(before, " ") == "" {
		before, _, _ = strings.Cut(above, " #")
		before += " "
	}
	column := -1
	rest := strings.TrimLeft(before, " ")
	for strings.HasPrefix(rest, "- ") {
		column = len(before) - len(rest)
		rest = strings.TrimLeft(rest[1:], " ")
	}
	// A tag or an anchor may end in a colon too.
	if strings.Contains(rest, ": ") && rest[0] != '!' && rest[0] != '&' {
		column = len(before) - len(rest)
	}
	return column
}
