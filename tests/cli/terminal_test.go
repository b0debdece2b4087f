//go:build linux

package cli_test

import (
	"fmt"
	"io"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/krmd/krmd/tests/internal/harness"
)

// onTerminal runs a command line with a terminal for its standard error, and returns what that shows.
func onTerminal(t *testing.T, dir, line string) string {
	t.Helper()
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	harness.Check(t, err)
	defer screen.Close()
	harness.Check(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	harness.Check(t, err)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	harness.Check(t, err)
	cmd := shell(dir, line)
	cmd.Stderr = terminal
	harness.Check(t, cmd.Run())
	harness.Check(t, terminal.Close())
	// A terminal that is closed ends with an error.
	shown, _ := io.ReadAll(screen)
	return string(shown)
}

func TestInPlaceEndsWithALineOnATerminal(t *testing.T) {
	dir := createFolder(t, map[string]string{"a\x1b.yaml": configMap("a"), "b.yaml": configMap("b"), "values.yaml": "a: 1\n"})
	for _, step := range []struct{ arguments, want string }{
		{"-i --name a --upsert data.k=v .", `changed a\x1b.yaml; skipped 1 file (see --show-skipped)` + "\r\n"},
		{"-i --upsert data.k=w --exclude values.yaml .", "changed 2 files\r\n"},
		{"-i --upsert data.k=w b.yaml", "changed nothing\r\n"},
		{"-i --set-filename c.yaml b.yaml", "added c.yaml, removed b.yaml\r\n"},
		{"--diff --upsert data.k=x .", ""},
	} {
		if got := onTerminal(t, dir, "krmctl patch "+step.arguments); got != step.want {
			t.Errorf("%s shows %q, want %q", step.arguments, got, step.want)
		}
	}
}
