package restjson

import (
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// This package and the server's check of gRPC requests know only a few kinds of field. They would misread any other.
func TestTheAPIHasOnlyFieldsThatTheCodecsKnow(t *testing.T) {
	checked := 0
	var check func(messages protoreflect.MessageDescriptors)
	check = func(messages protoreflect.MessageDescriptors) {
		for i := range messages.Len() {
			message := messages.Get(i)
			for j := range message.Fields().Len() {
				checked++
				if field := message.Fields().Get(j); !isKnown(field) {
					t.Errorf("%s is of a kind that the codecs do not know", field.FullName())
				}
			}
			check(message.Messages())
		}
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("krmd.v1", func(file protoreflect.FileDescriptor) bool {
		check(file.Messages())
		return true
	})
	if checked == 0 {
		t.Fatal("no field was found")
	}
}

func isKnown(field protoreflect.FieldDescriptor) bool {
	switch field.Kind() {
	case protoreflect.StringKind:
		return true
	case protoreflect.MessageKind:
		return field.ParentFile().Package() == field.Message().ParentFile().Package() &&
			(!field.IsMap() || field.MapKey().Kind() == protoreflect.StringKind)
	case protoreflect.BoolKind, protoreflect.Int32Kind:
		// A list of these would travel packed.
		return !field.IsList()
	}
	return false
}
