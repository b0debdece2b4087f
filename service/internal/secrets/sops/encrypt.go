package sops

import (
	"slices"
	"strconv"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

const (
	// BlockKey is the top-level key under which sops keeps what it needs to decrypt.
	BlockKey = "sops"
	// macOnlyKey is the setting by which the MAC leaves out the values in the clear.
	macOnlyKey = "mac_only_encrypted"
	// payloadRegex matches the keys for which IsPayload is true.
	payloadRegex = "^(data|stringData)$"
	// formatVersion is the first version of sops that knows mac_only_encrypted.
	formatVersion = "3.9.0"
)

// IsPayload reports whether a key of a Secret is one of those that hold its values.
func IsPayload(key string) bool { return key == "data" || key == "stringData" }

// IsSecret reports whether a resource is Kubernetes' own Secret.
func IsSecret(id krm.ID) bool { return id.Kind == "Secret" && id.Group() == "" }

// Encryption is that of one Secret, under a new data key.
type Encryption struct {
	ring    *Keyring
	policy  Policy
	key     *Key
	wrapped *yaml.Node
}

// NewEncryption makes a data key. The Keyring can open what is encrypted with it.
func (r *Keyring) NewEncryption(env *edit.Env, policy Policy) (*Encryption, error) {
	key, wrapped, err := policy.Recipients.newKey(env)
	if err != nil {
		return nil, err
	}
	r.remember(tree.Map(tree.F("age", wrapped)), key)
	return &Encryption{r, policy, key, wrapped}, nil
}

// Encrypt returns a Secret with its values encrypted, and with the sops block. A tree has no comments: for those see EncryptComments.
func (e *Encryption) Encrypt(env *edit.Env, layout *syntax.Layout, root *yaml.Node) (*yaml.Node, error) {
	root, err := prepared(env, root)
	if err != nil {
		return nil, err
	}
	root = tree.Put(root, BlockKey, e.policy.newBlock(e.wrapped))
	d := e.ring.newDocument(root, e.key)
	hashed, err := d.Hash(layout, root)
	if err != nil {
		return nil, err
	}
	seal, err := d.Seal(env, []Hashed{hashed})
	if err != nil {
		return nil, err
	}
	root, err = seal.Values(env, d, layout, root)
	if trail := FirstClearValue(root, true); trail != nil && IsPayload(trail[0].Key) {
		env.Report(fault.Findingf(fault.NotEncrypted, "%s stays in the clear, since %s in .sops.yaml leaves it out", trail, e.policy.rule.name()).At(trail.String(), trail.Line()))
	}
	return root, err
}

// prepared checks a Secret, and returns it as it is to be encrypted.
func prepared(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
	if err := CheckAnchors(root); err != nil {
		return nil, err
	}
	if block := tree.Get(root, BlockKey); block != nil {
		return nil, refusal(apierror.Encrypted, block, keypath.Keys(BlockKey), "the key is there already, and encryption needs it")
	}
	result, err := withoutCopies(env, root)
	if err != nil {
		return nil, err
	}
	// The MAC takes the values in the order of the text, which therefore has to be the one that kustomize gives them.
	result = withDataFirst(result)
	for key, value := range tree.Fields(result) {
		if !IsPayload(key) {
			if err := checkStaysPlain(key, value); err != nil {
				return nil, err
			}
			continue
		}
		sorted, err := sortedValues(key, value)
		if err != nil {
			return nil, err
		}
		result = tree.Put(result, key, sorted)
	}
	return result, nil
}

// WithoutBlock returns a resource without what sops needs to decrypt it.
func WithoutBlock(root *yaml.Node) *yaml.Node { return tree.Put(root, BlockKey, nil) }

// sortedValues checks the mapping under data or stringData, and sorts it.
func sortedValues(field string, values *yaml.Node) (*yaml.Node, error) {
	if tree.IsUnset(values) {
		return values, nil
	}
	if !tree.IsMap(values) {
		return nil, refusal(apierror.TypeMismatch, values, keypath.Keys(field), "it is %s; it must be a mapping", tree.TypeOf(values))
	}
	if key := tree.AnyRepeated(values); key != nil {
		return nil, refusal(apierror.InvalidDocument, key, keypath.Keys(field, key.Value), "the key appears twice")
	}
	pairs, err := sortedPairs(values)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(pairs, 2) {
		if err := checkEntry(field, pair[0], pair[1]); err != nil {
			return nil, err
		}
	}
	return tree.WithContent(values, pairs), nil
}

func withDataFirst(root *yaml.Node) *yaml.Node {
	pairs := tree.Resolve(root).Content
	positions := tree.Positions(pairs)
	data, hasData := positions["data"]
	stringData, hasStringData := positions["stringData"]
	if !hasData || !hasStringData || data < stringData {
		return root
	}
	return tree.WithContent(root, slices.Concat(pairs[:stringData], pairs[data:data+2], pairs[stringData:data], pairs[data+2:]))
}

// sortedPairs returns a mapping's entries in the order in which kustomize writes them, where key2 comes before key10.
// That order is the one of kustomize's YAML library, which shows it only by writing a map.
func sortedPairs(m *yaml.Node) ([]*yaml.Node, error) {
	text, err := yamlv2.Marshal(tree.Positions(m.Content))
	if err != nil {
		return nil, err
	}
	var written yaml.Node
	if err := yaml.Unmarshal(text, &written); err != nil {
		return nil, apierror.Newf(apierror.InvalidDocument, "its keys cannot be sorted; use only letters, digits, -, _ and . in them")
	}
	pairs := make([]*yaml.Node, 0, len(m.Content))
	for entry := range slices.Chunk(written.Content[0].Content, 2) {
		position, err := strconv.Atoi(entry[1].Value)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, m.Content[position:position+2]...)
	}
	return pairs, nil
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
// It also refuses ciphertext there, which is that of a key that is gone.
func checkStaysPlain(field string, n *yaml.Node) error {
	if isCiphertext(tree.Text(n)) {
		return refusal(apierror.Encrypted, n, keypath.Keys(field), "it holds ciphertext that the new key could not decrypt; decrypt the Secret with sops first")
	}
	for key, value := range tree.Fields(n) {
		if IsPayload(key) {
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
		if !IsPayload(key) {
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
