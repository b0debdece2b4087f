package document

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

// warnOfMistakes points out changes that are allowed, and that Kubernetes or Flux will refuse.
func (c *Cursor) warnOfMistakes() {
	if isEncrypted(c.original) && isEncrypted(c.root) {
		c.Warn("it is encrypted with SOPS; what was written is plain text, and the MAC no longer matches, so encrypt it again")
	}
	if before := idOf(c.original); before.APIVersion != "" && c.APIVersion == "" || before.Kind != "" && c.Kind == "" {
		c.Warn("it has lost its apiVersion or kind")
	}
	for _, field := range []string{yaml.LabelsField, yaml.AnnotationsField} {
		before, after := tree.Get(c.original, yaml.MetadataField, field), tree.Get(c.root, yaml.MetadataField, field)
		if before == after {
			continue
		}
		if key, kind := newNonString(before, after); key != "" {
			c.Warn(fmt.Sprintf("metadata.%s.%s is %s, where Kubernetes needs a string; quote the value, or a key that has dots", field, key, kind))
		}
	}
}

func newNonString(before, after *yaml.Node) (key string, kind tree.Type) {
	var old map[string]*yaml.Node
	for key, value := range tree.Fields(after) {
		kind := tree.TypeOf(value)
		if kind == tree.StringType || kind == tree.NullType {
			continue
		}
		if old == nil {
			old = tree.Index(before)
		}
		if tree.TypeOf(old[key]) != kind {
			return key, kind
		}
	}
	return "", tree.StringType
}
