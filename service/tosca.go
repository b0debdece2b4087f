package service

import (
	"context"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/tosca"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// ParseOperation parses TOSCA operations and plans their tasks.
func (s *Service) ParseOperation(ctx context.Context, req *krmdv1.ParseOperationRequest) (*krmdv1.ParseOperationResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.ParseOperationResponse, error) {
		request, err := tosca.NewRequest(c.Budget, c.Log, req)
		if err != nil {
			return nil, err
		}
		response := &krmdv1.ParseOperationResponse{}
		switch {
		case req.GetResources() != nil:
			response.Operations, err = parseStored(c, request, req.GetResources())
		case req.GetOperation() != nil:
			response.Operations, err = parseGiven(c.Budget, request, req.GetOperation())
		default:
			err = fault.Request("give operation or resources")
		}
		if err != nil {
			return nil, err
		}
		response.Warnings, response.Findings, err = findings(c.Log, fault.Facts, req)
		return response, err
	})
}

func parseGiven(b *budget.Budget, request *tosca.Request, given *krmdv1.Value) ([]*krmdv1.Operation, error) {
	node, err := syntax.Value(b, given.GetJson())
	if err != nil {
		return nil, fault.In(err, "operation")
	}
	operation, err := request.Parse(node, nil, "")
	return []*krmdv1.Operation{operation}, err
}

func parseStored(c *pipeline.Call, request *tosca.Request, stored *krmdv1.StoredOperations) ([]*krmdv1.Operation, error) {
	path, err := keypath.Parse(stored.GetPath())
	if err != nil {
		return nil, err
	}
	picks, err := selector.Compile(c.Budget, c.Expressions, stored.GetSelector())
	if err != nil {
		return nil, err
	}
	list, err := read(c, &krmdv1.RunRequest{ResourceList: stored.GetResourceList()})
	if err != nil {
		return nil, err
	}
	var operations []*krmdv1.Operation
	parseIn := func(cursor *document.Cursor) error {
		if matches, err := picks.Matches(cursor); !matches {
			return err
		}
		root, err := cursor.Root()
		if err != nil {
			return err
		}
		resource := cursor.Reference()
		env := edit.Env{Budget: c.Budget, Memory: cursor.Memory()}
		_, err = path.Rewrite(root, env.Walk(keypath.Find), func(node *yaml.Node) (*yaml.Node, error) {
			operation, err := request.Parse(node, resource, cursor.String())
			operations = append(operations, operation)
			return node, err
		})
		return err
	}
	err = list.EachInOrder(func(cursor *document.Cursor) error { return cursor.Blame(cursor.ID, parseIn(cursor)) })
	if len(operations) == 0 {
		c.Log.Addf(fault.NoMatch, "no selected resource has anything at %s", path)
	}
	return operations, err
}

// ParseTemplate lists and plans the operations of a TOSCA service template.
func (s *Service) ParseTemplate(ctx context.Context, req *krmdv1.ParseTemplateRequest) (*krmdv1.ParseTemplateResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.ParseTemplateResponse, error) {
		response, err := tosca.ParseTemplate(c.Budget, c.Log, req)
		if err != nil {
			return nil, err
		}
		response.Warnings, response.Findings, err = findings(c.Log, fault.Facts, req)
		return response, err
	})
}

// CollectTemplate returns the files for ParseTemplate: entry and all that it
// imports. fetch is asked for each name under which an import might be found.
func (s *Service) CollectTemplate(ctx context.Context, entry string, fetch func(name string) (text string, found bool)) (map[string]string, error) {
	return call(ctx, s, func(c *pipeline.Call) (map[string]string, error) {
		files := map[string]string{}
		return files, tosca.Imports(c.Budget, entry, func(name string) (string, bool) {
			text, found := fetch(name)
			if found {
				files[name] = text
			}
			return text, found
		})
	})
}
