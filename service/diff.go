package service

import (
	"context"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/diff"
)

// Diff compares versions of files, and masks the values of Secrets.
func (s *Service) Diff(ctx context.Context, req *krmdv1.DiffRequest) (*krmdv1.DiffResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.DiffResponse, error) {
		files := make([]diff.File, len(req.GetFiles()))
		for i, file := range req.GetFiles() {
			if file.GetName() == "" {
				return nil, fault.Request("files[%d] needs a name", i)
			}
			files[i] = diff.File{
				Name:    file.GetName(),
				Before:  file.GetBefore(),
				After:   file.GetAfter(),
				Added:   file.Before == nil,
				Removed: file.After == nil,
			}
		}
		text, err := diff.Unified(c.Budget, files)
		return &krmdv1.DiffResponse{Diff: text}, err
	})
}
