// Package sops reads and writes the format of SOPS. It encrypts Secrets, opens documents for a caller
// who has a private key, and tells which changes spoil a document that stays closed.
package sops

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

const (
	dataKeyBytes = 32
	// nonceBytes is what sops uses, and not the 12 that are usual for GCM.
	nonceBytes = 32
)

// Recipients are the age public keys whose owners can decrypt.
type Recipients []recipient

type recipient struct {
	age.Recipient
	text string
}

// ParseRecipients checks age public keys. Those of plugins are refused, since they need another program.
func ParseRecipients(b *budget.Budget, texts []string) (Recipients, error) {
	if len(texts) == 0 {
		return nil, fault.Request("ageRecipients is missing: give at least one age public key")
	}
	return parseRecipients(b, "ageRecipients", texts)
}

func parseRecipients(b *budget.Budget, field string, texts []string) (Recipients, error) {
	recipients := make(Recipients, len(texts))
	for i, text := range texts {
		if err := b.Err(); err != nil {
			return nil, err
		}
		text = strings.TrimSpace(text)
		parsed, err := age.ParseRecipients(strings.NewReader(text))
		if err != nil || strings.Contains(text, "\n") {
			return nil, badRecipient(field, i)
		}
		recipients[i] = recipient{parsed[0], text}
	}
	return recipients, nil
}

// badRecipient stands in for the errors of age. Those quote the text, which may be a private key that was pasted by mistake.
func badRecipient(field string, index int) error {
	return fault.Request("%s[%d] is not an age public key; give one that starts with age1, and is not that of a plugin", field, index)
}

func (recipients Recipients) sorted() []string {
	texts := make([]string, len(recipients))
	for i, r := range recipients {
		texts[i] = r.text
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func (recipients Recipients) areThoseOf(block *yaml.Node) bool {
	return slices.Equal(ageRecipients(block), recipients.sorted())
}

// CheckSame refuses an encrypted resource whose age recipients are other than these.
func (recipients Recipients) CheckSame(root *yaml.Node) error {
	block := tree.Get(root, BlockKey)
	if recipients.areThoseOf(block) {
		return nil
	}
	return refusal(apierror.Conflict, block, keypath.Keys(BlockKey),
		"it is encrypted already, for other recipients than these; encrypt it anew with one of its private keys, or leave it out with a selector")
}

// Key is the random data key of a file.
type Key struct{ aead cipher.AEAD }

func keyFrom(secret []byte) (*Key, error) {
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithNonceSize(block, nonceBytes)
	return &Key{aead}, err
}

// newKey makes a data key. wrapped is that key as each recipient can read it, in the form of the list sops.age.
func (recipients Recipients) newKey(env *edit.Env) (_ *Key, wrapped *yaml.Node, _ error) {
	secret := randomBytes(dataKeyBytes)
	entries := make([]*yaml.Node, len(recipients))
	for i, r := range recipients {
		armored, err := r.wrap(secret)
		if err != nil {
			return nil, nil, badRecipient("ageRecipients", i)
		}
		entries[i] = tree.Map(tree.F("recipient", tree.String(r.text)), tree.F("enc", tree.String(armored)))
		if err := env.Charge(env.Weigh(entries[i])); err != nil {
			return nil, nil, err
		}
	}
	key, err := keyFrom(secret)
	return key, tree.List(entries...), err
}

// wrap returns the data key as an armored age file.
func (r recipient) wrap(dataKey []byte) (string, error) {
	var out strings.Builder
	armored := armor.NewWriter(&out)
	encrypted, err := age.Encrypt(armored, r.Recipient)
	if err != nil {
		return "", err
	}
	_, err = encrypted.Write(dataKey)
	err = cmp.Or(err, encrypted.Close(), armored.Close())
	return out.String(), err
}

// seal returns one value as sops writes it. It decrypts only with the same context.
func (k *Key) seal(v value, context string) string {
	nonce := randomBytes(nonceBytes)
	sealed := k.aead.Seal(nil, nonce, []byte(v.plain), []byte(context))
	data, tag := sealed[:len(v.plain)], sealed[len(v.plain):]
	encode := base64.StdEncoding.EncodeToString
	return "ENC[AES256_GCM,data:" + encode(data) + ",iv:" + encode(nonce) + ",tag:" + encode(tag) + ",type:" + v.kind + "]"
}

// open is the reverse of seal. It returns false for a text that another key has sealed, or that has another context.
func (k *Key) open(text, context string) (_ value, isOwn bool) {
	fields := ciphertextForm.FindStringSubmatch(text)
	if fields == nil {
		return value{}, false
	}
	data, dataErr := base64.StdEncoding.DecodeString(fields[1])
	nonce, nonceErr := base64.StdEncoding.DecodeString(fields[2])
	tag, tagErr := base64.StdEncoding.DecodeString(fields[3])
	if cmp.Or(dataErr, nonceErr, tagErr) != nil || len(nonce) != nonceBytes {
		return value{}, false
	}
	opened, err := k.aead.Open(nil, nonce, append(data, tag...), []byte(context))
	return value{string(opened), fields[4]}, err == nil
}

// sealedBytes returns at least the length that seal gives a text.
func sealedBytes(plain string) int {
	const envelope = 128
	return envelope + base64.StdEncoding.EncodedLen(len(plain))
}

func randomBytes(count int) []byte {
	random := make([]byte, count)
	rand.Read(random)
	return random
}

// isCiphertext reports whether a text has the form that seal gives it.
func isCiphertext(text string) bool {
	return tree.LooksEncrypted(text) && ciphertextForm.MatchString(text)
}

var ciphertextForm = regexp.MustCompile(`^ENC\[AES256_GCM,data:([A-Za-z0-9+/=]+),iv:([A-Za-z0-9+/=]+),tag:([A-Za-z0-9+/=]+),type:([a-z]+)\]$`)
