package sops

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// block is what the guard needs of the mapping under the key sops. It is zero for a resource that has none.
type block struct {
	exists                     bool
	mac, lastModified, version string
	macOnlyEncrypted           bool
	rule                       rule
	// dataKeys holds the data key as each recipient can read it.
	dataKeys map[string]bool
}

func blockOf(root *yaml.Node) block {
	n := tree.Get(root, blockKey)
	if !tree.IsMap(n) {
		return block{}
	}
	fields := tree.Index(n)
	b := block{
		exists: true, rule: ruleOf(fields), dataKeys: map[string]bool{},
		mac: spelling(fields["mac"]), lastModified: spelling(fields["lastmodified"]), version: spelling(fields["version"]),
	}
	b.macOnlyEncrypted = tree.IsTrue(fields["mac_only_encrypted"])
	b.addDataKeys(n)
	return b
}

// addDataKeys looks at any depth, since each kind of key has its own list, and key_groups has lists of those.
func (b *block) addDataKeys(n *yaml.Node) {
	for key, value := range tree.Fields(n) {
		if key == "enc" && spelling(value) != "" {
			b.dataKeys[spelling(value)] = true
		}
		b.addDataKeys(value)
	}
	for _, element := range tree.Elements(n) {
		b.addDataKeys(element)
	}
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
	case len(b.dataKeys) == 0:
		return ""
	}
	for key := range now.dataKeys {
		if b.dataKeys[key] {
			return ""
		}
	}
	return "it has none of its recipients left"
}

// spelling returns the text of a scalar, and "" for null and anything else.
func spelling(n *yaml.Node) string {
	if tree.IsUnset(n) || !tree.IsScalar(n) {
		return ""
	}
	return tree.Spelling(n)
}
