package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// pipelineFile is a pipeline, and the user's name for its file.
type pipelineFile struct {
	*service.Pipeline
	path string
}

func (a *app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -f PIPELINE [FILE|FOLDER]...",
		Short: "Run the steps of a pipeline file",
		Example: `  krmctl run -f pipeline.yaml --diff manifests/
  krmctl run -f scale.yaml --set REPLICAS=3 --in-place manifests/
  helm template web ./chart | krmctl run -f pipeline.yaml`,
	}
	files := cmd.Flags().StringArrayP("pipeline", "f", nil, "a krmd/v1 Pipeline `file`; several run in the order given")
	require(cmd, "pipeline")
	pairs := cmd.Flags().StringArray("set", nil, "a parameter of the pipeline, as `NAME=VALUE`")
	valuesPath := cmd.Flags().String("values", "", "a YAML or JSON `file` that maps parameters to values; --set goes before it")
	job := a.newJob(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		parameters, err := job.readParameters(cmd.Context(), *valuesPath, *pairs)
		if err != nil {
			return err
		}
		steps, err := job.readPipelines(cmd.Context(), *files, parameters)
		if err != nil {
			return err
		}
		return job.do(cmd.Context(), steps, paths)
	}
	return cmd
}

// readParameters returns the mapping in a file, which need not be named, with each NAME=VALUE laid over it.
func (j *job) readParameters(ctx context.Context, path string, pairs []string) (*krmdv1.Value, error) {
	set := map[string]string{}
	if err := addPairs(set, "set", pairs); err != nil || path == "" {
		return client.Value(set), err
	}
	file, err := readSource(path)
	if err != nil {
		return nil, err
	}
	j.ownFiles = append(j.ownFiles, path)
	return j.local.ReadParameters(ctx, path, file.text, set)
}

// readPipelines returns the steps of all the files, and makes the job accept what they allow.
func (j *job) readPipelines(ctx context.Context, paths []string, parameters *krmdv1.Value) ([]*krmdv1.Step, error) {
	files := make([]*krmdv1.File, len(paths))
	for i, path := range paths {
		file, err := readSource(path)
		if err != nil {
			return nil, err
		}
		files[i] = &krmdv1.File{Name: path, Text: file.text}
	}
	pipelines, err := j.local.ParsePipelines(ctx, files, parameters)
	if err != nil {
		return nil, err
	}
	j.ownFiles = append(j.ownFiles, paths...)
	var steps []*krmdv1.Step
	for i, pipeline := range pipelines {
		j.pipelines = append(j.pipelines, pipelineFile{pipeline, paths[i]})
		j.allow = append(j.allow, pipeline.Allow()...)
		steps = append(steps, pipeline.Steps()...)
	}
	return steps, nil
}

// placeStep numbers an error's step as its own pipeline file does, and returns that file.
// If the user gave no steps, it names none and returns nil.
func (j *job) placeStep(e *apierror.Error) *pipelineFile {
	if e.Step == nil {
		return nil
	}
	step := *e.Step
	for i, file := range j.pipelines {
		if step >= len(file.Steps()) {
			step -= len(file.Steps())
			continue
		}
		e.Step = &step
		if len(j.pipelines) > 1 && e.File != "" {
			e.Cause += " (the step is in " + file.path + ")"
		}
		return &j.pipelines[i]
	}
	e.Step = nil
	return nil
}
