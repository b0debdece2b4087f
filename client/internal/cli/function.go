package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func (a *app) function() *cobra.Command {
	return &cobra.Command{
		Use:   "fn",
		Short: "Act as a KRM function for kustomize or kpt",
		Long: "fn reads a ResourceList from standard input, runs the krmd/v1 Pipeline in its functionConfig,\n" +
			"and writes the list to standard output, with warnings and any failure under results.",
		Example: `  kpt fn eval manifests/ --exec 'krmctl fn' --fn-config pipeline.yaml`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runFunction(cmd.Context()) },
	}
}

func (a *app) runFunction(ctx context.Context) error {
	input, err := a.readStdin()
	if err != nil {
		return a.failFunction(ctx, input, err)
	}
	request := &krmdv1.RunRequest{ResourceList: client.YAML(input.text), Strict: a.strict, Allow: a.allow}
	response, err := invoke(ctx, &a.remote, request, a.local.Run, (*client.Client).Run)
	if err != nil {
		return a.failFunction(ctx, input, err)
	}
	output := client.Text(response.GetResourceList())
	if warnings := response.GetWarnings(); len(warnings) > 0 {
		// kustomize ignores results, so warnings go to standard error too.
		a.warn(warnings)
		output, err = a.local.Report(ctx, input.text, output, response.GetFindings(), nil)
		if err != nil {
			return fmt.Errorf("writing the result: %w", err)
		}
	}
	_, err = io.WriteString(a.stdout, output)
	return err
}

// failFunction answers with the input and a result that describes err, and returns err for standard error.
func (a *app) failFunction(ctx context.Context, input source, err error) error {
	failure, ok := errors.AsType[*apierror.Error](err)
	if !ok {
		failure = apierror.Newf(apierror.Internal, "%s", describe(err))
	}
	// Should the report fail too, the first failure is still the one to tell of.
	output, _ := a.local.Report(ctx, input.text, input.text, nil, failure)
	_, _ = io.WriteString(a.stdout, output)
	return reword(err, input.place)
}
