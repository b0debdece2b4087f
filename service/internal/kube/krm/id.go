// Package krm knows the Kubernetes Resource Model on bare trees: what makes a
// resource, how it is identified, and which annotations belong to kpt and kustomize.
package krm

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/tree"
)

// ID identifies a resource. A field that is missing or not a string is empty.
type ID struct{ APIVersion, Kind, Name, Namespace string }

// Group returns the API group, which is empty for the core group.
func (id ID) Group() string {
	group, _, found := strings.Cut(id.APIVersion, "/")
	if !found {
		return ""
	}
	return group
}

// Key returns a text that is the same for two versions of one resource, and empty if it has no kind or name.
func (id ID) Key() string {
	if id.Kind == "" || id.Name == "" {
		return ""
	}
	return strings.Join([]string{id.Group(), id.Kind, id.Namespace, id.Name}, "\x00")
}

// Reference returns the identity as the API gives it.
func (id ID) Reference() *krmdv1.ResourceReference {
	return &krmdv1.ResourceReference{ApiVersion: id.APIVersion, Kind: id.Kind, Name: id.Name, Namespace: id.Namespace}
}

// NamespaceOrDefault takes a missing namespace for default, as kubectl and kustomize do.
func NamespaceOrDefault(namespace string) string { return cmp.Or(namespace, "default") }

// GroupName returns the API group as people name it, which is "core" for the empty one.
func (id ID) GroupName() string { return cmp.Or(id.Group(), "core") }

func (id ID) String() string {
	kind := id.Kind
	if kind == "" {
		kind = "resource"
	}
	switch {
	case id.Name == "":
		return "unnamed " + kind
	case id.Namespace == "":
		return kind + " " + id.Name
	}
	return kind + " " + id.Namespace + "/" + id.Name
}

// Header is what is known of a resource without its whole tree.
type Header struct {
	ID
	// Encrypted is whether it has the block that SOPS adds.
	Encrypted bool
}

// HeaderOf reads the header from a resource, or from its outline.
func HeaderOf(root *yaml.Node) Header {
	var h Header
	for key, value := range tree.Fields(root) {
		switch key {
		case yaml.APIVersionField:
			h.APIVersion = tree.Text(value)
		case yaml.KindField:
			h.Kind = tree.Text(value)
		case yaml.MetadataField:
			h.Name = tree.Text(tree.Get(value, yaml.NameField))
			h.Namespace = tree.Text(tree.Get(value, yaml.NamespaceField))
		case "sops":
			h.Encrypted = tree.IsMap(value)
		}
	}
	return h
}

// ItemType returns the apiVersion and kind that a typed list, such as a
// ConfigMapList, gives to items that have neither. For any other list it returns the zero ID.
func (id ID) ItemType() ID {
	if id.Kind == "List" || id.Kind == ListKind {
		return ID{}
	}
	return ID{APIVersion: id.APIVersion, Kind: strings.TrimSuffix(id.Kind, "List")}
}
