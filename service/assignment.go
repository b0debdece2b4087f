package service

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Assignment is PATH=TEXT, as it is typed on a command line.
type Assignment struct {
	Path, Text string
	outline    keypath.Trail
}

// ParseAssignment cuts an argument at the = that ends its path.
func ParseAssignment(argument string) (Assignment, error) {
	path, text, err := keypath.Cut(argument)
	if err != nil {
		return Assignment{}, fault.Word(err)
	}
	return Assignment{Path: path.String(), Text: text, outline: path.Outline()}, nil
}

// AssignedValue returns an assignment's text as JSON, and the fitType that its edit should have. plain is that of the request.
func (s *Service) AssignedValue(ctx context.Context, a Assignment, plain bool) (value json.RawMessage, fitType bool, err error) {
	switch {
	case strings.IndexAny(a.Text, `"'`) == 0:
		value, _, err = s.yamlArgument(ctx, a.Text)
		return value, false, err
	case a.takesOnlyText(plain):
		// fitType alone could not give back the text of {"a": 1} or null, nor carry text that is no YAML.
	case strings.IndexAny(a.Text, "{[") == 0:
		return s.yamlArgument(ctx, a.Text)
	case strings.TrimSpace(a.Text) == a.Text && json.Valid([]byte(a.Text)):
		return json.RawMessage(a.Text), true, nil
	}
	value, err = json.Marshal(a.Text)
	return value, true, err
}

func (a Assignment) takesOnlyText(plain bool) bool {
	isBase64 := len(a.outline) > 0 && a.outline[len(a.outline)-1].Format == keypath.Base64
	return isBase64 || !plain && schema.IsStringEntry(a.outline)
}

// yamlArgument returns YAML as JSON. asTyped is false if that respells a scalar, as it does 022 or yes, which must not become "18" or "true".
func (s *Service) yamlArgument(ctx context.Context, text string) (value json.RawMessage, asTyped bool, err error) {
	converted, err := call(ctx, s, func(c *pipeline.Call) (string, error) {
		root, err := syntax.NewParser(c.Budget).ParseValue(text)
		if err != nil {
			return "", err
		}
		asTyped = tree.RespelledInJSON(root) == nil
		return emit.JSON(c.Budget, root)
	})
	return json.RawMessage(converted), asTyped, err
}
