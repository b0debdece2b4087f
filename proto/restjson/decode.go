// Package restjson is the JSON form of krmd's messages, as REST and pipeline files use it.
//
// It is protojson but for two things: a Document is a string of YAML or the
// embedded JSON itself, and a Value is the plain JSON value. Both keep their
// key order and digits.
package restjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// maxEntries bounds the messages and strings in a request, each of which takes far more memory than text.
const maxEntries = 100_000

// maxDepth bounds the stack, since a message such as Selector can hold another of its kind.
const maxDepth = 64

// libraryDepth is the nesting at which jsontext gives up. It does not export that error, so the depth of the fault has to tell.
const libraryDepth = 10_000

// Unmarshal merges a JSON object into a message of package krmdv1. An unknown
// field is an error. Errors are *apierror.Error, name the field, and quote no value.
func Unmarshal(data []byte, into proto.Message) error { return unmarshal(data, into, false) }

// UnmarshalTyped is Unmarshal for what a person has typed, as in a pipeline file or a query. There a selector,
// or a field of one, that is written but left empty is an error: it is a slip or an unset variable, and would select everything.
func UnmarshalTyped(data []byte, into proto.Message) error { return unmarshal(data, into, true) }

func unmarshal(data []byte, into proto.Message, typed bool) error {
	// A repeated key in a document is the service's to report, with its line.
	d := decoder{Decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true)), typed: typed}
	err := d.message(into.ProtoReflect())
	if err == nil {
		_, err = d.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		return apierror.Newf(apierror.InvalidRequest, "more text follows the request's JSON object")
	}
	if refusal, ok := errors.AsType[*apierror.Error](err); ok {
		return refusal
	}
	return explain(data, err)
}

// explain words an error of jsontext, whose own message may quote a value.
func explain(data []byte, err error) error {
	offset, problem := len(data), "ends too early"
	syntactic, isSyntactic := errors.AsType[*jsontext.SyntacticError](err)
	if isSyntactic && strings.Count(string(syntactic.JSONPointer), "/") >= libraryDepth {
		return apierror.Newf(apierror.LimitExceeded, "the nesting is too deep (the limit max-depth)")
	}
	if isSyntactic && !errors.Is(err, io.ErrUnexpectedEOF) {
		offset, problem = min(int(syntactic.ByteOffset), len(data)), "has bad syntax or encoding"
	}
	line := 1 + bytes.Count(data[:offset], []byte("\n"))
	column := offset - bytes.LastIndexByte(data[:offset], '\n')
	return apierror.Newf(apierror.InvalidRequest, "the request's JSON %s at line %d, column %d", problem, line, column)
}

type decoder struct {
	*jsontext.Decoder
	path    []string
	entries int
	typed   bool
}

func (d *decoder) errorf(format string, args ...any) error {
	path := strings.TrimPrefix(strings.Join(d.path, ""), ".")
	subject := path
	if path == "" {
		subject = "the object"
	}
	return apierror.Newf(apierror.InvalidRequest, "%s %s", subject, fmt.Sprintf(format, args...))
}

// expect reads a token of the given kind, where 't' stands for either boolean. It counts the token as an entry.
func (d *decoder) expect(kind jsontext.Kind, what string) (jsontext.Token, error) {
	d.entries++
	if d.entries > maxEntries {
		return jsontext.Token{}, apierror.Newf(apierror.LimitExceeded, "the request has more than %d fields (a fixed limit)", maxEntries)
	}
	token, err := d.ReadToken()
	fits := token.Kind() == kind || kind == 't' && token.Kind() == 'f'
	if err == nil && !fits {
		err = d.errorf("must be %s", what)
	}
	return token, err
}

