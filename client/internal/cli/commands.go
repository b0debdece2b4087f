package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// selectorFlags adds the selector's flags, and returns the function that reads them.
func selectorFlags(f *pflag.FlagSet) func() (*krmdv1.Selector, error) {
	selector := &krmdv1.Selector{}
	once := func(field *string, name, short, usage string) {
		// A second value would silently win, and an empty one, from an unset variable, would match everything.
		f.FuncP(name, short, usage, func(text string) error {
			if *field != "" || strings.TrimSpace(text) == "" {
				return errors.New("give it once, and not empty")
			}
			*field = text
			return nil
		})
	}
	once(&selector.ApiVersion, "api-version", "", "select by this `apiVersion`")
	once(&selector.Group, "group", "", "select by this API `group`; core is the empty one")
	var kinds string
	once(&kinds, "kind", "", "select by this `kind`, or by any of several, as in Service,Ingress")
	once(&selector.Name, "name", "", "select by this `name`")
	once(&selector.NamePattern, "name-pattern", "", "select by a `glob` on the name, such as 'web-*'")
	once(&selector.Namespace, "namespace", "n", "select by this `namespace`")
	// parse-operation has a --file of its own.
	if f.Lookup("file") == nil {
		once(&selector.File, "file", "", "select by a `glob` on the file's path within the folder, such as 'apps/**'")
	}
	once(&selector.Labels, "labels", "l", "select by a label `selector`, such as app=web,!canary")
	once(&selector.Where, "where", "", "select by a CEL `condition` on object")
	annotations := f.StringArray("annotation", nil, "select by an annotation, as `KEY=VALUE`")
	return func() (*krmdv1.Selector, error) {
		if strings.Contains(kinds, ",") {
			selector.Kinds = strings.Split(strings.ReplaceAll(kinds, " ", ""), ",")
		} else {
			selector.Kind = kinds
		}
		selector.Annotations = map[string]string{}
		for _, annotation := range *annotations {
			key, value, found := strings.Cut(annotation, "=")
			if !found {
				return nil, errors.New("--annotation takes KEY=VALUE")
			}
			selector.Annotations[key] = value
		}
		return selector, nil
	}
}

func complete(cmd *cobra.Command, flag string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// runStep makes cmd run one step on its files.
func (j *job) runStep(cmd *cobra.Command, step func() (*krmdv1.Step, error)) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		one, err := step()
		if err != nil {
			return err
		}
		j.steps = []*krmdv1.Step{one}
		return j.do(cmd.Context(), paths)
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
	all := cmd.Flags().Bool("all", false, "allow deleting everything: --delete with no selector, or --in-place with a --keep that matches nothing")
	cmd.MarkFlagsMutuallyExclusive("keep", "delete")
	job := a.newJob(cmd)
	return job.runStep(cmd, func() (*krmdv1.Step, error) {
		job.needsMatch = job.inPlace && !*remove && !*all
		selector, err := selected()
		filter := &krmdv1.FilterStep{Mode: &krmdv1.FilterStep_Keep{Keep: selector}}
		if *remove {
			filter.Mode = &krmdv1.FilterStep_Delete{Delete: selector}
		}
		if err == nil && *remove && !*all && proto.Size(selector) == 0 {
			err = errors.New("--delete with no selector would delete everything; add --all if you mean that")
		}
		return &krmdv1.Step{Action: &krmdv1.Step_Filter{Filter: filter}}, err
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
	cmd.Flags().StringVar(&sort.Order, "order", "", strings.Join(orders, ", ")+" (default install)")
	cmd.Flags().StringSliceVar(&sort.Kinds, "kinds", nil, "your own order of kinds; the others come last")
	cmd.Flags().BoolVar(&sort.ByName, "by-name", false, "order what is still tied by namespace and name")
	complete(cmd, "order", orders...)
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) { return &krmdv1.Step{Action: &krmdv1.Step_Sort{Sort: sort}}, nil })
}

func (a *app) copy() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "copy --from PATH --to PATH [FILE|FOLDER]...",
		Short:   "Copy one value into the selected resources",
		Example: `  krmctl copy --from-kind Deployment --from '..containers[name=app].image' --kind CronJob --to ..image manifests/`,
	}
	from, to := &krmdv1.Places{Selector: &krmdv1.Selector{}}, &krmdv1.Places{}
	f := cmd.Flags()
	f.StringVar(&from.Path, "from", "", "the `path` to read")
	f.StringVar(&from.Selector.Kind, "from-kind", "", "read only resources of this `kind`")
	f.StringVar(&from.Selector.Name, "from-name", "", "read only resources of this `name`")
	f.StringVar(&from.Selector.Namespace, "from-namespace", "", "read only resources in this `namespace`")
	f.StringVar(&from.Selector.File, "from-file", "", "read only the files that this `glob` matches")
	f.StringVar(&to.Path, "to", "", "the `path` to write")
	selected := selectorFlags(f)
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		var err error
		to.Selector, err = selected()
		return client.Copy(from, to), err
	})
}

func (a *app) defaults() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "defaults [FILE|FOLDER]...",
		Short:   "Fill in the defaults that an operator would",
		Example: `  krmctl defaults --profile aerospike --diff cluster.yaml`,
	}
	profile := cmd.Flags().String("profile", "aerospike", "the set of rules: aerospike for operator 3.4.1, or aerospike-4 for 4.5")
	complete(cmd, "profile", "aerospike", "aerospike-4")
	selected := selectorFlags(cmd.Flags())
	return a.newJob(cmd).runStep(cmd, func() (*krmdv1.Step, error) {
		selector, err := selected()
		step := &krmdv1.ApplyDefaultsStep{Profile: *profile, Selector: selector}
		return &krmdv1.Step{Action: &krmdv1.Step_ApplyDefaults{ApplyDefaults: step}}, err
	})
}

func (a *app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -f PIPELINE [FILE|FOLDER]...",
		Short: "Run the steps of a pipeline file",
		Example: `  krmctl run -f pipeline.yaml --diff manifests/
  helm template web ./chart | krmctl run -f pipeline.yaml`,
	}
	path := cmd.Flags().StringP("pipeline", "f", "", "the krmd/v1 Pipeline `file`")
	// This fails only for a flag that does not exist.
	_ = cmd.MarkFlagRequired("pipeline")
	job := a.newJob(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		file, err := readSource(*path)
		if err != nil {
			return err
		}
		if job.pipeline, err = a.local.ParsePipeline(cmd.Context(), *path, file.text); err != nil {
			return err
		}
		job.pipelinePath, job.steps = *path, job.pipeline.Steps()
		return job.do(cmd.Context(), paths)
	}
	return cmd
}
