package osm

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/secrets/sops"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// encryptSecrets encrypts the pieces that are waiting for it. One that the target holds already stays as it is there, if a private key shows that.
func (o *output) encryptSecrets(files fileIndex) error {
	for _, name := range slices.Sorted(maps.Keys(o.pieces)) {
		for i := range o.pieces[name] {
			if p := &o.pieces[name][i]; p.awaitsEncryption {
				old := cmp.Or(files.texts[path.Join(o.target.folder(), name)], files.texts[path.Join(o.formerFolder, name)])
				if err := o.encryptPiece(p, old); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// encryptPiece is given what the piece's file holds now.
func (o *output) encryptPiece(p *piece, old string) error {
	text, err := o.encrypt(o.call, document.Input{Name: p.template, Text: p.text}, p.ageKey)
	if err != nil {
		return err
	}
	isSame, err := o.keyed.HoldTheSame(old, text)
	p.hasNewCiphertext = !isSame
	if isSame {
		text = old
	} else if p.hasPlaceholder && hasCiphertext(old) {
		finding := fault.Findingf(fault.Unfilled,
			"a Secret here still has a placeholder, and would replace the encrypted one in the target; give its value among the secrets")
		finding.File = p.template
		o.log.Add(finding)
	}
	growth := len(text) - len(p.text)
	p.text = text
	return cmp.Or(err, o.budget.CountGrowth(growth))
}

func hasCiphertext(text string) bool { return strings.Contains(text, "ENC[AES256_GCM,") }

// encrypt encrypts the Secrets of a text. Like the sops program, it takes several keys with commas between.
func (r *renderer) encrypt(c *pipeline.Call, in document.Input, ageKeys field) (string, error) {
	recipients, err := r.recipients(ageKeys)
	if err != nil {
		return "", err
	}
	in.Plain = true
	list, err := document.Read(r.budget, r.log, in)
	if err != nil {
		return "", err
	}
	defer list.Release()
	if err := c.Encrypt(list, recipients); err != nil {
		return "", err
	}
	return list.Write()
}

func (r *renderer) recipients(ageKeys field) (sops.Recipients, error) {
	recipients, err := sops.ParseRecipients(r.budget, strings.Split(ageKeys.text(), ","))
	if fault.Is(err, apierror.InvalidRequest) {
		return nil, ageKeys.errorf(apierror.InvalidRequest, "is not an age public key; give one that starts with age1, or several with commas between")
	}
	return recipients, err
}

// ageKey returns the public-age-key of the pattern's bricks. found is false if none has one, or if they have different ones.
func (p *pattern) ageKey() (key field, found bool) {
	for _, b := range p.bricks {
		switch own := b.at.get("public-age-key"); {
		case own.text() == "":
		case !found:
			key, found = own, true
		case own.text() != key.text():
			return field{}, false
		}
	}
	return key, found
}

// clearValues iterates over the values of a Secret that is not encrypted. For any other document it has none.
func clearValues(root *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		if header := krm.HeaderOf(root); !sops.IsSecret(header.ID) || header.Encrypted {
			return
		}
		for _, key := range []string{"data", "stringData"} {
			for _, value := range tree.Fields(tree.Get(root, key)) {
				if !yield(value) {
					return
				}
			}
		}
	}
}

// hasOwnValues reports whether a document is a Secret in the clear, with a value that is not just a placeholder for Flux.
func hasOwnValues(root *yaml.Node) bool {
	for value := range clearValues(root) {
		name, opened := strings.CutPrefix(tree.Spelling(value), "${")
		isPlaceholder := opened && strings.IndexAny(name, "}=:") == len(name)-1
		if !isEmpty(value) && !isPlaceholder {
			return true
		}
	}
	return false
}

// placeholders says what stood in the values of a template's Secret.
type placeholders struct{ hasSecret, hasUnknown bool }

// surveySecrets looks at the Secrets before the variables go in. Afterwards a password with a $ could not be told from a placeholder.
func (t *rendering) surveySecrets() (map[*document.Resource]placeholders, error) {
	survey := map[*document.Resource]placeholders{}
	err := t.list.EachInOrder(func(c *document.Cursor) error {
		if !t.hasKey || !sops.IsSecret(c.ID) {
			return nil
		}
		root, err := c.Root()
		if err != nil {
			return c.Blame(c.ID, err)
		}
		var found placeholders
		noting := edit.Variables{LookUp: func(name string, _ *yaml.Node) (string, bool, error) {
			value, isSecret := t.pattern.variables.get(name)
			found.hasSecret = found.hasSecret || isSecret
			found.hasUnknown = found.hasUnknown || value == nil
			return "", false, nil
		}}
		env := edit.Env{Budget: t.budget, Memory: t.budget}
		for value := range clearValues(root) {
			if _, err := env.Run(noting.Substitute, value); err != nil {
				return c.Blame(c.ID, err)
			}
		}
		survey[c.Resource] = found
		return nil
	})
	return survey, err
}

// setSecretsApart finds the templates that are to be encrypted. A Secret that
// shares its file with other documents first moves to one of its own, since the sops program could not open that.
func (t *rendering) setSecretsApart(survey map[*document.Resource]placeholders) error {
	var secrets []*document.Resource
	hasOthers := map[string]bool{}
	err := t.list.EachInOrder(func(c *document.Cursor) error {
		if !sops.IsSecret(c.ID) {
			hasOthers[c.File()] = true
			return nil
		}
		root, err := c.Root()
		if hasOwnValues(root) || survey[c.Resource].hasSecret {
			secrets = append(secrets, c.Resource)
		} else {
			hasOthers[c.File()] = true
		}
		return c.Blame(c.ID, err)
	})
	for _, r := range secrets {
		from := r.File()
		if hasOthers[from] {
			own := secretsApartFrom(from)
			r.MoveTo(krm.Placement{File: own})
			t.outputName[own] = strings.TrimSuffix(t.outputName[from], path.Ext(from)) + "-secret.yaml"
		}
		file := secretFile{template: from, hasPlaceholder: survey[r].hasUnknown || t.secretFiles[r.File()].hasPlaceholder}
		t.secretFiles[r.File()] = file
	}
	return err
}

// secretsApartFrom returns a path for the Secrets that leave a template. No other template has it, since a file is no folder.
func secretsApartFrom(template string) string { return path.Join(template, "secret.yaml") }

// secretFile is a file of Secrets that a template has in the clear.
type secretFile struct {
	template       string
	hasPlaceholder bool
}
