package sops

import (
	"io"
	"strings"
	"sync"

	"filippo.io/age"
	"filippo.io/age/armor"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// Keyring finds the data keys of one call's documents. It is safe for concurrent use.
type Keyring struct {
	*Guard
	// identities returns the caller's private keys. It is nil if the call may use none.
	identities func() ([]age.Identity, error)

	lock sync.Mutex
	// keys holds the data keys that were made or unwrapped, by the first of their wrapped forms.
	keys map[string]*Key
	// comments holds the encrypted comments of the opened documents by their ciphertext, since an edit can take one anywhere.
	comments map[string]sealedComment
	// ciphertexts holds one for each of those, by its text in the clear.
	ciphertexts map[string]string
}

// NewKeyring returns a Keyring. Without identities it opens only what it has encrypted itself.
func NewKeyring(b *budget.Budget, identities func() ([]age.Identity, error)) *Keyring {
	return &Keyring{Guard: NewGuard(b), identities: identities, keys: map[string]*Key{}, comments: map[string]sealedComment{}, ciphertexts: map[string]string{}}
}

// locked returns the error that says why a document cannot be opened.
func locked(format string, args ...any) error {
	return apierror.Newf(apierror.Encrypted, format, args...)
}

func firstWrappedKey(block *yaml.Node) string {
	for _, group := range keyGroups(block) {
		if all := wrappedKeys(group); len(all) > 0 {
			return all[0]
		}
	}
	return ""
}

func (r *Keyring) remember(block *yaml.Node, key *Key) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.keys[firstWrappedKey(block)] = key
}

// keyOf returns the data key that a sops block holds.
func (r *Keyring) keyOf(block *yaml.Node, threshold int) (*Key, error) {
	r.lock.Lock()
	known := r.keys[firstWrappedKey(block)]
	r.lock.Unlock()
	if known != nil {
		return known, nil
	}
	if kinds := otherKeyKinds(block); len(kinds) > 0 && len(ageRecipients(block)) == 0 {
		return nil, locked("it has keys only of the kind %s, and krmd uses only age keys", strings.Join(kinds, " and "))
	}
	if r.identities == nil {
		return nil, locked("no age key was given")
	}
	identities, err := r.identities()
	if err != nil {
		return nil, locked("%s", err)
	}
	secret, err := unwrapGroups(keyGroups(block), threshold, identities)
	if err != nil {
		return nil, err
	}
	key, err := keyFrom(secret)
	r.remember(block, key)
	return key, err
}

func unwrapGroups(groups []*yaml.Node, threshold int, identities []age.Identity) ([]byte, error) {
	length := dataKeyBytes
	if len(groups) > 1 {
		length++
	}
	var shares [][]byte
	for _, group := range groups {
		if share := unwrap(group, identities); len(share) == length {
			shares = append(shares, share)
		}
	}
	switch {
	case len(shares) == 0:
		return nil, locked("none of the age keys that were found is among its recipients")
	case len(shares) < threshold:
		return nil, locked("it needs keys of %d of its key groups, and those that were found are in %d", threshold, len(shares))
	case len(groups) == 1:
		return shares[0], nil
	}
	return combineShares(shares), nil
}

// unwrap returns what a group holds for one of the identities, or nil.
func unwrap(group *yaml.Node, identities []age.Identity) []byte {
	for _, entry := range tree.Elements(tree.Get(group, "age")) {
		plain, err := age.Decrypt(armor.NewReader(strings.NewReader(spelling(tree.Get(entry, "enc")))), identities...)
		if err != nil {
			continue
		}
		if secret, err := io.ReadAll(plain); err == nil {
			return secret
		}
	}
	return nil
}

// ciphertextOf returns that of a comment which the Keyring has decrypted, or "".
func (r *Keyring) ciphertextOf(comment string) string {
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.ciphertexts[comment]
}
