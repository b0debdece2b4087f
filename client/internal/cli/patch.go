package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

func (a *app) patch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch [FILE|FOLDER]...",
		Short: "Edit the selected resources",
		Long: "patch applies the edits in the order given.\n\n" +
			"A VALUE is a string, unless it is a JSON number, true, false or null, or starts with {, [ or a quote,\n" +
			"which makes it YAML. So write tag='\"1.10\"' for a string of digits. The value of one label, annotation,\n" +
			"nodeSelector or entry of data is always a string.",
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
			path, text, err := cutAssignment(argument)
			if err != nil {
				return nil, err
			}
			value, err := a.parseValue(cmd.Context(), path, text)
			return build(path, value), err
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
		path, expression, err := cutAssignment(argument)
		return client.Custom(path, expression), err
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

// cutAssignment cuts at the first = that is outside the path's quotes and brackets.
func cutAssignment(argument string) (path, value string, err error) {
	var quote byte
	bracketed := false
	for i := 0; i < len(argument); i++ {
		switch c := argument[i]; {
		case quote == '"' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '[' || c == ']':
			bracketed = c == '['
		case c == '=' && !bracketed:
			return argument[:i], argument[i+1:], nil
		}
	}
	return "", "", errors.New("expected a path, then = and a value")
}

// stringsOnly matches the path of an entry that Kubernetes takes only as a string.
var stringsOnly = regexp.MustCompile(`(?:(?:^|\.)metadata\.(?:labels|annotations)|\.matchLabels|\.nodeSelector|^\$?\.?(?:data|stringData))[.\[]`)

func (a *app) parseValue(ctx context.Context, path, text string) (json.RawMessage, error) {
	quoted := strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'")
	structured := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	inDocument := strings.Contains(path, "[yaml]") || strings.Contains(path, "[json]")
	switch typed := a.plain || inDocument || !stringsOnly.MatchString(path); {
	case quoted, typed && structured:
		value, err := a.yamlValue(ctx, text)
		return json.RawMessage(value.GetJson()), err
	case typed && strings.TrimSpace(text) == text && json.Valid([]byte(text)):
		return json.RawMessage(text), nil
	}
	return json.Marshal(text)
}

// yamlValue reads an argument. Its error is plain, since the argument is no file.
func (a *app) yamlValue(ctx context.Context, text string) (*krmdv1.Value, error) {
	converted, err := a.local.ToJSON(ctx, text)
	if refusal, ok := errors.AsType[*apierror.Error](err); ok && refusal.Line == 1 {
		return nil, errors.New(refusal.Cause)
	}
	if err != nil {
		return nil, errors.New(err.Error())
	}
	return &krmdv1.Value{Json: converted}, nil
}
