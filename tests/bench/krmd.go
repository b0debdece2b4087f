package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/krmd/krmd/tests/internal/harness"
)

// krmd is a running server, and the programs that were built with it.
type krmd struct {
	programs harness.Programs
	server   *harness.Server
}

// startKrmd builds the programs into a folder, and starts the server.
func startKrmd(folder string) (*krmd, error) {
	into := folder + string(filepath.Separator)
	if _, err := output(exec.Command("go", "build", "-o", into, "./server/cmd/krmd", "./client/cmd/krmctl", "./tests/bench/caller")); err != nil {
		return nil, err
	}
	programs := harness.Programs(folder)
	server, err := programs.Start()
	return &krmd{programs: programs, server: server}, err
}

func (k *krmd) stop() {
	_ = k.server.Stop(os.Kill) // The only error is that it was killed.
}

// output runs a command. Its error has what the command complained of.
func output(command *exec.Cmd) ([]byte, error) {
	text, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %.1000s", command.Args[0], exit.Stderr)
	}
	return text, err
}
