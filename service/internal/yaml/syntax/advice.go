package syntax

import (
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
)

// This file says where a text that kyaml has refused goes wrong, and why. No cause quotes the text, which may be a secret.

const (
	conflictMarkers  = "Git's conflict markers start here; resolve the merge conflict"
	unknownAnchor    = "an alias names no earlier anchor in its document; quote a value that starts with *"
	secondDocument   = "a second document starts here, where one is expected"
	tabInIndent      = "the line is indented with a tab; indent with spaces, not tabs"
	unrendered       = "YAML cannot read the {{ on this line; if this is a {{ template }}, render it first"
	markdownFence    = "remove the Markdown fence"
	slashComment     = "remove the // or /* comment, which neither JSON nor YAML has"
	noBreakSpace     = "replace the no-break space with a space"
	missingColon     = "a colon is missing after the key"
	missingComma     = "a comma is missing after an entry"
	spareComma       = "a comma has no entry after it"
	wrongBracket     = "the bracket does not match the one that is open"
	tightColon       = "a space is missing after the colon"
	tightDash        = "a space is missing after the dash"
	openQuote        = "a quote opens on this line and is not closed"
	openBracket      = "a bracket opens on this line and is not closed"
	indentedTooFar   = "the line is indented too far"
	indentedTooShort = "the line is indented too little"
	outOfLine        = "the line's indent does not match the lines around it"
	valueAndEntries  = "the key has both a value and indented lines below it"
	needsQuotes      = "the value holds a colon, a quote or another sign that YAML reads; put all of it in quotes"
	unknownEscape    = `a backslash in double quotes starts no escape; write \\, or use single quotes`
	bareInBrackets   = "inside { } or [ ], put a value that has ?, [ or { in quotes"
	barePlaceholder  = "inside { } or [ ], a ${placeholder} needs quotes"
	strayInBrackets  = "inside { } or [ ], a comma, a quote or a bracket is missing or out of place"
	strayLine        = "the line does not continue the mapping or list above it; check its indent, and its colon or dash"
)

// slip is a mistake in a text. Its line counts from 1 in that text, and is 0 if there is none.
type slip struct {
	line  int
	cause string
}

// diagnosis is the likeliest slip, and any other that explains the error as well.
type diagnosis struct{ slip, other slip }

// in returns the error for the source that was diagnosed.
func (d diagnosis) in(src Source) error {
	above := src.Line - 1
	if d.other.line == 0 {
		return fault.At(above+d.slip.line, apierror.InvalidDocument, "invalid YAML: %s", d.slip.cause)
	}
	return fault.At(above+d.slip.line, apierror.InvalidDocument, "invalid YAML: %s; or else, on line %d, %s", d.slip.cause, above+d.other.line, d.other.cause)
}

// diagnose returns what is wrong with a text for which kyaml has reported a problem.
// kyaml's own line is often that of the enclosing collection, and its words are a parser's, so they are the last resort.
func (p *Parser) diagnose(text string, reported slip, stopped stop) diagnosis {
	if line, _ := findConflict(text); line > 0 {
		return diagnosis{slip: slip{line, conflictMarkers}}
	}
	if line := p.lineOfBadTab(text, reported); line > 0 && line <= stopped.line {
		return diagnosis{slip: slip{line, tabInIndent}}
	}
	if reported.cause == secondDocument {
		return diagnosis{slip: reported}
	}
	if reported.cause == unknownAnchor || stopped.line == atEnd {
		return diagnosis{slip: p.overlooked(text, reported)}
	}
	if found := foreignLine(text, stopped); found.line > 0 {
		return diagnosis{slip: found}
	}
	if found := p.bestRepair(text, stopped); found.slip.line > 0 {
		return found
	}
	return diagnosis{slip: stopped.describe(text)}
}

// findConflict returns the line of the first of Git's conflict markers, or 0, and whether a whole conflict is there.
func findConflict(text string) (first int, isWhole bool) {
	if !strings.Contains(text, "<<<<<<<") && !strings.Contains(text, "=======") && !strings.Contains(text, ">>>>>>>") {
		return 0, false
	}
	number, isOpen := 0, false
	for line := range strings.Lines(text) {
		number++
		opens, closes := IsMarker(line, "<<<<<<<"), IsMarker(line, ">>>>>>>")
		if first == 0 && (opens || closes || IsMarker(line, "=======")) {
			first = number
		}
		if isOpen && closes {
			return first, true
		}
		isOpen = isOpen || opens
	}
	return first, false
}

