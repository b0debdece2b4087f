package gateway

import (
	"bytes"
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

const rawAdvice = "to send resources as the body, add the header Content-Type: application/yaml (and with curl, use --data-binary)"

func invalid(format string, args ...any) error {
	return apierror.Newf(apierror.InvalidRequest, format, args...)
}

func isYAML(contentType string) bool {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return slices.Contains([]string{"application/yaml", "application/x-yaml", "text/yaml"}, strings.ToLower(strings.TrimSpace(mediaType)))
}

func (x *exchange) decode(into proto.Message) error {
	query, err := url.ParseQuery(x.request.URL.RawQuery)
	if err != nil {
		return invalid("the query is not URL-encoded properly; with curl, use --url-query")
	}
	names := slices.Sorted(maps.Keys(query))
	x.raw = isYAML(x.request.Header.Get("Content-Type"))
	if !x.raw {
		if len(names) > 0 {
			return invalid("the query parameter %q is not for a JSON request, which has all its fields in the body; %s", names[0], rawAdvice)
		}
		return x.decodeJSON(x.body, into)
	}
	if err := x.setBody(into); err != nil {
		return err
	}
	for _, name := range names {
		// A message within itself could otherwise take far more stack than the query has bytes.
		const mostDots = 64
		if strings.Count(name, ".") > mostDots {
			return apierror.Newf(apierror.LimitExceeded, "the name of a query parameter has more than %d dots (a fixed limit)", mostDots)
		}
		if err := x.setParameter(into.ProtoReflect(), name, query[name]); err != nil {
			if refusal, ok := errors.AsType[*apierror.Error](err); ok && refusal.Reason != apierror.LimitExceeded && refusal.Reason != apierror.Overloaded {
				return invalid("the query parameter %q is invalid: %s", name, refusal.Message)
			}
			return err
		}
	}
	return nil
}

func (x *exchange) decodeJSON(body []byte, into proto.Message) error {
	// Only a UTF-16 byte order mark starts with such a byte.
	if len(body) > 0 && body[0] >= 0xFE {
		text, _, err := service.DecodeText("", body)
		if err != nil {
			return err
		}
		body = []byte(text)
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	if jsontext.Value(body).Kind() != '{' {
		return invalid("the body is not a JSON object; %s", rawAdvice)
	}
	list := decodeInPlace(body, into)
	if list == nil {
		return unmarshal(body, into)
	}
	if list.GetJson() != "" {
		x.unchecked, x.decoded = body, into
	}
	return nil
}

// faultInList is for a call that has failed. If its list is not valid JSON, the
// request was not either, and that is what the caller is told. Otherwise it returns nil.
func (x *exchange) faultInList() error {
	if x.unchecked == nil || jsontext.Value(x.unchecked).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	proto.Reset(x.decoded)
	return unmarshal(x.unchecked, x.decoded)
}

func unmarshal(body []byte, into proto.Message) error {
	err := restjson.Unmarshal(body, into)
	if err != nil && isResource(body) {
		return invalid(`the body has an unknown field "apiVersion": put the resources under resourceList, or, %s`, rawAdvice)
	}
	return err
}

// isResource reports whether a body is a Kubernetes object, where a request was expected.
func isResource(body []byte) bool {
	var object struct {
		APIVersion string `json:"apiVersion"`
	}
	return json.Unmarshal(body, &object) == nil && object.APIVersion != ""
}

func (x *exchange) setBody(into proto.Message) (err error) {
	text := &krmdv1.Document_Yaml{}
	if utf8.Valid(x.body) {
		text.Yaml = call.AsText(x.body)
	} else if text.Yaml, x.encoding, err = service.DecodeText("", x.body); err != nil {
		return err
	}
	holder := into
	if parse, ok := into.(*krmdv1.ParseOperationRequest); ok {
		stored := &krmdv1.StoredOperations{}
		parse.Source, holder = &krmdv1.ParseOperationRequest_Resources{Resources: stored}, stored
	}
	field := call.ListField(holder)
	if field == nil {
		return invalid("this route takes a JSON request only")
	}
	holder.ProtoReflect().Set(field, protoreflect.ValueOfMessage((&krmdv1.Document{Text: text}).ProtoReflect()))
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
	default:
		if value, err = x.parameterJSON(field, values); err != nil {
			return err
		}
	}
	object, err := json.Marshal(map[string]jsontext.Value{head: value}, jsontext.AllowDuplicateNames(true))
	if err != nil {
		return invalid("it is not UTF-8")
	}
	return restjson.Unmarshal(object, m.Interface())
}

// mayRepeat reports whether a field may take several values: a list of scalars does, and a dotted name may lead to one.
func mayRepeat(field protoreflect.FieldDescriptor, dotted bool) bool {
	if dotted {
		return !field.IsMap()
	}
	return field.IsList() && field.Message() == nil
}

func isText(message protoreflect.MessageDescriptor) bool {
	return message.Name() == "Document" || message.Name() == "Value"
}

func (x *exchange) parameterJSON(field protoreflect.FieldDescriptor, values []string) (jsontext.Value, error) {
	var value jsontext.Value
	var err error
	switch {
	case field.Kind() == protoreflect.StringKind && field.IsList():
		value, err = json.Marshal(strings.Split(strings.Join(values, ","), ","))
	case field.Kind() == protoreflect.StringKind:
		value, err = json.Marshal(values[0])
	case field.Kind() == protoreflect.BoolKind && values[0] == "":
		value = jsontext.Value("true")
	default:
		text, err := x.service.ToJSON(x.ctx, values[0])
		return jsontext.Value(text), err
	}
	if err != nil {
		return nil, invalid("it is not UTF-8")
	}
	return value, nil
}
