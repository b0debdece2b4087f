package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// errFoundErrors is how check reports that it has printed an error.
var errFoundErrors = errors.New("there are errors")

func (a *app) check() *cobra.Command {
	cmd := &cobra.Command{Use: "check [FILE|FOLDER]...", Short: "Find what a cluster would refuse"}
	crds := cmd.Flags().String("crds", "", "")
	version := cmd.Flags().String("kubernetes", "", "")
	format := cmd.Flags().StringP("output", "o", "text", "")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request := &krmdv1.CheckRequest{KubernetesVersion: *version}
		if *crds != "" {
			found, err := a.readFolder(cmd.Context(), []string{*crds})
			if err != nil {
				return err
			}
			found.unlock()
			joined, err := a.local.Run(cmd.Context(), &krmdv1.RunRequest{Files: found.request(), JoinFiles: true, Steps: []*krmdv1.Step{client.Keep(client.Kinds("CustomResourceDefinition"))}})
			if err != nil {
				return err
			}
			request.Definitions = joined.GetResourceList()
		}
		files, err := a.readFolder(cmd.Context(), args)
		if err != nil {
			return err
		}
		files.unlock()
		request.Files = files.request()
		response, err := invoke(cmd.Context(), &a.remote, request, a.local.Check, (*client.Client).Check)
		if err != nil {
			return err
		}
		if *format == "json" {
			fmt.Fprintf(a.stdout, "%s\n", restjson.Marshal(response))
		} else {
			for _, f := range response.GetFindings() {
				fmt.Fprintf(a.stdout, "%s:%d:%d: %s: %s: %s [%s]\n", f.GetFile(), f.GetLine(), f.GetColumn(), f.GetSeverity(), f.GetResource(), f.GetMessage(), f.GetCode())
			}
		}
		if slices.ContainsFunc(response.GetFindings(), func(f *krmdv1.Finding) bool { return f.GetSeverity() == service.SeverityError }) {
			return errFoundErrors
		}
		return nil
	}
	return cmd
}
