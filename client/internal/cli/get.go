package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// errNothingFound is how get reports that it has no value to print.
var errNothingFound = errors.New("nothing was found")

func (a *app) get() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "get [PATH] [FILE|FOLDER]...",
		Short: "Print the values at a path",
		Long: "get prints each value at PATH on a line: a string as it is, and anything else as JSON.\n" +
			"With no PATH, or an empty one, it prints the selected resources. It exits with 1 if it finds nothing.\n" +
			"See 'krmctl help paths'.",
		Example: `  krmctl get ..image manifests/
  krmctl get --kind Deployment -o table spec.replicas app.yaml
  krmctl get --plain image.tag values.yaml`,
	}
	selected := selectorFlags(cmd.Flags())
	format := cmd.Flags().StringP("output", "o", "value", "the `format`: value, table with the place of each, json, or yaml with its comments")
	complete(cmd, "output", "value", "table", "json", "yaml")
	cmd.Flags().BoolVar(&a.decrypt, "decrypt", false, "print the values that SOPS has encrypted in the clear, with an age key")
	a.skipFlags(cmd.Flags())
	a.plainFlag(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		printers := map[string]func(io.Writer, []*krmdv1.Match) error{
			"value": a.printValues, "table": printTable, "json": printMatches, "yaml": a.printTexts,
		}
		printAll, known := printers[*format]
		if !known {
			return errors.New("--output takes value, table, json or yaml")
		}
		selector, err := selected()
		if err != nil {
			return err
		}
		request := &krmdv1.GetRequest{Selector: selector, Strict: a.strict, Allow: a.allow, Plain: a.plain, WithText: *format == "yaml"}
		if a.startsWithPath(args) {
			request.Path, args = args[0], args[1:]
		}
		matches, err := a.matchesIn(cmd.Context(), request, args)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(a.stdout)
		if err := errors.Join(printAll(out, matches), out.Flush()); err != nil {
			return err
		}
		if len(matches) == 0 {
			return errNothingFound
		}
		return nil
	}
	return cmd
}

// startsWithPath reports whether the first argument is a path, and not a file or folder.
// A word such as "data" can be both, and is then a path unless nothing else could be the input.
func (a *app) startsWithPath(args []string) bool {
	if len(args) == 0 || args[0] == "-" {
		return false
	}
	first := args[0]
	if !exists(first) {
		return true
	}
	looksLikeFile := service.HasManifestExtension(first) || isKustomization(first) || strings.ContainsAny(first, `/\`) || strings.Trim(first, ".") == ""
	return !looksLikeFile && (len(args) > 1 || a.hasPipedInput())
}

// hasPipedInput reports whether there is something to read on standard input. It does not wait for a person to type.
func (a *app) hasPipedInput() bool {
	if file, isFile := a.stdin.(*os.File); isFile && isTerminal(file) {
		return false
	}
	buffered := bufio.NewReader(a.stdin)
	a.stdin = buffered
	_, err := buffered.Peek(1)
	return err == nil
}

// matchesIn makes the request on standard input, or on files and folders. The matches name their files as the user would.
func (a *app) matchesIn(ctx context.Context, request *krmdv1.GetRequest, paths []string) ([]*krmdv1.Match, error) {
	switch {
	case meansStdin(paths):
		input, err := a.readStdin()
		if err != nil {
			return nil, err
		}
		return a.matchesInText(ctx, request, input)
	case len(paths) == 1 && isPipe(paths[0]):
		input, err := readSource(paths[0])
		if err != nil {
			return nil, err
		}
		return a.matchesInText(ctx, request, input)
	}
	files, err := a.readFolder(ctx, paths)
	if err != nil {
		return nil, err
	}
	// Nothing will be written, so other runs need not wait for this one.
	files.locked.Close()
	request.Files = files.request()
	response, err := a.callGet(ctx, request, files.place)
	if err != nil {
		return nil, err
	}
	a.skips.addAnswered(files, response.GetSkippedFiles()...)
	if len(response.GetMatches()) == 0 && a.hint == "" {
		// Nothing seems to be mistyped, so what the user was looking for may be in any skipped file.
		a.warnOfSkipsFrom(noResources)
	} else {
		a.warnOfSkips()
	}
	for _, match := range response.GetMatches() {
		match.File = files.pathOf(match.GetFile())
	}
	return response.GetMatches(), nil
}

func (a *app) matchesInText(ctx context.Context, request *krmdv1.GetRequest, input source) ([]*krmdv1.Match, error) {
	request.ResourceList = client.YAML(input.text)
	response, err := a.callGet(ctx, request, input.place)
	return response.GetMatches(), err
}

// callGet makes the request. place gives an error or a warning the user's name for its file.
func (a *app) callGet(ctx context.Context, request *krmdv1.GetRequest, place func(*apierror.Error)) (*krmdv1.GetResponse, error) {
	local := a.local.Get
	if a.decrypt {
		if a.remote.server != "" {
			return nil, errors.New("--decrypt works only in process, since no private key is sent to a server; leave out --server")
		}
		local = a.keyed(nil).GetDecrypted
	}
	response, err := invoke(ctx, &a.remote, request, local, (*client.Client).Get)
	a.warn(a.warningsOf(response.GetFindings(), place))
	_, refusedForNoMatch := noMatchIn(nil, err)
	if refusedForNoMatch || err == nil && len(response.GetMatches()) == 0 {
		a.lookForSlip(ctx, request)
	}
	return response, reword(err, place)
}
