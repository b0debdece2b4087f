package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/krmd/krmd/client"
	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// errConflicts is how merge reports that it left conflicts to the user. It has named them.
var errConflicts = errors.New("conflicts remain")

// These are the sides that a request can prefer.
const ourSide, theirSide = "ours", "theirs"

// merging is one run of merge.
type merging struct {
	*app
	inPlace bool
	// prefer is the side that wins every conflict, or is empty.
	prefer string
	// conflicts name their files as the user would.
	conflicts []*krmdv1.Conflict
}

// versions are the three of one file.
type versions struct{ base, ours, theirs *version }

func (v versions) all() []*version { return []*version{v.base, v.ours, v.theirs} }

func (a *app) merge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge BASE OURS THEIRS",
		Short: "Bring the changes from BASE to THEIRS into OURS",
		Long: "merge brings the changes from BASE to THEIRS into OURS, and keeps the rest of OURS as it is. It takes three files, and\n" +
			"prints the result, or three folders, and prints each file that would change. It exits with 1 if conflicts remain.\n\n" +
			"With --in-place on three files it is a merge driver for Git, and merges by lines what it cannot read as YAML.",
		Example: `  krmctl merge v1.yaml edited.yaml v2.yaml
  krmctl merge --in-place upstream-v1/ ours/ upstream-v2/
  git config merge.krm.driver 'krmctl merge --in-place %O %A %B' && echo '*.yaml merge=krm' >>.gitattributes`,
		Args: sideArguments(3, "BASE, OURS and THEIRS"),
	}
	m := &merging{app: a}
	f := cmd.Flags()
	f.SortFlags = false
	f.BoolVarP(&m.inPlace, "in-place", "i", false, "write the result to OURS, instead of printing it")
	prefersOurs := f.Bool(ourSide, false, "decide every conflict for OURS")
	prefersTheirs := f.Bool(theirSide, false, "decide every conflict for THEIRS")
	cmd.MarkFlagsMutuallyExclusive(ourSide, theirSide)
	a.skipFlags(f)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		switch {
		case *prefersOurs:
			m.prefer = ourSide
		case *prefersTheirs:
			m.prefer = theirSide
		}
		if err := m.run(cmd.Context(), paths); err != nil {
			return err
		}
		return m.reportConflicts()
	}
	return cmd
}

func (m *merging) run(ctx context.Context, paths []string) error {
	folderAt := slices.IndexFunc(paths, isDir)
	fileAt := slices.IndexFunc(paths, func(path string) bool { return !isDir(path) })
	switch {
	case folderAt < 0:
		return m.mergeFiles(ctx, paths[0], paths[1], paths[2])
	case fileAt < 0:
		return m.mergeFolders(ctx, paths[0], paths[1], paths[2])
	}
	return fmt.Errorf("%s is a folder, and %s is none; give three files or three folders", paths[folderAt], paths[fileAt])
}

// call merges by meaning.
func (m *merging) call(ctx context.Context, request *krmdv1.MergeRequest) (*krmdv1.MergeResponse, error) {
	return invoke(ctx, &m.remote, request, m.keyed(nil).Merge, (*client.Client).Merge)
}

// requestFor sends three versions as texts, which are taken for YAML whatever their files are called.
func (m *merging) requestFor(v versions) *krmdv1.MergeRequest {
	return &krmdv1.MergeRequest{
		Base:   client.YAML(v.base.content()),
		Ours:   client.YAML(v.ours.content()),
		Theirs: client.YAML(v.theirs.content()),
		Prefer: m.prefer,
	}
}

// placeInVersion gives an error the user's name for its file, which the service calls by its side and its name.
func placeInVersion(e *apierror.Error, versionsOf func(name string) versions) {
	side, name, _ := strings.Cut(e.File, "/")
	v := versionsOf(name)
	if broken := map[string]*version{"base": v.base, ourSide: v.ours, theirSide: v.theirs}[side]; broken != nil {
		e.File = broken.path
	}
}

// addConflicts notes those of one file.
func (m *merging) addConflicts(path string, conflicts ...*krmdv1.Conflict) {
	for _, conflict := range conflicts {
		conflict.File = path
		m.conflicts = append(m.conflicts, conflict)
	}
}

func (m *merging) reportConflicts() error {
	outcome := "conflict"
	if m.prefer != "" {
		outcome = "decided for " + m.prefer
	}
	for _, c := range m.conflicts {
		place := c.GetFile()
		if c.GetLine() > 0 {
			place += fmt.Sprintf(":%d", c.GetLine())
		}
		parts := []string{place, outcome, c.GetResource(), c.GetPath(), c.GetMessage()}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
		m.note("%s", strings.Join(parts, ": "))
	}
	if len(m.conflicts) > 0 && m.prefer == "" {
		return errConflicts
	}
	return nil
}
