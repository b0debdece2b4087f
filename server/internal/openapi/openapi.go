// Package openapi describes the REST API.
package openapi

import (
	_ "embed"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed generated.swagger.json
var generated []byte

// The generator describes these two as gRPC sees them. Swagger 2.0 has no
// unions, so what REST callers send is a schema without a type.
const (
	documentSchema = `{
		"description": "Kubernetes resources: a ResourceList, one resource, a stream or an array. A string is YAML; an object or array is JSON. The answer has the same form.",
		"example": {"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": []}}`
	valueSchema = `{"description": "Any JSON value, null included. Key order and digits are kept.", "x-nullable": true, "example": true}`
	about       = "Edits Kubernetes resources and leaves every other byte as it was. Routes that take a resourceList also " +
		"take it as the body itself, with Content-Type: application/yaml and the other fields in the query; the answer is then the resulting text."
)

// Document returns the OpenAPI 2.0 description.
func Document(version string) ([]byte, error) {
	var api struct {
		Info        map[string]string         `json:"info"`
		Definitions map[string]jsontext.Value `json:"definitions"`
		Rest        jsontext.Value            `json:",embed"`
	}
	if err := json.Unmarshal(generated, &api); err != nil {
		return nil, fmt.Errorf("reading the generated OpenAPI file: %w", err)
	}
	api.Info = map[string]string{"title": "krmd", "version": version, "description": about}
	api.Definitions["Document"], api.Definitions["Value"] = jsontext.Value(documentSchema), jsontext.Value(valueSchema)
	return json.Marshal(api, json.Deterministic(true), jsontext.WithIndent("  "))
}
