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
	recipients, err := sops.ParseRecipients(c.Budget, spec.GetAgeRecipients())
	if err != nil {
		return Step{}, err
	}
	picks, err := c.selector(spec.GetSelector())
	encrypt := action{accepts: sops.IsSecret, picks: picks, apply: func(v *visit) (bool, error) { return v.encrypt(recipients) }}
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.applyOne(list, encrypt)
		if err == nil && t.matched(0) == 0 {
			c.Log.Addf(fault.NoMatch, "there is no Secret to encrypt among the selected resources")
		}
		return t.total(), err
	}
	return Step{Run: run}, err
}

// encrypt encrypts a Secret, unless it is encrypted already. It must be the only action of its visit.
func (v *visit) encrypt(recipients sops.Recipients) (changed bool, err error) {
	if v.cursor.Encrypted {
		return false, nil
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

func (v *visit) encryptComments(key *sops.Key) error {
	text, root, err := v.cursor.Source()
	if err != nil {
		return err
	}
	// Where resources share anchors, the tree as it is now may have lost an anchor whose aliases remain.
	if err := sops.CheckAnchors(root); err != nil {
		return err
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
