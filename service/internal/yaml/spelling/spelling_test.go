package spelling

import (
	"slices"
	"testing"
)

func TestMeantAsksForMoreThanNearest(t *testing.T) {
	names := slices.Values([]string{"replicas", "tag", "Deployment", "a"})
	for _, c := range []struct{ word, nearest, meant string }{
		{"replcas", "replicas", "replicas"},
		{"deployment", "Deployment", "Deployment"},
		{"tga", "tag", "tag"},
		{"deploy", "Deployment", ""},
		{"paused", "", ""},
		{"b", "", ""},
		{"", "", ""},
	} {
		if got := Nearest(c.word, names); got != c.nearest {
			t.Errorf("Nearest(%q) = %q, want %q", c.word, got, c.nearest)
		}
		if got := Meant(c.word, names); got != c.meant {
			t.Errorf("Meant(%q) = %q, want %q", c.word, got, c.meant)
		}
	}
}
