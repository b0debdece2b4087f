package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

const filenameUsage = "put what is new into the file of this `name`, within the folder"

func (a *app) add() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add --from FILE [FILE|FOLDER]...",
		Short: "Append the resources of another file",
		Example: `  krmctl add --from ingress.yaml app.yaml
  krmctl add --from ingress.yaml --replace --filename web/ingress.yaml --in-place manifests/`,
	}
	var from, filename string
	nonEmptyFlag(cmd.Flags(), &from, "from", "the `file` of resources to add")
	require(cmd, "from")
	nonEmptyFlag(cmd.Flags(), &filename, "filename", filenameUsage)
	replace := cmd.Flags().Bool("replace", false, "put each in the place of the resource that has its group, kind, namespace and name")
	job := a.newJob(cmd)
	return job.runStep(cmd, func() (*krmdv1.Step, error) {
		job.ownFiles = []string{from}
		file, err := readSource(from)
		if *replace {
			return client.AddOrReplace(client.YAML(file.text), filename), err
		}
		return client.Add(client.YAML(file.text), filename), err
	})
}

func (a *app) configMap() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config-map NAME [FILE|FOLDER]...",
		Short:   "Append a ConfigMap, or replace the values of the one of that name",
		Example: `  krmctl config-map settings -n shop --from-literal mode=fast --from-file nginx.conf --in-place app.yaml`,
	}
	flags := newDataFlags(cmd.Flags())
	job := a.newJob(cmd)
	return job.runGenerator(cmd, "the name of the ConfigMap", func(name string) (*krmdv1.Step, error) {
		data, err := flags.read(job)
		step := client.ConfigMap(flags.namespace, name, data)
		step.GetConfigMap().Filename = flags.filename
		return step, err
	})
}

func (a *app) secret() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "secret NAME [FILE|FOLDER]...",
		Short:   "Append a Secret, or replace the values of the one of that name",
		Example: `  krmctl secret database -n shop --from-file password=pw.txt --age "$CLUSTER_KEY" --filename database.yaml --in-place manifests/`,
	}
	flags := newDataFlags(cmd.Flags())
	secretType := cmd.Flags().String("type", "", "its `type`, such as kubernetes.io/tls")
	recipients := ageFlag(cmd)
	job := a.newJob(cmd)
	return job.runGenerator(cmd, "the name of the Secret", func(name string) (*krmdv1.Step, error) {
		data, err := flags.read(job)
		step := client.Secret(flags.namespace, name, data, recipients()...)
		step.GetSecret().Type = *secretType
		step.GetSecret().Filename = flags.filename
		return step, err
	})
}

// runGenerator is runStepWith for a command that needs no input. With none it prints just the new resource, fit to be a file.
func (j *job) runGenerator(cmd *cobra.Command, what string, step func(name string) (*krmdv1.Step, error)) *cobra.Command {
	withInput := j.runStepWith(cmd, what, step).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 || !j.printsResult() || j.hasPipedInput() {
			return withInput(cmd, args)
		}
		one, err := step(args[0])
		if err != nil {
			return err
		}
		j.steps = []*krmdv1.Step{one}
		// A folder's files are printed as a stream. An empty text by itself would become a ResourceList.
		return j.runOn(cmd.Context(), folderOf(nameOfStdin, source{found: true}))
	}
	return cmd
}

// dataFlags are the flags that config-map and secret share. Those for the data are named as kubectl's are.
type dataFlags struct {
	namespace, filename string
	literals, files     []string
}

func newDataFlags(f *pflag.FlagSet) *dataFlags {
	d := &dataFlags{}
	f.FuncP("namespace", "n", "its `namespace`, if that is not default", setOnce(&d.namespace))
	f.StringArrayVar(&d.literals, "from-literal", nil, "an entry of its data, as `KEY=VALUE`")
	f.StringArrayVar(&d.files, "from-file", nil, "an entry that holds a text file, as `[KEY=]FILE`; the key is the file's name by default")
	nonEmptyFlag(f, &d.filename, "filename", filenameUsage)
	return d
}

// read returns the data, and tells the job which files it came from.
func (d *dataFlags) read(j *job) (map[string]string, error) {
	data := map[string]string{}
	if err := addPairs(data, "from-literal", d.literals); err != nil {
		return nil, err
	}
	for _, argument := range d.files {
		key, path, hasKey := strings.Cut(argument, "=")
		if !hasKey {
			key, path = filepath.Base(argument), argument
		}
		// The file is not decoded, since a password must keep its very bytes.
		content, err := os.ReadFile(path) //nolint:gosec // The user names the file.
		if err != nil {
			return nil, err
		}
		if err := addPair(data, key, string(content)); err != nil {
			return nil, err
		}
		j.ownFiles = append(j.ownFiles, path)
	}
	return data, nil
}
