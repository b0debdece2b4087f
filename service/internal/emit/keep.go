package emit

import "strings"

// MayKeepBlankLines reports whether text might end in a block scalar with "+", to
// whose value the blank lines after it belong. It does not parse, so when in doubt it says yes.
func MayKeepBlankLines(text string) bool {
	if !strings.Contains(text, "+") {
		return false
	}
	// While a scalar is open, a line that is indented no further than parent ends it.
	open, parent := false, 0
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		if strings.Trim(content, "\t\r\n ") != "" && len(line)-len(content) <= parent {
			open = false
		}
		before, found := cutAtKeepHeader(line)
		if found && strings.ContainsAny(strings.TrimRight(line, "\r\n"), "\r\u0085\u2028\u2029") {
			// YAML has other line breaks too, and behind those the columns are unknown.
			return true
		}
		switch {
		case found && open:
			parent = min(parent, parentColumn(before))
		case found:
			open, parent = true, parentColumn(before)
		}
	}
	return open
}

// cutAtKeepHeader returns what stands in a line before the first header such as "|+" or ">2+".
func cutAtKeepHeader(line string) (before string, found bool) {
	for from := 0; ; {
		plus := strings.IndexByte(line[from:], '+')
		if plus < 0 {
			return "", false
		}
		header := strings.TrimRight(line[:from+plus], "123456789")
		if strings.HasSuffix(header, "|") || strings.HasSuffix(header, ">") {
			return header[:len(header)-1], true
		}
		from += plus + 1
	}
}

// parentColumn returns the column of the key or dash that owns a block scalar,
// given what stands before its header, or -1 if that does not show it.
//
//	"- - "       =>  2
//	"  - key: "  =>  4
func parentColumn(before string) int {
	column := -1
	rest := strings.TrimLeft(before, " ")
	for strings.HasPrefix(rest, "- ") {
		column = len(before) - len(rest)
		rest = strings.TrimLeft(rest[1:], " ")
	}
	if strings.Contains(rest, ": ") {
		column = len(before) - len(rest)
	}
	return column
}
