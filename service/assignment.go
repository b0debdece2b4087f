package service

import (
	"context"
	"encoding/json"
	"strings"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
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

// AssignedValue returns an assignment's value, and the fitType that its edit should have. plain is that of the request.
func (s *Service) AssignedValue(ctx context.Context, a Assignment, plain bool) (value *krmdv1.Value, fitType bool, err error) {
	value = &krmdv1.Value{}
	switch {
	case strings.IndexAny(a.Text, `"'`) == 0:
		return value, false, s.ReadYAML(ctx, a.Text, value)
	case a.takesOnlyText(plain):
		// fitType alone could not give back the text of {"a": 1} or null, nor carry text that is no YAML.
	case strings.IndexAny(a.Text, "{[") == 0:
		return value, true, s.ReadYAML(ctx, a.Text, value)
	case strings.TrimSpace(a.Text) == a.Text && json.Valid([]byte(a.Text)):
		return &krmdv1.Value{Json: a.Text}, true, nil
	}
	text, err := json.Marshal(a.Text)
	return &krmdv1.Value{Json: string(text)}, true, err
}

func (a Assignment) takesOnlyText(plain bool) bool {
	isBase64 := len(a.outline) > 0 && a.outline[len(a.outline)-1].Format == keypath.Base64
	return isBase64 || !plain && schema.IsStringEntry(a.outline)
}