// members calls read for each member of an object, with the decoder at its value.
func (d *decoder) members(read func(name string) error) error {
	if _, err := d.expect('{', "an object"); err != nil {
		return err
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err == nil {
			err = read(name.String())
		}
		if err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// within calls read with one more step in the path that errors name.
func (d *decoder) within(step string, read func() error) error {
	if len(d.path) == maxDepth {
		return apierror.Newf(apierror.LimitExceeded, "the request's fields nest more than %d deep (a fixed limit)", maxDepth)
	}
	d.path = append(d.path, step)
	err := read()
	d.path = d.path[:len(d.path)-1]
	return err
}

func (d *decoder) message(m protoreflect.Message) error {
	switch text := m.Interface().(type) {
	case *krmdv1.Value:
		raw, err := d.ReadValue()
		text.Json = string(raw)
		return err
	case *krmdv1.Document:
		return d.document(text)
	}
	fields := m.Descriptor().Fields()
	seen := make([]bool, fields.Len())
	return d.members(func(name string) error {
		field := fields.ByJSONName(name)
		if field == nil {
			field = fields.ByTextName(name)
		}
		switch {
		case field == nil:
			return d.errorf("has an unknown field %q; it takes %s", name, fieldNames(fields))
		case seen[field.Index()] || m.Has(field):
			return d.errorf("has the field %q twice", name)
		case d.PeekKind() == 'n' && d.typed && (isSelector(m.Descriptor()) || isSelector(field.Message())):
			return d.within("."+name, d.emptySelector)
		case d.PeekKind() == 'n' && !isValue(field.Message()):
			return d.SkipValue()
		}
		if group := field.ContainingOneof(); group != nil && m.WhichOneof(group) != nil {
			return d.errorf("has both %s and %s; give only one", m.WhichOneof(group).JSONName(), field.JSONName())
		}
		seen[field.Index()] = true
		return d.within("."+name, func() error {
			err := d.field(m, field)
			if err == nil && d.typed && isSelector(m.Descriptor()) && isBlank(m, field) {
				return d.emptySelector()
			}
			return err
		})
	})
}

func (d *decoder) emptySelector() error {
	return d.errorf("is empty, and so would select everything; give it a value, or leave it out")
}

func isSelector(message protoreflect.MessageDescriptor) bool {
	return message != nil && message.FullName() == "krmd.v1.Selector"
}

func isBlank(m protoreflect.Message, field protoreflect.FieldDescriptor) bool {
	text, isText := m.Get(field).Interface().(string)
	return !m.Has(field) || isText && strings.TrimSpace(text) == ""
}

func isValue(message protoreflect.MessageDescriptor) bool {
	return message != nil && message.FullName() == "krmd.v1.Value"
}

func fieldNames(fields protoreflect.FieldDescriptors) string {
	names := make([]string, fields.Len())
	for i := range names {
		names[i] = fields.Get(i).JSONName()
	}
	return strings.Join(names, ", ")
}

func (d *decoder) document(into *krmdv1.Document) error {
	raw, err := d.ReadValue()
	if err != nil {
		return err
	}
	switch raw.Kind() {
	case '{', '[':
		into.Text = &krmdv1.Document_Json{Json: string(raw)}
		return nil
	case '"':
		text, err := jsontext.AppendUnquote(make([]byte, 0, len(raw)), raw)
		into.Text = &krmdv1.Document_Yaml{Yaml: string(text)}
		return err
	}
	return d.errorf("must be a string of YAML, or a JSON object or array")
}

func (d *decoder) field(m protoreflect.Message, field protoreflect.FieldDescriptor) error {
	switch {
	case field.IsMap():
		entries := m.Mutable(field).Map()
		return d.members(func(name string) error {
			key := protoreflect.ValueOfString(name).MapKey()
			if entries.Has(key) {
				return d.errorf("has the key %q twice", name)
			}
			return d.within("."+name, func() error {
				value, err := d.single(field.MapValue(), entries.NewValue())
				if err == nil {
					entries.Set(key, value)
				}
				return err
			})
		})
	case field.IsList():
		return d.list(field, m.Mutable(field).List())
	}
	value, err := d.single(field, m.NewField(field))
	if err == nil {
		m.Set(field, value)
	}
	return err
}

func (d *decoder) list(field protoreflect.FieldDescriptor, list protoreflect.List) error {
	_, err := d.expect('[', "a list")
	for err == nil && d.PeekKind() != ']' {
		err = d.within("["+strconv.Itoa(list.Len())+"]", func() error {
			value, err := d.single(field, list.NewElement())
			if err == nil {
				list.Append(value)
			}
			return err
		})
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

// single reads one value of a field's kind. A message is read into empty.
func (d *decoder) single(field protoreflect.FieldDescriptor, empty protoreflect.Value) (protoreflect.Value, error) {
	switch field.Kind() {
	case protoreflect.MessageKind:
		return empty, d.message(empty.Message())
	case protoreflect.BoolKind:
		token, err := d.expect('t', "true or false")
		return protoreflect.ValueOfBool(token.Kind() == 't'), err
	case protoreflect.Int32Kind:
		// Like protojson, it takes the digits in quotes too.
		raw, err := d.ReadValue()
		n, parseErr := strconv.ParseInt(strings.Trim(string(raw), `"`), 10, 32)
		if err == nil && parseErr != nil {
			err = d.errorf("must be a whole number")
		}
		return protoreflect.ValueOfInt32(int32(n)), err
	}
	token, err := d.expect('"', "a string; put it in quotes")
	if err != nil {
		return empty, err
	}
	return protoreflect.ValueOfString(token.String()), nil
}
