package openapi

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/reflect/protoreflect"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
)

// These types are the parts of OpenAPI 3.0 that the description uses.
type (
	description struct {
		OpenAPI    string              `json:"openapi"`
		Info       info                `json:"info"`
		Security   jsontext.Value      `json:"security"`
		Paths      map[string]pathItem `json:"paths"`
		Components components          `json:"components"`
	}
	components struct {
		SecuritySchemes jsontext.Value      `json:"securitySchemes"`
		Responses       map[string]response `json:"responses"`
		Schemas         map[string]*schema  `json:"schemas"`
	}
	pathItem struct {
		Post operation `json:"post"`
	}
	operation struct {
		ID          string              `json:"operationId"`
		Summary     string              `json:"summary"`
		Description string              `json:"description,omitempty"`
		Parameters  []parameter         `json:"parameters"`
		RequestBody requestBody         `json:"requestBody"`
		Responses   map[string]response `json:"responses"`
	}
	parameter struct {
		Name        string  `json:"name"`
		In          string  `json:"in"`
		Description string  `json:"description"`
		Schema      *schema `json:"schema,omitzero"`
		Content     content `json:"content,omitempty"`
	}
	requestBody struct {
		Required bool    `json:"required"`
		Content  content `json:"content"`
	}
	response struct {
		Ref         string            `json:"$ref,omitempty"`
		Description string            `json:"description,omitempty"`
		Headers     map[string]header `json:"headers,omitempty"`
		Content     content           `json:"content,omitempty"`
	}
	header struct {
		Description string  `json:"description"`
		Required    bool    `json:"required,omitzero"`
		Schema      *schema `json:"schema"`
	}
	// content holds the forms of a body, by media type.
	content map[string]media
	media   struct {
		Schema *schema `json:"schema"`
	}
)

const (
	jsonType = "application/json"
	yamlType = "application/yaml"

	requestID = "X-Request-Id"
	aboutV3   = " An unknown field or query parameter is refused. A request may be sent with Content-Encoding: gzip. " +
		"Calls keep no state and are all or nothing, so they are safe to retry."
)

// source is what the generator's file has and the descriptors lack: the routes and the comments.
type source struct {
	Paths map[string]struct {
		Post struct {
			ID      string `json:"operationId"`
			Summary string `json:"summary"`
		} `json:"post"`
	} `json:"paths"`
	Definitions map[protoreflect.Name]comments `json:"definitions"`
}

// V3 returns the OpenAPI 3.0 description.
func V3(version string) ([]byte, error) {
	var from source
	if err := json.Unmarshal(generated, &from); err != nil {
		return nil, fmt.Errorf("reading the generated OpenAPI file: %w", err)
	}
	service := krmdv1.File_krmd_v1_service_proto.Services().ByName("KRMService")
	methods := map[string]protoreflect.MethodDescriptor{}
	for i := range service.Methods().Len() {
		method := service.Methods().Get(i)
		methods[string(service.Name()+"_"+method.Name())] = method
	}
	types := newCatalog(from.Definitions, service.Methods())
	api := description{
		OpenAPI:  "3.0.3",
		Info:     info{Title: "krmd", Version: version, Description: about + aboutV3},
		Security: jsontext.Value(security),
		Paths:    map[string]pathItem{},
		Components: components{
			SecuritySchemes: jsontext.Value(`{"bearer": {"type": "http", "scheme": "bearer", "description": "Needed if the server has tokens."}}`),
			Responses:       map[string]response{},
			Schemas:         types.schemas(),
		},
	}
	api.Components.Schemas[statusName] = statusSchema()
	api.Components.Schemas[detailName] = detailSchema()
	for _, failure := range failures() {
		api.Components.Responses[failure.name] = failure.response
	}
	for route, item := range from.Paths {
		method, found := methods[item.Post.ID]
		if !found {
			return nil, fmt.Errorf("the route %s has no method in the protos", route)
		}
		post := types.operation(method)
		post.ID = item.Post.ID
		post.Summary = item.Post.Summary
		api.Paths[route] = pathItem{Post: post}
	}
	return indented(api)
}

func (c *catalog) operation(method protoreflect.MethodDescriptor) operation {
	post := operation{
		Parameters: []parameter{{
			Name: requestID, In: "header", Schema: text(),
			Description: "An id for the call's line in the log: up to 64 letters, digits and -_.: characters. Any other is replaced.",
		}},
		RequestBody: requestBody{Required: true, Content: content{jsonType: {reference(method.Input().Name())}}},
		Responses:   map[string]response{},
	}
	success := response{
		Description: c.comments[method.Output().Name()].Description,
		Headers:     map[string]header{requestID: requestIDHeader()},
		Content:     content{jsonType: {reference(method.Output().Name())}},
	}
	if takesRawBody(method.Input()) {
		post.Description = "The resources may be the body itself, as application/yaml, application/x-yaml or text/yaml. " +
			"The query parameters are for such a body only: a JSON request has all its fields in the body."
		post.RequestBody.Content[yamlType] = media{rawText()}
		post.Parameters = append(post.Parameters, c.query("", method.Input(), nil)...)
		addRawAnswer(&success, method.Output())
	}
	post.Responses[strconv.Itoa(http.StatusOK)] = success
	for _, failure := range failures() {
		post.Responses[strconv.Itoa(failure.status)] = response{Ref: "#/components/responses/" + failure.name}
	}
	return post
}

func requestIDHeader() header {
	return header{Description: "The id of the call in the server's log.", Required: true, Schema: text()}
}
