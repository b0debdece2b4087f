package tosca

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
)

type splitCase struct {
	text, prefix, rest string
	found              bool
}

func splitCases() []splitCase {
	return []splitCase{
		{"", "", "", false},
		{" run.sh ", "", " run.sh ", false},
		{"a > b > c", "a", "b > c", true},
		{"a >> b", "a", "> b", true},
		{"a > b ", "a", "b ", true},
		{`a \> b`, "", `a \> b`, false},
		{`a\\> b`, "a", "b", true},
		{`a\\\> b`, "", `a\\\> b`, false},
		{`a\>> b`, `a\>`, "b", true},
		{`a\ \\> b`, `a\`, "b", true},
		{"> b", "", "b", true},
		{"k >", "k", "", true},
		{"\u00a0k\u2003>\u3000\nv\u3000", "k", "v\u3000", true},
		{"\xa0k>\x85v", "\xa0k", "\x85v", true},
	}
}

func TestSplit(t *testing.T) {
	for _, c := range splitCases() {
		if prefix, rest, found := split(c.text); (splitCase{c.text, prefix, rest, found}) != c {
			t.Errorf("split(%q) = %q, %q, %t; want %q, %q, %t", c.text, prefix, rest, found, c.prefix, c.rest, c.found)
		}
	}
}

func FuzzSplit(f *testing.F) {
	for _, c := range splitCases() {
		f.Add(c.text, " tail > \\")
	}
	// The rule put another way: a backslash takes the next character with it.
	model := regexp.MustCompile(`(?s)^((?:[^\\>]|\\.)*?)(?:\\\\)*>(.*)$`)
	f.Fuzz(func(t *testing.T, text, tail string) {
		prefix, rest, found := split(text)
		want := splitCase{text: text, rest: text}
		if parts := model.FindStringSubmatch(text); parts != nil {
			want = splitCase{text, strings.TrimSpace(parts[1]), strings.TrimLeftFunc(parts[2], unicode.IsSpace), true}
		}
		if got := (splitCase{text, prefix, rest, found}); got != want {
			t.Fatalf("got %#v, want %#v", got, want)
		}
		if _, _, again := split(prefix); again {
			t.Errorf("the prefix of %q can be split again", text)
		}
		if p, r, _ := split(prefix + " > " + rest); found && (p != prefix || r != rest) {
			t.Errorf("%q, joined again, splits into %q and %q", text, p, r)
		}
		if p, r, _ := split(text + "x" + tail); found && (p != prefix || r != rest+"x"+tail) {
			t.Errorf("%q with the tail %q splits into %q and %q", text, tail, p, r)
		}
		if _, _, found := split(strings.NewReplacer(`\`, `\\`, ">", `\>`).Replace(text)); found {
			t.Errorf("%q splits although it is escaped", text)
		}
	})
}
