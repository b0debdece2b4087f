// Package cli is the krmctl command.
package cli

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/service"
)

// errWouldChange is how --check reports that it found a change.
var errWouldChange = errors.New("some files would change")

// app is what the commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// local does the work, unless there is a server. It reads pipelines and values in any case.
	local  *service.Service
	remote remote
	// strict turns warnings into errors.
	strict bool
	// allow holds the codes of the findings that the user accepts.
	allow []string
	// plain takes any document for an item.
	plain bool
	// decrypt is whether get is to print what is encrypted in the clear.
	decrypt bool
	// excluded holds the globs of --exclude.
	excluded []string
	skips    skips
	// needsNoInput is whether a folder may be without manifests, since the steps name their own files.
	needsNoInput bool
	// keepsUndecodable is whether a file that is not valid text is read as an empty one, for the command to report.
	keepsUndecodable bool
	// takesEveryFile is whether the command works on the files of a folder that are no manifests too, so that those are not skipped.
	takesEveryFile bool
}

// Main runs krmctl and returns its exit code.
func Main(version string) int {
	build, ok := debug.ReadBuildInfo()
	if ok && version == "" {
		version = build.Main.Version
	}
	// The user's own files are no threat to the user's own machine.
	limits := service.Limits{ResultBytes: 1 << 30, Edits: 1_000_000, ExpressionCost: 100_000_000, Timeout: 24 * time.Hour}
	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, local: service.New(limits)}
	root := &cobra.Command{
		Use:   "krmctl",
		Short: "Edit Kubernetes manifests, and leave every other byte as it was",
		Long: "krmctl edits Kubernetes manifests, and leaves every other byte as it was.\n\n" +
			"It exits with 0 on success, and with 2 on an error. It exits with 1 if check finds a fault, diff or --check\n" +
			"finds a change, merge leaves a conflict, or get finds nothing.",
		Example: `  krmctl patch --kind Deployment --upsert spec.replicas=3 app.yaml
  krmctl run -f pipeline.yaml --in-place manifests/`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("krmctl {{.Version}}\n")
	root.PersistentFlags().BoolVar(&a.strict, "strict", false, "fail instead of warning, except about skipped files")
	root.PersistentFlags().StringSliceVar(&a.allow, "allow", nil, "warn of the findings with this `CODE`, instead of refusing")
	a.remote.register(root.PersistentFlags())
	root.AddCommand(a.get(), a.check(), a.patch(), a.copy(), a.filter(), a.sort(), a.defaults(), a.encrypt(), a.run(), a.function())
	root.AddCommand(a.setNamespace(), a.rename(), a.substitute(), a.add(), a.configMap(), a.secret())
	root.AddCommand(a.compare(), a.merge(), a.renderApp(), a.parseOperation(), a.parseTemplate())

	ran, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errWouldChange), errors.Is(err, errNothingFound), errors.Is(err, errCheckFailed),
		errors.Is(err, errDifferent), errors.Is(err, errConflicts):
		return 1
	case ran == root:
		// No command was found, and cobra suggests some on lines of their own.
		for line := range strings.Lines(describe(err)) {
			a.note("%s", strings.TrimSpace(line))
		}
	default:
		a.note("%s%s", describe(err), a.wayOut(ran, err))
	}
	return 2
}
