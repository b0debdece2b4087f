package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// errCheckFailed is how check reports that the files do not pass. It has printed why.
var errCheckFailed = errors.New("the check has failed")

// checkFlags holds the flags that only check has.
type checkFlags struct {
	definitions            []string
	rules, release, format string
}

func (a *app) check() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [FILE|FOLDER]...",
		Short: "Find what a cluster would refuse, or what cannot build",
		Long: "check finds what a cluster would refuse, or what cannot build. It asks no cluster and no network.\n" +
			"It exits with 1 if it finds an error, or with --strict a warning that --allow does not name, and with 2 if it cannot run.",
		Example: `  krmctl check .
  krmctl check --crds vendor/crds --rules rules.yaml --kubernetes 1.34 apps/
  kustomize build overlays/prod | krmctl check`,
	}
	var flags checkFlags
	f := cmd.Flags()
	f.StringArrayVar(&flags.definitions, "crds", nil, "read more CustomResourceDefinitions from this `file` or folder; may be repeated")
	nonEmptyFlag(f, &flags.rules, "rules", "apply the rules in this `file` too")
	nonEmptyFlag(f, &flags.release, "kubernetes", "the `version` of the cluster, such as 1.34, instead of the newest known")
	f.StringVarP(&flags.format, "output", "o", "text", "the `format`: text, json, github for workflow commands, or sarif")
	complete(cmd, "output", "text", "json", "github", "sarif")
	a.skipFlags(f)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		formats := map[string]func(*report) (string, error){
			"text":   func(r *report) (string, error) { return a.reportAsText(cmd.Context(), r), nil },
			"json":   func(r *report) (string, error) { return r.asJSON(), nil },
			"github": func(r *report) (string, error) { return r.asWorkflowCommands(), nil },
			"sarif":  func(r *report) (string, error) { return r.asSARIF(cmd.Root().Version) },
		}
		format, known := formats[flags.format]
		if !known {
			return errors.New("--output takes text, json, github or sarif")
		}
		if flags.format == "github" {
			a.stderr = workflowNotices{a.stderr}
		}
		result, err := a.runCheck(cmd.Context(), flags, args)
		if err != nil {
			return err
		}
		text, err := format(result)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(a.stdout, text); err != nil {
			return err
		}
		if slices.ContainsFunc(result.findings, a.failsCheck) {
			return errCheckFailed
		}
		return nil
	}
	return cmd
}

// failsCheck reports whether a finding makes the exit code 1. As in every command, --strict spares the allowed codes.
func (a *app) failsCheck(f finding) bool {
	return f.isError() || a.strict && !slices.Contains(a.allow, f.GetCode())
}

func (a *app) runCheck(ctx context.Context, flags checkFlags, paths []string) (*report, error) {
	if err := refuseUnknownCodes(a.allow); err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		if !a.hasPipedInput() {
			return nil, errors.New("there is nothing on standard input; name a file or folder, as in 'krmctl check .'")
		}
		paths = []string{"-"}
	}
	rules, err := a.readRules(ctx, flags.rules)
	if err != nil {
		return nil, err
	}
	definitions, err := a.readDefinitions(ctx, flags.definitions)
	if err != nil {
		return nil, err
	}
	input, err := a.readCheckInput(ctx, paths, flags.rules)
	if err != nil {
		return nil, err
	}
	request := &krmdv1.CheckRequest{Files: input.request(), Definitions: definitions, Rules: rules, KubernetesVersion: flags.release}
	response, err := invoke(ctx, &a.remote, request, a.local.Check, (*client.Client).Check)
	if err != nil {
		return nil, reword(err, input.place)
	}
	return a.reportOf(ctx, input, response)
}

// readRules returns nil if there is no path. It checks the rules in process, since a server cannot name their file.
func (a *app) readRules(ctx context.Context, path string) (*krmdv1.Document, error) {
	if path == "" {
		return nil, nil
	}
	file, err := a.readArgument(path)
	if err != nil {
		return nil, err
	}
	return client.YAML(file.text), a.local.CheckRules(ctx, file.path, file.text)
}
