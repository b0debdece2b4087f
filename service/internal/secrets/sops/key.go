// Package sops encrypts Secrets in the format of SOPS, and tells which changes spoil a resource that is in that format.
// It takes no private key, and so decrypts only what the same call has encrypted.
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
	recipients := make(Recipients, len(texts))
	for i, text := range texts {
		if err := b.Err(); err != nil {
			return nil, err
		}
		text = strings.TrimSpace(text)
		parsed, err := age.ParseRecipients(strings.NewReader(text))
		if err != nil || strings.Contains(text, "\n") {
			return nil, badRecipient(i)
		}
		recipients[i] = recipient{parsed[0], text}
	}
	return recipients, nil
}

// badRecipient stands in for the errors of age. Those quote the text, which may be a private key that was pasted by mistake.
func badRecipient(index int) error {
	return fault.Request("ageRecipients[%d] is not an age public key; give one that starts with age1, and is not that of a plugin", index)
}

func (recipients Recipients) sorted() []string {
	texts := make([]string, len(recipients))
	for i, r := range recipients {
		texts[i] = r.text
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// CheckSame refuses an encrypted resource whose age recipients are other than these.
func (recipients Recipients) CheckSame(root *yaml.Node) error {
	block := tree.Get(root, blockKey)
	var present Recipients
	for _, group := range keyGroups(block) {
		for _, entry := range tree.Elements(tree.Get(group, "age")) {
			present = append(present, recipient{text: strings.TrimSpace(tree.Text(tree.Get(entry, "recipient")))})
		}
	}
	if slices.Equal(present.sorted(), recipients.sorted()) {
		return nil
	}
	return refusal(apierror.Conflict, block, keypath.Keys(blockKey),
		"it is encrypted already, for other recipients than these; decrypt it with sops and encrypt again, or leave it out with a selector")
}

// Key is the random data key of one Secret.
type Key struct {
	aead cipher.AEAD
	// wrapped is the key as each recipient can read it, in the form of the list sops.age.
	wrapped    *yaml.Node
	recipients Recipients
	// hashed holds the plain values that the key has encrypted, in the order of the text. The MAC is made from them.
	hashed []byte

	// former is the key that this one takes over from, and block the sops block of all that share this one. Share sets both.
	former *Key
	block  *yaml.Node
}

// NewKey makes a data key, and encrypts it for each recipient.
func (recipients Recipients) NewKey(env *edit.Env) (*Key, error) {
	dataKey := randomBytes(dataKeyBytes)
	entries := make([]*yaml.Node, len(recipients))
	for i, r := range recipients {
		armored, err := r.wrap(dataKey)
		if err != nil {
			return nil, badRecipient(i)
		}
		entries[i] = tree.Map(tree.F("recipient", tree.String(r.text)), tree.F("enc", tree.String(armored)))
		if err := env.Charge(env.Weigh(entries[i])); err != nil {
			return nil, err
		}
	}
	block, err := aes.NewCipher(dataKey)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithNonceSize(block, nonceBytes)
	return &Key{aead: aead, wrapped: tree.List(entries...), recipients: recipients}, err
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
func (k *Key) seal(plain, context, kind string) string {
	nonce := randomBytes(nonceBytes)
	sealed := k.aead.Seal(nil, nonce, []byte(plain), []byte(context))
	data, tag := sealed[:len(plain)], sealed[len(plain):]
	encode := base64.StdEncoding.EncodeToString
	return "ENC[AES256_GCM,data:" + encode(data) + ",iv:" + encode(nonce) + ",tag:" + encode(tag) + ",type:" + kind + "]"
}

// open is the reverse of seal. It returns false for a text that another key has sealed, or that has another context.
func (k *Key) open(text, context string) (plain string, isOwn bool) {
	fields := ciphertextForm.FindStringSubmatch(text)
	if k == nil || fields == nil {
		return "", false
	}
	data, dataErr := base64.StdEncoding.DecodeString(fields[1])
	nonce, nonceErr := base64.StdEncoding.DecodeString(fields[2])
	tag, tagErr := base64.StdEncoding.DecodeString(fields[3])
	if cmp.Or(dataErr, nonceErr, tagErr) != nil || len(nonce) != nonceBytes {
		return "", false
	}
	opened, err := k.aead.Open(nil, nonce, append(data, tag...), []byte(context))
	return string(opened), err == nil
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
func isCiphertext(text string) bool { return looksEncrypted(text) && ciphertextForm.MatchString(text) }

var ciphertextForm = regexp.MustCompile(`^ENC\[AES256_GCM,data:([A-Za-z0-9+/=]+),iv:([A-Za-z0-9+/=]+),tag:([A-Za-z0-9+/=]+),type:[a-z]+\]$`)
