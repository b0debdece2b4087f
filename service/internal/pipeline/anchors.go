package pipeline

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// anchorWrite is a write at or inside an anchored node.
type anchorWrite struct {
	tree.Rewritten
	edit   *int
	follow bool
}

// followOrNoteAliases deals with what an action has done to anchors, and returns the tree to go on with.
// Where resources share anchors, their aliases are dealt with once all have been visited.
func (v *visit) followOrNoteAliases(before, after *yaml.Node) *yaml.Node {
	rewritten := tree.RewrittenAnchors(before, after)
	if len(rewritten) > 0 && v.env.FollowAliases && !v.cursor.SharesAnchors() {
		return tree.Reattach(tree.NewSuccessors(rewritten).Follow(after))
	}
	for _, r := range rewritten {
		v.anchors = append(v.anchors, anchorWrite{r, v.edit, v.env.FollowAliases})
	}
	return after
}

// reportDetachedAliases is for a resource that has its anchors to itself.
// It waits until the end of the step, since a later edit may write at the aliases too.
func (v *visit) reportDetachedAliases() {
	if len(v.anchors) == 0 || v.cursor.SharesAnchors() {
		return
	}
	v.root = tree.Reattach(v.root)
	targets := map[*yaml.Node]bool{}
	tree.AliasTargets(v.root, targets)
	v.env.Findings = append(v.env.Findings, detached(v.anchors, targets)...)
	v.anchors = nil
}

// detached returns a finding for each write whose old node is still among the targets of aliases.
func detached(writes []anchorWrite, targets map[*yaml.Node]bool) []fault.Finding {
	var findings []fault.Finding
	for _, write := range writes {
		if write.follow || !targets[write.Old] {
			continue
		}
		finding := edit.AliasesDetached(write.Old, write.edit != nil)
		finding.Edit = write.edit
		findings = append(findings, finding)
	}
	return findings
}

// followOrReportSharedAliases follows or reports the aliases that one resource has of another's anchors.
func followOrReportSharedAliases(list *document.List, reports []report) {
	if !slices.ContainsFunc(reports, func(r report) bool { return len(r.anchors) > 0 }) {
		return
	}
	var followed []tree.Rewritten
	for _, r := range reports {
		for _, write := range r.anchors {
			if write.follow {
				followed = append(followed, write.Rewritten)
			}
		}
	}
	list.FollowSharedAnchors(followed)
	targets := list.SharedAliasTargets()
	for i, r := range reports {
		// An alias that has followed may be part of the identity.
		reports[i].id = r.resource.ID
		reports[i].findings = append(reports[i].findings, detached(r.anchors, targets)...)
	}
}
