package pipeline

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/secrets/sops"
)

// guard follows the encrypted resources of a list through all the steps of a call. A later step may mend
// what an earlier one has spoiled, so it speaks only at the end, but names the action that did the harm.
type guard struct {
	running bool
	// judge is nil until there is an encrypted resource. Until then the guard does nothing.
	judge *sops.Guard
	// watches is written only between passes. Each watch is written only by the visit of its resource.
	watches map[*document.Resource]*watch
	// addedBy holds the step that added each resource.
	addedBy map[*document.Resource]*int
	// inTheClear holds the generated Secrets that a later step may yet encrypt.
	inTheClear []pendingFinding
	// hasNewKey holds the Secrets that the call has encrypted.
	hasNewKey map[*document.Resource]bool
	// opened holds the resources that are decrypted for now. Their watches rest meanwhile.
	opened map[*document.Resource]*opening
}

type pendingFinding struct {
	resource *document.Resource
	finding  fault.Finding
}

// watch is an encrypted resource.
type watch struct {
	*sops.Snapshot
	// id is its identity as it came.
	id krm.ID
	originalFile

	// refusal and brokenMAC are nil while it is unharmed. overwritten is a refusal that only encryption mends.
	refusal, overwritten error
	brokenMAC            *fault.Finding
	// encryptedAnew is set when the snapshot is out of date.
	encryptedAnew bool
}

// guarded returns a step whose result is reviewed as a whole, for encrypted resources and duplicates. Within another such step, it leaves that to the outer one.
func (c *Call) guarded(step Step) Step {
	run := step.Run
	step.Run = func(list *document.List) ([]*krmdv1.Outcome, error) {
		if c.guard.running {
			return run(list)
		}
		c.guard.running = true
		defer func() { c.guard, c.arrivals = guard{}, nil }()
		if err := c.watchInput(list); err != nil {
			return nil, err
		}
		c.noteHiddenFields()
		if err := c.openInput(list, sops.ToEdit); err != nil {
			return nil, err
		}
		outcomes, err := run(list)
		if err != nil {
			return nil, err
		}
		c.reportDuplicates(list)
		c.reviewEncryptedLists(list)
		return outcomes, c.judgeResult(list)
	}
	return step
}

// watchNew takes a snapshot of each encrypted resource that has none.
func (c *Call) watchNew(list *document.List) error {
	if !list.HasEncrypted() {
		return nil
	}
	g := &c.guard
	if g.judge == nil {
		g.judge, g.watches, g.addedBy = sops.NewGuard(c.Budget), map[*document.Resource]*watch{}, map[*document.Resource]*int{}
		g.hasNewKey, g.opened = map[*document.Resource]bool{}, map[*document.Resource]*opening{}
	}
	resources := list.Resources()
	fresh := make([]*watch, len(resources))
	err := list.Each(func(cursor *document.Cursor) (err error) {
		if w := g.watches[cursor.Resource]; cursor.Encrypted && (w == nil || w.encryptedAnew) {
			fresh[cursor.Index], err = g.newWatch(cursor)
		}
		return cursor.Blame(cursor.ID, err)
	})
	for i, w := range fresh {
		if w != nil {
			g.watches[resources[i]] = w
		}
	}
	numberParts(fresh)
	return err
}

func (g *guard) newWatch(cursor *document.Cursor) (*watch, error) {
	root, err := cursor.Root()
	if err != nil {
		return nil, err
	}
	layout, _, err := cursor.Source()
	if err != nil {
		return nil, err
	}
	snapshot, err := g.judge.Snapshot(layout, root)
	if snapshot == nil {
		return nil, err
	}
	w := &watch{Snapshot: snapshot, id: cursor.ID}
	w.name = cmp.Or(cursor.File(), krm.PlacementOf(root).File)
	return w, nil
}

// watchAddition is for resources that the running step is about to add.
func (c *Call) watchAddition(addition *document.List) error {
	if err := c.watchNew(addition); err != nil || c.guard.judge == nil {
		return err
	}
	for _, r := range addition.Resources() {
		c.guard.addedBy[r] = c.Log.Step
	}
	return nil
}

// watchClear is for Secrets that the running step has generated without encryption.
func (c *Call) watchClear(secrets []*document.Resource) {
	for _, r := range secrets {
		finding := fault.Findingf(fault.NotEncrypted, "the Secret %s is not encrypted; give it age recipients, or encrypt it in a later step", r.Name)
		finding.Step = c.Log.Step
		c.guard.inTheClear = append(c.guard.inTheClear, pendingFinding{r, finding})
	}
}

