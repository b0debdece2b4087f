package restjson

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// Marshal returns a message of package krmdv1 as JSON. Every field is written,
// but for unset messages and optional fields. JSON text in a Document or Value
// is copied as it is, and must be valid.
func Marshal(m proto.Message) []byte {
	size := proto.Size(m)
	return appendMessage(make([]byte, 0, size+size/8+256), m.ProtoReflect())
}

func appendMessage(out []byte, m protoreflect.Message) []byte {
	switch text := m.Interface().(type) {
	case *krmdv1.Value:
		return append(out, cmp.Or(text.GetJson(), "null")...)
	case *krmdv1.Document:
		if json := strings.TrimLeft(text.GetJson(), "\ufeff"); json != "" {
			return append(out, json...)
		}
		return appendString(out, text.GetYaml())
	}
	out = append(out, '{')
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if field.HasPresence() && !m.Has(field) {
			continue
		}
		out = appendName(out, field.JSONName())
		value := m.Get(field)
		switch {
		case field.IsMap():
			out = appendMap(out, field.MapValue(), value.Map())
		case field.IsList():
			out = appendList(out, field, value.List())
		default:
			out = appendSingle(out, field, value)
		}
	}
	return append(out, '}')
}

func appendName(out []byte, name string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	return append(appendString(out, name), ':')
}

func appendList(out []byte, field protoreflect.FieldDescriptor, list protoreflect.List) []byte {
	out = append(out, '[')
	for i := range list.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendSingle(out, field, list.Get(i))
	}
	return append(out, ']')
}

func appendMap(out []byte, value protoreflect.FieldDescriptor, entries protoreflect.Map) []byte {
	var keys []string
	for key := range entries.Range {
		keys = append(keys, key.String())
	}
	slices.Sort(keys)
	out = append(out, '{')
	for _, key := range keys {
		out = appendSingle(appendName(out, key), value, entries.Get(protoreflect.ValueOfString(key).MapKey()))
	}
	return append(out, '}')
}

func appendSingle(out []byte, field protoreflect.FieldDescriptor, value protoreflect.Value) []byte {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return appendMessage(out, value.Message())
	case protoreflect.BoolKind:
		return strconv.AppendBool(out, value.Bool())
	case protoreflect.Int32Kind:
		return strconv.AppendInt(out, value.Int(), 10)
	}
	return appendString(out, value.String())
}
