package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

// checkFiles returns what check prints about a folder of these files, which must have an error.
func checkFiles(t *testing.T, files map[string][]byte) string {
	t.Helper()
	cmd := exec.Command(programs.Path("krmctl"), "check", ".")
	cmd.Dir = t.TempDir()
	for name, data := range files {
		harness.Check(t, os.WriteFile(filepath.Join(cmd.Dir, name), data, 0o600))
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("got %v: %s", err, output)
	}
	return string(output)
}

func TestCheckShowsTheSameHoweverAFileIsSaved(t *testing.T) {
	t.Parallel()
	const manifest = "date: {}\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: é, b: 1}\n"
	want := checkFiles(t, map[string][]byte{"a.yaml": []byte(manifest)})
	for _, excerpt := range []string{"    1 | date: {}\n      | ^\n", "    5 | data: {a: é, b: 1}\n      |                 ^\n"} {
		if !strings.Contains(want, excerpt) {
			t.Fatalf("%s\nlacks\n%s", want, excerpt)
		}
	}
	withCRLF := strings.ReplaceAll(manifest, "\n", "\r\n")
	for form, data := range map[string][]byte{
		"CRLF":             []byte(withCRLF),
		"CR":               []byte(strings.ReplaceAll(manifest, "\n", "\r")),
		"byte order mark":  []byte("\ufeff" + manifest),
		"UTF-16":           utf16(t, withCRLF),
		"no final newline": []byte(strings.TrimSpace(manifest)),
	} {
		if got := checkFiles(t, map[string][]byte{"a.yaml": data}); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", form, got, want)
		}
	}
}

func TestCheckGoesOnPastAFileThatIsNoValidText(t *testing.T) {
	t.Parallel()
	got := checkFiles(t, map[string][]byte{
		"a.yaml":             []byte("apiVersion: v1\nkind: ConfigMap\n# caf\xe9\n"),
		"b.yaml":             append(utf16(t, "apiVersion: v1\n"), 'k'),
		"c.yaml":             []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndate: {}\n"),
		"kustomization.yaml": []byte("resources: [a.yaml, b.yaml, c.yaml]\n"),
	})
	for _, want := range []string{
		"a.yaml:3:1: error: the text is not valid UTF-8; save the file as UTF-8 [INVALID_DOCUMENT]\n",
		"b.yaml:2:1: error: the text is not valid UTF-16; ",
		"c.yaml:4:1: error: ",
		"\n3 errors and 0 warnings in 1 resource\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %q", got, want)
		}
	}
}
