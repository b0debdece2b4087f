package schema

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// pairShape is a type of Kubernetes as the pairing of lists sees it.
type pairShape struct {
	kinds    *Kinds
	of       *Type
	mergeKey string
}

// ShapeOf returns that of a resource.
func (k *Kinds) ShapeOf(id krm.ID) pair.Shape {
	// Only the definitions of a list can fail to be read, and such a kind has no merge keys anyway.
	kind, _ := k.Lookup(id.APIVersion, id.Kind)
	return pairShape{kinds: k, of: kind.Type}
}

func (s pairShape) Field(key string) pair.Shape {
	field, _ := s.of.Field(key)
	return pairShape{s.kinds, field.Type, field.MergeKey}
}

func (s pairShape) Element(element *yaml.Node) pair.Shape {
	if s.of.Element() == nil && tree.Get(element, yaml.KindField) != nil {
		return s.kinds.ShapeOf(krm.HeaderOf(element).ID)
	}
	return pairShape{kinds: s.kinds, of: s.of.Element()}
}

// Identity is the merge key or, for the items of a list of resources or of claims, their header.
func (s pairShape) Identity(element *yaml.Node) pair.Identity {
	if s.mergeKey != "" || tree.Get(element, yaml.MetadataField, yaml.NameField) == nil {
		return pair.FieldIdentity(element, s.mergeKey)
	}
	id := krm.HeaderOf(element).ID
	id.Kind = cmp.Or(id.Kind, "-")
	return pair.Identity{Value: id.Key()}
}
