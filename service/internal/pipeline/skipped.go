package pipeline

import (
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/transform"
)

// reportMentions reports the skipped files that have a name which a plan changes, since nothing in them is followed.
func (c *Call) reportMentions(skipped []document.Input, plan *transform.Plan) {
	for _, file := range skipped {
		if line := plan.FirstMention(file.Text); line > 0 && c.Budget.Err() == nil {
			finding := fault.Findingf(fault.BrokenReference,
				"the old name of a renamed resource is in a file that was skipped; change it there first, or exclude the file")
			finding.File, finding.Line = file.Name, line
			c.Log.Add(finding)
		}
	}
}
