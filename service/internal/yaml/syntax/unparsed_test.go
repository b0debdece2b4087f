package syntax

import (
	"testing"
)

func TestOnlyAScalarAtTheEndKeepsBlankLines(t *testing.T) {
	for text, want := range map[string]bool{
		"a:\n  # why\n  |+\n  x\nb: 1\n": false,
		"- # a: b\n  |+\n  x\n":          true,
		"- !a: |+\n x\n":                 true,
		"a:\n    b: 1\n? |+\n  x\n":      true,
		"a: 1+1\n":                       false,
		"a: |\n  x\n":                    false,
		"a: |+\n  x\n":                   true,
		"a: >2+\r\n   x\r\n\r\n  y\r\n":  true,
		"a: |+\n  x\n\nb: 1\n":           false,
		"- a: |+\n   x\n":                true,
		"- a: |+\n   x\n  b: 1\n":        false,
		"- - |+\n   x\n  - y\n":          false,
		"- &a |+\n x\n":                  true,
		"-a: |+\n x\n":                   true,
		"a:\n    |+\n  x\n":              true,
		"a: |+\n    b: |+\n    c\n":      true,
		"a: |+\n  x\nb: |+\n  y\n":       true,
		"a:\n  b: 1\u2028c: |+\n  x\n":   true,
	} {
		if got := MayKeepBlankLines(text); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestHabitsComeFromTheirFirstOccurrenceInAStream(t *testing.T) {
	for text, want := range map[string]Habits{
		"a: 1\n": {},
		"a: |\n  b:\n       c\nd: # e\n    f: 1\n":    {Indent: 4},
		"a: &x\n   b: 1\n---\nc:\n- d\n---\ne:\n  f:": {Indent: 3, ListIndent: 1, DashWidth: 2},
		"a:\r\n  -   b\r\n":                           {ListIndent: 3, DashWidth: 4},
	} {
		if got := HabitsOf(text); got != want {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}
