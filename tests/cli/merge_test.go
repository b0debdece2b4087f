package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

// TestMergeKeepsTheBytesOfAnyFile merges each case in place, as three files and as a file in three folders.
func TestMergeKeepsTheBytesOfAnyFile(t *testing.T) {
	t.Parallel()
	wide := func(text string) string { return string(utf16(t, text)) }
	for name, c := range map[string]struct {
		base, ours, theirs, want string
		flag, conflict           string
	}{
		"ours is UTF-16":         {base: "a: 1\nb: 1\n", ours: wide("a: é\nb: 1\n"), theirs: "a: 1\nb: 2\n", want: wide("a: é\nb: 2\n")},
		"only theirs is changed": {base: wide("a: 1\n"), ours: wide("a: 1\n"), theirs: "a: 2\n", want: wide("a: 2\n")},
		"theirs is UTF-16":       {base: "a: 1\nb: 1\n", ours: "a: 2\nb: 1\n", theirs: wide("a: 1\nb: 2\n"), want: "a: 2\nb: 2\n"},
		"a mark and CRLF":        {base: "a: 1\nb: 1\n", ours: "\ufeffa: 2\r\nb: 1\r\n", theirs: "a: 1\nb: 2\n", want: "\ufeffa: 2\r\nb: 2\r\n"},
		"Latin-1":                {base: "a: \xe9\n\nb: 1\n", ours: "a: \xe8\n\nb: 1\n", theirs: "a: \xe9\n\nb: \xfc\n", want: "a: \xe8\n\nb: \xfc\n"},
		"binary, changed once":   {base: "\x00a", ours: "\x00a", theirs: "\x00b", want: "\x00b"},
		"binary, changed twice":  {base: "\x00\n\na\n", ours: "\x00b\n\na\n", theirs: "\x00\n\nc\n", want: "\x00b\n\na\n", conflict: "it is binary"},
		"binary, for theirs":     {base: "\x00a", ours: "\x00b", theirs: "\x00c", want: "\x00c", flag: "--theirs"},
	} {
		for form, arguments := range map[string]string{"files": "b/f.yaml o/f.yaml t/f.yaml", "folders": "b o t"} {
			t.Run(name+"/"+form, func(t *testing.T) {
				dir := t.TempDir()
				for side, data := range map[string]string{"b": c.base, "o": c.ours, "t": c.theirs} {
					harness.Check(t, os.Mkdir(filepath.Join(dir, side), 0o700))
					harness.Check(t, os.WriteFile(filepath.Join(dir, side, "f.yaml"), []byte(data), 0o600))
				}
				command := exec.Command(programs.Path("krmctl"), strings.Fields("merge --in-place "+c.flag+" "+arguments)...)
				command.Dir = dir
				output, err := command.CombinedOutput()
				wantCode := 0
				if c.conflict != "" {
					wantCode = 1
				}
				if command.ProcessState.ExitCode() != wantCode || !strings.Contains(string(output), c.conflict) {
					t.Errorf("got %v: %s", err, output)
				}
				if got, err := os.ReadFile(filepath.Join(dir, "o", "f.yaml")); string(got) != c.want {
					t.Errorf("got %q, %v; want %q", got, err, c.want)
				}
				if entries, err := os.ReadDir(filepath.Join(dir, "o")); len(entries) != 1 {
					t.Errorf("our folder holds %v, %v", entries, err)
				}
			})
		}
	}
}