// observe judges what the running action has made of a resource.
func (v *visit) observe(before, after *yaml.Node) error {
	g := &v.call.guard
	if g.judge == nil {
		return nil
	}
	w := g.watches[v.cursor.Resource]
	if w == nil {
		return g.judge.CheckCopies(nil, before, after)
	}
	if err := g.judge.CheckCopies(w.Snapshot, before, after); err != nil || g.opened[v.cursor.Resource] != nil {
		return err
	}
	verdict, err := w.Compare(after)
	switch {
	case verdict.Refusal == nil:
		w.refusal = nil
	case w.refusal == nil:
		w.refusal = v.blameAction(verdict.Refusal)
	}
	switch {
	case !verdict.BreaksMAC:
		w.brokenMAC = nil
	case w.brokenMAC == nil:
		w.brokenMAC = new(fault.Findingf(fault.SOPSMAC, "it is encrypted with SOPS, and its MAC no longer matches; %s; the change needs a private key", onlyForFlux))
		w.brokenMAC.Step, w.brokenMAC.Edit = v.stage.step, v.edit
	}
	return err
}

const onlyForFlux = "Flux can decrypt it, but the sops program will refuse"

// blameAction gives an error the whole place that it would have gained on its way up.
func (v *visit) blameAction(err error) error {
	return fault.Amend(v.blame(err), func(e *apierror.Error) { e.Step, e.Edit = v.stage.step, v.edit })
}

func clearOverEncrypted() error {
	return apierror.Newf(apierror.Encrypted, "it is encrypted with SOPS, and one in the clear would replace it; encrypt the new one too")
}

// judgeResult fails if the result has a value in the clear or beyond decryption, and reports what only the sops program will refuse.
func (c *Call) judgeResult(list *document.List) error {
	g := &c.guard
	if g.judge == nil && len(g.inTheClear) == 0 {
		return nil
	}
	resources := list.Resources()
	present := setOf(resources)
	if err := c.encryptOrReportClear(list, present); err != nil || g.judge == nil {
		return err
	}
	if err := c.observeFollowedAliases(list); err != nil {
		return err
	}
	if err := cmp.Or(g.firstRefusal(resources), g.checkSuccessors(resources, present)); err != nil {
		return err
	}
	for _, r := range resources {
		if w := g.watches[r]; w != nil && w.brokenMAC != nil {
			c.Log.Add(r.Locate(*w.brokenMAC))
		}
	}
	if err := c.seal(list); err != nil {
		return err
	}
	c.reviewWrapped(list)
	return c.reviewFiles(list)
}

// encryptOrReportClear deals with the generated Secrets that no step has encrypted. A .sops.yaml may yet say how.
func (c *Call) encryptOrReportClear(list *document.List, present map[*document.Resource]bool) error {
	waiting := map[*document.Resource]bool{}
	for _, pending := range c.guard.inTheClear {
		waiting[pending.resource] = present[pending.resource] && !pending.resource.Encrypted
	}
	if c.PolicyOf != nil && len(waiting) > 0 {
		if _, err := c.encryptAll(list, action{only: waiting}, c.byFile); err != nil {
			return err
		}
	}
	for _, pending := range c.guard.inTheClear {
		if present[pending.resource] && !pending.resource.Encrypted {
			c.Log.Add(pending.finding)
		}
	}
	return nil
}

// observeFollowedAliases looks at the resources that a write to another's anchor can have changed without a visit.
func (c *Call) observeFollowedAliases(list *document.List) error {
	if !list.SharesAnchors() {
		return nil
	}
	return list.EachInOrder(func(cursor *document.Cursor) error {
		if !cursor.SharesAnchors() || c.guard.watches[cursor.Resource] == nil {
			return nil
		}
		v := &visit{call: c, list: list, pass: &pass{}}
		v.begin(cursor)
		v.beginStep(&stage{}, nil)
		root, err := v.Root()
		if err == nil {
			err = v.observe(root, root)
		}
		return v.blame(err)
	})
}

func (g *guard) firstRefusal(resources []*document.Resource) error {
	for _, r := range resources {
		if w := g.watches[r]; w != nil && cmp.Or(w.overwritten, w.refusal) != nil {
			return cmp.Or(w.overwritten, w.refusal)
		}
	}
	return nil
}

// checkSuccessors refuses a clear resource that was added, if an encrypted one of its identity was removed or replaced.
func (g *guard) checkSuccessors(resources []*document.Resource, present map[*document.Resource]bool) error {
	gone := map[identity]bool{}
	for r, w := range g.watches {
		if id, named := identityOf(w.id); named && !present[r] && w.HasCiphertext() {
			gone[id] = true
		}
	}
	at := slices.IndexFunc(resources, func(r *document.Resource) bool {
		id, _ := identityOf(r.ID)
		_, added := g.addedBy[r]
		return added && gone[id] && g.watches[r] == nil
	})
	if at < 0 {
		return nil
	}
	r := resources[at]
	return fault.Amend(r.Blame(r.ID, clearOverEncrypted()), func(e *apierror.Error) { e.Step = g.addedBy[r] })
}
