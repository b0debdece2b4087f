package admission

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// uncheckedKeys leaves repeated keys for the service to refuse. To look for them here would take memory for every key.
func uncheckedKeys() json.Options { return jsontext.AllowDuplicateNames(true) }

func decode[T any](text []byte, into *T) error { return json.Unmarshal(text, into, uncheckedKeys()) }

// reader goes through the members of an object or the elements of an array. It copies no value.
type reader struct {
	text    jsontext.Value
	decoder *jsontext.Decoder
}

func newReader(collection jsontext.Value) (reader, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(collection), uncheckedKeys())
	_, err := decoder.ReadToken()
	return reader{text: collection, decoder: decoder}, err
}

func (r reader) more() bool {
	next := r.decoder.PeekKind()
	return next != '}' && next != ']'
}

// offset returns where the last value that was read ends.
func (r reader) offset() int { return int(r.decoder.InputOffset()) }

func (r reader) value() (jsontext.Value, error) {
	value, err := r.decoder.ReadValue()
	return r.text[r.offset()-len(value) : r.offset()], err
}

func (r reader) member() (string, jsontext.Value, error) {
	token, err := r.decoder.ReadToken()
	if err != nil {
		return "", nil, err
	}
	key := token.String()
	value, err := r.value()
	return key, value, err
}

// editMember returns a copy of an object in which edit has made the value of a key. edit gets nil if the key is missing.
func editMember(object jsontext.Value, key string, edit func(jsontext.Value) (jsontext.Value, error)) (jsontext.Value, error) {
	members, err := newReader(object)
	if err != nil {
		return nil, err
	}
	separator := ""
	for members.more() {
		name, old, err := members.member()
		if err != nil {
			return nil, err
		}
		if name == key {
			value, err := edit(old)
			return slices.Concat(object[:members.offset()-len(old)], value, object[members.offset():]), err
		}
		separator = ","
	}
	value, err := edit(nil)
	return slices.Concat(object[:members.offset()], []byte(separator+`"`+key+`":`), value, object[members.offset():]), err
}
