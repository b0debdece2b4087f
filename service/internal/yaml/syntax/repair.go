package syntax

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
)

// This file finds a slip by undoing it. It tries the usual repairs on a few lines above the
// place where the scanner stops, and takes the one with which the scanner gets furthest.
// The numbers of lines and of repairs are fixed, so the cost is a fixed multiple of one scan.

// atEnd is the line of a scan that has found nothing wrong.
const atEnd = math.MaxInt

// stop is where the scanner cannot go on.
type stop struct {
	offset, line int
	// bracket is the offset after the innermost bracket that is open there, or 0.
	bracket     int
	atOpenQuote bool
}

func stopOf(text string) stop {
	s := skimmer(text)
	if s.document() || s.bracket == 0 && s.atDocumentMarker() {
		return stop{offset: len(text), line: atEnd}
	}
	atQuote := s.at(s.pos) == '"' || s.at(s.pos) == '\''
	stopped := stop{offset: s.pos, bracket: s.bracket, atOpenQuote: atQuote && s.quotedEnd() == 0}
	if s.atDocumentMarker() {
		stopped.offset = len(text)
	}
	stopped.line = lineOf(text, min(s.pos, len(text)-1))
	return stopped
}

// wantsMore reports whether more text might have let the scanner go on.
func (s stop) wantsMore(text string) bool {
	return s.atOpenQuote || s.bracket > 0 && s.offset == len(text)
}

// likelihood decides between repairs that get equally far.
type likelihood int

const (
	unlikely likelihood = iota
	possible
	// evident is for a line that looks wrong by itself.
	evident
)

// repair is another text for one line, and the slip that it would undo.
type repair struct {
	slip
	likelihood likelihood
	of         suspect
	text       string
	// reach is the line where the scanner then stops.
	reach int
	// oddSteps is the number of unusual indents that are then left.
	oddSteps int
}

func (r repair) appliedTo(text string) string {
	return text[:r.of.start] + r.text + text[r.of.start+len(r.of.text):]
}

// bestRepair returns no slip if no repair gets the scanner beyond the line where it has stopped.
func (p *Parser) bestRepair(text string, stopped stop) diagnosis {
	var helpful []repair
	for _, r := range repairsFor(text, stopped) {
		if p.budget.Err() != nil {
			break
		}
		repaired := r.appliedTo(text)
		r.reach = stopOf(repaired).line
		if r.reach == atEnd && r.likelihood == evident {
			return diagnosis{slip: r.slip}
		}
		if r.reach > stopped.line {
			r.oddSteps = countOddSteps(repaired)
			helpful = append(helpful, r)
		}
	}
	if len(helpful) == 0 {
		return diagnosis{}
	}
	better := func(a, b repair) int {
		return cmp.Or(cmp.Compare(b.reach, a.reach), cmp.Compare(a.oddSteps, b.oddSteps), cmp.Compare(b.likelihood, a.likelihood))
	}
	slices.SortStableFunc(helpful, better)
	best := helpful[0]
	found := diagnosis{slip: best.slip}
	for _, r := range helpful[1:] {
		switch {
		case better(best, r) != 0:
			return found
		case r.line != best.line && found.other.line == 0:
			found.other = r.slip
		case r.line == best.line && r.isShift() && best.isShift() && r.cause != best.cause && r.distance() == best.distance():
			found.slip.cause = outOfLine
		}
	}
	return found
}

func (r repair) isShift() bool { return r.cause == indentedTooFar || r.cause == indentedTooShort }

// distance is the number of bytes that a repair adds or removes.
func (r repair) distance() int { return max(len(r.text)-len(r.of.text), len(r.of.text)-len(r.text)) }

