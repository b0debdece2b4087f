package call

import (
	"unsafe"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// The resourceList is nearly all of most requests and answers, so the transports do not copy it. In a request
// it stays in the body, which no other call ever uses. In an answer it is sent from the string that the service gave.

// ListField returns the field resource_list of a request or a response, or nil if there is none.
func ListField(m proto.Message) protoreflect.FieldDescriptor {
	return m.ProtoReflect().Descriptor().Fields().ByName("resource_list")
}

// AsText returns bytes as a string without a copy. Nothing may change them afterwards.
func AsText(data []byte) string {
	return unsafe.String(unsafe.SliceData(data), len(data)) //nolint:gosec // The caller gives up the bytes.
}

// AsBytes returns a string as bytes without a copy. They may only be read.
func AsBytes(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text)) //nolint:gosec // The caller only reads them.
}

// HeldBy returns the memory that a resulting list keeps in use. It may be a part of the request, which then stays whole.
func HeldBy(list string, received int) int { return max(len(list), received) }
