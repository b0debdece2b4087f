package rpc

import (
	"cmp"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/server/internal/call"
)

// This file is for memory, not for time: the library would add only a twentieth to a call's instructions in each direction.
// But its decoding adds up to one copy of the request to the peak, and its encoding a whole one.

// These are the numbers of a Document's fields.
const yamlField, jsonField = 1, 2

// takeList sets the resourceList without a copy, if it is the first field and most of the request. It returns the
// fields that are left to decode. FuzzCodec holds this and marshal to the library.
func takeList(data []byte, into proto.Message) (rest []byte) {
	field := call.ListField(into)
	number, document, rest := cutField(data)
	format, text, more := cutField(document)
	isList := field != nil && number == field.Number() && (format == yamlField || format == jsonField) && len(more) == 0
	if !isList || 2*len(text) < len(data) || !utf8.Valid(text) {
		return data
	}
	list := &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: call.AsText(text)}}
	if format == jsonField {
		list.Text = &krmdv1.Document_Json{Json: call.AsText(text)}
	}
	into.ProtoReflect().Set(field, protoreflect.ValueOfMessage(list.ProtoReflect()))
	return rest
}

// unmarshalRest decodes what takeList has left.
func unmarshalRest(rest []byte, into proto.Message) error {
	return proto.UnmarshalOptions{Merge: true}.Unmarshal(rest, into)
}

// cutField splits off the first field of a message. The number is 0 unless that is a string or a message.
func cutField(data []byte) (number protowire.Number, value, rest []byte) {
	number, kind, tagLength := protowire.ConsumeTag(data)
	if tagLength < 0 || kind != protowire.BytesType {
		return 0, nil, nil
	}
	value, length := protowire.ConsumeBytes(data[tagLength:])
	if length < 0 {
		return 0, nil, nil
	}
	return number, value, data[tagLength+length:]
}

// marshal is proto.Marshal, but returns the text of a large resourceList by itself, to
// be sent after the bytes. It then takes the list out of the response.
func marshal(response proto.Message) (head []byte, text string, err error) {
	var list *krmdv1.Document
	if holder, ok := response.(interface{ GetResourceList() *krmdv1.Document }); ok {
		list = holder.GetResourceList()
	}
	text = cmp.Or(list.GetYaml(), list.GetJson())
	if len(text) < worthTracking || !utf8.ValidString(text) {
		head, err = proto.Marshal(response)
		return head, "", err
	}
	var format protowire.Number = yamlField
	if list.GetJson() != "" {
		format = jsonField
	}
	field := call.ListField(response)
	response.ProtoReflect().Clear(field)
	head, err = proto.Marshal(response)
	head = appendFieldStart(head, field.Number(), protowire.SizeTag(format)+protowire.SizeBytes(len(text)))
	return appendFieldStart(head, format, len(text)), text, err
}

// appendFieldStart appends what comes before a string or a message of the given length.
func appendFieldStart(out []byte, number protowire.Number, length int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(out, number, protowire.BytesType), uint64(length)) //nolint:gosec // A length is not negative.
}
