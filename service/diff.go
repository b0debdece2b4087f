package service

import (
	"context"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/diff"
	"github.com/krmd/krmd/service/internal/versions"
)

// Diff compares versions of files, and masks the values of Secrets.
func (s *Service) Diff(ctx context.Context, req *krmdv1.DiffRequest) (*krmdv1.DiffResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.DiffResponse, error) {
		files := make([]diff.File, len(req.GetFiles()))
		isNamed := map[string]bool{}
		for i, file := range req.GetFiles() {
			if file.GetName() == "" {
				return nil, fault.Request("files[%d] needs a name", i)
			}
			if isNamed[file.GetName()] && req.GetByMeaning() {
				return nil, fault.Request("files[%d] needs a name that no other file has", i)
			}
			isNamed[file.GetName()] = true
			files[i] = diff.File{
				Name:    file.GetName(),
				Before:  file.GetBefore(),
				After:   file.GetAfter(),
				Added:   file.Before == nil,
				Removed: file.After == nil,
			}
		}
		if req.GetByMeaning() {
			changes, err := versions.Compare(c.Budget, c.Table, files)
			return &krmdv1.DiffResponse{Changes: changes}, err
		}
		text, err := diff.Unified(c.Budget, files)
		return &krmdv1.DiffResponse{Diff: text}, err
	})
}
