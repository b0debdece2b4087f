package pipeline

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/selector"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

func (c *Call) encrypt(spec *krmdv1.EncryptStep) (Step, error) {
	if c.ForAdmission {
		return Step{}, fault.Request("a webhook cannot encrypt, since the cluster could not read the Secret")
	}
	policyOf, err := c.policies(spec.GetAgeRecipients())
	if err != nil {
		return Step{}, err
	}
	picks, err := c.selector(spec.GetSelector())
	return c.encrypting(picks, policyOf), err
}

func (c *Call) encrypting(picks *selector.Selector, policyOf policyFinder) Step {
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.encryptAll(list, action{only: c.toEncrypt(list), picks: picks}, policyOf)
		if err != nil {
			return nil, err
		}
		if t.matched(0) == 0 {
			c.Log.Addf(fault.NoMatch, "there is no Secret to encrypt among the selected resources")
		}
		return t.total(), c.reportClearValues(list, picks)
	}
	return Step{Run: run}
}

// toEncrypt returns the Secrets of a list, and the other encrypted resources that a key can give to new recipients.
func (c *Call) toEncrypt(list *document.List) map[*document.Resource]bool {
	all := map[*document.Resource]bool{}
	for r := range list.All() {
		all[r] = sops.IsSecret(r.ID) || c.guard.opened[r] != nil
		if !all[r] && c.guard.isEncrypted(r) {
			c.wantsKeys.Store(true)
		}
	}
	return all
}

// policyFinder says how a visit's Secret is encrypted. found is false if it is to stay as it is.
type policyFinder func(*visit) (_ sops.Policy, found bool, _ error)

func forAll(recipients sops.Recipients) policyFinder {
	return func(*visit) (sops.Policy, bool, error) { return sops.PolicyFor(recipients), true, nil }
}

// policies returns the finder for the recipients of a step. With none, each Secret that is in the clear needs a rule for its file.
func (c *Call) policies(ageRecipients []string) (policyFinder, error) {
	if len(ageRecipients) > 0 || c.PolicyOf == nil {
		recipients, err := sops.ParseRecipients(c.Budget, ageRecipients)
		return forAll(recipients), err
	}
	return func(v *visit) (sops.Policy, bool, error) {
		policy, found, err := c.byFile(v)
		switch {
		case v.cursor.Encrypted:
			// A rule that krmd cannot follow is no reason to refuse what is encrypted already.
			return policy, found && err == nil, nil
		case !found && err == nil:
			err = fault.Request("no .sops.yaml has a creation rule for its file; add one, or give age recipients")
		}
		return policy, found, err
	}, nil
}

// byFile is the finder that follows the .sops.yaml of each resource's file.
func (c *Call) byFile(v *visit) (sops.Policy, bool, error) {
	file, err := selector.FileOf(v)
	if err != nil {
		return sops.Policy{}, false, err
	}
	return c.PolicyOf(cmp.Or(file, v.list.FileOf(v.cursor.Resource)))
}

// encryptAll encrypts the Secrets that an action is for, and has the guard watch them from then on.
func (c *Call) encryptAll(list *document.List, a action, policyOf policyFinder) (*tally, error) {
	ring, hasNewKey := c.keyring(), make([]bool, list.Len())
	a.apply = func(v *visit) (bool, error) {
		policy, found, err := policyOf(v)
		switch o := c.guard.opened[v.cursor.Resource]; {
		case !found || err != nil:
			return false, err
		case o != nil:
			return o.SetRecipients(policy.Recipients)
		case c.guard.isEncrypted(v.cursor.Resource):
			return false, v.checkRecipients(policy.Recipients)
		}
		hasNewKey[v.cursor.Index] = true
		return true, v.encrypt(ring, policy)
	}
	t, err := c.applyOne(list, a)
	if err != nil {
		return t, err
	}
	if err := c.watchNew(list); err != nil {
		return t, err
	}
	for i, r := range list.Resources() {
		if hasNewKey[i] {
			c.guard.hasNewKey[r] = true
			r.NeedFirstDocument()
		}
	}
	return t, nil
}

func (v *visit) checkRecipients(recipients sops.Recipients) error {
	root, err := v.Root()
	if err != nil {
		return err
	}
	return recipients.CheckSame(root)
}

// encrypt encrypts a Secret that is in the clear. It must be the only action of its visit.
func (v *visit) encrypt(ring *sops.Keyring, policy sops.Policy) error {
	if w := v.call.guard.watches[v.cursor.Resource]; w != nil {
		w.encryptedAnew = true
	}
	encryption, err := ring.NewEncryption(&v.env, policy)
	if err != nil {
		return err
	}
	if err := v.encryptComments(encryption); err != nil {
		return err
	}
	_, err = v.run(func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		return encryption.Encrypt(env, v.cursor.Layout(), root)
	})
	return err
}

func (v *visit) encryptComments(encryption *sops.Encryption) error {
	layout, root, err := v.cursor.Source()
	if err != nil {
		return err
	}
	// Where resources share anchors, the tree as it is now may have lost an anchor whose aliases remain.
	if err := sops.CheckAnchors(root); err != nil {
		return err
	}
	if sops.EndsInDisabledEntry(root, v.cursor.TextBelow()) {
		return apierror.Newf(apierror.Encrypted, "a comment below it looks like one of its values, and would stay in the clear; remove the comment, or indent its #")
	}
	if !encryption.HasComments(layout, root) {
		return nil
	}
	if v.cursor.SharesAnchors() {
		return commentsOutOfReach(root)
	}
	text, err := encryption.EncryptComments(&v.env, layout, root)
	if err != nil {
		return err
	}
	v.root = nil
	return v.cursor.ReplaceComments(text)
}

func commentsOutOfReach(root *yaml.Node) error {
	return fault.At(root.Line, apierror.Encrypted,
		"it has comments among its values, which cannot be encrypted in a list that is in brackets or shares anchors; remove them, or give the Secret its own document")
}
