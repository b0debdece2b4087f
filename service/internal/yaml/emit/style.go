package emit

import (
	"cmp"
	"strings"
)

// Style is how a file is laid out. Zero fields are not known.
type Style struct {
	EOL string
	// indent is the step from a key to the keys under it.
	indent int
	// listIndent is one more than the step from a key to the dashes under it,
	// because that step is often 0, and 0 means unknown.
	listIndent int
	// dashWidth is the step from a dash to what follows it.
	dashWidth int
}

// LineEnding returns the first line break in text, or "".
func LineEnding(text string) string {
	switch i := strings.IndexByte(text, '\n'); {
	case i < 0:
		return ""
	case i > 0 && text[i-1] == '\r':
		return "\r\n"
	}
	return "\n"
}

// DetectStyle takes each habit from its first occurrence in text.
func DetectStyle(text string) Style {
	style := Style{EOL: LineEnding(text)}
	// These are the columns of the last line's key if its value is still to come,
	// and of the key whose block scalar is being skipped. Each is -1 if there is none.
	openKey, scalarOwner := -1, -1
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		column := len(line) - len(content)
		if strings.IndexByte(content, '#') > 0 {
			content, _, _ = strings.Cut(content, " #")
		}
		content = strings.TrimSpace(content)
		if content == "" || content[0] == '#' || scalarOwner >= 0 && column > scalarOwner {
			continue
		}
		dashed := content == "-" || strings.HasPrefix(content, "- ")
		switch {
		case openKey >= 0 && dashed && column >= openKey:
			style.listIndent = cmp.Or(style.listIndent, 1+column-openKey)
		case openKey >= 0 && column > openKey:
			style.indent = cmp.Or(style.indent, column-openKey)
		}
		width := 0
		if dashed && content != "-" {
			width = len(content) - len(strings.TrimLeft(content[1:], " "))
			style.dashWidth = cmp.Or(style.dashWidth, width)
		}
		if style.indent > 0 && style.listIndent > 0 && style.dashWidth > 0 {
			break
		}
		openKey, scalarOwner = -1, -1
		if strings.HasSuffix(content, ":") {
			openKey = column + width
		} else if endsInHeader(content) {
			scalarOwner = column + width
		}
	}
	return style
}

// endsInHeader reports whether a line ends in the header of a block scalar, such as "|2-".
func endsInHeader(line string) bool {
	end := len(line)
	for end > 0 && (line[end-1] == '+' || line[end-1] == '-' || line[end-1] >= '1' && line[end-1] <= '9') {
		end--
	}
	return strings.HasSuffix(line[:end], " |") || strings.HasSuffix(line[:end], " >")
}

// Or fills in what s does not know from other.
func (s Style) Or(other Style) Style {
	return Style{
		cmp.Or(s.EOL, other.EOL), cmp.Or(s.indent, other.indent),
		cmp.Or(s.listIndent, other.listIndent), cmp.Or(s.dashWidth, other.dashWidth),
	}
}

// fileStyle takes each habit from the text, or else from its file, or else from kubectl.
func (w *writer) fileStyle() Style {
	if w.style.EOL == "" {
		style := DetectStyle(cmp.Or(w.Whole, w.Text))
		if w.Style != nil {
			style = style.Or(w.Style())
		}
		w.style = style.Or(Style{EOL: "\n", indent: 2, listIndent: 1, dashWidth: 2})
	}
	return w.style
}
