package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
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
	request  *krmdv1.RunRequest
	response *krmdv1.RunResponse
}

func (a *app) newJob(cmd *cobra.Command) *job {
	j := &job{app: a}
	f := cmd.Flags()
	f.SortFlags = false
	f.BoolVarP(&j.inPlace, "in-place", "i", false, "write the files that change, instead of printing the result")
	f.BoolVar(&j.diff, "diff", false, "print a unified diff, with the values of Secrets masked")
	f.BoolVar(&j.check, "check", false, "write nothing, and exit with 1 if anything would change")
	f.Func("output-dir", "write every file of the result into this `folder`, changed or not", func(dir string) error {
		j.outputDir = dir
		return checkOutputDir(dir)
	})
	a.inputFlags(f)
	cmd.MarkFlagsMutuallyExclusive("in-place", "check", "output-dir")
	return j
}

// do runs steps on the files and folders that the user named, or else on standard input.
func (j *job) do(ctx context.Context, steps []*krmdv1.Step, paths []string) error {
	j.steps = steps
	fromStdin := meansStdin(paths)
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
	files, err := j.readFolder(ctx, paths, append(j.ownFiles, j.outputDir)...)
	if err != nil {
		return err
	}
	defer files.locked.Close()
	if !j.inPlace {
		// Nothing will be written here, so other runs need not wait for this one.
		files.locked.Close()
	}
	return j.onFolder(ctx, files)
}

// printsResult reports whether the result goes to standard output, as it does when no flag says otherwise.
func (j *job) printsResult() bool { return !j.inPlace && !j.diff && !j.check && j.outputDir == "" }

// takesAsText reports whether a lone argument is treated like standard input, and not as a file of a folder.
func (j *job) takesAsText(path string) bool {
	if isPipe(path) {
		return !j.inPlace
	}
	return j.printsResult() && !isDir(path) && !j.isExcluded(path, "")
}

// call runs the steps. place gives an error or a warning the user's name for its file.
func (j *job) call(ctx context.Context, request *krmdv1.RunRequest, place func(*apierror.Error)) (run, error) {
	request.Steps, request.Plain = j.steps, j.plain
	request.Strict, request.Allow = j.strict, j.allow
	response, err := invoke(ctx, &j.remote, request, j.local.Run, (*client.Client).Run)
	if err != nil {
		return run{}, reword(err, func(e *apierror.Error) {
			place(e)
			if file := j.placeStep(e); file != nil && e.File == "" {
				e.File, e.Line = file.path, file.Line(e)
			}
		})
	}
	j.warn(warningsOf(response.GetFindings(), func(e *apierror.Error) {
		place(e)
		j.placeStep(e)
	}))
	return run{request, response}, nil
}

func (j *job) onText(ctx context.Context, input source) error {
	if j.outputDir != "" {
		return j.onFolder(ctx, folderOfPipe(input))
	}
	done, result, err := j.runOnText(ctx, input)
	if err != nil {
		return err
	}
	if j.printsResult() {
		_, err = j.stdout.Write(input.encoding.Encode(result))
		return err
	}
	if result == input.text {
		return nil
	}
	return j.report(ctx, done, []change{{source: input, result: result}})
}

// runOnText runs the steps on one text.
func (j *job) runOnText(ctx context.Context, input source) (done run, result string, err error) {
	done, err = j.call(ctx, &krmdv1.RunRequest{ResourceList: client.YAML(input.text)}, input.place)
	refusal, refused := errors.AsType[*apierror.Error](err)
	if !refused || refusal.Reason != apierror.NotAResourceList || !isKustomization(input.path) {
		return done, client.Text(done.response.GetResourceList()), err
	}
	// It needs no header, which the service can tell only from the name of a file.
	name := filepath.Base(input.path)
	done, err = j.call(ctx, &krmdv1.RunRequest{Files: []*krmdv1.File{{Name: name, Text: input.text}}}, input.place)
	result = input.text
	for _, file := range done.response.GetFiles() {
		if file.GetName() != name {
			return done, "", errors.New("the result has other files than " + name + "; use --in-place or --output-dir")
		}
		result = file.GetText()
	}
	return done, result, err
}

func (j *job) onFolder(ctx context.Context, files *folder) error {
	done, err := j.call(ctx, &krmdv1.RunRequest{Files: files.request(), JoinFiles: j.printsResult()}, files.place)
	if err != nil {
		return err
	}
	response := done.response
	j.skips.addAnswered(files, response.GetSkippedFiles())
	j.warnOfSkips()
	if j.printsResult() {
		_, err = fmt.Fprint(j.stdout, client.Text(response.GetResourceList()))
		return err
	}
	changes := files.changes(response.GetFiles())
	if j.outputDir != "" {
		if err := j.report(ctx, done, changes); err != nil {
			return err
		}
		return j.writeTo(ctx, j.outputDir, files, changes)
	}
	if err := checkNewFiles(changes); err != nil {
		return err
	}
	if err := j.report(ctx, done, changes); err != nil {
		return err
	}
	if !j.inPlace {
		return nil
	}
	return files.write(ctx, changes)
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
