package cli

import (
	"context"
	"slices"

	"github.com/krmd/krmd/client"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service"
)

// byBytes merges a file that is not read as YAML, as Git would. It returns nil if the file is to be deleted.
// It works in process even with a server, to which only valid text can be sent.
func (m *merging) byBytes(ctx context.Context, ourPath string, v versions) (*version, error) {
	switch {
	case v.base.equals(v.theirs), v.ours.equals(v.theirs):
		return v.ours, nil
	case v.base.equals(v.ours):
		return v.theirs, nil
	}
	if problem := whyNotByLines(v); problem != "" {
		m.addConflicts(ourPath, &krmdv1.Conflict{Message: problem})
		// Where we have deleted what they changed, their version comes back for the user to judge, as in Git.
		if m.prefer == theirSide || m.prefer == "" && v.ours == nil {
			return v.theirs, nil
		}
		return v.ours, nil
	}
	response, err := m.local.MergeLines(ctx, m.requestFor(v))
	if err != nil {
		return nil, err
	}
	m.addConflicts(ourPath, response.GetConflicts()...)
	return v.ours.withContent(client.Text(response.GetResult())), nil
}

// whyNotByLines returns the conflict of a file that both sides have changed, if only one's version can be taken.
func whyNotByLines(v versions) string {
	switch {
	case v.ours == nil:
		return "we removed it, and they changed it"
	case v.theirs == nil:
		return "we changed it, and they removed it"
	case slices.ContainsFunc(v.all(), (*version).isLink):
		return "both sides changed it, and it is a link"
	case slices.ContainsFunc(v.all(), (*version).isBinary):
		return "both sides changed it, and it is binary"
	case v.ours.encoding != (service.Encoding{}) && v.theirs.isUndecodable():
		return "both sides changed it, and their bytes have no spelling in our UTF-16"
	}
	return ""
}
