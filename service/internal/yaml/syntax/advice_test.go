package syntax

import (
	"errors"
	"strings"
	"testing"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
)

type slipCase struct {
	name, text string
	line       int
	cause      string
}

func refusalOf(t *testing.T, src Source) (Tree, *apierror.Error) {
	t.Helper()
	parsed, err := NewParser(budget.New(t.Context(), budget.Limits{Depth: 20, AliasNodes: 1000}, nil)).Parse(src)
	refusal, ok := errors.AsType[*apierror.Error](err)
	if !ok || refusal.Reason != apierror.InvalidDocument {
		t.Fatalf("got %v, want an invalid document", err)
	}
	return parsed, refusal
}

func TestAnErrorNamesTheLineAndCauseOfASlip(t *testing.T) {
	for _, c := range []slipCase{
		{"tight colon on a first key", "m:\n  name:web\n  b: 1\n", 2, tightColon},
		{"tight colon on a later key", "a: 1\nimage:web:1\nb: 1\n", 2, tightColon},
		{"tight colon in an element", "l:\n- name:web\n  b: 1\n  c: 1\n", 2, tightColon},
		{"no colon before a value", "m:\n  name web\n\n  # about b\n  b: 1\n", 2, missingColon},
		{"no colon before a long list", "m:\n  args\n  - a\n  - b\n  - c\n  - d\n  b: 1\n", 2, missingColon},
		{"no colon before a template for another program", "a: 1\nsummary \"{{ x }}\"\n", 2, missingColon},
		{"tight dash", "l:\n  -name: a\n    b: 1\n  - name: b\n", 2, tightDash},
		{"tight dash before a flag", "l:\n- -a\n--b\n", 3, tightDash},
		{"too far", "m:\n  a: 1\n   b: 1\n  c: 1\n", 3, indentedTooFar},
		{"too far, well above the stop", "m:\n   a:\n    b: 1\n    c: 1\n    d: 1\n    e: 1\n  f: 1\n  g: 1\n", 2, indentedTooFar},
		{"too little", "m:\n  a: 1\n b: 1\n  c: 1\n", 3, indentedTooShort},
		{"too little in a block scalar", "m:\n  a: |\n    b=1;\n   c=2;\n    d=3;\n", 4, indentedTooShort},
		{"between two columns", "m:\n  a:\n    b: 1\n   c: 1\n", 4, outOfLine},
		{"a value and entries", "m: x\n  a: 1\n  b: 1\n", 1, valueAndEntries},
		{"tab", "m:\n  a: 1\n\tb: 1\n", 3, tabInIndent},
		{"tab after a valid one", "a: |\n  x\n  \ty\nm:\n\tb: 1\n", 5, tabInIndent},
		{"quote that is never closed", "a: 1\nb: \"x\nc: 1\n", 2, openQuote},
		{"quote that a later one closes", "a: \"x\nb: 1\nc: 1\nd: 1\ne: \"y\"\n", 1, openQuote},
		{"single quote", "a: 'x\nb: 1\ne: 'y'\n", 1, openQuote},
		{"quote in brackets", "a: [\"x\", \"y]\nb: \"z\"\n", 1, openQuote},
		{"bracket", "a: [x, y # z\nb: 1\nc: 1\n", 1, openBracket},
		{"brace", "m:\n  a: {x: y\n  b: 1\n", 2, openBracket},
		{"bracket over several lines", "a: [\n  x,\n  y\nb: 1\n", 1, openBracket},
		{"comma in JSON with tabs", "{\n\t\"a\": \"x\"\n\t\"b\": 2\n}\n", 2, missingComma},
		{"colon in a value", "a: 1\nb: note: this\n", 2, needsQuotes},
		{"apostrophe", "a: 'it's'\nb: 1\n", 1, needsQuotes},
		{"sign before a value", "a: 1\nb: @x\n", 2, needsQuotes},
		{"ampersand before a value", "a: 1\nb: &x$y\n", 2, needsQuotes},
		{"backslash", "a: 1\nb: \"C:\\Users\"\n", 2, unknownEscape},
		{"alias", "a: &x 1\nb: *x\nc: *y\n", 3, unknownAnchor},
		{"template", "a: 1\n{{- if .x }}\nb: 1\n{{- end }}\n", 2, unrendered},
		{"template in a value", "a: 1\nb: \"{{ include \"x\" . }}\"\n", 2, unrendered},
		{"fence", "```yaml\na: 1\n```\n", 1, markdownFence},
		{"no-break space", "a: 1\nb:\u00a01\nc: 1\n", 2, noBreakSpace},
		{"slashes", "{\n  // x\n  // y\n  \"a\": 1}\n", 2, slashComment},
		{"question mark in braces", "a: {b: c?}\n", 1, bareInBrackets},
		{"placeholder in braces", "a: 1\nm: {name: ${APP}}\n", 2, barePlaceholder},
		{"conflict", "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", 2, conflictMarkers},
		{"conflict that reads as a string", "[\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> x\n]\n", 2, conflictMarkers},
		{"conflict above a document marker", "# a\n<<<<<<< HEAD\n", 2, conflictMarkers},
		{"rest of a conflict", "a: 1\n=======\nb: 2\n", 2, conflictMarkers},
		{"two likely lines", "m:\n    a: 1\n  b: 1\n", 3, outOfLine + "; or else, on line 12, " + indentedTooFar},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			t.Run(c.name, func(t *testing.T) {
				const above = 10
				_, refusal := refusalOf(t, Source{Text: strings.ReplaceAll(c.text, "\n", lineEnd), Line: above + 1})
				if refusal.Line != above+c.line || refusal.Message != "invalid YAML: "+c.cause {
					t.Errorf("got line %d: %s\nwant line %d: %s", refusal.Line-above, refusal.Message, c.line, c.cause)
				}
			})
		}
	}
}

func TestAnErrorNamesTheLineAndCauseOfASlipInJSON(t *testing.T) {
	for _, c := range []slipCase{
		{"comma", "{\n\"a\": 1\n\"b\": 2}", 2, missingComma},
		{"last comma", "{\n\"a\": 1,\n}", 2, spareComma},
		{"colon", "{\n\"a\" 1}", 2, missingColon},
		{"quote", "{\n\"a\": \"x,\n\"b\": 2}", 2, openQuote},
		{"bracket", "{\n\"a\": [1\n}", 3, wrongBracket},
		{"comment", "{\n// x\n\"a\": 1}", 2, slashComment},
		{"conflict", "{\n<<<<<<< HEAD\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> x\n}", 2, conflictMarkers},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, refusal := refusalOf(t, Source{Text: c.text, Line: 1, JSON: true})
			if refusal.Line != c.line || refusal.Message != "invalid JSON: "+c.cause {
				t.Errorf("got line %d: %s\nwant line %d: %s", refusal.Line, refusal.Message, c.line, c.cause)
			}
		})
	}
}

func TestOnlyATextThatWasCutShortIsIncomplete(t *testing.T) {
	for text, want := range map[string]bool{
		"- a: \"x\n": true, "- a: [x,\n": true, "- a: {x: [y\n": true, "- a: *x\n": true,
		"- a: 1\n  b\n": false, "- a: [x}\n": false,
	} {
		if parsed, _ := refusalOf(t, Source{Text: text, Line: 1}); parsed.Incomplete != want {
			t.Errorf("%q: got %t, want %t", text, parsed.Incomplete, want)
		}
	}
}
