package service

import (
	"context"
	"regexp"
	"strconv"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// The severities of the findings of Check.
const (
	SeverityError   = "error"
	SeverityWarning = "warning"
)

// Check finds what a cluster would refuse, or what cannot build.
func (s *Service) Check(ctx context.Context, req *krmdv1.CheckRequest) (*krmdv1.CheckResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.CheckResponse, error) {
		spec, err := s.checkOf(c, req)
		if err != nil {
			return nil, err
		}
		findings, checked, err := c.Check(spec)
		response := &krmdv1.CheckResponse{Checked: *narrow(&checked), SkippedFiles: skippedFiles(c.Log)}
		for _, f := range findings {
			message := asMessage(f.Finding)
			message.Severity, message.Column, message.MissingFile = new(SeverityError), narrow(ifSet(f.Column)), ifSet(f.MissingFile)
			if f.IsWarning {
				message.Severity = new(SeverityWarning)
			}
			response.Findings = append(response.Findings, message)
		}
		return response, err
	})
}

func (s *Service) checkOf(c *pipeline.Call, req *krmdv1.CheckRequest) (spec pipeline.Check, err error) {
	spec.Known = s.rules
	spec.Release, err = releaseOf(req.GetKubernetesVersion())
	if err != nil {
		return spec, err
	}
	if req.GetRules() != nil {
		spec.Rules, err = readRules(c, req.GetRules().GetYaml()+req.GetRules().GetJson())
		if err != nil {
			return spec, fault.InOther(err, "rules")
		}
	}
	if input, err := pipeline.Input("definitions", req.GetDefinitions()); err == nil {
		spec.Definitions, err = document.Read(c.Budget, &fault.Log{}, input)
		if err != nil {
			return spec, fault.InOther(err, "definitions")
		}
	}
	spec.Inputs, err = inputsOf(req.GetResourceList(), req.GetFiles(), false)
	return spec, err
}

func readRules(c *pipeline.Call, text string) ([]pipeline.Rule, error) {
	root, err := syntax.NewParser(c.Budget).ParseValue(text)
	if err != nil {
		return nil, err
	}
	return c.ReadRules(root)
}

// CheckRules returns what is wrong with a krmd/v1 Rules object. name is for its errors. It is no RPC.
func (s *Service) CheckRules(ctx context.Context, name, text string) error {
	_, err := call(ctx, s, func(c *pipeline.Call) ([]pipeline.Rule, error) {
		rules, err := readRules(c, text)
		return rules, fault.InFile(err, name)
	})
	return err
}

// releaseForm also takes what a cluster says of itself, such as v1.34.3-eks-1.
var releaseForm = regexp.MustCompile(`^v?1\.([1-9][0-9]{0,2})(?:$|[.+-])`)

func releaseOf(version string) (schema.Release, error) {
	if version == "" {
		return schema.NewestRelease(), nil
	}
	parts := releaseForm.FindStringSubmatch(version)
	if parts == nil {
		return 0, fault.Request("the version of Kubernetes must be one such as 1.34")
	}
	minor, err := strconv.Atoi(parts[1])
	return schema.Release(minor), err
}