// lineOfBadTab returns the line of the tab that kyaml has refused, or 0.
// The scanner allows all tabs, so kyaml is asked whether it would say the same without them.
func (p *Parser) lineOfBadTab(text string, reported slip) int {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number < reported.line || !strings.HasPrefix(strings.TrimLeft(line, " -"), "\t") {
			continue
		}
		if _, again := p.decodeDocument(strings.ReplaceAll(text, "\t", " ")); again != reported {
			return number
		}
		break
	}
	return 0
}

var (
	// badEscape matches a line up to a backslash in double quotes that YAML does not know.
	badEscape = regexp.MustCompile(`"(?:[^"\\]|\\.)*\\(?:[^0abtnvfreN_LP \t"'/\\xuU]|[xuU][[:xdigit:]]*[^[:xdigit:]])`)
	// propertyValue matches a value that starts like an anchor or a tag.
	propertyValue = regexp.MustCompile(`[:-] +[&!]`)
)

// overlooked explains a problem that does not stop the scanner.
func (p *Parser) overlooked(text string, reported slip) slip {
	line := lineNumbered(text, reported.line)
	line = line[:min(len(line), longestMatched)]
	if reported.cause != unknownAnchor && badEscape.MatchString(line) {
		return slip{reported.line, unknownEscape}
	}
	if reported.cause != unknownAnchor && propertyValue.MatchString(line) {
		return slip{reported.line, needsQuotes}
	}
	s := p.scanner(Source{Text: text, Line: 1}, Outline{Levels: everything})
	s.document()
	if alias := firstUnknownAlias(s.pending); alias != nil {
		return slip{alias.Line, unknownAnchor}
	}
	return reported
}

func firstUnknownAlias(nodes []*yaml.Node) *yaml.Node {
	for _, n := range nodes {
		if n.Kind == yaml.AliasNode && n.Alias == nil {
			return n
		}
		if alias := firstUnknownAlias(n.Content); alias != nil {
			return alias
		}
	}
	return nil
}

// foreignLine looks for lines of another language, without which the scanner would get further.
func foreignLine(text string, stopped stop) slip {
	for _, foreign := range []struct{ opening, cause string }{{"{{", unrendered}, {"```", markdownFence}, {"//", slashComment}, {"/*", slashComment}} {
		if !strings.Contains(text, foreign.opening) {
			continue
		}
		var without strings.Builder
		number, nearest, inRun := 0, 0, false
		for line := range strings.Lines(text) {
			number++
			isForeign := strings.HasPrefix(strings.TrimLeft(line, " \t"), foreign.opening)
			if isForeign && !inRun && number <= stopped.line {
				nearest = number
			}
			if inRun = isForeign; isForeign {
				line = "\n"
			}
			without.WriteString(line)
		}
		if nearest > 0 && stopOf(without.String()).line > stopped.line {
			return slip{nearest, foreign.cause}
		}
	}
	return slip{}
}

// describe says what the scanner has stopped at, where no repair helps.
func (s stop) describe(text string) slip {
	before, after := text[:s.offset], text[s.offset:]
	switch {
	case s.atOpenQuote:
		return slip{s.line, openQuote}
	case s.bracket > 0 && after == "":
		return slip{lineOf(text, s.bracket-1), openBracket}
	case s.bracket > 0 && strings.HasSuffix(before, "$") && after[0] == '{':
		return slip{s.line, barePlaceholder}
	case strings.Contains(lineNumbered(text, s.line), "{{"):
		return slip{s.line, unrendered}
	case s.bracket > 0 && strings.ContainsAny(after[:1], "?[{") && isNameCharacter(before[len(before)-1]):
		return slip{s.line, bareInBrackets}
	case s.bracket > 0:
		return slip{s.line, strayInBrackets}
	}
	return slip{s.line, strayLine}
}

// lineOf returns the number of the line that holds an offset.
func lineOf(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }

// lineNumbered returns a line without its line end, or "" if the text is shorter.
func lineNumbered(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}
