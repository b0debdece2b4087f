package emit_test

import (
	"testing"

	"github.com/krmd/krmd/service/internal/yaml/emit"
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
		if got := emit.MayKeepBlankLines(text); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}
