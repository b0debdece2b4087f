package pipeline

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Only three things carry a value from one place to another: an expression, a JSON Patch and the step copy.
// This file keeps them from carrying a decrypted one to a place that is not encrypted.

// secrecy is how much of a value was decrypted.
type secrecy int

const (
	noSecret secrecy = iota
	secretValues
	// secretKeys is for a value whose keys, too, may come from a decrypted string.
	secretKeys
)

func wouldReveal() error {
	return apierror.Newf(apierror.Encrypted, "it would put something of an encrypted value where SOPS does not encrypt; only get --decrypt shows such a value")
}

// onTreeInSecret is onTree for an action that can read one value and write it elsewhere.
// What it writes in the clear must be the same when it is run with other values in the place of the secret ones.
func onTreeInSecret(change edit.Action) action {
	return action{apply: func(v *visit) (bool, error) {
		o := v.call.guard.opened[v.cursor.Resource]
		if o == nil {
			v.readsValues()
			return v.run(change)
		}
		return v.run(func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
			after, err := change(env, root)
			if err != nil || v.showsTheSame(o, root, after, secretKeys) {
				return after, err
			}
			trial := *env
			decoy, err := o.Decoy(v.cursor.Layout(), root)
			if err == nil {
				decoy, err = change(&trial, decoy)
			}
			if err != nil || !v.showsTheSame(o, decoy, after, secretKeys) {
				return nil, cmp.Or(env.Budget.Err(), wouldReveal())
			}
			return after, nil
		})
	}}
}

// onTreeWithSecret is onTree for an action that writes a secret value, and so may change nothing that is in the clear.
func onTreeWithSecret(change edit.Action, level secrecy) action {
	return action{apply: func(v *visit) (bool, error) {
		o := v.call.guard.opened[v.cursor.Resource]
		return v.run(func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
			after, err := change(env, root)
			if err == nil && after != root && (o == nil || !v.showsTheSame(o, root, after, level)) {
				return nil, cmp.Or(env.Budget.Err(), wouldReveal())
			}
			return after, err
		})
	}}
}

func (v *visit) showsTheSame(o *opening, a, b *yaml.Node, level secrecy) bool {
	first, firstErr := o.Shown(v.cursor.Layout(), a)
	second, secondErr := o.Shown(v.cursor.Layout(), b)
	if firstErr != nil || secondErr != nil {
		return false
	}
	return first.Values == second.Values && (level != secretKeys || first.Keys == second.Keys)
}

// secrecyOf tells how much was decrypted of a value that a query has found.
func (q Query) secrecyOf(cursor *document.Cursor, value *yaml.Node) (secrecy, error) {
	o := q.call.guard.opened[cursor.Resource]
	switch {
	case o == nil:
		return noSecret, nil
	case q.path.EntersString() && syntax.IsCollection(tree.Resolve(value)):
		return secretKeys, nil
	case q.path.EntersString():
		return secretValues, nil
	}
	layout, root, err := cursor.Source()
	if err != nil {
		return noSecret, err
	}
	secrets, err := o.Secrets(layout, root)
	if holdsAny(value, secrets) {
		return secretValues, err
	}
	return noSecret, err
}

func holdsAny(n *yaml.Node, nodes map[*yaml.Node]bool) bool {
	n = tree.Resolve(n)
	return nodes[n] || slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return holdsAny(child, nodes) })
}

// readsCiphertext reports whether a selector's condition reads a value of a resource that could not be decrypted.
func (c *Call) readsCiphertext(picks *selector.Selector, cursor *document.Cursor) bool {
	if !cursor.Encrypted || c.guard.opened[cursor.Resource] != nil || picks.NeedsOnlyMetadata() {
		return false
	}
	verdict, err := picks.Judge(blindCursor{cursor})
	return err != nil || verdict.Undecided
}

// blindCursor shows a resource without its encrypted values.
type blindCursor struct{ *document.Cursor }

func (b blindCursor) Root() (*yaml.Node, error) {
	root, err := b.Cursor.Root()
	return withoutCiphertext(root), err
}

func withoutCiphertext(n *yaml.Node) *yaml.Node {
	if n == nil || tree.IsScalar(n) {
		return n
	}
	width := 1
	if tree.IsMap(n) {
		width = 2
	}
	var kept []*yaml.Node
	for entry := range slices.Chunk(tree.Children(n), width) {
		if value := entry[width-1]; !tree.LooksEncrypted(tree.Text(value)) {
			kept = append(append(kept, entry[:width-1]...), withoutCiphertext(value))
		}
	}
	return tree.WithContent(n, kept)
}
