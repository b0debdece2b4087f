package syntax

import (
	"strings"
	"unicode/utf8"
)

// lineBreaks are the characters at which kyaml starts a new line. CRLF is one break.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// places turns kyaml's lines and columns, which count characters, into byte
// offsets. It walks from one answer to the next, which nearly always lies just
// ahead, and so needs no table of lines.
type places struct {
	text            string
	line, lineStart int
	column, at      int
}

func newPlaces(text string) places { return places{text: text, line: 1, column: 1} }

func (p *places) offset(line, column int) int {
	for p.line > line {
		p.moveToLine(p.line-1, startOfLineAbove(p.text, p.lineStart))
	}
	for p.line < line {
		next := startOfLineBelow(p.text, p.lineStart)
		if next < 0 {
			return len(p.text)
		}
		p.moveToLine(p.line+1, next)
	}
	for ; p.column > max(column, 1); p.column-- {
		_, size := utf8.DecodeLastRuneInString(p.text[:p.at])
		p.at -= size
	}
	for ; p.column < column && p.at < len(p.text); p.column++ {
		_, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
	}
	return p.at
}

func (p *places) moveToLine(line, start int) {
	p.line, p.lineStart = line, start
	p.column, p.at = 1, start
}

func isAnyBreak(r rune) bool { return r == '\n' || r == '\r' || isRareBreak(r) }

// startOfLineBelow returns the offset after the next line break, or -1 if there is none.
func startOfLineBelow(text string, offset int) int {
	for i, r := range text[offset:] {
		if isAnyBreak(r) && !strings.HasPrefix(text[offset+i:], "\r\n") {
			return offset + i + utf8.RuneLen(r)
		}
	}
	return -1
}

// startOfLineAbove returns the start of the line that ends at lineStart.
func startOfLineAbove(text string, lineStart int) int {
	above, isCRLF := strings.CutSuffix(text[:lineStart], "\r\n")
	if !isCRLF {
		_, size := utf8.DecodeLastRuneInString(above)
		above = above[:len(above)-size]
	}
	return len(strings.TrimRightFunc(above, func(r rune) bool { return !isAnyBreak(r) }))
}

// tokenFrom skips white space and comments.
func tokenFrom(text string, offset int) int {
	for offset < len(text) {
		offset = len(text) - len(strings.TrimLeft(text[offset:], " \t"+lineBreaks))
		if !strings.HasPrefix(text[offset:], "#") {
			return offset
		}
		offset = startOfLineBelow(text, offset)
		if offset < 0 {
			break
		}
	}
	return len(text)
}

// ItemColumn returns the column of the keys of a mapping that is a block list's
// element. item is its lines from the dash on. No block scalar in it can
// take in a comment at that column.
func ItemColumn(item string) int {
	at := tokenFrom(item, strings.IndexByte(item, '-')+1)
	if at == len(item) || item[at] == '&' || item[at] == '!' {
		// The keys may be on a later line, where they can be as close as this to the dash.
		return strings.IndexByte(item, '-') + 1
	}
	return at - (strings.LastIndexByte(item[:at], '\n') + 1)
}
