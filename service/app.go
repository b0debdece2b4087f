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

// IsKustomization reports whether a file has one of the names that kustomize looks for.
func IsKustomization(name string) bool { return krm.ImpliedByName(name) != nil }

// RenderApp renders an OSM App model and its templates into the files to commit.
func (s *Service) RenderApp(ctx context.Context, req *krmdv1.RenderAppRequest) (*krmdv1.RenderAppResponse, error) {
	return s.RenderAppFrom(ctx, req, func(*krmdv1.RenderAppResponse) (map[string]string, error) { return req.GetFiles(), nil })
}

// RenderAppFrom is RenderApp for a caller that has the files at hand. Once the model is read,
// read is given what locationsOnly would answer, and returns the files. It is no RPC.
func (s *Service) RenderAppFrom(ctx context.Context, req *krmdv1.RenderAppRequest,
	read func(locations *krmdv1.RenderAppResponse) (map[string]string, error),
) (*krmdv1.RenderAppResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.RenderAppResponse, error) {
		keyed := c.Inner()
		keyed.Log, keyed.Identities = c.Log, s.identities()
		response, err := osm.Render(c, keyed, req, func(locations *krmdv1.RenderAppResponse) (map[string]string, error) {
			locations.Warnings, locations.Findings = wordsAndData(c.Log)
			return read(locations)
		})
		if err != nil {
			return nil, err
		}
		response.Warnings, response.Findings, err = findings(c.Log, fault.App, req)
		return response, err
	})
}
