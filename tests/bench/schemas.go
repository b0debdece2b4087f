package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// openAPISchema is the part of a definition in Kubernetes' OpenAPI file that says what is valid.
type openAPISchema struct {
	Ref                  string `json:"$ref"`
	Type, Format         string
	Required             []string
	Properties           map[string]*openAPISchema
	Items                *openAPISchema
	AdditionalProperties *openAPISchema
	Kinds                []struct{ Group, Version, Kind string } `json:"x-kubernetes-group-version-kind"`
}

// strictSchema is a JSON Schema that stands alone and allows no unknown field, like those that kubeconform fetches for -strict.
type strictSchema struct {
	Type       []string                 `json:"type,omitempty"`
	Required   []string                 `json:"required,omitempty"`
	Properties map[string]*strictSchema `json:"properties,omitempty"`
	Items      *strictSchema            `json:"items,omitempty"`
	// AdditionalProperties is false or a schema.
	AdditionalProperties json.RawMessage `json:"additionalProperties,omitempty"`
}

type openAPIFile struct {
	Definitions map[string]*openAPISchema
}

// readOpenAPIFile reads that of Kubernetes which a module in go.mod ships, so it needs no cluster.
func readOpenAPIFile() (*openAPIFile, error) {
	module, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "k8s.io/kube-openapi"))
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "pkg", "schemaconv", "testdata", "swagger.json"))
	if err != nil {
		return nil, err
	}
	file := &openAPIFile{}
	return file, json.Unmarshal(text, file)
}

// writeSchemas writes the schema of each definition into a folder, under the name that kubeconform looks for.
func writeSchemas(folder string, definitions ...string) error {
	file, err := readOpenAPIFile()
	if err != nil {
		return err
	}
	for _, name := range definitions {
		definition := file.Definitions[name]
		schema, err := file.strict(definition)
		if err != nil {
			return err
		}
		text, err := json.Marshal(schema)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, strings.ToLower(definition.Kinds[0].Kind)+".json")
		if err := os.WriteFile(path, text, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (f *openAPIFile) strict(s *openAPISchema) (_ *strictSchema, err error) {
	switch {
	case s == nil:
		return nil, nil
	case strings.HasSuffix(s.Ref, ".Quantity"):
		return &strictSchema{Type: []string{"string", "number", "null"}}, nil
	case s.Format == "int-or-string":
		return &strictSchema{Type: []string{"string", "integer", "null"}}, nil
	case s.Ref != "":
		return f.strict(f.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")])
	}
	out := &strictSchema{Type: []string{s.Type, "null"}, Required: s.Required, Properties: map[string]*strictSchema{}}
	for name, property := range s.Properties {
		out.AdditionalProperties = json.RawMessage("false")
		out.Properties[name], err = f.strict(property)
		if err != nil {
			return nil, err
		}
	}
	out.Items, err = f.strict(s.Items)
	if err != nil || s.AdditionalProperties == nil {
		return out, err
	}
	values, err := f.strict(s.AdditionalProperties)
	if err != nil {
		return nil, err
	}
	out.AdditionalProperties, err = json.Marshal(values)
	return out, err
}
