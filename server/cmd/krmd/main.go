// Command krmd serves lossless edits of Kubernetes resources over gRPC and REST.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	_ "time/tzdata" // CEL needs time zones, and the image has no files for them.

	"github.com/spf13/pflag"

	"github.com/krmd/krmd/server/internal/daemon"
)

// version is set by the linker in a release.
var version string

func main() {
	if err := run(); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "krmd:", err)
		os.Exit(1)
	}
}

func run() error {
	config, err := daemon.ParseConfig(os.Args[1:], os.Getenv, os.Stdout)
	if err != nil {
		return err
	}
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	if config.ShowVersion {
		fmt.Println("krmd", version)
		return nil
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	// A second signal then ends the process at once.
	context.AfterFunc(ctx, stop)

	return daemon.Run(ctx, config, version, config.Logger(os.Stderr))
}
