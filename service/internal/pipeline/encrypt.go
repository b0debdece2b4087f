package pipeline

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/secrets/sops"
)

func (c *Call) encrypt(spec *krmdv1.EncryptStep) (Step, error) {
	if c.ForAdmission {
		return Step{}, fault.Request("a webhook cannot encrypt, since the cluster could not read the Secret")
	}
	recipients, err := sops.ParseRecipients(c.Budget, spec.GetAgeRecipients())
	if err != nil {
		return Step{}, err
	}
	picks, err := c.selector(spec.GetSelector())
	run := func(list *document.List) ([]*krmdv1.Outcome, error) {
		t, err := c.encryptAll(list, action{accepts: sops.IsSecret, picks: picks}, recipients)
		if err != nil {
			return nil, err
		}
		if t.matched(0) == 0 {
			c.Log.Addf(fault.NoMatch, "there is no Secret to encrypt among the selected resources")
		}
		return t.total(), c.reportClearValues(list, picks)
	}
	return Step{Run: run}, err
}

// encryptAll encrypts the Secrets that an action is for, and has the guard watch them from then on.
func (c *Call) encryptAll(list *document.List, a action, recipients sops.Recipients) (*tally, error) {
	keys := make([]*sops.Key, list.Len())
	a.apply = func(v *visit) (changed bool, err error) {
		keys[v.cursor.Index], err = v.encrypt(recipients)
		return keys[v.cursor.Index] != nil, err
	}
	t, err := c.applyOne(list, a)
	if err != nil {
		return t, err
	}
	if c.guard.keys == nil {
		c.guard.keys = map[*document.Resource]*sops.Key{}
	}
	for i, r := range list.Resources() {
		if keys[i] != nil {
			c.guard.keys[r] = keys[i]
			r.NeedFirstDocument()
		}
	}
	return t, c.watchNew(list)
}

// encrypt encrypts a Secret and returns its key, or nil if it is encrypted already. It must be the only action of its visit.
func (v *visit) encrypt(recipients sops.Recipients) (*sops.Key, error) {
	w := v.call.guard.watches[v.cursor.Resource]
	if w != nil && v.cursor.Encrypted {
		root, err := v.Root()
		if err != nil {
			return nil, err
		}
		return nil, recipients.CheckSame(root)
	}
	if w != nil {
		w.encryptedAnew = true
	}
	key, err := recipients.NewKey(&v.env)
	if err != nil {
		return nil, err
	}
	if err := v.encryptComments(key); err != nil {
		return nil, err
	}
	_, err = v.run(key.Encrypt)
	return key, err
}

// shareKeys gives one data key and one MAC to the Secrets that the call has encrypted into one file, as the sops program needs.
// It waits for the end of the call, since only then is it known which file holds what.
func (c *Call) shareKeys(list *document.List) error {
	g := &c.guard
	if len(g.keys) < 2 {
		return nil
	}
	files, err := filesOf(list)
	if err != nil {
		return err
	}
	successors := map[*document.Resource]*sops.Key{}
	var sharers []*document.Resource
	var groups [][]*document.Resource
	for _, file := range files {
		secrets := slices.DeleteFunc(file, func(r *document.Resource) bool { return g.keys[r] == nil || !r.Encrypted })
		keys := make([]*sops.Key, len(secrets))
		for i, r := range secrets {
			keys[i] = g.keys[r]
		}
		shared := sops.Share(keys)
		for i, key := range shared {
			successors[secrets[i]] = key
			g.watches[secrets[i]].encryptedAnew = true
		}
		if shared != nil {
			sharers, groups = append(sharers, secrets...), append(groups, secrets)
		}
	}
	_, err = c.applyOne(list, action{only: setOf(sharers), apply: func(v *visit) (bool, error) {
		key := successors[v.cursor.Resource]
		if err := v.encryptComments(key); err != nil {
			return false, err
		}
		return v.run(key.TakeOver)
	}})
	if err := cmp.Or(err, c.watchNew(list)); err != nil {
		return err
	}
	for _, secrets := range groups {
		watches := make([]*watch, len(secrets))
		for i, r := range secrets {
			watches[i] = g.watches[r]
		}
		numberParts(watches)
	}
	return nil
}

func (v *visit) encryptComments(key *sops.Key) error {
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
	if !sops.HasComments(layout, root) {
		return nil
	}
	if v.cursor.SharesAnchors() {
		return commentsOutOfReach(root)
	}
	text, err := key.EncryptComments(&v.env, layout, root)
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
