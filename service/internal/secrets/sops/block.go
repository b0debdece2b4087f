package sops

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// block is what the guard needs of the mapping under the key sops. It is zero for a resource that has none.
type block struct {
	exists                     bool
	mac, lastModified, version string
	macOnlyEncrypted           bool
	rule                       rule
	// groups holds the data key as each recipient can read it, by the number of the recipient's key group.
	// Of several groups, each has only a share of the key.
	groups map[string]int
	// threshold is the number of shares that make up the key.
	threshold int
}

func blockOf(root *yaml.Node) block {
	n := tree.Get(root, BlockKey)
	if !tree.IsMap(n) {
		return block{}
	}
	fields := tree.Index(n)
	b := block{
		exists: true, rule: ruleOf(fields), groups: map[string]int{},
		mac: spelling(fields["mac"]), lastModified: spelling(fields["lastmodified"]), version: spelling(fields["version"]),
	}
	b.macOnlyEncrypted = tree.IsTrue(fields[macOnlyKey])
	groups := keyGroups(n)
	for i, group := range groups {
		for _, wrapped := range wrappedKeys(group) {
			b.groups[wrapped] = i
		}
	}
	b.threshold = 1
	if len(groups) > 1 {
		given, _ := tree.Whole(fields["shamir_threshold"])
		b.threshold = cmp.Or(int(given), len(groups))
	}
	return b
}

// keyGroups returns the mappings that list a block's keys. sops reads key_groups only if the block itself lists none.
func keyGroups(n *yaml.Node) []*yaml.Node {
	if len(wrappedKeys(n)) > 0 {
		return []*yaml.Node{n}
	}
	return tree.Elements(tree.Get(n, "key_groups"))
}

// wrappedKeys returns the encrypted data keys of a group, which has a list for each kind of key.
func wrappedKeys(group *yaml.Node) []string {
	var all []string
	for _, list := range tree.Fields(group) {
		for _, entry := range tree.Elements(list) {
			if wrapped := spelling(tree.Get(entry, "enc")); wrapped != "" {
				all = append(all, wrapped)
			}
		}
	}
	return all
}

// ageRecipients returns the age public keys of a block, sorted.
func ageRecipients(block *yaml.Node) []string {
	var present Recipients
	for _, group := range keyGroups(block) {
		for _, entry := range tree.Elements(tree.Get(group, "age")) {
			present = append(present, recipient{text: strings.TrimSpace(tree.Text(tree.Get(entry, "recipient")))})
		}
	}
	return present.sorted()
}

// otherKeyKinds returns the kinds of keys that a block has beside age, such as pgp.
func otherKeyKinds(block *yaml.Node) []string {
	var kinds []string
	for _, group := range keyGroups(block) {
		for _, kind := range []string{"pgp", "kms", "gcp_kms", "hckms", "azure_kv", "hc_vault"} {
			if len(tree.Elements(tree.Get(group, kind))) > 0 && !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	return kinds
}

// lack says what now lacks to decrypt the values that b could, or returns "".
func (b block) lack(now block) string {
	switch {
	case !now.exists:
		return "it was removed"
	case b.mac != "" && now.mac == "":
		return "its mac was removed"
	case b.lastModified != "" && now.lastModified == "":
		return "its lastmodified was removed"
	case b.version != "" && now.version == "":
		return "its version was removed"
	case len(b.groups) == 0:
		return ""
	}
	// sops takes one share from each group, so shares that have come to stand in one group count once.
	shares, holders := map[int]bool{}, map[int]bool{}
	for wrapped, holder := range now.groups {
		if share, isOld := b.groups[wrapped]; isOld {
			shares[share], holders[holder] = true, true
		}
	}
	switch left := min(len(shares), len(holders)); {
	case left == 0:
		return "it has none of its recipients left"
	case left < max(b.threshold, now.threshold):
		return "it has fewer key groups left than its threshold"
	}
	return ""
}

// spelling returns the text of a scalar, and "" for null and anything else.
func spelling(n *yaml.Node) string {
	if tree.IsUnset(n) || !tree.IsScalar(n) {
		return ""
	}
	return tree.Spelling(n)
}
