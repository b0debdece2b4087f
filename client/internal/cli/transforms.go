package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// addTransformFlags adds the flags for images and labels.
func (e *editFlags) addTransformFlags() {
	f := e.cmd.Flags()
	var container string
	var templates, selectors bool
	e.add("set-image", "change an image, as `NAME=REF`; NAME includes its registry, as in ghcr.io/org/app; REF may be just :TAG, which drops a digest, or @DIGEST", func(argument string) (*krmdv1.Edit, error) {
		change, err := parseImageChange(argument)
		if err != nil {
			return nil, err
		}
		change.Container = container
		return client.SetImage(change), nil
	})
	nonEmptyFlag(f, &container, "container", "with --set-image: only in containers of this `name`; NAME may then be empty")
	e.add("set-label", "set a label, as `KEY=VALUE`", func(argument string) (*krmdv1.Edit, error) {
		key, value, found := strings.Cut(argument, "=")
		if !found {
			return nil, errors.New("it takes KEY=VALUE")
		}
		edit := client.SetLabels(map[string]string{key: value})
		edit.GetSetLabels().Templates, edit.GetSetLabels().Selectors = templates, selectors
		return edit, nil
	})
	f.BoolVar(&templates, "label-templates", false, "with --set-label: in pod and job templates too")
	f.BoolVar(&selectors, "label-selectors", false, "with --set-label: in templates and selectors too")
	e.cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case container != "" && !f.Changed("set-image"):
			return errors.New("--container needs --set-image")
		case (templates || selectors) && !f.Changed("set-label"):
			return errors.New("--label-templates and --label-selectors need --set-label")
		}
		return nil
	}
}

// parseImageChange reads NAME=[NEWNAME][:TAG][@DIGEST].
func parseImageChange(argument string) (*krmdv1.SetImage, error) {
	name, reference, _ := strings.Cut(argument, "=")
	// An empty part is most likely an unset shell variable.
	if reference == "" || strings.HasSuffix(reference, ":") || strings.HasSuffix(reference, "@") || strings.Contains(reference, ":@") {
		return nil, errors.New("it takes NAME=REF with no empty tag or digest, as in nginx=nginx:1.29 or nginx=:1.29")
	}
	change := &krmdv1.SetImage{Name: name}
	change.NewName, change.Digest, _ = strings.Cut(reference, "@")
	// A colon before the last slash starts a registry's port.
	folder := strings.LastIndexByte(change.NewName, '/') + 1
	last, tag, _ := strings.Cut(change.NewName[folder:], ":")
	change.NewName, change.Tag = change.NewName[:folder]+last, tag
	if change.NewName == name && change.Tag+change.Digest != "" {
		// Only the version changes, so each file keeps its own spelling of the name.
		change.NewName = ""
	}
	return change, nil
}

func (a *app) setNamespace() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "set-namespace NAMESPACE [FILE|FOLDER]...",
		Short: "Move resources to a namespace, and the references to them",
		Example: `  krmctl set-namespace staging app.yaml
  krmctl set-namespace --from cert-manager certs --in-place manifests/`,
	}
	var from string
	nonEmptyFlag(cmd.Flags(), &from, "from", "move only the resources that are now in this `namespace`")
	selected := selectorFlags(cmd.Flags())
	return a.newJobOnResources(cmd).runStepWith(cmd, "the namespace to move to", func(to string) (*krmdv1.Step, error) {
		selector, err := selected()
		return client.MoveNamespace(selector, from, to), err
	})
}

func (a *app) rename() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rename [FILE|FOLDER]...",
		Short: "Rename the selected resources, and the references to them",
		Example: `  krmctl rename --kind ConfigMap --name conf --to settings --diff manifests/
  krmctl rename --prefix blue- app.yaml`,
	}
	rename := &krmdv1.RenameStep{}
	f := cmd.Flags()
	nonEmptyFlag(f, &rename.Name, "to", "the new `name` of the one selected resource")
	nonEmptyFlag(f, &rename.Prefix, "prefix", "`text` to put before each name")
	nonEmptyFlag(f, &rename.Suffix, "suffix", "`text` to put after each name")
	cmd.MarkFlagsOneRequired("to", "prefix", "suffix")
	cmd.MarkFlagsMutuallyExclusive("to", "prefix")
	cmd.MarkFlagsMutuallyExclusive("to", "suffix")
	selected := selectorFlags(f)
	return a.newJobOnResources(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		var err error
		rename.Selector, err = selected()
		return &krmdv1.Step{Action: &krmdv1.Step_Rename{Rename: rename}}, err
	})
}