// countOddSteps counts the lines that are indented below the line above by another step than is usual in the text.
func countOddSteps(text string) int {
	// Keys and dashes each have a usual step. The last place counts all the longer steps.
	var toKeys, toDashes [10]int
	odd, above, isOpen := 0, -1, false
	for line := range strings.Lines(text) {
		indent := endOfSpaces(line, 0)
		content := strings.TrimRight(line[indent:], " \r\n")
		if content == "" || content[0] == '#' || IsMarker(content, "---") {
			continue
		}
		step, isElement := indent-max(above, 0), IsMarker(content, "-")
		switch {
		case step <= 0 && !isOpen:
		case above < 0 || step < 0 || step == 0 && !isElement:
			odd++
		case isElement:
			toDashes[min(step, len(toDashes)-1)]++
		default:
			toKeys[min(step, len(toKeys)-1)]++
		}
		above, isOpen = indent, strings.HasSuffix(content, ":")
		if isElement {
			above = endOfSpaces(line, indent+len("-"))
		}
	}
	for i := range toKeys {
		odd += toKeys[i] + toDashes[i]
	}
	return odd - slices.Max(toKeys[:]) - slices.Max(toDashes[:])
}

// suspect is a line that may hold the slip, without its line end.
type suspect struct {
	start, number int
	text          string
}

func suspectAt(text string, start, number int) suspect {
	return suspect{start, number, strings.TrimRight(text[start:NextLine(text, start)], " \r\n")}
}

func (s suspect) indent() int { return endOfSpaces(s.text, 0) }

func (s suspect) isElement() bool { return IsMarker(s.text[s.indent():], "-") }

// depth orders lines by how deep they are nested. A dash is below a key in the same column.
func (s suspect) depth() int {
	if s.isElement() {
		return 2*s.indent() + 1
	}
	return 2 * s.indent()
}

// suspectsFor returns the line of the stop, the few above it, and the first two of each of the innermost entries around these.
func suspectsFor(text string, stopped stop) []suspect {
	const nearby, most = 3, 12
	var suspects []suspect
	var below suspect
	shallowest := math.MaxInt
	start := NextLine(text, min(stopped.offset, len(text)-1))
	for number := lineOf(text, start-1); start > 0 && len(suspects) < most; number-- {
		start = LineStart(text, start-1)
		line := suspectAt(text, start, number)
		if IsBlankLine(line.text) || IsCommentLine(line.text) {
			continue
		}
		if len(suspects) < nearby || line.depth() < shallowest {
			if len(suspects) > 0 && below != suspects[len(suspects)-1] {
				suspects = append(suspects, below)
			}
			suspects = append(suspects, line)
		}
		below = line
		if line != suspects[0] {
			shallowest = min(shallowest, line.depth())
		}
	}
	return suspects
}

// repairsFor returns the repairs that are worth a try. Of two that prove equal, the earlier is named first.
func repairsFor(text string, stopped stop) []repair {
	suspects := suspectsFor(text, stopped)
	if len(suspects) == 0 {
		return nil
	}
	repairs := closingQuotes(text, suspects[0])
	if stopped.bracket > 0 {
		return append(repairs, repairsInBrackets(text, stopped, suspects)...)
	}
	for _, line := range suspects {
		repairs = append(repairs, punctuationRepairs(line)...)
	}
	if strings.Contains(suspects[0].text, "{{") {
		repairs = append(repairs, suspects[0].rewritten(entryValue, "${1}x", unrendered, evident)...)
	}
	repairs = append(repairs, suspects[0].rewritten(entryValue, "${1}x", needsQuotes, possible)...)
	repairs = append(repairs, shifts(suspects)...)
	if len(suspects) > 1 {
		repairs = append(repairs, suspects[1].rewritten(entryValue, "$1", valueAndEntries, unlikely)...)
	}
	return repairs
}

// longestMatched keeps patterns from lines that nobody has typed, since a match is slow and cannot be cancelled.
const longestMatched = 16 << 10

// These patterns only propose repairs. The scanner judges them.
const (
	leadPattern = `^[ \t]*(?:- +)*`
	keyPattern  = `(?:"[^"]*"|'[^']*'|[^\s"':#\[{-][^\s:]*)`
)

var (
	colonWithoutSpace = regexp.MustCompile(`(` + leadPattern + keyPattern + `:)(\S)`)
	dashWithoutSpace  = regexp.MustCompile(`^( *-)([^\s-]|--?\w)`)
	keyWithoutColon   = regexp.MustCompile(`(` + leadPattern + keyPattern + `)( +[^\s:]|$)`)
	entryValue        = regexp.MustCompile(`(` + leadPattern + `(?:` + keyPattern + `: +|- +))\S.*`)
	anyNoBreakSpace   = regexp.MustCompile("\u00a0")
	trailingSlashes   = regexp.MustCompile(`\s/[/*].*`)
	endOfContent      = regexp.MustCompile(`^(.*?)(\s+#[^"']*)?$`)
	valueBeforeQuote  = regexp.MustCompile(`(["'\]}]) +(["'\[{])`)
)

