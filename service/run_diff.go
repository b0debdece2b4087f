package service

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/diff"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
)

// DiffOfRun returns the diff that Run would have added to its answer, with other names for the files.
// label is given the name of each file that differs, or "resourceList". It is no RPC.
func (s *Service) DiffOfRun(ctx context.Context, req *krmdv1.RunRequest, response *krmdv1.RunResponse, label func(name string) string) (string, error) {
	return callWithKeysIfNeeded(ctx, s, func(c *pipeline.Call) (string, error) { return diffOfRun(c, req, response, label) })
}

func ownName(name string) string { return name }

// diffOfRun compares an answer with its request.
func diffOfRun(c *pipeline.Call, req *krmdv1.RunRequest, response *krmdv1.RunResponse, label func(string) string) (string, error) {
	// The run has reported its findings and counted its edits already.
	again := c.Inner()
	meanwhile, err := secretsOnTheWay(again, req)
	c.NoteCiphertextOf(again)
	if err != nil {
		return "", err
	}
	result := response.GetResourceList()
	if result == nil {
		return diff.Unified(c.Budget, versionsOfFiles(req, response, label), meanwhile...)
	}
	before, err := inputAsOneText(again, req)
	if err != nil {
		return "", err
	}
	list := diff.File{Name: label("resourceList"), Before: before, After: result.GetYaml() + result.GetJson()}
	return diff.Unified(c.Budget, []diff.File{list}, meanwhile...)
}

func inputAsOneText(c *pipeline.Call, req *krmdv1.RunRequest) (string, error) {
	if input := req.GetResourceList(); input != nil {
		return input.GetYaml() + input.GetJson(), nil
	}
	list, err := read(c, req)
	if err != nil {
		return "", err
	}
	defer list.Release()
	return list.Write()
}

func versionsOfFiles(req *krmdv1.RunRequest, response *krmdv1.RunResponse, label func(string) string) []diff.File {
	inputs := map[string]string{}
	for _, file := range req.GetFiles() {
		inputs[path.Clean(file.GetName())] = file.GetText()
	}
	files := make([]diff.File, len(response.GetFiles()))
	for i, file := range response.GetFiles() {
		input, existed := inputs[file.GetName()]
		files[i] = diff.File{Name: label(file.GetName()), Before: input, Added: !existed, Removed: file.GetEmptied()}
		if !file.GetEmptied() {
			files[i].After = file.GetText()
		}
		delete(inputs, file.GetName())
	}
	// A step may have copied from a Secret in a file that it did not change.
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		files = append(files, diff.File{Name: name, Before: inputs[name], After: inputs[name]})
	}
	return files
}

// secretsOnTheWay returns the texts of Secrets that may be in the clear in neither the input nor the result.
// One step can bring a value, a second copy it, and a third remove or encrypt the Secret. Only a second run can tell.
func secretsOnTheWay(c *pipeline.Call, req *krmdv1.RunRequest) ([]string, error) {
	steps, err := stepsOf(c, req)
	if err != nil {
		return nil, err
	}
	c.NeedsNoInput = pipeline.NamesFiles(steps)
	var texts []string
	var list *document.List
	done := 0
	for i, step := range steps {
		if data := step.GetSecret().GetData(); len(data) > 0 {
			text, err := emit.YAML(c.Budget, tree.Map(tree.F("stringData", tree.Strings(data))), emit.Style{}, 0)
			if err != nil {
				return nil, err
			}
			texts = append(texts, text)
		}
		if i == 0 || step.GetCopy() == nil && step.GetEncrypt() == nil {
			continue
		}
		if list == nil {
			if list, err = read(c, req); err != nil {
				return nil, err
			}
			defer list.Release()
		}
		secrets, err := secretsAfter(c, steps[done:i], list)
		if err != nil {
			return nil, err
		}
		texts, done = append(texts, secrets...), i
	}
	return texts, nil
}

// stepsOf returns the steps of a request that has been run.
func stepsOf(c *pipeline.Call, req *krmdv1.RunRequest) ([]*krmdv1.Step, error) {
	if len(req.GetSteps()) > 0 {
		return req.GetSteps(), nil
	}
	if req.GetPipeline() != nil {
		config, err := pipelineOf(c, req)
		if err != nil {
			return nil, err
		}
		return config.Steps, nil
	}
	list, err := read(c, req)
	if err != nil {
		return nil, err
	}
	defer list.Release()
	root, err := list.Field("functionConfig")
	if err != nil || root == nil {
		return nil, err
	}
	config, err := c.ConfigOf(root, req.GetParameters())
	if err != nil {
		return nil, err
	}
	return config.Steps, nil
}

// secretsAfter runs steps on a list, and returns the texts of its Secrets.
func secretsAfter(c *pipeline.Call, steps []*krmdv1.Step, list *document.List) ([]string, error) {
	sequence, err := c.Sequence(steps)
	if err != nil {
		return nil, err
	}
	if _, err := sequence.Run(list); err != nil {
		return nil, err
	}
	var texts []string
	err = list.EachInOrder(func(cursor *document.Cursor) error {
		if cursor.Kind != "Secret" {
			return nil
		}
		root, err := cursor.Root()
		if err != nil {
			return err
		}
		text, err := emit.YAML(c.Budget, tree.Expand(root), emit.Style{}, 0)
		texts = append(texts, text)
		return cmp.Or(err, c.Budget.Reserve(len(text)))
	})
	return texts, err
}
