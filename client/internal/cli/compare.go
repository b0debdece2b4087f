package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

// errDifferent is how diff reports that it found a change. It has printed which.
var errDifferent = errors.New("the versions differ")

// These are the kinds of a Change.
const (
	added     = "added"
	removed   = "removed"
	changed   = "changed"
	reordered = "reordered"
)

// comparison is one run of diff. Its changes name files as the request does.
type comparison struct {
	*app
	earlier, later *side
	manifests      []*krmdv1.FileVersions
	changes        []*krmdv1.Change
}

func (a *app) compare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "List how the data of two files or folders differ",
		Long: "diff lists how the data of two files or folders differ. Layout, comments, the order of keys and the file that\n" +
			"a resource is in make no difference. The values of Secrets are masked. It exits with 1 if there is a change.",
		Example: `  krmctl diff old.yaml new.yaml
  git show HEAD:app.yaml | krmctl diff - app.yaml
  krmctl diff -o markdown main/ branch/
  kustomize build overlays/prod | krmctl diff deployed.yaml -`,
		Args: sideArguments(2, "OLD and NEW"),
	}
	output := cmd.Flags().StringP("output", "o", "text", "the `format`: text, json, or markdown for a pull request")
	complete(cmd, "output", "text", "json", "markdown")
	a.skipFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		c := &comparison{app: a}
		formats := map[string]func(context.Context) (string, error){"text": c.asText, "json": c.asJSON, "markdown": c.asMarkdown}
		format, known := formats[*output]
		if !known {
			return errors.New("--output takes text, json or markdown")
		}
		if err := c.read(cmd.Context(), paths); err != nil {
			return err
		}
		if err := c.findChanges(cmd.Context()); err != nil {
			return err
		}
		text, err := format(cmd.Context())
		if err != nil {
			return err
		}
		if _, err := io.WriteString(a.stdout, text); err != nil {
			return err
		}
		if len(c.changes) > 0 {
			return errDifferent
		}
		return nil
	}
	return cmd
}

func (c *comparison) read(ctx context.Context, paths []string) error {
	sides := make([]*side, len(paths))
	// A stream is read before a folder is locked, because another krmctl may be writing it from that folder.
	for i, path := range paths {
		if isDir(path) {
			continue
		}
		file, err := c.readNamedVersion(path)
		if err != nil {
			return err
		}
		if file.isUndecodable() {
			return file.undecodable
		}
		sides[i] = &side{path: path, files: map[string]*version{nameOfLoneFile(path, paths): file}}
	}
	for i, path := range paths {
		if sides[i] != nil {
			continue
		}
		s, err := c.readSide(ctx, path, paths)
		if err != nil {
			return err
		}
		s.folder.unlock()
		sides[i] = s
	}
	c.earlier, c.later = sides[0], sides[1]
	return nil
}

// nameOfLoneFile returns the name in the request of a file that the user named. It says YAML, so that a broken
// file is an error. Two files get the same, and one beside a folder pairs with the file of its name there.
func nameOfLoneFile(path string, paths []string) string {
	if service.HasManifestExtension(path) && slices.ContainsFunc(paths, isDir) {
		return filepath.Base(path)
	}
	return nameOfStdin
}

// findChanges has the service compare the manifests. The other files of two folders are compared here, byte by byte.
func (c *comparison) findChanges(ctx context.Context) error {
	var ofOtherFiles []*krmdv1.Change
	for _, name := range c.namesIn(c.earlier, c.later) {
		before, after := c.earlier.files[name], c.later.files[name]
		isManifest, err := areManifests(before, after)
		switch {
		case err != nil:
			return err
		case isManifest:
			c.manifests = append(c.manifests, &krmdv1.FileVersions{Name: name, Before: optionalContent(before), After: optionalContent(after)})
		case before.equals(after):
		case c.earlier.folder == nil && before == nil, c.later.folder == nil && after == nil:
			c.skips.add(cmp.Or(before, after).path, "it is no manifest, and the other side is no folder")
		default:
			ofOtherFiles = append(ofOtherFiles, changeOfWholeFile(name, before, after))
		}
	}
	c.warnOfSkips()
	request := &krmdv1.DiffRequest{Files: c.manifests, ByMeaning: true}
	response, err := invoke(ctx, &c.remote, request, c.local.Diff, (*client.Client).Diff)
	c.changes = append(response.GetChanges(), ofOtherFiles...)
	return reword(err, c.place)
}

func optionalContent(v *version) *string {
	if v == nil {
		return nil
	}
	return new(v.content())
}

func changeOfWholeFile(name string, before, after *version) *krmdv1.Change {
	switch {
	case before == nil:
		return &krmdv1.Change{File: name, Change: added}
	case after == nil:
		return &krmdv1.Change{File: name, Change: removed}
	}
	return &krmdv1.Change{File: name, Change: changed}
}

// place gives an error the user's name for its file, which the service calls by its version and its name.
func (c *comparison) place(e *apierror.Error) {
	if version, name, found := strings.Cut(e.File, "/"); found {
		e.File = c.pathOf(name, version == "before")
	}
}

// pathOf returns the user's name for the earlier or the later version of a file, or for the one that exists.
func (c *comparison) pathOf(name string, isEarlier bool) string {
	before, after := c.earlier.files[name], c.later.files[name]
	switch {
	case before != nil && (isEarlier || after == nil):
		return before.path
	case after != nil:
		return after.path
	}
	return name
}

// asJSON returns the changes in the form of the call's answer.
func (c *comparison) asJSON(context.Context) (string, error) {
	for _, change := range c.changes {
		change.File = c.pathOf(change.GetFile(), change.GetChange() == removed)
	}
	return string(restjson.Marshal(&krmdv1.DiffResponse{Changes: c.changes})) + "\n", nil
}
