package pipeline

import (
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
)

// sighting is a resource as a step saw it. A later step of the same pass may give it another identity.
type sighting struct {
	resource *document.Resource
	// index is its position in the list.
	index int
	id    krm.ID
}

// locate says that a finding is about the resource.
func (s sighting) locate(finding fault.Finding) fault.Finding {
	then := *s.resource
	then.ID = s.id
	return then.Locate(finding)
}

// report is what a step has to say of a resource. It waits until all visits are over, so that the order is fixed.
type report struct {
	sighting
	// tally is that of the step.
	tally    *tally
	findings []fault.Finding
	anchors  []anchorWrite
	// left is the home that the resource had, if the step gave it another.
	left *home
}

// report leaves a report for a step, about the resource as it is now.
func (v *visit) report(s *stage, r report) {
	r.sighting, r.tally = sighting{v.cursor.Resource, v.cursor.Index, v.id}, s.tally
	v.pass.mu.Lock()
	defer v.pass.mu.Unlock()
	v.pass.reports = append(v.pass.reports, r)
}

// publish logs what the running step has found, once its visits are over.
func (c *Call) publish(t *tally) {
	for action := range t.actions {
		c.reportGroups(t.groups(action))
	}
	for _, r := range t.reports {
		for _, finding := range r.findings {
			c.Log.Add(r.locate(finding))
		}
		if r.left != nil {
			c.noteArrival(r.resource, r.left)
		}
	}
}
