package service

import (
	"context"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/selector"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tosca"
)

// ParseOperation parses TOSCA operations and plans their tasks.
func (s *Service) ParseOperation(ctx context.Context, req *krmdv1.ParseOperationRequest) (*krmdv1.ParseOperationResponse, error) {
	return call(ctx, s, func(b *budget.Budget) (*krmdv1.ParseOperationResponse, error) {
		request, err := tosca.NewRequest(b, req)
		if err != nil {
			return nil, err
		}
		var operations []*krmdv1.Operation
		switch {
		case req.GetResources() != nil:
			operations, err = s.parseStored(b, request, req.GetResources())
		case req.GetOperation() != nil:
			operations, err = parseGiven(b, request, req.GetOperation())
		default:
			err = fault.Request("give operation or resources")
		}
		return &krmdv1.ParseOperationResponse{Operations: operations, Warnings: b.Warnings()}, err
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

func (s *Service) parseStored(b *budget.Budget, request *tosca.Request, stored *krmdv1.StoredOperations) ([]*krmdv1.Operation, error) {
	path, err := keypath.Parse(stored.GetPath())
	if err != nil {
		return nil, err
	}
	picks, err := selector.Compile(b, s.expressions, stored.GetSelector())
	if err != nil {
		return nil, err
	}
	list, err := read(b, &krmdv1.RunRequest{ResourceList: stored.GetResourceList()})
	if err != nil {
		return nil, err
	}
	var operations []*krmdv1.Operation
	err = list.EachInOrder(func(c *document.Cursor) error {
		if matches, err := picks.Matches(c); !matches {
			return c.Blame(err)
		}
		root, err := c.Root()
		if err != nil {
			return c.Blame(err)
		}
		resource := &krmdv1.ResourceReference{ApiVersion: c.APIVersion, Kind: c.Kind, Name: c.Name, Namespace: c.Namespace}
		_, err = path.Rewrite(root, keypath.Find, func(node *yaml.Node) (*yaml.Node, error) {
			operation, err := request.Parse(node, resource, c.String())
			operations = append(operations, operation)
			return node, err
		})
		return c.Blame(err)
	})
	if len(operations) == 0 {
		b.Warnf("no selected resource has anything at %s", path)
	}
	return operations, err
}

// ParseTemplate lists and plans the operations of a TOSCA service template.
func (s *Service) ParseTemplate(ctx context.Context, req *krmdv1.ParseTemplateRequest) (*krmdv1.ParseTemplateResponse, error) {
	return call(ctx, s, func(b *budget.Budget) (*krmdv1.ParseTemplateResponse, error) {
		response, err := tosca.ParseTemplate(b, req)
		if err == nil {
			response.Warnings = b.Warnings()
		}
		return response, err
	})
}

// CollectTemplate returns the files for ParseTemplate: entry and all that it
// imports. fetch is asked for each name under which an import might be found.
func (s *Service) CollectTemplate(ctx context.Context, entry string, fetch func(name string) (text string, found bool)) (map[string]string, error) {
	return call(ctx, s, func(b *budget.Budget) (map[string]string, error) {
		files := map[string]string{}
		return files, tosca.Imports(b, entry, func(name string) (string, bool) {
			text, found := fetch(name)
			if found {
				files[name] = text
			}
			return text, found
		})
	})
}
