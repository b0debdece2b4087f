package sops

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// FirstClearValue returns the way to the first plain value of a Secret. It returns nil if there is none, or if n is something else.
// A Secret that is a document may also have values under a key that it should not have, such as a misspelt stringData.
// One inside another resource may be a mere reference with keys of its own, or a template.
func FirstClearValue(n *yaml.Node, isDocument bool) keypath.Trail {
	if tree.Text(tree.Get(n, yaml.KindField)) != "Secret" || !IsSecret(krm.HeaderOf(n).ID) {
		return nil
	}
	for field, values := range keypath.Hops(n) {
		isStray := isDocument && !strings.HasPrefix(field.Key, "$") && !slices.Contains([]string{"apiVersion", "kind", "metadata", "type", "immutable", BlockKey}, field.Key)
		if !IsPayload(field.Key) && !isStray {
			continue
		}
		if isPlain(values) && isDocument {
			return keypath.Trail{field}
		}
		for entry, value := range keypath.Hops(values) {
			isTemplate := strings.HasPrefix(tree.Text(value), "${") || strings.HasPrefix(tree.Text(value), "{{")
			if isPlain(value) && (isDocument || !isTemplate) || isStray && holdsPlain(value) {
				return keypath.Trail{field, entry}
			}
		}
	}
	return nil
}

func isPlain(n *yaml.Node) bool { return spelling(n) != "" && !tree.LooksEncrypted(spelling(n)) }

// holdsPlain looks at every depth, since the rule of a .sops.yaml can encrypt more than data and stringData.
func holdsPlain(n *yaml.Node) bool {
	for _, child := range keypath.Hops(n) {
		if isPlain(child) || holdsPlain(child) {
			return true
		}
	}
	return false
}
