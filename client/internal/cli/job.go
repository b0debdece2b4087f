package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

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
	// outputDir is where every file of the result goes, if it is not empty.
	outputDir string
	steps     []*krmdv1.Step
	// pipelines are where the steps came from. A command's own single step has none.
	pipelines []pipelineFile
	// ownFiles are those that the steps were made from. They are no input, even if a folder holds them.
	ownFiles []string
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

// run is a call of Run that has succeeded.
type run struct {
	// local has the keys that the call had.
	local    *service.Service
	request  *krmdv1.RunRequest
	response *krmdv1.RunResponse
	// foundNothing is whether a selector or a search had no match.
	foundNothing bool
}

// newJob adds the flags for input and output to a command that can edit any YAML.
func (a *app) newJob(cmd *cobra.Command) *job {
	j := a.newJobOnResources(cmd)
	a.plainFlag(cmd.Flags())
	return j
}

// newJobOnResources is newJob for a command that has to know Kubernetes' kinds, and so has no --plain.
func (a *app) newJobOnResources(cmd *cobra.Command) *job {
	j := &job{app: a}
	f := cmd.Flags()
	underHeading(f, outputHeading, func() {
		f.BoolVarP(&j.inPlace, "in-place", "i", false, "write the files that change")
		f.BoolVar(&j.diff, "diff", false, "print a unified diff, with the values of Secrets masked")
		f.BoolVar(&j.check, "check", false, "list the files that would change, and exit with 1 if there are any")
		f.Func("output-dir", "write every file of the result into this `folder`, changed or not", func(dir string) error {
			j.outputDir = dir
			return checkOutputDir(dir)
		})
	})
	a.skipFlags(f)
	cmd.MarkFlagsMutuallyExclusive("in-place", "check", "output-dir")
	return j
}

// do runs steps on the files and folders that the user named, or else on standard input.
func (j *job) do(ctx context.Context, steps []*krmdv1.Step, paths []string) error {
	j.steps = steps
	files, err := j.read(ctx, paths)
	if err != nil {
		return err
	}
	defer files.unlock()
	if !j.inPlace {
		// Nothing will be written here, so other runs need not wait for this one.
		files.unlock()
	}
	return j.runOn(ctx, files)
}

// read returns the input that a command's arguments name.
func (j *job) read(ctx context.Context, paths []string) (*folder, error) {
	var input source
	var err error
	switch isLonePipe := len(paths) == 1 && isPipe(paths[0]); {
	case !meansStdin(paths) && !isLonePipe:
		j.needsNoInput = !j.printsResult() && service.NamesFiles(j.steps)
		return j.readFolder(ctx, paths, append(j.ownFiles, j.outputDir)...)
	case len(paths) == 0 && j.outputDir != "" && service.NamesFiles(j.steps) && !j.hasPipedInput():
		return &folder{}, nil
	case j.inPlace:
		return nil, errors.New("--in-place needs files or folders")
	case isLonePipe:
		input, err = readSource(paths[0])
	default:
		input, err = j.readStdin()
	}
	if j.outputDir != "" {
		return folderOf(nameOfStdin, input), err
	}
	return folderOf(nameless, input), err
}

// printsResult reports whether the result goes to standard output, as it does when no flag says otherwise.
func (j *job) printsResult() bool { return !j.inPlace && !j.diff && !j.check && j.outputDir == "" }

// destinationOf returns where a file of the request will be stored, as far as that is known.
func (j *job) destinationOf(files *folder, name string) string {
	if j.outputDir != "" {
		return filepath.Join(j.outputDir, filepath.FromSlash(name))
	}
	return files.absolute(cmp.Or(name, nameOfStdin))
}

// call runs the steps.
func (j *job) call(ctx context.Context, request *krmdv1.RunRequest, files *folder) (run, error) {
	place, local := files.place, j.keyed(func(name string) string { return j.destinationOf(files, name) })
	request.Steps, request.Plain = j.steps, j.plain
	request.Strict, request.Allow = j.strict, j.allow
	response, err := invoke(ctx, &j.remote, request, local.Run, (*client.Client).Run)
	path, foundNothing := noMatchIn(response.GetFindings(), err)
	if foundNothing {
		j.lookForSlipInStep(ctx, request, path)
	}
	if err != nil {
		return run{}, reword(err, func(e *apierror.Error) {
			place(e)
			if file := j.placeStep(e); file != nil && e.File == "" {
				e.File, e.Line = file.path, file.Line(e)
			}
		})
	}
	j.warn(j.warningsOf(response.GetFindings(), func(e *apierror.Error) {
		place(e)
		j.placeStep(e)
	}))
	return run{local, request, response, foundNothing}, nil
}

// runOn runs the steps, and delivers their result.
func (j *job) runOn(ctx context.Context, files *folder) error {
	done, err := j.call(ctx, files.runRequest(j.printsResult()), files)
	if err != nil {
		return err
	}
	j.skips.addAnswered(files, done.response.GetSkippedFiles()...)
	j.warnOfSkipsFrom(j.leastSurprise(done))
	if j.printsResult() {
		_, err = j.stdout.Write(files.encoding().Encode(client.Text(done.response.GetResourceList())))
		return err
	}
	changes := files.changes(done.response)
	if j.outputDir != "" {
		if err := j.report(ctx, done, changes); err != nil {
			return err
		}
		return j.writeTo(ctx, j.outputDir, files, changes)
	}
	// This comes first, so that --diff and --check promise nothing that --in-place would refuse.
	if err := files.checkWritable(changes); err != nil {
		return err
	}
	if err := j.report(ctx, done, changes); err != nil || !j.inPlace {
		return err
	}
	if err := files.write(ctx, changes); err != nil {
		return err
	}
	if isTerminal(j.stderr) {
		j.note("%s", summaryOf(changes, j.skips.untold))
	}
	return nil
}

// leastSurprise returns which skipped files are worth a warning after a run.
func (j *job) leastSurprise(done run) surprise {
	switch {
	case done.foundNothing && j.hint == "":
		// Nothing seems to be mistyped, so what the user was looking for may be in any of them.
		return noResources
	case j.printsResult():
		// The printed stream stands for the folder, and lacks the chart's resources.
		return chartTemplate
	}
	return mayHoldResources
}

// report does what --diff and --check ask for.
func (j *job) report(ctx context.Context, done run, changes []change) error {
	if j.diff {
		if err := j.printDiffOfRun(ctx, done, changes); err != nil {
			return err
		}
	}
	return j.reportCheck(changes)
}

// reportCheck does what --check asks for. A diff has named the files already.
func (j *job) reportCheck(changes []change) error {
	if !j.check || len(changes) == 0 {
		return nil
	}
	if j.diff {
		return errWouldChange
	}
	for _, c := range changes {
		if _, err := fmt.Fprintln(j.stdout, printable(c.path)); err != nil {
			return err
		}
	}
	return errWouldChange
}
