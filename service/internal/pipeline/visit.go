package pipeline

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/kustomize"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// visit is one resource on its way through the steps of a pass. It applies
// the rules that hold for every action, reviews the resource after each step, and stores the result once.
type visit struct {
	call   *Call
	list   *document.List
	pass   *pass
	cursor *document.Cursor
	// lastKind spares the lock of the pass's kinds, which all goroutines share.
	lastKind lookedUp
	env      edit.Env
	// id and root are those of the resource as it is now. root is nil until an action needs it.
	id   krm.ID
	root *yaml.Node
	// unstored is the last step that has changed the tree, or nil if the text is up to date.
	unstored *stage
	history  history
	runningStep
}

// runningStep is what a visit knows only while one step works on its resource.
type runningStep struct {
	stage       *stage
	workerTally *workerTally
	// formerID, formerFile and formerRoot are as the step found them. formerRoot is nil until the step changes the tree.
	formerID   krm.ID
	formerFile string
	formerRoot *yaml.Node
	// mayChangeID is whether an action so far could change the identity. Until then it is not read again.
	mayChangeID bool
	// isInPatch is whether the running action is meant for whole resources, and may change only the values that this patch file has.
	isInPatch bool
	// action is the index of the running action in its tally.
	action int
	// edit is the index of the running edit, or nil if the step has no edits.
	edit *int
	// anchors holds the anchored nodes that have been written and whose aliases have not followed yet.
	anchors  []anchorWrite
	fluxMemo flux.Memo
	// fluxMoves holds the actions that have only moved entries of a Flux Kustomization.
	fluxMoves []int
}

// begin makes the visit that of another resource.
func (v *visit) begin(cursor *document.Cursor) {
	v.cursor, v.id, v.root, v.unstored = cursor, cursor.ID, nil, nil
	v.env = edit.Env{Budget: v.call.Budget, Memory: cursor.Memory(), Arena: cursor.Arena()}
}

func (v *visit) beginStep(s *stage, counts *workerTally) {
	v.runningStep = runningStep{stage: s, workerTally: counts, formerID: v.id, formerFile: v.cursor.File()}
	v.history.empty()
	v.env.Findings = nil
}

// Identity, File and Root make a visit a selector.Subject.
func (v *visit) Identity() krm.ID { return v.id }

func (v *visit) File() string { return v.cursor.File() }

func (v *visit) Root() (*yaml.Node, error) {
	if v.root != nil {
		return v.root, nil
	}
	var err error
	if v.pass.inMetadata {
		v.root, err = v.cursor.Head()
	} else {
		v.root, err = v.cursor.Root()
	}
	v.env.Text = v.cursor.Reader()
	return v.root, err
}

func (v *visit) blame(err error) error { return v.cursor.Blame(v.id, err) }

// run applies an action to the resource's tree, and reports whether that changed it.
func (v *visit) run(action edit.Action) (changed bool, err error) {
	before, err := v.Root()
	if err != nil {
		return false, err
	}
	if v.env.FitType {
		kind, err := v.kind()
		if err != nil {
			return false, err
		}
		v.env.Type = kind.Type
	}
	after, err := v.env.Run(action, before)
	if err == nil && v.isInPatch {
		after = kustomize.OnlyWhereItHas(before, after)
	}
	if err != nil || after == before {
		return false, err
	}
	if v.mayChangeID && !v.cursor.IsPlain() {
		if err := krm.CheckShape(after); err != nil {
			return false, err
		}
	}
	after = tree.InPlaceOf(before, after)
	if v.call.isFunction {
		after = krm.RestoreBookkeeping(&v.env, before, after)
	}
	if v.cursor.MayHaveAnchors() {
		after = v.followOrNoteAliases(before, after)
	}
	if err := v.observe(before, after); err != nil {
		return false, err
	}
	v.formerRoot = cmp.Or(v.formerRoot, before)
	v.root = after
	if v.mayChangeID {
		v.id = v.cursor.HeaderOf(after).ID
	}
	return true, v.remember(before, after)
}

// endStep reviews what the running step has made of the resource, and leaves its report.
func (v *visit) endStep() error {
	v.countFluxMoves()
	if v.formerRoot != nil && v.formerRoot != v.root {
		if v.mayChangeID && !v.cursor.IsPlain() {
			krm.Review(&v.env, v.formerRoot, v.root)
		}
		if err := v.checkWritten(); err != nil {
			return err
		}
		v.reportDetachedAliases()
		v.unstored = v.stage
	}
	var left *home
	if !v.list.IsPlain() && (v.mayChangeID && v.id != v.formerID || v.cursor.File() != v.formerFile) {
		left = new(homeOf(v.list, v.formerID, v.formerFile))
	}
	if len(v.env.Findings) > 0 || len(v.anchors) > 0 || left != nil {
		v.report(v.stage, report{findings: v.env.Findings, anchors: v.anchors, left: left})
	}
	// ReplaceInText fits only the changes of this step.
	if v.env.ReplaceInText != nil || v.pass.storesAnchors && v.cursor.MayHaveAnchors() {
		return v.storeAndGoOn()
	}
	return nil
}

// store splices what the steps have changed into the resource's text. It ends the use of the tree.
func (v *visit) store() error {
	if v.unstored == nil {
		return nil
	}
	afresh, err := v.cursor.Store(v.root, v.env.ReplaceInText)
	if afresh {
		v.report(v.unstored, report{findings: []fault.Finding{document.WrittenAfresh()}})
	}
	return inStep(err, v.unstored.step)
}

// storeAndGoOn is store in the middle of a visit. The next action that needs the tree parses the new text.
func (v *visit) storeAndGoOn() error {
	err := v.store()
	if v.unstored != nil {
		v.cursor.Reopen()
		v.root, v.unstored = nil, nil
	}
	v.env.ReplaceInText = nil
	return err
}
