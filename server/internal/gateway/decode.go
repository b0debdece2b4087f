package gateway

import (
	"bytes"
	"maps"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/proto"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service"
)

const rawAdvice = "to send resources as the body, add the header Content-Type: application/yaml (and with curl, use --data-binary)"

func invalid(format string, args ...any) error {
	return apierror.Newf(apierror.InvalidRequest, format, args...)
}

func (x *exchange) decode(into proto.Message) error {
	query, err := url.ParseQuery(x.request.URL.RawQuery)
	if err != nil {
		return invalid("the query is not URL-encoded properly; with curl, use --url-query")
	}
	x.raw = isYAML(x.request.Header.Get("Content-Type"))
	if x.raw {
		return x.decodeRaw(query, into)
	}
	if len(query) > 0 {
		first := slices.Sorted(maps.Keys(query))[0]
		return invalid("the query parameter %q is not for a JSON request, which has all its fields in the body; %s", first, rawAdvice)
	}
	return x.decodeJSON(x.body, into)
}

func (x *exchange) decodeJSON(body []byte, into proto.Message) error {
	// Only a UTF-16 byte order mark starts with such a byte.
	if len(body) > 0 && body[0] >= 0xFE {
		if err := x.reserveCopies(); err != nil {
			return err
		}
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
		if err := x.reserveCopies(); err != nil {
			return err
		}
		return unmarshal(body, into)
	}
	if list.GetJson() != "" {
		x.unchecked, x.requestType = body, into.ProtoReflect().Type()
	}
	return nil
}

// syntaxError checks the list that decodeInPlace left unchecked, once the call has failed. If that is not valid
// JSON, it returns the error that restjson would have given before the call. Otherwise it returns nil.
func (x *exchange) syntaxError() error {
	if x.unchecked == nil || jsontext.Value(x.unchecked).IsValid(jsontext.AllowDuplicateNames(true)) {
		return nil
	}
	return unmarshal(x.unchecked, x.requestType.New().Interface())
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
