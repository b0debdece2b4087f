package cli_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/krmd/krmd/tests/internal/harness"
)

func utf16(t *testing.T, text string) []byte {
	t.Helper()
	data, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
	harness.Check(t, err)
	return data
}

func TestAFolderAsWindowsSavesIt(t *testing.T) {
	t.Parallel()
	dir, manifest := t.TempDir(), utf16(t, "# Licence.\r\n\r\napiVersion: v1\r\nkind: A\r\n")
	for name, data := range map[string][]byte{
		"old.yaml":     manifest,
		"latin-1.yaml": []byte("name: caf\xe9\r\n"),
		"broken.yaml":  []byte("apiVersion: v1\r\nkind: [\r\n"),
		".krmignore":   utf16(t, "broken.yaml\r\n"),
	} {
		harness.Check(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	output, err := exec.Command(programs.Path("krmctl"), "patch", "--filename-pattern", "{kind}.yaml", "--show-skipped", "--in-place", dir).CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("latin-1.yaml was skipped")) {
		t.Fatalf("got %v: %s", err, output)
	}
	if renamed, err := os.ReadFile(filepath.Join(dir, "a.yaml")); !bytes.Equal(renamed, manifest) {
		t.Errorf("got %q, %v", renamed, err)
	}
}

func TestALoneFileIsPrintedInItsOwnEncoding(t *testing.T) {
	t.Parallel()
	const manifest = "# Licence.\r\n\r\napiVersion: v1\r\nkind: A\r\n"
	path := filepath.Join(t.TempDir(), "a.yaml")
	harness.Check(t, os.WriteFile(path, utf16(t, manifest), 0o600))
	output, err := exec.Command(programs.Path("krmctl"), "patch", "--upsert", "a=1", path).Output()
	if err != nil || !bytes.Equal(output, utf16(t, manifest+"a: 1\r\n")) {
		t.Errorf("got %q, %v", output, err)
	}
}
