package web

import (
	"math"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/krmd/krmd/proto/apierror"
)

// StatusCode returns the HTTP status that stands for a gRPC code.
func StatusCode(code codes.Code) int {
	switch code {
	case codes.ResourceExhausted:
		return http.StatusRequestEntityTooLarge
	case codes.Unimplemented:
		return http.StatusMethodNotAllowed
	}
	return runtime.HTTPStatusFromCode(code)
}

// WriteStatus sends an error as a google.rpc.Status in JSON.
func WriteStatus(w http.ResponseWriter, s *status.Status) { writeError(w, StatusCode(s.Code()), s) }

func writeError(w http.ResponseWriter, code int, s *status.Status) {
	if s.Code() == codes.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if refusal := apierror.FromStatus(s); refusal != nil && refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(refusal.RetryAfter.Seconds()))))
	}
	// Marshal cannot fail, since the types of all the details are linked in.
	body, _ := protojson.Marshal(s.Proto())
	// protojson varies its spaces on purpose, so remove them.
	_ = (*jsontext.Value)(&body).Compact()
	w.Header().Set("Content-Type", "application/json")
	body = append(body, '\n')
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(code)
	_, _ = w.Write(body)
}
