package service

import (
	"context"
	"maps"
	"slices"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/versions"
	"github.com/krmd/krmd/service/internal/yaml/merge"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Merge combines the changes that two sides have made to one base.
func (s *Service) Merge(ctx context.Context, req *krmdv1.MergeRequest) (*krmdv1.MergeResponse, error) {
	return s.merge(ctx, req, false)
}

// MergeLines is Merge as Git does it, whatever the texts hold. It is no RPC.
func (s *Service) MergeLines(ctx context.Context, req *krmdv1.MergeRequest) (*krmdv1.MergeResponse, error) {
	return s.merge(ctx, req, true)
}

func (s *Service) merge(ctx context.Context, req *krmdv1.MergeRequest, byLines bool) (*krmdv1.MergeResponse, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.MergeResponse, error) {
		prefer, isSide := map[string]merge.Side{"": merge.Neither, "ours": merge.Ours, "theirs": merge.Theirs}[req.GetPrefer()]
		if !isSide {
			return nil, fault.Request("prefer must be ours or theirs")
		}
		files, err := filesToMerge(req)
		if err != nil {
			return nil, err
		}
		merging := versions.Merging{Budget: c.Budget, Table: c.Table, Keyring: sops.NewKeyring(c.Budget, s.identities()), Prefer: prefer, ByLines: byLines}
		results, conflicts, err := merging.Merge(files)
		if err != nil {
			return nil, err
		}
		response := &krmdv1.MergeResponse{}
		for _, conflict := range conflicts {
			response.Conflicts = append(response.Conflicts, &krmdv1.Conflict{
				File: conflict.File, Line: *narrow(&conflict.Line), Resource: conflict.Resource, Path: conflict.Path, Message: conflict.Problem,
			})
		}
		if req.GetOurs() != nil {
			response.Result = inFormOf(req.GetOurs(), results[0].Text)
			return response, nil
		}
		for i, result := range results {
			if ours := files[i].Ours; result.IsRemoved != (ours == nil) || ours != nil && *ours != result.Text {
				response.Files = append(response.Files, &krmdv1.File{Name: result.Name, Text: result.Text, Emptied: result.IsRemoved})
			}
		}
		return response, nil
	})
}

// inFormOf answers with JSON if that was sent, unless markers keep the text from being that.
func inFormOf(sent *krmdv1.Document, text string) *krmdv1.Document {
	if _, isJSON := sent.GetText().(*krmdv1.Document_Json); isJSON && syntax.LooksLikeJSON(text) {
		return &krmdv1.Document{Text: &krmdv1.Document_Json{Json: text}}
	}
	return &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: text}}
}

func filesToMerge(req *krmdv1.MergeRequest) ([]versions.File, error) {
	texts, folders := []*krmdv1.Document{req.GetBase(), req.GetOurs(), req.GetTheirs()}, [][]*krmdv1.File{req.GetBaseFiles(), req.GetOurFiles(), req.GetTheirFiles()}
	hasTexts := slices.ContainsFunc(texts, func(d *krmdv1.Document) bool { return d != nil })
	if hasTexts == (len(slices.Concat(folders...)) > 0) || hasTexts && slices.Contains(texts, nil) {
		return nil, fault.Request("give base, ours and theirs, or else baseFiles, ourFiles and theirFiles")
	}
	if hasTexts {
		text := func(d *krmdv1.Document) *string { return new(d.GetYaml() + d.GetJson()) }
		return []versions.File{{Three: merge.Three[*string]{Base: text(texts[0]), Ours: text(texts[1]), Theirs: text(texts[2])}}}, nil
	}
	byName := map[string][3]*string{}
	for side, files := range folders {
		if len(files) == 0 {
			continue
		}
		inputs, err := inputsOf(nil, files, false)
		if err != nil {
			return nil, fault.In(err, [...]string{"baseFiles", "ourFiles", "theirFiles"}[side])
		}
		for _, in := range inputs {
			sides := byName[in.Name]
			sides[side] = &in.Text
			byName[in.Name] = sides
		}
	}
	var files []versions.File
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		sides := byName[name]
		files = append(files, versions.File{Name: name, Three: merge.Three[*string]{Base: sides[0], Ours: sides[1], Theirs: sides[2]}})
	}
	return files, nil
}
