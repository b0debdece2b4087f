package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

func (a *app) patch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch [FILE|FOLDER]...",
		Short: "Set, add or remove fields, images and labels in the selected resources",
		Long: "patch applies the edits in the order given, and each flag of an edit may be repeated.\n\n" +
			"A VALUE is a string, unless it is a JSON number, true, false or null, or starts with {, [ or a quote,\n" +
			"which makes it YAML. See 'krmctl help paths' and 'krmctl help values'.",
		Example: `  krmctl patch --kind Deployment --upsert spec.replicas=3 app.yaml
  krmctl patch --upsert 'metadata.labels."example.org/team"=core' --in-place manifests/
  krmctl patch --name web --update 'spec.template.spec.containers[name=app].image=web:2' --diff app.yaml
  krmctl patch --kind Kustomization --append-unique 'spec.dependsOn={name: crds}' --reject 'spec.suspend?' < app.yaml
  krmctl patch --name apps --helm-values '{name: web, values: {replicas: 3}}' --in-place clusters/`,
	}
	f := cmd.Flags()
	selected := selectorFlags(f)
	edits := &editFlags{app: a, cmd: cmd}
	underHeading(f, "Edits at a path", edits.addPathFlags)
	underHeading(f, "Images and labels", edits.addTransformFlags)
	underHeading(f, "Patches", edits.addPatchFlags)
	underHeading(f, "Moving resources between files", edits.addFilenameFlags)
	var requireMatch, ifPresent, followAliases bool
	underHeading(f, "For all edits", func() {
		f.BoolVar(&requireMatch, "require-match", false, "fail if the selector matches nothing")
		f.BoolVar(&ifPresent, "if-present", false, "edit only where the whole path exists already")
		f.BoolVar(&followAliases, "follow-aliases", false, "let the aliases of an anchor that is written take its new value")
	})

	job := a.newJob(cmd)
	return job.runStep(cmd, func() (*krmdv1.Step, error) {
		all, err := edits.build()
		if err != nil {
			return nil, err
		}
		job.ownFiles = edits.ownFiles
		selector, err := selected()
		for _, edit := range all {
			edit.Selector = selector
			edit.RequireMatch = requireMatch
			edit.IfPresent = ifPresent
			edit.FollowAliases = followAliases
		}
		return client.Patch(all...), err
	})
}

// editFlags are the flags of patch that each stand for an edit.
type editFlags struct {
	*app
	cmd *cobra.Command
	// ownFiles are those that the edits were read from.
	ownFiles []string
	// given holds each use of a flag, in order. The edits are built once all flags are known, since --plain decides what a value is.
	given []givenEdit
}

// editBuilder turns the argument of a flag into an edit.
type editBuilder func(argument string) (*krmdv1.Edit, error)

type givenEdit struct {
	flag, argument string
	build          func(argument string) ([]*krmdv1.Edit, error)
}

func (e *editFlags) add(name, usage string, build editBuilder) {
	e.addSeveral(name, usage, func(argument string) ([]*krmdv1.Edit, error) {
		edit, err := build(argument)
		return []*krmdv1.Edit{edit}, err
	})
}

// addSeveral adds a flag whose argument can stand for several edits.
func (e *editFlags) addSeveral(name, usage string, build func(argument string) ([]*krmdv1.Edit, error)) {
	e.cmd.Flags().Func(name, usage, func(argument string) error {
		e.given = append(e.given, givenEdit{flag: name, argument: argument, build: build})
		return nil
	})
}

func (e *editFlags) build() ([]*krmdv1.Edit, error) {
	if len(e.given) == 0 {
		return nil, errors.New("give at least one edit, such as --upsert spec.replicas=3")
	}
	var edits []*krmdv1.Edit
	for _, given := range e.given {
		built, err := given.build(given.argument)
		if refusal, ok := errors.AsType[*apierror.Error](err); ok && refusal.File != "" {
			return nil, err
		}
		if err != nil {
			return nil, fmt.Errorf("invalid argument %q for \"--%s\" flag: %w", withoutValue(given.argument), given.flag, err)
		}
		edits = append(edits, built...)
	}
	return edits, nil
}

// withoutValue shortens an argument for a message, since its value may be meant for a Secret.
func withoutValue(argument string) string {
	if end := strings.IndexAny(argument, "=:"); end >= 0 {
		return argument[:end+1] + "..."
	}
	return argument
}

func (e *editFlags) addPathFlags() {
	e.addAssignment("upsert", "set a key, whether it exists or not", client.Upsert)
	e.addAssignment("insert", "add a key that must not exist yet", client.Insert)
	e.addAssignment("update", "replace a key that must exist", client.Update)
	e.addAssignment("set-default", "fill in a missing or null key", client.SetDefault)
	e.addAssignment("enforce", "add a key, or check its value", client.Enforce)
	e.addAssignment("merge", "merge a mapping into the one that is there, by RFC 7386", client.Merge)
	e.addAssignment("append", "add to a list", client.Append)
	e.addAssignment("append-unique", "add to a list what is not in it", client.AppendUnique)
	e.addAssignment("drop", "remove equal elements from a list", client.Drop)
	e.add("reject", "remove the key at `PATH`; end it with ? if it may be missing", func(path string) (*krmdv1.Edit, error) {
		return client.Reject(path), nil
	})
	e.addText("custom", "write the result of CEL, as `PATH=EXPRESSION`", client.Custom)
	e.addText("comment", "set the comment on an entry's line, as `PATH=TEXT`; an empty text removes it", client.SetComment)
	e.addText("comment-above", "set the comment directly above an entry, as `PATH=TEXT`", client.SetCommentAbove)
}

