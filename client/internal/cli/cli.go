// Package cli is the krmctl command.
package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/proto/apierror"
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
			"It exits with 0 on success, 1 if --check finds a change, and 2 on an error.",
		Example: `  krmctl patch --kind Deployment --upsert spec.replicas=3 app.yaml
  krmctl run -f pipeline.yaml --in-place manifests/`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("krmctl {{.Version}}\n")
	a.remote.register(root.PersistentFlags())
	root.AddCommand(a.patch(), a.filter(), a.sort(), a.defaults(), a.run(), a.function(), a.parseOperation(), a.parseTemplate())

	ran, err := root.ExecuteC()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errWouldChange):
		return 1
	case ran == root:
		// No command was found, and cobra suggests some on lines of their own.
		for line := range strings.Lines(describe(err)) {
			a.note("%s", strings.TrimSpace(line))
		}
	default:
		a.note("%s", describe(err))
	}
	return 2
}

// note writes one line to standard error. Every message goes through it, because names
// from the user's files may hold anything. A failure to write has nowhere to be reported.
func (a *app) note(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, printable(fmt.Sprintf(format, args...)))
}

// printable spells out, as Go would, whatever a terminal acts on instead of showing it:
// escape sequences, line breaks, changes of direction and bytes that are not UTF-8.
func printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		character := text[:size]
		text = text[size:]
		if !unicode.IsGraphic(r) || !utf8.ValidString(character) {
			character = strings.Trim(strconv.Quote(character), `"`)
		}
		out.WriteString(character)
	}
	return out.String()
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.note("warning: %s", warning)
	}
}

// describe words an error, starting with its file and line if it has them.
func describe(err error) string {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		if refusal.File != "" {
			return refusal.Message
		}
		return "krmctl: " + refusal.Message
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Path + ": " + failure.Err.Error()
	}
	if s, ok := status.FromError(err); ok {
		message := "krmctl: calling the server: " + s.Message()
		if strings.Contains(s.Message(), "server preface") {
			message += "; is that its gRPC port, and does it need --tls?"
		}
		return message
	}
	return "krmctl: " + err.Error()
}

// relocate returns a refusal with the file and line that place gives it. Other errors pass.
func relocate(err error, place func(*apierror.Error) (file string, line int)) error {
	refusal, ok := errors.AsType[*apierror.Error](err)
	if !ok {
		return err
	}
	moved := *refusal
	for _, prefix := range []string{fmt.Sprintf("%s:%d: ", moved.File, max(moved.Line, 1)), fmt.Sprintf("line %d: ", moved.Line)} {
		moved.Message = strings.TrimPrefix(moved.Message, prefix)
	}
	moved.File, moved.Line = place(refusal)
	if moved.File != "" {
		moved.Message = fmt.Sprintf("%s:%d: %s", moved.File, max(moved.Line, 1), moved.Message)
	}
	return &moved
}
