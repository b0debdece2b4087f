package openapi

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// resourceList is the field that a raw body stands for, in a request and in an answer.
	resourceList = "resource_list"
	// files is the field that holds a folder in its place.
	files = "files"
)

// rawText is text that no client may parse or encode on the way. It may be UTF-16.
func rawText() *schema { return &schema{Type: "string", Format: "binary"} }

// takesRawBody reports whether a request has a resourceList, itself or in one of its fields.
func takesRawBody(request protoreflect.MessageDescriptor) bool {
	return slices.ContainsFunc(fieldsOf(request), func(field protoreflect.FieldDescriptor) bool {
		return field.Name() == resourceList || holdsBody(field)
	})
}

// holdsBody reports whether a field is a message whose resourceList a raw body sets.
func holdsBody(field protoreflect.FieldDescriptor) bool {
	return hasOwnFields(field) && field.Message().Fields().ByName(resourceList) != nil
}

// hasOwnFields reports whether a dotted name can reach into a field.
func hasOwnFields(field protoreflect.FieldDescriptor) bool {
	return field.Message() != nil && field.Cardinality() != protoreflect.Repeated && textSchema(field.Message()) == nil
}

// isTakenByBody reports whether a raw body sets a field, or rules it out.
func isTakenByBody(field protoreflect.FieldDescriptor) bool {
	if field.Name() == resourceList || field.Name() == files {
		return true
	}
	group := field.ContainingOneof()
	return group != nil && !holdsBody(field) && slices.ContainsFunc(membersOf(group), holdsBody)
}

// query returns the parameters that set a message's fields. Each scalar has a dotted
// name, and anything else is JSON. outer holds the messages that this one is inside.
func (c *catalog) query(prefix string, message protoreflect.MessageDescriptor, outer []protoreflect.MessageDescriptor) []parameter {
	outer = append(slices.Clip(outer), message)
	var parameters []parameter
	for _, field := range fieldsOf(message) {
		if isTakenByBody(field) {
			continue
		}
		p := parameter{Name: prefix + field.JSONName(), In: "query", Description: c.comment(field)}
		switch {
		case field.Message() == nil:
			p.Schema = fieldSchema(field)
			parameters = append(parameters, p)
		case !holdsBody(field):
			p.Content = content{jsonType: {fieldSchema(field)}}
			parameters = append(parameters, p)
		}
		// A message within itself, such as a selector's not, would give names without end.
		if hasOwnFields(field) && !slices.Contains(outer, field.Message()) {
			parameters = append(parameters, c.query(p.Name+".", field.Message(), outer)...)
		}
	}
	return parameters
}

// addRawAnswer describes the answer to a raw body. One without a resourceList stays JSON.
func addRawAnswer(success *response, answer protoreflect.MessageDescriptor) {
	if answer.Fields().ByName(resourceList) == nil {
		return
	}
	success.Description += " For a raw body, it is the resulting text."
	success.Content[yamlType] = media{rawText()}
	success.Headers["Warning"] = header{
		Description: `For a raw body, one header for each of the first 20 warnings, in the form 299 - "text", in UTF-8.`,
		Schema:      text(),
	}
	if answer.Fields().ByName("diff") != nil {
		success.Description += " If the query asks for a diff, it is that instead."
		success.Content["text/x-diff"] = media{rawText()}
	}
}
