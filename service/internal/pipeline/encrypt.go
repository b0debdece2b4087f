package pipeline

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/sops"
)

func (c *Call) encrypt(spec *krmdv1.EncryptStep) (Step, error) {
	if c.ForAdmission {
		return Step{}, fault.Request("a webhook cannot encrypt, since the cluster could not read the Secret")
	}
	recipients, err := sops.ParseRecipients(c.Budget, spec.GetAgeRecipients())
	if err != nil {
		return Step{}, err
	}
	c.encrypts = true
	picks, err := c.selector(spec.GetSelector())
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.encryptAll(list, action{accepts: sops.IsSecret, picks: picks}, recipients)
		if err == nil && t.matched(0) == 0 {
			c.Log.Addf(fault.NoMatch, "there is no Secret to encrypt among the selected resources")
		}
		return t.total(), err
	}
	return Step{Run: run}, err
}

// encryptAll encrypts the Secrets that an action is for, and has the guard watch them from then on.
func (c *Call) encryptAll(list *document.List, a action, recipients sops.Recipients) (*tally, error) {
	a.apply = func(v *visit) (bool, error) { return v.encrypt(recipients) }
	t, err := c.applyOne(list, a)
	if err != nil {
		return t, err
	}
	return t, c.watchNew(list)
}

// encrypt encrypts a Secret, unless it is encrypted already. It must be the only action of its visit.
func (v *visit) encrypt(recipients sops.Recipients) (changed bool, err error) {
	w := v.call.guard.watches[v.cursor.Resource]
	if w != nil && v.cursor.Encrypted {
		return false, v.reportClearValue(w)
	}
	if w != nil {
		w.encryptedAnew = true
	}
	key, err := recipients.NewKey(&v.env)
	if err != nil {
		return false, err
	}
	if err := v.encryptComments(key); err != nil {
		return false, err
	}
	return v.run(key.Encrypt)
}

// reportClearValue is for a Secret that is left alone, since someone may have added a value to it by hand.
func (v *visit) reportClearValue(w *watch) error {
	root, err := v.Root()
	if err != nil {
		return err
	}
	path, err := w.FirstClear(root)
	if path != "" {
		finding := fault.Findingf(fault.NotEncrypted, "it is encrypted already, but %s is in the clear, and only sops can add it", path)
		v.env.Report(finding.At(path, 0))
	}
	return err
}

func (v *visit) encryptComments(key *sops.Key) error {
	text, root, err := v.cursor.Source()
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
	if !sops.HasComments(text, root) {
		return nil
	}
	if v.cursor.SharesAnchors() {
		return commentsOutOfReach(root)
	}
	text, err = key.EncryptComments(&v.env, text, root)
	if err != nil {
		return err
	}
	v.root = nil
	return v.cursor.Reword(text)
}

func commentsOutOfReach(root *yaml.Node) error {
	return fault.At(root.Line, apierror.Encrypted,
		"it has comments among its values, which cannot be encrypted in a list that is in brackets or shares anchors; remove them, or give the Secret its own document")
}
