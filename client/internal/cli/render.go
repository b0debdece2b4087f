package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// appJob renders an App into the repositories on this machine.
type appJob struct {
	*job
	modelPath, variablesPath, secretsPath string
	reposPath, previousPath               string
	operation                             string
	secrets                               secretTexts
	// hidesSecrets is whether a secret has gone into the App as plain text.
	hidesSecrets bool
	// repos is nil until the model has been read. before holds what the run would replace or remove there.
	repos  *repositories
	before snapshot
}

func (a *app) renderApp() *cobra.Command {
	j := &appJob{job: &job{app: a}}
	cmd := &cobra.Command{
		Use:   "render-app MODEL",
		Short: "Render an OSM App model into its repositories",
		Long: "render-app reads the templates that the model names, and writes every file of the App or none.\n" +
			"It reads, writes and clears nothing outside the folder given as --repos.",
		Example: `  krmctl render-app model.yaml --variables variables.yaml --secrets secrets.yaml --repos ~/repos
  krmctl render-app model.yaml --variables variables.yaml --repos ~/repos --operation delete --diff`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			j.modelPath = args[0]
			return j.render(cmd.Context())
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVar(&j.variablesPath, "variables", "", "a YAML or JSON `file` that maps names to values")
	f.StringVar(&j.secretsPath, "secrets", "", "the same kind of `file`, for the values of Secrets")
	f.StringVar(&j.reposPath, "repos", modelRoot, "the `folder` that the model calls "+modelRoot)
	f.StringVar(&j.operation, "operation", "create", "the `operation`: create, update or delete; the last two clear the targets")
	f.StringVar(&j.previousPath, "previous", "", "the model `file` that was last rendered; update and delete clear its targets too")
	f.BoolVar(&j.diff, "diff", false, "write nothing, and print a unified diff with the values of Secrets masked")
	f.BoolVar(&j.check, "check", false, "write nothing, and exit with 1 if anything would change")
	return cmd
}

func (j *appJob) render(ctx context.Context) error {
	request, err := j.readRequest(ctx)
	if err != nil {
		return err
	}
	j.secrets = secretsOf(request, nil)
	defer func() {
		if j.repos != nil {
			j.repos.unlock()
		}
	}()
	response, err := j.call(ctx, request)
	if err != nil {
		return reword(err, j.place)
	}
	j.hideIfSubstituted(response)
	j.warnOfApp(response.GetFindings())
	if err := j.repos.readOverwritten(response, j.before); err != nil {
		return err
	}
	if j.diff || j.check {
		return j.preview(ctx, j.repos, j.before, response)
	}
	return j.repos.withUserPath(j.repos.locked.Apply(ctx, planOf(response, j.before)))
}

// call renders the App. Only the engine can say which folders the model names, so it asks for their files when it knows.
func (j *appJob) call(ctx context.Context, request *krmdv1.RenderAppRequest) (*krmdv1.RenderAppResponse, error) {
	read := func(locations *krmdv1.RenderAppResponse) (map[string]string, error) {
		return j.readFiles(ctx, request, locations)
	}
	if j.remote.server == "" {
		return j.keyed(nil).RenderAppFrom(ctx, request, read)
	}
	// A server cannot ask, so the engine in this process reads as much of the model as names folders.
	forLocations := proto.CloneOf(request)
	forLocations.LocationsOnly, forLocations.Strict = true, false
	locations, err := j.local.RenderApp(ctx, forLocations)
	if err != nil {
		return nil, err
	}
	if request.Files, err = read(locations); err != nil {
		return nil, err
	}
	response, err := invoke(ctx, &j.remote, request, nil, (*client.Client).RenderApp)
	if err == nil && !slices.Equal(response.GetCleared(), locations.GetCleared()) {
		return nil, errors.New("the server would clear other folders than this krmctl; use the same release of both")
	}
	return response, err
}

// readFiles locks the repositories, and returns the templates and the present output.
func (j *appJob) readFiles(ctx context.Context, request *krmdv1.RenderAppRequest, locations *krmdv1.RenderAppResponse) (files map[string]string, err error) {
	j.hideIfSubstituted(locations)
	if j.repos, err = j.openRepos(ctx, j.reposPath, locations); err != nil {
		return nil, err
	}
	if j.before, err = j.repos.readCleared(locations, j.modelPath, j.previousPath, j.variablesPath, j.secretsPath); err != nil {
		return nil, err
	}
	if files, err = j.repos.readTemplates(locations.GetSources()); err != nil {
		return nil, err
	}
	j.secrets = secretsOf(request, files)
	j.hideIfInNames(j.before)
	if j.operation == "delete" {
		return files, nil
	}
	return files, j.repos.addPresentOutput(files, locations.GetTargets())
}

func (j *appJob) readRequest(ctx context.Context) (*krmdv1.RenderAppRequest, error) {
	model, err := readSource(j.modelPath)
	if err != nil {
		return nil, err
	}
	variables, err := j.readValues(ctx, j.variablesPath)
	if err != nil {
		return nil, err
	}
	secrets, err := j.readValues(ctx, j.secretsPath)
	request := &krmdv1.RenderAppRequest{
		Model: client.YAML(model.text), Variables: variables, Secrets: secrets, Operation: j.operation, Strict: j.strict, Allow: j.allow,
	}
	if err != nil || j.previousPath == "" {
		return request, err
	}
	previous, err := readSource(j.previousPath)
	request.PreviousModel = client.YAML(previous.text)
	return request, err
}

func (j *appJob) readValues(ctx context.Context, path string) (*krmdv1.Value, error) {
	if path == "" {
		return nil, nil
	}
	file, err := readSource(path)
	if err != nil {
		return nil, err
	}
	text, err := j.local.ToJSON(ctx, file.text)
	if err != nil {
		return nil, reword(err, file.place)
	}
	if text != "null" && text[0] != '{' {
		return nil, fmt.Errorf("%s must hold a mapping, such as APPNAME: upf", path)
	}
	return &krmdv1.Value{Json: text}, nil
}

// place gives an error the user's name for its file. A line without a file is one of the model.
func (j *appJob) place(e *apierror.Error) {
	switch {
	case strings.HasPrefix(e.File, modelRoot+"/") && j.repos != nil:
		e.File = j.repos.shown(e.File)
	case e.File == "" && e.Line > 0:
		e.File = j.modelPath
	}
}

func (j *appJob) warnOfApp(findings []*krmdv1.Finding) {
	for _, finding := range findings {
		e := &apierror.Error{Cause: finding.GetMessage(), Resource: finding.GetResource()}
		if finding.Line != nil {
			e.File, e.Line = finding.GetFile(), int(finding.GetLine())
		}
		j.place(e)
		j.note("warning: %s", e.Describe())
	}
}

func planOf(response *krmdv1.RenderAppResponse, before snapshot) atomicdir.Plan {
	var plan atomicdir.Plan
	for _, folder := range response.GetCleared() {
		plan.Clear = append(plan.Clear, nameInRepos(folder))
	}
	for _, name := range slices.Sorted(maps.Keys(response.GetFiles())) {
		file := atomicdir.File{Name: nameInRepos(name), Data: []byte(response.GetFiles()[name]), Before: atomicdir.Absent}
		if old, existed := before[name]; existed {
			file.Before = atomicdir.VersionOf(old.data)
		}
		plan.Files = append(plan.Files, file)
	}
	return plan
}
