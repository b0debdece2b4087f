package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/krmd/krmd/tests/internal/harness"
)

//go:embed caller/main.go
var callerSource []byte

// version is krmd as built from one tree: its server, which is running, and the caller.
type version struct {
	programs harness.Programs
	server   *harness.Server
}

// startVersion builds the tree in the folder source, puts the programs in the folder into, and starts the server.
func startVersion(source, into string) (*version, error) {
	build := exec.Command("go", "build", "-o", into+string(filepath.Separator), "./server/cmd/krmd", "./tests/bench/caller")
	build.Dir = source
	if _, err := output(build); err != nil {
		return nil, err
	}
	programs := harness.Programs(into)
	server, err := programs.Start()
	return &version{programs: programs, server: server}, err
}

// buildKrmctl builds that of the working tree beside the version's other programs.
func (v *version) buildKrmctl() (string, error) {
	path := v.programs.Path("krmctl")
	_, err := output(exec.Command("go", "build", "-o", path, "./client/cmd/krmctl"))
	return path, err
}

func (v *version) stop() {
	_ = v.server.Stop(os.Kill) // The only error is that it was killed.
}

// checkOut writes the tree of a commit into a folder, with today's caller.
func checkOut(commit, into string) error {
	archive, err := output(exec.Command("git", "archive", commit))
	if err != nil {
		return fmt.Errorf("the clone must have the release's commit, so it cannot be shallow: %w", err)
	}
	caller := filepath.Join(into, "tests", "bench", "caller")
	if err := os.MkdirAll(caller, 0o700); err != nil {
		return err
	}
	unpack := exec.Command("tar", "-x", "-C", into)
	unpack.Stdin = bytes.NewReader(archive)
	if _, err := output(unpack); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(caller, "main.go"), callerSource, 0o600)
}

// output runs a command. Its error has what the command complained of.
func output(command *exec.Cmd) ([]byte, error) {
	text, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %.1000s", command.Args[0], exit.Stderr)
	}
	return text, err
}
