package pipeline

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/flux"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// visit is one resource on its way through the actions of a step. It applies
// the rules that hold for every action, and stores the result once.
type visit struct {
	call   *Call
	list   *document.List
	cursor *document.Cursor
	kinds  *schema.Kinds
	// lastKind spares the lock of kinds, which all goroutines share.
	lastKind lookedUp
	// inMetadata is whether all the actions keep to metadata, so that the rest of the resource need not be parsed.
	inMetadata bool
	env        edit.Env
	// id and root are those of the resource as it is now. root is nil until an action needs it.
	id      krm.ID
	root    *yaml.Node
	history history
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
	*v = visit{
		call: v.call, list: v.list, kinds: v.kinds, lastKind: v.lastKind, inMetadata: v.inMetadata,
		history: v.history.emptied(), cursor: cursor, id: cursor.ID,
	}
	v.env.Budget, v.env.Memory, v.env.Arena = v.call.Budget, cursor.Memory(), cursor.Arena()
}

// Identity, File and Root make a visit a selector.Subject.
func (v *visit) Identity() krm.ID { return v.id }

func (v *visit) File() string { return v.cursor.File() }

func (v *visit) Root() (*yaml.Node, error) {
	if v.root != nil {
		return v.root, nil
	}
	var err error
	if v.inMetadata {
		v.root, err = v.cursor.Head()
	} else {
		v.root, err = v.cursor.Root()
	}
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
	if err != nil || after == before {
		return false, err
	}
	if !v.list.IsPlain() {
		if err := krm.CheckShape(after); err != nil {
			return false, err
		}
	}
	after = tree.InPlaceOf(before, after)
	if v.call.isFunction {
		after = krm.RestoreBookkeeping(&v.env, before, after)
	}
	if v.cursor.MayHaveAnchors() {
		after = v.settleAnchors(before, after)
	}
	if err := v.observe(before, after); err != nil {
		return false, err
	}
	v.root, v.id = after, v.cursor.HeaderOf(after).ID
	return true, v.remember(before, after)
}

// store reviews what the actions have made of the resource, and splices it into its text.
func (v *visit) store() error {
	if v.root == nil {
		return nil
	}
	stored, err := v.cursor.Root()
	if err != nil || v.root == stored {
		return err
	}
	if !v.list.IsPlain() {
		krm.Review(&v.env, stored, v.root)
	}
	if err := v.checkWritten(stored); err != nil {
		return err
	}
	v.reportDetachedAliases()
	afresh, err := v.cursor.Store(v.root, v.env.Respell)
	if afresh {
		v.env.Report(document.WrittenAfresh())
	}
	return err
}
