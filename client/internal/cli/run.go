package cli

import (
	"context"

	"github.com/spf13/cobra"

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
  helm template web ./chart | krmctl run -f pipeline.yaml`,
	}
	files := cmd.Flags().StringArrayP("pipeline", "f", nil, "a krmd/v1 Pipeline `file`; several run in the order given")
	require(cmd, "pipeline")
	job := a.newJob(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		steps, err := job.readPipelines(cmd.Context(), *files)
		if err != nil {
			return err
		}
		return job.do(cmd.Context(), steps, paths)
	}
	return cmd
}

// readPipelines returns the steps of all the files, and makes the job accept what they allow.
func (j *job) readPipelines(ctx context.Context, paths []string) ([]*krmdv1.Step, error) {
	var steps []*krmdv1.Step
	for _, path := range paths {
		file, err := readSource(path)
		if err != nil {
			return nil, err
		}
		pipeline, err := j.local.ParsePipeline(ctx, path, file.text)
		if err != nil {
			return nil, err
		}
		j.pipelines = append(j.pipelines, pipelineFile{pipeline, path})
		j.ownFiles = append(j.ownFiles, path)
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
