package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// job runs steps on the user's input, and delivers the result as the flags say.
type job struct {
	*app
	inPlace, diff, check bool
	// needsMatch keeps a mistyped selector from deleting every file.
	needsMatch bool
	steps      []*krmdv1.Step
	// pipeline is where the steps came from, or nil for a command's own single step.
	pipeline     *service.Pipeline
	pipelinePath string
}

// change is a file and what it becomes.
type change struct {
	source
	// name is its name in the folder.
	name           string
	result         string
	added, removed bool
	// sources are the names of the files from which it receives resources.
	sources []string
}

func (a *app) newJob(cmd *cobra.Command) *job {
	j := &job{app: a}
	f := cmd.Flags()
	f.SortFlags = false
	f.BoolVarP(&j.inPlace, "in-place", "i", false, "write the files that change, instead of printing the result")
	f.BoolVar(&j.diff, "diff", false, "print a unified diff, with the values of Secrets masked")
	f.BoolVar(&j.check, "check", false, "write nothing, and exit with 1 if anything would change")
	cmd.MarkFlagsMutuallyExclusive("in-place", "check")
	return j
}

func (j *job) do(ctx context.Context, paths []string) error {
	fromStdin := len(paths) == 0 || slices.Equal(paths, []string{"-"})
	switch {
	case fromStdin && j.inPlace:
		return errors.New("--in-place needs files or folders")
	case fromStdin:
		input, err := j.readStdin()
		if err != nil {
			return err
		}
		return j.onText(ctx, input)
	case len(paths) == 1 && j.takesAsText(paths[0]):
		input, err := readSource(paths[0])
		if err != nil {
			return err
		}
		return j.onText(ctx, input)
	}
	files, err := j.readFolder(ctx, paths, j.pipelinePath)
	if err != nil {
		return err
	}
	defer files.locked.Close()
	if !j.inPlace {
		// Nothing will be written, so other runs need not wait for this one.
		files.locked.Close()
	}
	return j.onFolder(ctx, files)
}

// printsResult reports whether the result goes to standard output, as it does when no flag says otherwise.
func (j *job) printsResult() bool { return !j.inPlace && !j.diff && !j.check }

// takesAsText reports whether a lone argument is treated like standard input, and not as a file of a folder.
func (j *job) takesAsText(path string) bool {
	if isPipe(path) {
		return !j.inPlace
	}
	return j.printsResult() && !isDir(path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// call runs the steps. place gives an error or a warning the user's name for its file.
func (j *job) call(ctx context.Context, request *krmdv1.RunRequest, place func(*apierror.Error)) (*krmdv1.RunResponse, error) {
	request.Steps, request.Strict = j.steps, j.strict
	amend := func(e *apierror.Error) {
		place(e)
		// The user gave no steps, so none is named.
		if j.pipeline == nil {
			e.Step = nil
		}
	}
	response, err := invoke(ctx, &j.remote, request, j.local.Run, (*client.Client).Run)
	if err != nil {
		return nil, reword(err, func(e *apierror.Error) {
			amend(e)
			if e.File == "" && e.Step != nil {
				e.File, e.Line = j.pipelinePath, j.pipeline.Line(e)
			}
		})
	}
	if j.needsMatch && response.GetOutcomes()[0].GetMatched() == 0 {
		return nil, errors.New("the selector matches nothing, so every resource would be deleted; add --all if you mean that")
	}
	j.warn(warningsOf(response, amend))
	return response, nil
}

func (j *job) onText(ctx context.Context, input source) error {
	response, err := j.call(ctx, &krmdv1.RunRequest{ResourceList: client.YAML(input.text)}, input.place)
	if err != nil {
		return err
	}
	result := client.Text(response.GetResourceList())
	if j.printsResult() {
		_, err = j.stdout.Write(input.encoding.Encode(result))
		return err
	}
	if result == input.text {
		return nil
	}
	return j.report(ctx, []change{{source: input, result: result}})
}

func (j *job) onFolder(ctx context.Context, files *folder) error {
	request := &krmdv1.RunRequest{JoinFiles: j.printsResult()}
	for _, name := range files.names {
		file := files.files[name]
		request.Files = append(request.Files, &krmdv1.File{Name: name, Text: file.text, Optional: file.found})
	}
	response, err := j.call(ctx, request, func(e *apierror.Error) {
		if e.File != "" {
			e.File = files.pathOf(e.File)
		}
	})
	if err != nil {
		return err
	}
	if j.printsResult() {
		_, err = fmt.Fprint(j.stdout, client.Text(response.GetResourceList()))
		return err
	}
	changes, err := files.changes(response.GetFiles())
	if err != nil {
		return err
	}
	if err := j.report(ctx, changes); err != nil {
		return err
	}
	if !j.inPlace {
		return nil
	}
	return files.write(ctx, changes)
}

// report does what --diff and --check ask for.
func (j *job) report(ctx context.Context, changes []change) error {
	if j.diff {
		if err := j.printDiff(ctx, changes); err != nil {
			return err
		}
	} else if j.check {
		for _, c := range changes {
			if _, err := fmt.Fprintln(j.stdout, printable(c.path)); err != nil {
				return err
			}
		}
	}
	if j.check && len(changes) > 0 {
		return errWouldChange
	}
	return nil
}
