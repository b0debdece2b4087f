package sops

import (
	"crypto/sha256"
	"crypto/sha512"
	"fmt"
	"hash"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/krm"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	// blockKey is the top-level key under which sops keeps what it needs to decrypt.
	blockKey = "sops"
	// payloadRegex matches the keys for which isPayload is true.
	payloadRegex = "^(data|stringData)$"
	// formatVersion is the first version of sops that knows mac_only_encrypted.
	formatVersion = "3.9.0"
)

// isPayload reports whether a key of a Secret is one of those that hold its values.
func isPayload(key string) bool { return key == "data" || key == "stringData" }

// IsSecret reports whether a resource is Kubernetes' own Secret.
func IsSecret(id krm.ID) bool { return id.Kind == "Secret" && id.Group() == "" }

// Encrypt is the edit.Action that encrypts the values of a Secret, and gives it the sops block.
// The MAC covers only those values, so that the rest can be edited later.
// A tree has no comments: for those see EncryptComments.
func (k *Key) Encrypt(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	if err := CheckAnchors(root); err != nil {
		return nil, err
	}
	if block := tree.Get(root, blockKey); block != nil {
		return nil, refusal(apierror.Encrypted, block, keypath.Keys(blockKey), "the key is there already, and encryption needs it")
	}
	mac := sha512.New()
	// This beginning tells a MAC of the encrypted values from a MAC of all.
	beginning := sha256.Sum256([]byte("sops"))
	mac.Write(beginning[:])

	result, err := withoutCopies(env, root)
	if err != nil {
		return nil, err
	}
	// The MAC takes the values in the order of the text.
	for key, value := range tree.Fields(result) {
		if !isPayload(key) {
			if err := checkStaysPlain(key, value); err != nil {
				return nil, err
			}
			continue
		}
		encrypted, err := k.encryptValues(env, key, value, mac)
		if err != nil {
			return nil, err
		}
		result = tree.Put(result, key, encrypted)
	}
	now := time.Now().UTC().Format(time.RFC3339)
	return tree.Put(result, blockKey, tree.Map(
		tree.F("age", k.wrapped),
		tree.F("lastmodified", tree.String(now)),
		tree.F("mac", tree.String(k.seal(fmt.Sprintf("%X", mac.Sum(nil)), now, "str"))),
		tree.F("encrypted_regex", tree.String(payloadRegex)),
		tree.F("mac_only_encrypted", tree.Bool(true)),
		tree.F("version", tree.String(formatVersion)),
	)), nil
}

// encryptValues encrypts the mapping under data or stringData, and adds its values to the MAC.
func (k *Key) encryptValues(env *edit.Env, field string, values *yaml.Node, mac hash.Hash) (*yaml.Node, error) {
	if tree.IsUnset(values) {
		return values, nil
	}
	if !tree.IsMap(values) {
		return nil, refusal(apierror.TypeMismatch, values, keypath.Keys(field), "it is %s; it must be a mapping", tree.TypeOf(values))
	}
	if key := tree.AnyRepeated(values); key != nil {
		return nil, refusal(apierror.InvalidDocument, key, keypath.Keys(field, key.Value), "the key appears twice")
	}
	pairs := sortedPairs(values)
	for pair := range slices.Chunk(pairs, 2) {
		key, value := pair[0], pair[1]
		if err := checkEntry(field, key, value); err != nil {
			return nil, err
		}
		// sops leaves null and the empty string as they are.
		plain := tree.Text(value)
		if plain == "" {
			continue
		}
		if err := env.Charge(tree.Weight{Nodes: 1, Bytes: sealedBytes(plain)}); err != nil {
			return nil, err
		}
		mac.Write([]byte(plain))
		pair[1] = tree.InPlaceOf(value, tree.String(k.seal(plain, field+":"+key.Value+":", "str")))
	}
	return tree.WithContent(values, pairs), nil
}

