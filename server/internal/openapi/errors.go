package openapi

import (
	"net/http"
	"strings"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/server/internal/web"
)

const (
	statusName = "Status"
	detailName = "StatusDetail"
)

// failure is an answer that any route may give.
type failure struct {
	status   int
	name     string
	response response
}

func failures() []failure {
	challenge := header{Description: "The word Bearer.", Required: true, Schema: text()}
	accepted := header{Description: "The word gzip.", Required: true, Schema: text()}
	delay := header{Description: "The seconds to wait.", Required: true, Schema: &schema{Type: "integer"}}
	return []failure{
		refusal(http.StatusBadRequest, "BadRequest", "The request is wrong, or does not fit the resources."),
		refusal(http.StatusUnauthorized, "Unauthenticated", "The token or the client certificate is missing or wrong.").with("WWW-Authenticate", challenge),
		refusal(http.StatusRequestEntityTooLarge, "LimitExceeded", "The call passes a limit of size, time or cost, which the message names."),
		refusal(http.StatusUnsupportedMediaType, "UnknownEncoding", "The Content-Encoding is not gzip. Reason: INVALID_REQUEST.").with("Accept-Encoding", accepted),
		refusal(http.StatusInternalServerError, "Internal", "The server has a fault. Its log has the details under the request id."),
		refusal(http.StatusServiceUnavailable, "Overloaded", "The server has no memory to spare. Retry the call.").with("Retry-After", delay),
		refusal(http.StatusGatewayTimeout, "DeadlineExceeded", "The deadline that the caller set with Grpc-Timeout has passed."),
		{status: http.StatusRequestHeaderFieldsTooLarge, name: "HeadersTooLarge", response: response{
			Description: "The headers and the query have more than 128 KiB. Send a JSON request instead.",
			Content:     content{"text/plain": {text()}},
		}},
	}
}

// refusal describes an answer that holds a Status, and lists the reasons that go with it.
func refusal(status int, name, description string) failure {
	var reasons []string
	for _, reason := range apierror.Reasons() {
		example := apierror.Error{Reason: reason}
		if web.StatusCode(example.GRPCStatus().Code()) == status {
			reasons = append(reasons, string(reason))
		}
	}
	if len(reasons) > 0 {
		description += " Reason: " + strings.Join(reasons, ", ") + "."
	}
	return failure{status: status, name: name, response: response{
		Description: description,
		Headers:     map[string]header{requestID: requestIDHeader()},
		Content:     content{jsonType: {reference(statusName)}},
	}}
}

func (f failure) with(name string, h header) failure {
	f.response.Headers[name] = h
	return f
}

func statusSchema() *schema {
	return &schema{
		Description: "An error, as a google.rpc.Status.",
		Type:        "object",
		Required:    []string{"code", "message"},
		Properties: map[string]*schema{
			"code":    {Type: "integer", Format: "int32", Description: "The gRPC code."},
			"message": {Type: "string", Description: "The error in words for people, which may change. It holds no value from a document."},
			"details": {Type: "array", Items: reference(detailName), Description: "An ErrorInfo, and after OVERLOADED a RetryInfo."},
		},
	}
}

// detailSchema has no enum of reasons, since a client made from one would refuse those of a later release.
func detailSchema() *schema {
	return &schema{
		Description: "A google.rpc.ErrorInfo, with reason, domain and metadata, or a google.rpc.RetryInfo, with retryDelay.",
		Type:        "object",
		Required:    []string{"@type"},
		Properties: map[string]*schema{
			"@type":      {Type: "string", Description: "Which of the two it is."},
			"reason":     {Type: "string", Description: "The stable name of the kind of failure, such as KEY_EXISTS."},
			"domain":     {Type: "string", Description: "Always krmd."},
			"metadata":   {Type: "object", Values: text(), Description: "Those of step, edit, resource, apiVersion, path, file, line, cause, code and remedy that apply."},
			"retryDelay": {Type: "string", Description: "How long to wait, such as 1.500s."},
		},
	}
}
