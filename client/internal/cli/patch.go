package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func (a *app) patch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch [FILE|FOLDER]...",
		Short: "Edit the selected resources",
		Long: "patch applies the edits in the order given.\n\n" +
			"A VALUE is a string, unless it is a JSON number, true, false or null, or starts with {, [ or a quote,\n" +
			"which makes it YAML. Where the field takes only strings, a number or a boolean is written as a string.\n" +
			"Where krmd cannot know that, as in Helm values, write tag='\"1.10\"' for a string of digits. The value of\n" +
			"one label, annotation, nodeSelector or entry of data is always a string.",
		Example: `  krmctl patch --kind Deployment --upsert spec.replicas=3 app.yaml
  krmctl patch --upsert 'metadata.labels."example.org/team"=core' --in-place manifests/
  krmctl patch --name web --update 'spec.template.spec.containers[name=app].image=web:2' --diff app.yaml
  krmctl patch --kind Kustomization --append-unique 'spec.dependsOn={name: crds}' --reject 'spec.suspend?' < app.yaml`,
	}
	f := cmd.Flags()
	selected := selectorFlags(f)
	// The edits are built once all flags are known, since --plain decides what a value is.
	var builders []func() (*krmdv1.Edit, error)
	action := func(name, usage string, build func(argument string) (*krmdv1.Edit, error)) {
		f.Func(name, usage, func(argument string) error {
			builders = append(builders, func() (*krmdv1.Edit, error) {
				edit, err := build(argument)
				if err != nil {
					return nil, fmt.Errorf("invalid argument %q for \"--%s\" flag: %w", argument, name, err)
				}
				return edit, nil
			})
			return nil
		})
	}
	writing := func(name, usage string, build func(path string, value any) *krmdv1.Edit) {
		action(name, usage+", as `PATH=VALUE`", func(argument string) (*krmdv1.Edit, error) {
			assignment, err := service.ParseAssignment(argument)
			if err != nil {
				return nil, argumentError(err)
			}
			value, fitType, err := a.local.AssignedValue(cmd.Context(), assignment, a.plain)
			if err != nil {
				return nil, argumentError(err)
			}
			edit := build(assignment.Path, value)
			edit.FitType = fitType
			return edit, nil
		})
	}
	writing("upsert", "replace or add a key", client.Upsert)
	writing("insert", "add a key that must not exist yet", client.Insert)
	writing("update", "replace a key that must exist", client.Update)
	writing("set-default", "fill in a missing or null key", client.SetDefault)
	writing("enforce", "add a key, or check its value", client.Enforce)
	writing("merge", "merge by RFC 7386", client.Merge)
	writing("append", "add to a list", client.Append)
	writing("append-unique", "add to a list what is not in it", client.AppendUnique)
	writing("drop", "remove equal elements from a list", client.Drop)
	action("reject", "remove the key at `PATH`; end it with ? if it may be missing", func(path string) (*krmdv1.Edit, error) {
		return client.Reject(path), nil
	})
	action("custom", "write the result of CEL, as `PATH=EXPRESSION`", func(argument string) (*krmdv1.Edit, error) {
		assignment, err := service.ParseAssignment(argument)
		if err != nil {
			return nil, argumentError(err)
		}
		return client.Custom(assignment.Path, assignment.Text), nil
	})
	action("set-filename", "assign the resources to the file `NAME`", func(name string) (*krmdv1.Edit, error) {
		return client.SetFilename(name), nil
	})
	action("filename-pattern", "assign each resource to the file that `PATTERN` names, such as '{namespace}/{kind}-{name}.yaml'", func(pattern string) (*krmdv1.Edit, error) {
		return client.SetFilenamePattern(pattern), nil
	})
	action("json-patch", "apply an RFC 6902 patch, given as `YAML`", func(text string) (*krmdv1.Edit, error) {
		patch, err := a.yamlValue(cmd.Context(), text)
		return &krmdv1.Edit{Action: &krmdv1.Edit_JsonPatch{JsonPatch: &krmdv1.JSONPatch{Patch: patch}}}, err
	})
	action("strategic-merge", "apply a strategic merge patch, given as `YAML`", func(text string) (*krmdv1.Edit, error) {
		patch, err := a.yamlValue(cmd.Context(), text)
		return &krmdv1.Edit{Action: &krmdv1.Edit_StrategicMerge{StrategicMerge: &krmdv1.StrategicMerge{Patch: patch}}}, err
	})
	transformFlags(cmd, action)
	requireMatch := f.Bool("require-match", false, "fail if the selector matches nothing")
	ifPresent := f.Bool("if-present", false, "edit only where the whole path exists already")
	followAliases := f.Bool("follow-aliases", false, "let the aliases of an anchor that is written take its new value")

	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		if len(builders) == 0 {
			return nil, errors.New("give at least one edit, such as --upsert spec.replicas=3")
		}
		selector, err := selected()
		var edits []*krmdv1.Edit
		for _, build := range builders {
			edit, err := build()
			if err != nil {
				return nil, err
			}
			edits = append(edits, edit)
			edit.Selector, edit.RequireMatch, edit.IfPresent, edit.FollowAliases = selector, *requireMatch, *ifPresent, *followAliases
		}
		return &krmdv1.Step{Action: &krmdv1.Step_Patch{Patch: &krmdv1.PatchStep{Edits: edits}}}, err
	})
}

func (a *app) yamlValue(ctx context.Context, text string) (*krmdv1.Value, error) {
	converted, err := a.local.ToJSON(ctx, text)
	if err != nil {
		return nil, argumentError(err)
	}
	return &krmdv1.Value{Json: converted}, nil
}

// argumentError makes an error plain, since an argument is no file.
func argumentError(err error) error {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok && refusal.Line == 1 {
		return errors.New(refusal.Cause)
	}
	return errors.New(err.Error())
}
