package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Git 2.39 wrote the files in testdata. The tests in tests/e2e compare with the git program itself.
func TestEachFormOfIndexIsRead(t *testing.T) {
	for _, form := range []string{"version2", "version4", "split"} {
		names, err := readIndex(filepath.Join("testdata", form), "")
		slices.Sort(names)
		if want := []string{"a.yaml", "sub/b.yaml", "sub/c.yaml"}; err != nil || !slices.Equal(names, want) {
			t.Errorf("%s gave %q, %v; want %q", form, names, err, want)
		}
	}
}

func FuzzIndex(f *testing.F) {
	for _, form := range []string{"version2", "version4", "split"} {
		data, err := os.ReadFile(filepath.Join("testdata", form, "index"))
		if err != nil {
			f.Fatal(err)
		}
		for size := range len(data) + 1 {
			f.Add(data[:size])
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := parseIndex(data, 20)
		if err == nil && len(parsed.names) > len(data)/62 {
			t.Errorf("%d bytes gave %d names", len(data), len(parsed.names))
		}
		blankDeleted(make([]string, 100), &cursor{data: data})
	})
}
