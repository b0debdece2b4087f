package service

import (
	"context"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/osm"
	"github.com/krmd/krmd/service/internal/pipeline"
)

// HasManifestExtension reports whether a file's name is that of a manifest or a template.
func HasManifestExtension(name string) bool { return krm.HasManifestExtension(name) }

// RenderApp renders an OSM App model and its templates into the files to commit.
func (s *Service) RenderApp(ctx context.Context, req *krmdv1.RenderAppRequest) (*krmdv1.RenderAppResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.RenderAppResponse, error) {
		response, err := osm.Render(c, req)
		if err != nil {
			return nil, err
		}
		response.Warnings, response.Findings, err = findings(c.Log, fault.App, req)
		return response, err
	})
}