// rewritten returns the repair that replaces a pattern in the line, or none if the line does not have it.
func (s suspect) rewritten(pattern *regexp.Regexp, replacement, cause string, l likelihood) []repair {
	if len(s.text) > longestMatched {
		return nil
	}
	text := pattern.ReplaceAllString(s.text, replacement)
	if text == s.text {
		return nil
	}
	return []repair{{slip: slip{s.number, cause}, likelihood: l, of: s, text: text}}
}

func punctuationRepairs(line suspect) []repair {
	ofKey := evident
	if line.isElement() {
		// An element needs no colon, so it may be right as it is.
		ofKey = possible
	}
	return slices.Concat(
		line.rewritten(anyNoBreakSpace, " ", noBreakSpace, evident),
		line.rewritten(dashWithoutSpace, "$1 $2", tightDash, evident),
		line.rewritten(colonWithoutSpace, "$1 $2", tightColon, ofKey),
		line.rewritten(keyWithoutColon, "$1:$2", missingColon, ofKey),
	)
}

// closingQuotes is for a quote that is open on the line of the stop, or that a quote on that line has closed by accident.
func closingQuotes(text string, last suspect) []repair {
	var repairs []repair
	for _, end := range []int{last.start, last.start + len(last.text)} {
		above := stopOf(text[:end])
		if !above.atOpenQuote {
			continue
		}
		line := suspectAt(text, LineStart(text, above.offset), above.line)
		column := above.offset - line.start
		// A quote that follows other text, as in 'it's', opens nothing.
		if column > 0 && !strings.ContainsAny(line.text[column-1:column], " \t[{,:") {
			continue
		}
		unclosed := line.text
		if above.bracket > 0 {
			unclosed = strings.TrimRight(unclosed, ",]} ")
		}
		closed := unclosed + line.text[column:column+1] + line.text[len(unclosed):]
		repairs = append(repairs, repair{slip: slip{line.number, openQuote}, likelihood: evident, of: line, text: closed})
	}
	return repairs
}

func repairsInBrackets(text string, stopped stop, suspects []suspect) []repair {
	opening := suspectAt(text, LineStart(text, stopped.bracket-1), lineOf(text, stopped.bracket-1))
	closing := "]"
	if text[stopped.bracket-1] == '{' {
		closing = "}"
	}
	var repairs []repair
	for _, line := range suspects {
		repairs = slices.Concat(repairs,
			line.rewritten(trailingSlashes, "", slashComment, evident),
			line.rewritten(endOfContent, "$1,$2", missingComma, possible),
			line.rewritten(keyWithoutColon, "$1:$2", missingColon, possible),
			line.rewritten(valueBeforeQuote, "$1, $2", missingComma, unlikely),
		)
	}
	for _, line := range append([]suspect{opening}, suspects...) {
		for _, r := range line.rewritten(endOfContent, "${1}"+closing+"$2", openBracket, possible) {
			r.line = opening.number
			repairs = append(repairs, r)
		}
	}
	return repairs
}

// shifts moves each suspect by a few columns, and to the columns of the lines at the stop.
func shifts(suspects []suspect) []repair {
	var repairs []repair
	for _, line := range suspects {
		from := line.indent()
		columns := []int{from - 1, from + 1, from - 2, from + 2, from - 4, from + 4}
		for _, near := range suspects[:min(2, len(suspects))] {
			columns = append(columns, near.indent())
		}
		for i, to := range columns {
			if to < 0 || to == from || slices.Contains(columns[:i], to) {
				continue
			}
			cause := indentedTooFar
			if to > from {
				cause = indentedTooShort
			}
			repairs = append(repairs, repair{slip: slip{line.number, cause}, likelihood: possible, of: line, text: strings.Repeat(" ", to) + line.text[from:]})
		}
	}
	return repairs
}
