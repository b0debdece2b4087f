package gateway

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/server/internal/call"
)

// decodeInPlace decodes a request that is mostly its resourceList, and leaves the list in the body. It
// does not check a list in JSON, since the service does. With restjson alone, one edit on 1,000 resources takes
// 1.3 (JSON) to 1.5 (YAML) times the instructions, and the peak holds one more copy of the request. See BenchmarkDecode.
//
// It returns nil for any other request, and for an invalid one. The message is then empty, and restjson gives the
// same result for the body as it would have before. FuzzDecodeInPlace compares the two.
func decodeInPlace(body []byte, into proto.Message) *krmdv1.Document {
	start, end := findList(body)
	isMostOfBody := 2*(end-start) > len(body)
	if !isMostOfBody {
		return nil
	}
	// The other fields go first, since documentIn changes the body. This also refuses a second resourceList.
	withoutList := slices.Concat(body[:start], []byte(`""`), body[end:])
	var list *krmdv1.Document
	if restjson.Unmarshal(withoutList, into) == nil {
		list = documentIn(body[start:end])
	}
	if list == nil {
		proto.Reset(into)
		return nil
	}
	into.ProtoReflect().Set(call.ListField(into), protoreflect.ValueOfMessage(list.ProtoReflect()))
	return list
}

// documentIn returns the document that a JSON value stands for, or nil if it is an invalid string. A string is decoded over itself.
func documentIn(value []byte) *krmdv1.Document {
	if value[0] != '"' {
		return &krmdv1.Document{Text: &krmdv1.Document_Json{Json: call.AsText(value)}}
	}
	if !utf8.Valid(value) {
		return nil
	}
	text, valid := unescape(value[1 : len(value)-1])
	if !valid {
		return nil
	}
	return &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: call.AsText(text)}}
}

// findList returns where the value of resourceList stands in a JSON object. The span is empty if it finds none.
// It does not look for a name that is spelled with escapes, which leaves such a request to restjson.
func findList(body []byte) (start, end int) {
	// What is passed over here is read again later, so look only at the start of the body.
	const furthest = 256 << 10
	d := jsontext.NewDecoder(bytes.NewBuffer(body[:min(len(body), furthest)]), jsontext.AllowDuplicateNames(true))
	_, err := d.ReadToken()
	for err == nil && d.PeekKind() == '"' {
		var name jsontext.Value
		name, err = d.ReadValue()
		if string(name) == `"resourceList"` || string(name) == `"resource_list"` {
			value := bytes.TrimLeft(body[d.InputOffset():], " \t\r\n:")
			start = len(body) - len(value)
			return start, start + valueLength(value)
		}
		if err == nil {
			err = d.SkipValue()
		}
	}
	return 0, 0
}
