package service

import (
	"context"
	"path"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Patch applies edits to the selected resources.
func (s *Service) Patch(ctx context.Context, req *krmdv1.PatchRequest) (*krmdv1.PatchResponse, error) {
	r, err := s.run(ctx, &krmdv1.RunRequest{ResourceList: req.GetResourceList(), Strict: req.GetStrict(), Allow: req.GetAllow(), Plain: req.GetPlain()},
		func(c *pipeline.Call) (pipeline.Step, error) { return c.Patch(req.GetEdits()) })
	if err != nil {
		return nil, err
	}
	return &krmdv1.PatchResponse{ResourceList: r.ResourceList, Outcomes: r.Outcomes, Warnings: r.Warnings, Findings: r.Findings}, nil
}

// Filter keeps or removes the selected resources.
func (s *Service) Filter(ctx context.Context, req *krmdv1.FilterRequest) (*krmdv1.FilterResponse, error) {
	r, err := s.run(ctx, &krmdv1.RunRequest{ResourceList: req.GetResourceList(), Strict: req.GetStrict(), Allow: req.GetAllow(), Plain: req.GetPlain()},
		func(c *pipeline.Call) (pipeline.Step, error) { return c.Filter(req) })
	if err != nil {
		return nil, err
	}
	return &krmdv1.FilterResponse{ResourceList: r.ResourceList, Outcomes: r.Outcomes, Warnings: r.Warnings, Findings: r.Findings}, nil
}

// Sort orders resources by kind.
func (s *Service) Sort(ctx context.Context, req *krmdv1.SortRequest) (*krmdv1.SortResponse, error) {
	r, err := s.run(ctx, &krmdv1.RunRequest{ResourceList: req.GetResourceList(), Strict: req.GetStrict(), Allow: req.GetAllow()},
		func(c *pipeline.Call) (pipeline.Step, error) { return c.Sort(req) })
	if err != nil {
		return nil, err
	}
	return &krmdv1.SortResponse{ResourceList: r.ResourceList, Outcomes: r.Outcomes, Warnings: r.Warnings, Findings: r.Findings}, nil
}

// ApplyDefaults fills in the defaults that an operator would.
func (s *Service) ApplyDefaults(ctx context.Context, req *krmdv1.ApplyDefaultsRequest) (*krmdv1.ApplyDefaultsResponse, error) {
	r, err := s.run(ctx, &krmdv1.RunRequest{ResourceList: req.GetResourceList(), Strict: req.GetStrict(), Allow: req.GetAllow()},
		func(c *pipeline.Call) (pipeline.Step, error) { return c.ApplyDefaults(req) })
	if err != nil {
		return nil, err
	}
	return &krmdv1.ApplyDefaultsResponse{ResourceList: r.ResourceList, Outcomes: r.Outcomes, Warnings: r.Warnings, Findings: r.Findings}, nil
}

// Run runs the request's steps or its pipeline, or else the list's functionConfig.
func (s *Service) Run(ctx context.Context, req *krmdv1.RunRequest) (*krmdv1.RunResponse, error) {
	return s.run(ctx, req, func(c *pipeline.Call) (pipeline.Step, error) {
		switch hasSteps := len(req.GetSteps()) > 0; {
		case hasSteps && (req.GetPipeline() != nil || req.GetParameters() != nil):
			return pipeline.Step{}, fault.Request("give steps, or a pipeline with its parameters, not both")
		case hasSteps:
			return c.Sequence(req.GetSteps())
		case req.GetPipeline() == nil:
			return c.FromFunctionConfig(req.GetParameters()), nil
		}
		config, err := pipelineOf(c, req)
		if err != nil {
			return pipeline.Step{}, err
		}
		return config.Step(), nil
	})
}

func pipelineOf(c *pipeline.Call, req *krmdv1.RunRequest) (*pipeline.Config, error) {
	root, err := syntax.NewParser(c.Budget).ParseValue(req.GetPipeline().GetYaml() + req.GetPipeline().GetJson())
	if err != nil {
		return nil, fault.InOther(err, "pipeline")
	}
	config, err := c.ConfigOf(root, req.GetParameters())
	return config, fault.InOther(err, "pipeline")
}

// run reads the input of req once, applies a step, and writes once.
func (s *Service) run(ctx context.Context, req *krmdv1.RunRequest, compile func(*pipeline.Call) (pipeline.Step, error)) (*krmdv1.RunResponse, error) {
	return callWithKeysIfNeeded(ctx, s, func(c *pipeline.Call) (*krmdv1.RunResponse, error) {
		c.ForAdmission = req.GetForAdmission()
		step, err := compile(c)
		if err != nil {
			return nil, err
		}
		list, err := read(c, req)
		if err != nil {
			return nil, err
		}
		outcomes, err := c.RunOn(list, step)
		if err != nil {
			return nil, err
		}
		response := &krmdv1.RunResponse{Outcomes: outcomes, SkippedFiles: skippedFiles(c.Log)}
		output := fault.List
		if list.InFolder() || c.HostWritesFiles {
			output = fault.Files
		}
		if list.InFolder() {
			response.Files, err = writeFiles(list)
		} else {
			response.ResourceList, err = write(list, req.GetResourceList())
		}
		if err == nil && req.GetDiff() {
			response.Diff = new(string)
			*response.Diff, err = diffOfRun(c, req, response, ownName)
		}
		if err != nil {
			return nil, err
		}
		response.Warnings, response.Findings, err = findings(c.Log, output, req)
		return response, err
	})
}

func read(c *pipeline.Call, req *krmdv1.RunRequest) (*document.List, error) {
	if len(req.GetFiles()) == 0 && req.GetResourceList() == nil && c.NeedsNoInput {
		return document.EmptyFolder(c.Budget, c.Log, req.GetPlain()), nil
	}
	inputs, err := inputsOf(req.GetResourceList(), req.GetFiles(), req.GetPlain())
	switch {
	case err != nil:
		return nil, err
	case len(req.GetFiles()) == 0:
		return document.Read(c.Budget, c.Log, inputs[0])
	case req.GetJoinFiles():
		return document.Join(c.Budget, c.Log, inputs)
	}
	return document.ReadFolder(c.Budget, c.Log, inputs)
}

// inputsOf returns the files of a request, or else its list as one text with no name.
func inputsOf(list *krmdv1.Document, files []*krmdv1.File, plain bool) ([]document.Input, error) {
	if len(files) == 0 {
		input, err := pipeline.Input("resourceList", list)
		input.Plain = plain
		return []document.Input{input}, err
	}
	if list != nil {
		return nil, fault.Request("give resourceList or files, not both")
	}
	var inputs []document.Input
	seen := map[string]bool{}
	for i, file := range files {
		name := path.Clean(file.GetName())
		if name == "." || seen[name] {
			return nil, fault.Request("files[%d] needs a name that no other file has", i)
		}
		seen[name] = true
		inputs = append(inputs, document.Input{Name: name, Text: file.GetText(), Optional: file.GetOptional(), Plain: plain})
	}
	return inputs, nil
}

// write answers in the form of the input.
func write(list *document.List, input *krmdv1.Document) (*krmdv1.Document, error) {
	text, err := list.Write()
	_, isJSON := input.GetText().(*krmdv1.Document_Json)
	// Objects in a row are no JSON value, so they have to travel as a string.
	if isJSON && !list.OutgrewOneJSONValue() {
		return &krmdv1.Document{Text: &krmdv1.Document_Json{Json: text}}, err
	}
	return &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: text}}, err
}

func writeFiles(list *document.List) ([]*krmdv1.File, error) {
	outputs, err := list.WriteFolder()
	files := make([]*krmdv1.File, len(outputs))
	for i, output := range outputs {
		files[i] = &krmdv1.File{Name: output.Name, Text: output.Text, Emptied: output.Emptied, Sources: output.Sources}
	}
	return files, err
}
