package pipeline

import (
	"cmp"

	"google.golang.org/protobuf/reflect/protoreflect"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// KeepTyped gives each Value in a message, which was decoded from the JSON of a node, what that JSON has lost of the node.
func (c *Call) KeepTyped(m protoreflect.Message, node *yaml.Node, text *source.Reader) (err error) {
	if value, isValue := m.Interface().(*krmdv1.Value); isValue {
		value.Yaml, err = text.TypedText(c.Budget, node)
		return err
	}
	for field, value := range m.Range {
		if given := cmp.Or(tree.Get(node, field.JSONName()), tree.Get(node, field.TextName())); given != nil {
			err = cmp.Or(err, c.KeepTypedInField(field, value, given, text))
		}
	}
	return err
}

// KeepTypedInField is KeepTyped for the value of one field.
func (c *Call) KeepTypedInField(field protoreflect.FieldDescriptor, value protoreflect.Value, node *yaml.Node, text *source.Reader) error {
	switch {
	case field.Message() == nil || field.IsMap():
		return nil
	case !field.IsList():
		return c.KeepTyped(value.Message(), node, text)
	}
	for i, element := range tree.Elements(node) {
		if err := c.KeepTyped(value.List().Get(i).Message(), element, text); err != nil {
			return err
		}
	}
	return nil
}
