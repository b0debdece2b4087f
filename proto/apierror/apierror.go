// Package apierror is the error that krmd calls fail with, and its one
// translation to and from a gRPC status.
package apierror

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"
	"google.golang.org/protobuf/types/known/durationpb"
)

const domain = "krmd"

// Reason is the stable name of a kind of failure.
type Reason string

// The request is wrong in itself.
const (
	InvalidRequest    Reason = "INVALID_REQUEST"
	InvalidDocument   Reason = "INVALID_DOCUMENT"
	NotAResourceList  Reason = "NOT_A_RESOURCE_LIST"
	InvalidPath       Reason = "INVALID_PATH"
	InvalidExpression Reason = "INVALID_EXPRESSION"
	InvalidOperation  Reason = "INVALID_OPERATION"
	UnknownPlugin     Reason = "UNKNOWN_PLUGIN"
	InvalidTemplate   Reason = "INVALID_TEMPLATE"
)

// The request does not fit the resources.
const (
	KeyExists       Reason = "KEY_EXISTS"
	KeyNotFound     Reason = "KEY_NOT_FOUND"
	IndexOutOfRange Reason = "INDEX_OUT_OF_RANGE"
	TypeMismatch    Reason = "TYPE_MISMATCH"
	NoMatch         Reason = "NO_MATCH"
	Conflict        Reason = "CONFLICT"
	Encrypted       Reason = "ENCRYPTED"
	Denied          Reason = "DENIED"
	Strict          Reason = "STRICT"
	Unsafe          Reason = "UNSAFE"
)

// The server will not or cannot serve the request.
const (
	LimitExceeded   Reason = "LIMIT_EXCEEDED"
	Overloaded      Reason = "OVERLOADED"
	Unauthenticated Reason = "UNAUTHENTICATED"
	Internal        Reason = "INTERNAL"
)

// Error says what went wrong and where. Fields that do not apply are zero.
type Error struct {
	Reason Reason
	// Message is complete in itself, and holds no value from a document.
	Message string
	// Step and Edit count from 0.
	Step, Edit *int
	// Resource is a kind and a name, such as "Deployment shop/web".
	Resource string
	Path     string
	// File is set when the request carried named files.
	File string
	// Line counts from 1, from the start of the input or the file.
	Line int
	// RetryAfter is how long to wait after Overloaded.
	RetryAfter time.Duration
	// Cause is Message without the file, line, step, edit and resource. It is
	// empty in a refusal by the server itself, which has none of those.
	Cause string
	// APIVersion is that of the resource, which tells it from one of the same kind and name in another group.
	APIVersion string
	// Code is that of the finding behind Unsafe or Strict. A request can name it in allow.
	Code string
	// Remedy is the way out that the message offers. That of a finding goes by its code; see RemedyOf.
	Remedy Remedy
}

// Newf returns an Error with a formatted message.
func Newf(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

// Describe words the error anew from its fields, for a program that has changed or cleared some of them.
func (e *Error) Describe() string {
	if e.Cause == "" {
		return e.Message
	}
	var parts []string
	switch {
	case e.File != "":
		parts = append(parts, fmt.Sprintf("%s:%d", e.File, max(e.Line, 1)))
	case e.Line > 0:
		parts = append(parts, fmt.Sprintf("line %d", e.Line))
	}
	if e.Step != nil {
		parts = append(parts, fmt.Sprintf("step %d", *e.Step))
	}
	if e.Edit != nil {
		parts = append(parts, fmt.Sprintf("edit %d", *e.Edit))
	}
	if e.Resource != "" {
		parts = append(parts, e.Resource)
	}
	return strings.Join(append(parts, e.Cause), ": ")
}

// GRPCStatus returns the error as it travels.
func (e *Error) GRPCStatus() *status.Status {
	info := &errdetails.ErrorInfo{Reason: string(e.Reason), Domain: domain, Metadata: map[string]string{}}
	texts := map[string]string{
		"resource": e.Resource, "apiVersion": e.APIVersion, "path": e.Path, "file": e.File, "cause": e.Cause, "code": e.Code,
		"remedy": string(e.Remedy),
	}
	for key, text := range texts {
		if text != "" {
			info.Metadata[key] = brief(text)
		}
	}
	for key, index := range map[string]*int{"step": e.Step, "edit": e.Edit} {
		if index != nil {
			info.Metadata[key] = strconv.Itoa(*index)
		}
	}
	if e.Line > 0 {
		info.Metadata["line"] = strconv.Itoa(e.Line)
	}
	details := []protoadapt.MessageV1{info}
	if e.RetryAfter > 0 {
		details = append(details, &errdetails.RetryInfo{RetryDelay: durationpb.New(e.RetryAfter)})
	}
	plain := status.New(e.Reason.code(), brief(e.Message))
	if detailed, err := plain.WithDetails(details...); err == nil {
		return detailed
	}
	return plain
}

// brief keeps a text fit for a gRPC trailer, however long the names in it are.
func brief(text string) string {
	const keep = 500
	if len(text) > 2*keep {
		text = text[:keep] + " … " + text[len(text)-keep:]
	}
	return strings.ToValidUTF8(text, "")
}

// FromStatus returns the Error that a status carries, or nil if it is not krmd's.
func FromStatus(s *status.Status) *Error {
	e := &Error{Message: s.Message()}
	for _, detail := range s.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			if detail.GetDomain() != domain {
				continue
			}
			at := detail.GetMetadata()
			e.Reason = Reason(detail.GetReason())
			e.Resource, e.Path, e.File = at["resource"], at["path"], at["file"]
			e.APIVersion, e.Cause = at["apiVersion"], at["cause"]
			e.Code = at["code"]
			e.Remedy = Remedy(at["remedy"])
			e.Step, e.Edit = number(at["step"]), number(at["edit"])
			if line := number(at["line"]); line != nil {
				e.Line = *line
			}
		case *errdetails.RetryInfo:
			e.RetryAfter = detail.GetRetryDelay().AsDuration()
		}
	}
	if e.Reason == "" {
		return nil
	}
	return e
}

func number(text string) *int {
	n, err := strconv.Atoi(text)
	if err != nil {
		return nil
	}
	return &n
}

// reasonsByCode lists every reason, under the gRPC code that it travels with.
func reasonsByCode() map[codes.Code][]Reason {
	return map[codes.Code][]Reason{
		codes.InvalidArgument: {
			InvalidRequest, InvalidDocument, NotAResourceList, InvalidPath, InvalidExpression,
			InvalidOperation, UnknownPlugin, InvalidTemplate,
		},
		codes.FailedPrecondition: {KeyExists, KeyNotFound, IndexOutOfRange, TypeMismatch, NoMatch, Conflict, Encrypted, Denied, Strict, Unsafe},
		codes.ResourceExhausted:  {LimitExceeded},
		codes.Unavailable:        {Overloaded},
		codes.Unauthenticated:    {Unauthenticated},
		codes.Internal:           {Internal},
	}
}

// Reasons returns the reasons of this release, in alphabetical order. A later release may add more.
func Reasons() []Reason {
	var all []Reason
	for _, reasons := range reasonsByCode() {
		all = append(all, reasons...)
	}
	slices.Sort(all)
	return all
}

func (r Reason) code() codes.Code {
	for code, reasons := range reasonsByCode() {
		if slices.Contains(reasons, r) {
			return code
		}
	}
	return codes.Internal
}