// addText adds a flag that takes a path and a text, which is no value.
func (e *editFlags) addText(name, usage string, build func(path, text string) *krmdv1.Edit) {
	e.add(name, usage, func(argument string) (*krmdv1.Edit, error) {
		assignment, err := service.ParseAssignment(argument)
		if err != nil {
			return nil, argumentError(err)
		}
		return build(assignment.Path, assignment.Text), nil
	})
}

// addAssignment adds a flag that takes PATH=VALUE.
func (e *editFlags) addAssignment(name, usage string, build func(path string, value any) *krmdv1.Edit) {
	e.add(name, usage+", as `PATH=VALUE`", func(argument string) (*krmdv1.Edit, error) {
		assignment, err := service.ParseAssignment(argument)
		if err != nil {
			return nil, argumentError(err)
		}
		value, fitType, err := e.local.AssignedValue(e.cmd.Context(), assignment, e.plain)
		if err != nil {
			return nil, argumentError(err)
		}
		edit := build(assignment.Path, value)
		edit.FitType = fitType
		return edit, nil
	})
}

func (e *editFlags) addFilenameFlags() {
	e.add("set-filename", "assign the resources to the file `NAME`", func(name string) (*krmdv1.Edit, error) {
		return client.SetFilename(name), nil
	})
	const patternUsage = "assign each resource to the file that `PATTERN` names, such as '{namespace}/{kind}-{name}.yaml'"
	e.add("filename-pattern", patternUsage, func(pattern string) (*krmdv1.Edit, error) {
		return client.SetFilenamePattern(pattern), nil
	})
}

// addPatchFlags adds the flags whose argument is a piece of YAML.
func (e *editFlags) addPatchFlags() {
	e.add("json-patch", "apply an RFC 6902 patch, given as `YAML`", func(text string) (*krmdv1.Edit, error) {
		patch, err := e.yamlValue(e.cmd.Context(), text)
		return &krmdv1.Edit{Action: &krmdv1.Edit_JsonPatch{JsonPatch: &krmdv1.JSONPatch{Patch: patch}}}, err
	})
	e.add("strategic-merge", "apply a strategic merge patch, given as `YAML`", func(text string) (*krmdv1.Edit, error) {
		patch, err := e.yamlValue(e.cmd.Context(), text)
		return &krmdv1.Edit{Action: &krmdv1.Edit_StrategicMerge{StrategicMerge: &krmdv1.StrategicMerge{Patch: patch}}}, err
	})
	e.addSeveral("patch-file", "apply each document of a `FILE` as a strategic merge patch, or with --plain as a JSON Merge Patch", e.readPatchFile)
	e.add("flux-patch", "add a patch to a Flux Kustomization, given as `YAML` with target and patch", func(text string) (*krmdv1.Edit, error) {
		action := &krmdv1.FluxPatch{}
		err := e.readFields(text, action)
		return &krmdv1.Edit{Action: &krmdv1.Edit_FluxPatch{FluxPatch: action}}, err
	})
	const helmUsage = "add a HelmRelease's values to a Flux Kustomization, given as `YAML` with name, namespace, values and valuesFrom"
	e.add("helm-values", helmUsage, func(text string) (*krmdv1.Edit, error) {
		action := &krmdv1.HelmValues{}
		err := e.readFields(text, action)
		return &krmdv1.Edit{Action: &krmdv1.Edit_HelmValues{HelmValues: action}}, err
	})
}

func (e *editFlags) readPatchFile(path string) ([]*krmdv1.Edit, error) {
	file, err := readSource(path)
	if err != nil {
		return nil, err
	}
	e.ownFiles = append(e.ownFiles, path)
	patches, err := e.local.ReadPatches(e.cmd.Context(), path, file.text)
	edits := make([]*krmdv1.Edit, len(patches))
	for i, patch := range patches {
		edits[i] = client.StrategicMerge(patch)
		if e.plain {
			edits[i] = client.Merge("$", patch)
		}
	}
	return edits, err
}

// readFields reads the fields of an action as a pipeline file has them.
func (e *editFlags) readFields(text string, action proto.Message) error {
	if err := e.local.ReadYAML(e.cmd.Context(), text, action); err != nil {
		return argumentError(err)
	}
	return nil
}

func (a *app) yamlValue(ctx context.Context, text string) (*krmdv1.Value, error) {
	value := &krmdv1.Value{}
	if err := a.local.ReadYAML(ctx, text, value); err != nil {
		return nil, argumentError(err)
	}
	return value, nil
}

// argumentError returns only the words of an error, so that it is not placed in a file. It leaves out "line 1".
func argumentError(err error) error {
	if refusal, ok := errors.AsType[*apierror.Error](err); ok && refusal.Line == 1 {
		return errors.New(refusal.Cause)
	}
	return errors.New(err.Error())
}
