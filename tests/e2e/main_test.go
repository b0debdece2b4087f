//go:build e2e

// Package e2e_test tests krmd and krmctl with the real programs that people use them with.
package e2e_test

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/krmd/krmd/tests/internal/harness"
)

var programs harness.Programs

func TestMain(m *testing.M) { harness.Main(m, &programs) }

// shell runs scripts in a folder of its own, with $ROOT for the repository and the programs on its PATH.
type shell struct {
	*testing.T
	dir string
	env []string
}

func newShell(t *testing.T) *shell {
	root, err := filepath.Abs("../..")
	harness.Check(t, err)
	path := "PATH=" + string(programs) + string(os.PathListSeparator) + os.Getenv("PATH")
	return &shell{t, t.TempDir(), append(os.Environ(), path, "ROOT="+root, "no_proxy=127.0.0.1")}
}

func (sh *shell) set(name, value string) { sh.env = append(sh.env, name+"="+value) }

func (sh *shell) write(name, text string) string {
	path := filepath.Join(sh.dir, name)
	harness.Check(sh, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (sh *shell) command(script string) *exec.Cmd {
	cmd := exec.Command("bash", "-o", "pipefail", "-ec", script)
	cmd.Dir, cmd.Env = sh.dir, sh.env
	return cmd
}

// try returns a script's standard output, and an error that holds its standard error.
func (sh *shell) try(script string) (string, error) {
	cmd, stderr := sh.command(script), &bytes.Buffer{}
	cmd.Stderr = stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s\n%w\n%s%s", script, err, output, stderr)
	}
	return string(output), err
}

func (sh *shell) run(script string) string {
	sh.Helper()
	output, err := sh.try(script)
	harness.Check(sh, err)
	return output
}

func (sh *shell) want(script, want string) {
	sh.Helper()
	if got := sh.run(script); strings.TrimSpace(got) != strings.TrimSpace(want) {
		sh.Errorf("%s\ngave\n%s\nwant\n%s", script, got, want)
	}
}

// refuses wants a script to fail, and to print a text that is not in the script itself.
func (sh *shell) refuses(script, text string) {
	sh.Helper()
	if _, err := sh.try(script); err == nil || !strings.Contains(strings.TrimPrefix(err.Error(), script), text) {
		sh.Errorf("%s\ngave %v, want an error with %q", script, err, text)
	}
}

func (sh *shell) await(script string) {
	sh.Helper()
	harness.Check(sh, harness.Eventually(func() error { _, err := sh.try(script); return err }))
}

// background runs a script until the test ends.
func (sh *shell) background(script string) {
	cmd, output := sh.command(script), &bytes.Buffer{}
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, &syscall.SysProcAttr{Setpgid: true}
	harness.Check(sh, cmd.Start())
	sh.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if sh.Failed() {
			sh.Logf("%s\n%s", script, output.Bytes()[max(output.Len()-3000, 0):])
		}
	})
}

// setFreePort sets a variable to a port of 127.0.0.1 that nothing listens on.
func (sh *shell) setFreePort(name string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(sh, err)
	sh.set(name, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	harness.Check(sh, listener.Close())
}

// needShared skips a test that reads $SHARED, the material that is not in the repository, unless it is there.
func needShared(t *testing.T) {
	if _, err := os.Stat(os.Getenv("SHARED")); err != nil {
		t.Skip("SHARED names no folder")
	}
}
