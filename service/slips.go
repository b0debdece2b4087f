package service

import (
	"context"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/yaml/spelling"
)

// FindSlip is for a request that has matched nothing. It names a kind, name, namespace or key that the input lacks,
// and the one that was probably meant. It returns "" if there is none. It is no RPC.
func (s *Service) FindSlip(ctx context.Context, req *krmdv1.GetRequest) (string, error) {
	return call(ctx, s, func(c *pipeline.Call) (string, error) {
		query, err := c.Query(req.GetSelector(), req.GetPath())
		if err != nil {
			return "", err
		}
		list, err := read(c, &krmdv1.RunRequest{ResourceList: req.GetResourceList(), Files: req.GetFiles(), Plain: req.GetPlain()})
		if err != nil {
			return "", err
		}
		return query.Slip(list)
	})
}

// Nearest returns the name that is spelled most like a word, or "" if none is near.
func Nearest(word string, names []string) string { return spelling.Nearest(word, slices.Values(names)) }
