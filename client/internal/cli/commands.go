package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// runStep makes cmd run one step on its files.
func (j *job) runStep(cmd *cobra.Command, step func() (*krmdv1.Step, error)) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		one, err := step()
		if err != nil {
			return err
		}
		return j.do(cmd.Context(), []*krmdv1.Step{one}, paths)
	}
	return cmd
}

// runStepWith is runStep for a command that takes one word before its files. what names the word for the user who left it out.
func (j *job) runStepWith(cmd *cobra.Command, what string, step func(word string) (*krmdv1.Step, error)) *cobra.Command {
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("give " + what)
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		one, err := step(args[0])
		if err != nil {
			return err
		}
		return j.do(cmd.Context(), []*krmdv1.Step{one}, args[1:])
	}
	return cmd
}

func (a *app) filter() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "filter [FILE|FOLDER]...",
		Short: "Keep or delete the selected resources",
		Example: `  krmctl filter --kind Service app.yaml
  krmctl filter --delete --labels canary --in-place manifests/`,
	}
	selected := selectorFlags(cmd.Flags())
	cmd.Flags().Bool("keep", false, "keep only the selected resources (the default)")
	remove := cmd.Flags().Bool("delete", false, "delete the selected resources")
	all := cmd.Flags().Bool("all", false, "allow deleting every resource")
	cmd.MarkFlagsMutuallyExclusive("keep", "delete")
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		if *all {
			a.allow = append(a.allow, removedAllCode)
		}
		selector, err := selected()
		switch {
		case err != nil:
			return nil, err
		case !*remove:
			return client.Keep(selector), nil
		case !*all && proto.Size(selector) == 0:
			return nil, errors.New("--delete with no selector would delete everything; add --all if you mean that")
		}
		return client.Delete(selector), nil
	})
}

func (a *app) sort() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sort [FILE|FOLDER]...",
		Short: "Order resources by kind",
		Example: `  krmctl sort manifests/ | kubectl apply -f -
  krmctl sort --order uninstall app.yaml
  krmctl sort --kinds Namespace,Secret --by-name --in-place app.yaml`,
	}
	sort := &krmdv1.SortStep{}
	orders := []string{"install", "uninstall", "helm", "helm-uninstall", "kustomize", "flux", "flux-uninstall"}
	cmd.Flags().StringVar(&sort.Order, "order", "", "the `order`: "+strings.Join(orders, ", ")+" (default install)")
	cmd.Flags().StringSliceVar(&sort.Kinds, "kinds", nil, "your own order of `kinds`; the others come last")
	cmd.Flags().BoolVar(&sort.ByName, "by-name", false, "order what is still tied by namespace and name")
	complete(cmd, "order", orders...)
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) { return client.Sort(sort), nil })
}

func (a *app) copy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy --from PATH (--to PATH | --each) [FILE|FOLDER]...",
		Short: "Copy one value into the selected resources, or the values of each resource to its namesake",
		Example: `  krmctl copy --from-kind Deployment --from '..containers[name=app].image' --kind CronJob --to ..image manifests/
  krmctl copy --each --from-file 'staging/**' --file 'prod/**' --from ..image --in-place .`,
	}
	from, to := &krmdv1.Places{Selector: &krmdv1.Selector{}}, &krmdv1.Places{}
	f := cmd.Flags()
	f.StringVar(&from.Path, "from", "", "the `path` to read")
	f.StringVar(&from.Selector.Kind, "from-kind", "", "read only resources of this `kind`")
	f.StringVar(&from.Selector.Name, "from-name", "", "read only resources of this `name`")
	f.StringVar(&from.Selector.Namespace, "from-namespace", "", "read only resources in this `namespace`")
	f.StringVar(&from.Selector.File, "from-file", "", "read only the files that this `glob` matches")
	f.StringVar(&to.Path, "to", "", "the `path` to write")
	each := f.Bool("each", false, "instead of --to: copy every value to its counterpart in the resource of the same kind and name")
	selected := selectorFlags(f)
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		var err error
		to.Selector, err = selected()
		switch {
		case *each && to.GetPath() != "":
			return nil, errors.New("give --to or --each, not both: with --each, every value goes to its counterpart")
		case *each:
			return client.CopyEach(from, to.GetSelector()), err
		}
		return client.Copy(from, to), err
	})
}

func (a *app) defaults() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "defaults [FILE|FOLDER]...",
		Short:   "Fill in the defaults that an operator would",
		Example: `  krmctl defaults --profile aerospike --diff cluster.yaml`,
	}
	profile := cmd.Flags().String("profile", "aerospike", "the set of `rules`: aerospike for operator 3.4.1, or aerospike-4 for 4.5")
	complete(cmd, "profile", "aerospike", "aerospike-4")
	selected := selectorFlags(cmd.Flags())
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		selector, err := selected()
		return client.ApplyDefaults(selector, *profile), err
	})
}

func (a *app) substitute() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "substitute --set NAME=VALUE [FILE|FOLDER]...",
		Short:   "Replace ${NAME} and $NAME, for the given names only",
		Example: `  krmctl substitute --set ENV=prod --set REPLICAS=3 app.yaml`,
	}
	pairs := cmd.Flags().StringArray("set", nil, "a variable, as `NAME=VALUE`")
	require(cmd, "set")
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		variables := map[string]string{}
		err := addPairs(variables, "set", *pairs)
		return client.Substitute(variables), err
	})
}