// sortedPairs returns a mapping's entries in key order. The MAC depends on the order, and kustomize and kubectl sort keys.
func sortedPairs(m *yaml.Node) []*yaml.Node {
	byKey := func(a, b []*yaml.Node) int { return strings.Compare(a[0].Value, b[0].Value) }
	return slices.Concat(slices.SortedFunc(slices.Chunk(m.Content, 2), byKey)...)
}

// checkEntry takes only strings, since sops and Kubernetes disagree on what other scalars mean.
func checkEntry(field string, key, value *yaml.Node) error {
	path := keypath.Keys(field, key.Value)
	switch kind := tree.TypeOf(value); {
	case key.Tag != tree.StringTag:
		return refusal(apierror.TypeMismatch, key, path, "the key is not a string; quote it")
	case kind == tree.NullType:
		return nil
	case kind != tree.StringType:
		return refusal(apierror.TypeMismatch, key, path, "it is %s, and a Secret holds only strings; quote it", kind)
	case value.Tag != tree.StringTag:
		return refusal(apierror.TypeMismatch, key, path, "it has a tag, which encryption would lose; remove the tag")
	case isCiphertext(value.Value):
		return refusal(apierror.Encrypted, key, path, "it is ciphertext already, but the Secret has no sops block")
	}
	return nil
}

// checkStaysPlain refuses a label, say, that is named data. sops applies its rule at every depth, and would take it for ciphertext.
func checkStaysPlain(field string, n *yaml.Node) error {
	for key, value := range tree.Fields(n) {
		if isPayload(key) {
			return refusal(apierror.Encrypted, value, keypath.Keys(field), "it holds a key named %s, which sops would take for ciphertext; rename that key", key)
		}
		if err := checkStaysPlain(field, value); err != nil {
			return err
		}
	}
	for _, element := range tree.Elements(n) {
		if err := checkStaysPlain(field, element); err != nil {
			return err
		}
	}
	return nil
}

const sharedValues = "an anchor, alias or merge key could leave its values in the clear elsewhere; spell them out, and remove the anchor"

// CheckAnchors refuses a Secret whose values an anchor or an alias could leave in the clear somewhere else.
func CheckAnchors(root *yaml.Node) error {
	inherited := tree.Inherited(root)
	for key, value := range tree.Fields(root) {
		if !isPayload(key) {
			continue
		}
		if isShared(root) || inherited[key] != nil {
			return refusal(apierror.Encrypted, root, keypath.Keys(key), sharedValues)
		}
		if shared := firstShared(value); shared != nil {
			return refusal(apierror.Encrypted, shared, keypath.Keys(key), sharedValues)
		}
	}
	return nil
}

func isShared(n *yaml.Node) bool { return n.Anchor != "" || n.Alias != nil || n.Tag == tree.MergeTag }

func firstShared(n *yaml.Node) *yaml.Node {
	if isShared(n) {
		return n
	}
	for _, child := range n.Content {
		if shared := firstShared(child); shared != nil {
			return shared
		}
	}
	return nil
}

// withoutCopies removes the annotations in which kubectl and kapp keep a plain copy of what they applied.
func withoutCopies(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	for _, key := range []string{"kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original"} {
		annotation := tree.Get(krm.Annotations(root), key)
		if annotation == nil {
			continue
		}
		path := keypath.Keys(yaml.MetadataField, yaml.AnnotationsField, key)
		if shared := firstShared(tree.Get(root, yaml.MetadataField)); shared != nil {
			return nil, refusal(apierror.Encrypted, shared, path, sharedValues)
		}
		finding := fault.Findingf(fault.CopyRemoved, "the annotation %s was removed, since it holds the values in the clear", key)
		env.Report(finding.At(path.String(), annotation.Line))
		root = krm.WithoutAnnotation(root, key)
	}
	return root, nil
}

func refusal(reason apierror.Reason, at *yaml.Node, path keypath.Path, format string, args ...any) error {
	return fault.InPath(fault.At(at.Line, reason, format, args...), path.String())
}
