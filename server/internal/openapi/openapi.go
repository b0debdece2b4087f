// Package openapi describes the REST API, in OpenAPI 2.0 and 3.0. Both come from the protos:
// the first through a generator, and the second from the descriptors and the first one's comments.
package openapi

import (
	_ "embed"
	"fmt"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/krmd/krmd/server/internal/web"
)

//go:embed generated.swagger.json
var generated []byte

const (
	about = "Edits Kubernetes resources and leaves every other byte as it was. Routes that take a resourceList also " +
		"take it as the body itself, with Content-Type: application/yaml and the other fields in the query; the answer is then the resulting text."
	aboutDocument = "Kubernetes resources: a ResourceList, one resource, a stream or an array. A string is YAML; an object or array is JSON. The answer has the same form."
	aboutValue    = "Any JSON value, null included. Key order and digits are kept."

	documentExample = `{"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": []}`
	// security makes the token optional, since a server needs one only if it was given some.
	security = `[{"bearer": []}, {}]`
)

type info struct {
	Description string `json:"description"`
	Title       string `json:"title"`
	Version     string `json:"version"`
}

// Handler serves a description. It is derived on the first request, which most servers never get.
func Handler(describe func(version string) ([]byte, error), version string) http.HandlerFunc {
	derive := sync.OnceValues(func() ([]byte, error) { return describe(version) })
	return func(w http.ResponseWriter, _ *http.Request) {
		body, err := derive()
		if err != nil {
			web.WriteStatus(w, status.New(codes.Internal, err.Error()))
			return
		}
		w.Header().Set("Content-Type", jsonType)
		_, _ = w.Write(body)
	}
}

// V2 returns the OpenAPI 2.0 description.
func V2(version string) ([]byte, error) {
	var api struct {
		Info                info                      `json:"info"`
		Definitions         map[string]jsontext.Value `json:"definitions"`
		Security            jsontext.Value            `json:"security"`
		SecurityDefinitions jsontext.Value            `json:"securityDefinitions"`
		Rest                jsontext.Value            `json:",embed"`
	}
	if err := json.Unmarshal(generated, &api); err != nil {
		return nil, fmt.Errorf("reading the generated OpenAPI file: %w", err)
	}
	api.Info = info{Title: "krmd", Version: version, Description: about}
	// The generator describes these two as gRPC sees them. OpenAPI 2.0 has no unions, so what REST callers send has no type.
	api.Definitions["Document"] = jsontext.Value(`{"description": "` + aboutDocument + `", "example": ` + documentExample + `}`)
	api.Definitions["Value"] = jsontext.Value(`{"description": "` + aboutValue + `", "x-nullable": true, "example": true}`)
	// Nor has it a type for bearer tokens, so the scheme is the header itself.
	api.Security = jsontext.Value(security)
	api.SecurityDefinitions = jsontext.Value(`{"bearer": {"type": "apiKey", "in": "header", "name": "Authorization",
		"description": "The word Bearer, a space and a token, if the server has tokens."}}`)
	return indented(api)
}

func indented[T any](description T) ([]byte, error) {
	return json.Marshal(description, json.Deterministic(true), jsontext.WithIndent("  "))
}
