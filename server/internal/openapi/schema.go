package openapi

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// schema is a Schema Object. The zero schema takes any value.
type schema struct {
	Ref         string             `json:"$ref,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        string             `json:"type,omitempty"`
	Format      string             `json:"format,omitempty"`
	Nullable    bool               `json:"nullable,omitzero"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	// Values is the schema of a map's values.
	Values  *schema        `json:"additionalProperties,omitzero"`
	Items   *schema        `json:"items,omitzero"`
	AllOf   []*schema      `json:"allOf,omitempty"`
	OneOf   []*schema      `json:"oneOf,omitempty"`
	Example jsontext.Value `json:"example,omitzero"`
}

func text() *schema { return &schema{Type: "string"} }

func reference(name protoreflect.Name) *schema {
	return &schema{Ref: "#/components/schemas/" + string(name)}
}

// comments are those of a message, and of its fields by their JSON names.
type comments struct {
	Description string `json:"description"`
	// Title is where the generator puts a comment that does not end in a full stop.
	Title  string              `json:"title"`
	Fields map[string]comments `json:"properties"`
}

// requiredMark starts the comment of a field that a request must have.
const requiredMark = "Required."

// catalog holds the messages of the API.
type catalog struct {
	comments map[protoreflect.Name]comments
	// inRequests and inAnswers hold the messages that can occur there, at any depth.
	inRequests, inAnswers messageSet
}

type messageSet map[protoreflect.MessageDescriptor]bool

func (set messageSet) add(message protoreflect.MessageDescriptor) {
	if message == nil || set[message] {
		return
	}
	set[message] = true
	for _, field := range fieldsOf(message) {
		if field.IsMap() {
			field = field.MapValue()
		}
		set.add(field.Message())
	}
}

func newCatalog(comments map[protoreflect.Name]comments, methods protoreflect.MethodDescriptors) *catalog {
	c := &catalog{comments: comments, inRequests: messageSet{}, inAnswers: messageSet{}}
	for i := range methods.Len() {
		c.inRequests.add(methods.Get(i).Input())
		c.inAnswers.add(methods.Get(i).Output())
	}
	return c
}

func (c *catalog) comment(field protoreflect.FieldDescriptor) string {
	comment := c.comments[field.ContainingMessage().Name()].Fields[field.JSONName()]
	return strings.TrimSpace(comment.Title + "\n\n" + comment.Description)
}

func (c *catalog) schemas() map[string]*schema {
	schemas := map[string]*schema{}
	for _, set := range []messageSet{c.inRequests, c.inAnswers} {
		for message := range set {
			schemas[string(message.Name())] = c.messageSchema(message)
		}
	}
	return schemas
}

func (c *catalog) messageSchema(message protoreflect.MessageDescriptor) *schema {
	if special := textSchema(message); special != nil {
		return special
	}
	object := &schema{Type: "object", Description: c.comments[message.Name()].Description, Properties: map[string]*schema{}}
	for _, field := range fieldsOf(message) {
		property := fieldSchema(field)
		if property.Ref != "" {
			// OpenAPI 3.0 ignores whatever stands beside a reference.
			property = &schema{AllOf: []*schema{property}, Nullable: field.Message().Name() == "Value"}
		}
		property.Description = c.comment(field)
		object.Properties[field.JSONName()] = property

		isInAnswersOnly := !c.inRequests[message]
		if isInAnswersOnly && isAlwaysWritten(field) || strings.HasPrefix(property.Description, requiredMark) {
			object.Required = append(object.Required, field.JSONName())
		}
	}
	for i := range message.Oneofs().Len() {
		if group := message.Oneofs().Get(i); !group.IsSynthetic() {
			requireOne(object, group)
		}
	}
	return object
}

// isAlwaysWritten reports whether every answer has a field. Only files can take the place of a resourceList.
func isAlwaysWritten(field protoreflect.FieldDescriptor) bool {
	if field.Name() == resourceList {
		return field.ContainingMessage().Fields().ByName(files) == nil
	}
	return !field.HasPresence()
}

// requireOne adds the rule for a oneof. Each one in the API must be set.
func requireOne(object *schema, group protoreflect.OneofDescriptor) {
	var choices []*schema
	var names []string
	for _, field := range membersOf(group) {
		choices = append(choices, &schema{Required: []string{field.JSONName()}})
		names = append(names, field.JSONName())
	}
	object.Description += " Give exactly one of " + strings.Join(names, ", ") + "."
	if object.OneOf == nil {
		object.OneOf = choices
		return
	}
	object.AllOf = append(object.AllOf, &schema{OneOf: choices})
}

// textSchema describes the two messages that REST carries as plain JSON, and returns nil for the others.
func textSchema(message protoreflect.MessageDescriptor) *schema {
	switch message.Name() {
	case "Document":
		forms := []*schema{text(), {Type: "object", Values: &schema{Nullable: true}}, {Type: "array", Items: &schema{Nullable: true}}}
		return &schema{Description: aboutDocument, OneOf: forms, Example: jsontext.Value(documentExample)}
	case "Value":
		return &schema{Description: aboutValue + " So an integer may need 64 bits or more, and is still a number, not a string.", Nullable: true}
	}
	return nil
}

func fieldSchema(field protoreflect.FieldDescriptor) *schema {
	switch {
	case field.IsMap():
		return &schema{Type: "object", Values: singleSchema(field.MapValue())}
	case field.IsList():
		return &schema{Type: "array", Items: singleSchema(field)}
	}
	return singleSchema(field)
}

// singleSchema knows the same kinds as restjson, whose tests keep all others out of the protos.
func singleSchema(field protoreflect.FieldDescriptor) *schema {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return reference(field.Message().Name())
	case protoreflect.BoolKind:
		return &schema{Type: "boolean"}
	case protoreflect.Int32Kind:
		return &schema{Type: "integer", Format: "int32"}
	}
	return text()
}

func fieldsOf(message protoreflect.MessageDescriptor) []protoreflect.FieldDescriptor {
	return listOf(message.Fields())
}

func membersOf(group protoreflect.OneofDescriptor) []protoreflect.FieldDescriptor {
	return listOf(group.Fields())
}

func listOf(fields protoreflect.FieldDescriptors) []protoreflect.FieldDescriptor {
	list := make([]protoreflect.FieldDescriptor, fields.Len())
	for i := range list {
		list[i] = fields.Get(i)
	}
	return list
}
