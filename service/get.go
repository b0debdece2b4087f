package service

import (
	"context"

	"filippo.io/age"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
)

// Get returns the values at a path in the selected resources.
func (s *Service) Get(ctx context.Context, req *krmdv1.GetRequest) (*krmdv1.GetResponse, error) {
	return s.get(ctx, req, nil)
}

// get decrypts first if it is given identities.
func (s *Service) get(ctx context.Context, req *krmdv1.GetRequest, identities func() ([]age.Identity, error)) (*krmdv1.GetResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.GetResponse, error) {
		query, err := c.Query(req.GetSelector(), req.GetPath())
		if err != nil {
			return nil, err
		}
		list, err := read(c, &krmdv1.RunRequest{ResourceList: req.GetResourceList(), Files: req.GetFiles(), Plain: req.GetPlain()})
		if err == nil && !list.IsPlain() {
			err = list.AdoptKustomizations()
		}
		if err == nil && identities != nil {
			c.Identities = identities
			err = query.Reveal(list)
		}
		if err != nil {
			return nil, err
		}
		response := &krmdv1.GetResponse{SkippedFiles: skippedFiles(c.Log)}
		response.Matches, err = query.Get(list, req.GetWithText())
		if err != nil {
			return nil, err
		}
		response.Warnings, response.Findings, err = findings(c.Log, fault.Facts, req)
		return response, err
	})
}
