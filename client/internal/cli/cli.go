// Package cli is the krmctl command.
package cli

import (
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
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
	// command is the one that is running.
	command *cobra.Command
	// hint is the last line to tell the user, if it is not empty.
	hint string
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
	root := a.root(version)
	ran, err := root.ExecuteC()
	a.command = ran
	code := a.conclude(err)
	if a.hint != "" {
		a.note("hint: %s", a.hint)
	}
	return code
}

func (a *app) root(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "krmctl",
		Short: "Edit Kubernetes manifests, and leave every other byte as it was",
		Long: "krmctl edits Kubernetes manifests, and leaves every other byte as it was. It reads files, folders or standard\n" +
			"input, and prints the result; --diff shows what would change, and --in-place writes it.\n\n" +
			"It exits with 0 on success, and with 2 on an error. It exits with 1 if check finds a fault, diff or --check\n" +
			"finds a change, merge leaves a conflict, or get finds nothing.",
		Example: `  krmctl get -o table ..image manifests/
  krmctl patch --kind Deployment --name web --upsert spec.replicas=3 --diff manifests/
  krmctl patch --set-image nginx=:1.29 --in-place manifests/
  krmctl check manifests/`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			a.command = cmd
			a.warnOfIdleServerFlags()
		},
	}
	root.SetVersionTemplate("krmctl {{.Version}}\n")
	root.SetFlagErrorFunc(explainFlagError)
	shared := root.PersistentFlags()
	underHeading(shared, findingsHeading, func() {
		shared.BoolVar(&a.strict, "strict", false, "fail instead of warning, except about skipped files")
		shared.StringSliceVar(&a.allow, "allow", nil, "warn of the findings with this `CODE`, instead of refusing")
	})
	underHeading(shared, serverHeading, func() { a.remote.register(shared) })

	commands := slices.Concat(
		group(root, "Edit", a.patch(), a.setNamespace(), a.rename(), a.copy(), a.substitute(), a.add(), a.configMap(), a.filter(), a.sort()),
		group(root, "Inspect", a.get(), a.check(), withoutUseFor(a.compare(), "strict", "allow")),
		group(root, "Merge and automate", withoutUseFor(a.merge(), "allow"), a.run(), a.function()),
		group(root, "Secrets", a.secret(), a.encrypt()),
		group(root, "OSM, TOSCA and Aerospike", a.renderApp(), a.parseOperation(), a.parseTemplate(), a.defaults()),
	)
	for _, cmd := range commands {
		cmd.SuggestFor = commandGuesses()[cmd.Name()]
	}
	root.AddCommand(commands...)
	root.SetUsageFunc(func(cmd *cobra.Command) error { return printUsage(cmd, commands) })
	root.AddCommand(topics(shared)...)
	return root
}

// conclude tells of a command's error, and returns the exit code.
func (a *app) conclude(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errWouldChange), errors.Is(err, errNothingFound), errors.Is(err, errCheckFailed),
		errors.Is(err, errDifferent), errors.Is(err, errConflicts):
		return 1
	case !a.command.HasParent():
		// No command was found, and cobra suggests some on lines of their own.
		for line := range strings.Lines(describe(err)) {
			a.note("%s", strings.TrimSpace(line))
		}
	default:
		a.note("%s", a.explain(err))
	}
	return 2
}
