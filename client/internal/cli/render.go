package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/client/internal/atomicdir"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// appJob renders an App into the repositories on this machine.
type appJob struct {
	*job
	modelPath, variablesPath, secretsPath string
	reposPath                             string
	operation                             string
	secrets                               secretTexts
	// hidesSecrets is whether a secret has gone into the App as plain text.
	hidesSecrets bool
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
	f.StringVar(&j.operation, "operation", "create", "create, update or delete; the last two clear the targets")
	f.BoolVar(&j.diff, "diff", false, "write nothing, and print a unified diff with the values of Secrets masked")
	f.BoolVar(&j.check, "check", false, "write nothing, and exit with 1 if anything would change")
	return cmd
}

func (j *appJob) render(ctx context.Context) error {
	request, err := j.readRequest(ctx)
	if err != nil {
		return err
	}
	j.secrets = secretsOf(request)
	// Only the engine can say which folders the model names. That needs no file, and so no server.
	request.LocationsOnly, request.Allow = true, j.allow
	locations, err := j.local.RenderApp(ctx, request)
	if err != nil {
		return reword(err, j.placeInModel)
	}
	j.hideIfSubstituted(locations)
	repos, err := j.openRepos(ctx, j.reposPath, locations)
	if err != nil {
		return err
	}
	defer repos.locked.Close()
	before, err := repos.readCleared(locations, j.modelPath, j.variablesPath, j.secretsPath)
	if err != nil {
		return err
	}
	request.Files, err = repos.readTemplates(locations.GetSources())
	if err != nil {
		return err
	}
	j.secrets = secretsOf(request)
	j.hideIfInNames(before)
	if j.operation != "delete" {
		if err := repos.addPresentOutput(request.GetFiles(), locations.GetTargets()); err != nil {
			return err
		}
	}
	request.LocationsOnly, request.Strict = false, j.strict
	response, err := j.send(ctx, request, repos)
	if err != nil {
		return err
	}
	if err := repos.readOverwritten(response, before); err != nil {
		return err
	}
	if j.diff || j.check {
		return j.preview(ctx, repos, before, response)
	}
	return repos.withUserPath(repos.locked.Apply(ctx, planOf(response, before)))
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
	return &krmdv1.RenderAppRequest{Model: client.YAML(model.text), Variables: variables, Secrets: secrets, Operation: j.operation}, err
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

// placeInModel relies on the rule that a line without a file is one of the model.
func (j *appJob) placeInModel(e *apierror.Error) {
	if e.File == "" && e.Line > 0 {
		e.File = j.modelPath
	}
}

// send renders the App, and prints the warnings.
func (j *appJob) send(ctx context.Context, request *krmdv1.RenderAppRequest, repos *repositories) (*krmdv1.RenderAppResponse, error) {
	place := func(e *apierror.Error) {
		if e.File != "" {
			e.File = repos.shown(e.File)
		}
		j.placeInModel(e)
	}
	response, err := invoke(ctx, &j.remote, request, j.local.RenderApp, (*client.Client).RenderApp)
	if err != nil {
		return nil, reword(err, place)
	}
	j.hideIfSubstituted(response)
	for _, finding := range response.GetFindings() {
		e := &apierror.Error{Cause: finding.GetMessage(), Resource: finding.GetResource()}
		if finding.Line != nil {
			e.File, e.Line = finding.GetFile(), int(finding.GetLine())
		}
		place(e)
		j.note("warning: %s", e.Describe())
	}
	// The templates were read, and the cleared folders checked, for what this program's own engine found.
	if !slices.Equal(response.GetCleared(), repos.cleared) {
		return nil, errors.New("the server would clear other folders than this krmctl; use the same release of both")
	}
	return response, nil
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
