package cli

import (
	"strings"
	"testing"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func TestTheCaretStandsUnderItsCharacter(t *testing.T) {
	long := strings.Repeat("a", 200)
	for name, c := range map[string]struct {
		line   string
		column int
		shown  string
		indent int
	}{
		"plain":                    {"a: b", 4, "a: b", 3},
		"after a tab":              {"a:\tb", 4, "a:    b", 6},
		"after wide characters":    {"名前: b", 5, "名前: b", 6},
		"after a combining mark":   {"e\u0301: b", 5, "e\u0301: b", 3},
		"after control characters": {"\x1b\u202e: b", 5, `\x1b\u202e: b`, 12},
		"past the end":             {"a:", 9, "a:", 2},
		"early in a long line":     {"X" + long, 1, "X" + long[:119] + "...", 0},
		"amid a long line":         {long + "X" + long, 201, "..." + long[:60] + "X" + long[:59] + "...", 63},
		"late in a long line":      {long + "X", 201, "..." + long[:119] + "X", 122},
	} {
		if shown, indent := excerpt(c.line, c.column); shown != c.shown || indent != c.indent {
			t.Errorf("%s: got %q and %d, want %q and %d", name, shown, indent, c.shown, c.indent)
		}
	}
}

func TestAFindingInColour(t *testing.T) {
	a := &app{local: service.New(service.Limits{})}
	f := finding{
		Finding: &krmdv1.Finding{Code: "RULE", Severity: new("error"), File: new("a\n.yaml"), Line: new(int32(2)), Message: "no\x1b[2J"},
		text:    "a:\n  b: c\n",
	}
	const want = "\x1b[1ma\\n.yaml:2:3:\x1b[0m \x1b[31merror:\x1b[0m no\\x1b[2J [RULE]\n" +
		"    2 |   b: c\n" +
		"      |   \x1b[31m^\x1b[0m\n"
	if got := findingAsText(painter{coloured: true}, f, a.sourceLinesOf(t.Context(), f.text)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
