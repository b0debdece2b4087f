package gateway

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/server/internal/call"
	"github.com/krmd/krmd/service"
)

func isYAML(contentType string) bool {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return slices.Contains([]string{"application/yaml", "application/x-yaml", "text/yaml"}, strings.ToLower(strings.TrimSpace(mediaType)))
}

// decodeRaw decodes a request whose body is the resourceList, and whose other fields are in the query.
func (x *exchange) decodeRaw(query url.Values, into proto.Message) error {
	if err := x.setBody(into); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		// Each dot is a level of recursion, and selector.not.not can go on without end.
		const mostDots = 64
		if strings.Count(name, ".") > mostDots {
			return apierror.Newf(apierror.LimitExceeded, "the name of a query parameter has more than %d dots (a fixed limit)", mostDots)
		}
		if err := x.setParameter(into.ProtoReflect(), name, query[name]); err != nil {
			return inParameter(name, err)
		}
	}
	return nil
}

// inParameter puts an error down to a query parameter, unless it is about the server's limits.
func inParameter(name string, err error) error {
	refusal, refused := errors.AsType[*apierror.Error](err)
	if !refused || refusal.Reason == apierror.LimitExceeded || refusal.Reason == apierror.Overloaded {
		return err
	}
	return invalid("the query parameter %q is invalid: %s", name, refusal.Message)
}

// bodyText returns the body as UTF-8, and notes its encoding for the answer.
func (x *exchange) bodyText() (text string, err error) {
	if utf8.Valid(x.body) {
		// DecodeText would make a copy.
		return call.AsText(x.body), nil
	}
	if err := x.reserveCopies(); err != nil {
		return "", err
	}
	text, x.encoding, err = service.DecodeText("", x.body)
	return text, err
}

func (x *exchange) setBody(into proto.Message) error {
	text, err := x.bodyText()
	if err != nil {
		return err
	}
	holder := into
	if parse, ok := into.(*krmdv1.ParseOperationRequest); ok {
		stored := &krmdv1.StoredOperations{}
		parse.Source = &krmdv1.ParseOperationRequest_Resources{Resources: stored}
		holder = stored
	}
	field := call.ListField(holder)
	if field == nil {
		return invalid("this route takes a JSON request only")
	}
	list := &krmdv1.Document{Text: &krmdv1.Document_Yaml{Yaml: text}}
	holder.ProtoReflect().Set(field, protoreflect.ValueOfMessage(list.ProtoReflect()))
	return nil
}

// setParameter follows a dotted name to its field, and sets that as a JSON request would.
func (x *exchange) setParameter(m protoreflect.Message, name string, values []string) error {
	head, rest, dotted := strings.Cut(name, ".")
	field := cmp.Or(m.Descriptor().Fields().ByJSONName(head), m.Descriptor().Fields().ByTextName(head))
	var value jsontext.Value
	var err error
	switch {
	case field == nil:
		// Any value will do: restjson refuses the name, and says which fields there are.
		value = jsontext.Value("0")
	case len(values) > 1 && !mayRepeat(field, dotted):
		return invalid("it is given more than once")
	case dotted && field.IsMap():
		m.Mutable(field).Map().Set(protoreflect.ValueOfString(rest).MapKey(), protoreflect.ValueOfString(values[0]))
		return nil
	case dotted && (field.IsList() || field.Message() == nil || isText(field.Message())):
		return invalid("%s has no fields to set one by one", head)
	case dotted:
		if group := field.ContainingOneof(); group != nil && m.WhichOneof(group) != nil && !m.Has(field) {
			return invalid("%s is given too; give only one", m.WhichOneof(group).JSONName())
		}
		return x.setParameter(m.Mutable(field).Message(), rest, values)
	case field.Kind() != protoreflect.StringKind && (field.Kind() != protoreflect.BoolKind || values[0] != ""):
		return x.service.ReadYAMLField(x.ctx, values[0], m, field)
	default:
		value, err = parameterJSON(field, values)
		if err != nil {
			return err
		}
	}
	object, err := json.Marshal(map[string]jsontext.Value{head: value}, jsontext.AllowDuplicateNames(true))
	if err != nil {
		return invalid("it is not UTF-8")
	}
	return restjson.UnmarshalTyped(object, m.Interface())
}

// mayRepeat reports whether a field may take several values: a list of scalars does, and a dotted name may lead to one.
func mayRepeat(field protoreflect.FieldDescriptor, dotted bool) bool {
	if dotted {
		return !field.IsMap()
	}
	return field.IsList() && field.Message() == nil
}

// isText reports whether a message stands for a piece of text in REST, and so has no fields there.
func isText(message protoreflect.MessageDescriptor) bool {
	return message.Name() == "Document" || message.Name() == "Value"
}

// parameterJSON returns what a JSON request would have for a field that takes strings as they are, or for a flag without a value.
func parameterJSON(field protoreflect.FieldDescriptor, values []string) (value jsontext.Value, err error) {
	switch {
	case field.Kind() == protoreflect.BoolKind:
		return jsontext.Value("true"), nil
	case field.IsList():
		value, err = json.Marshal(strings.Split(strings.Join(values, ","), ","))
	default:
		value, err = json.Marshal(values[0])
	}
	if err != nil {
		return nil, invalid("it is not UTF-8")
	}
	return value, nil
}
