package service

import (
	"context"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/proto/restjson"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/pipeline"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// These are no RPCs. They read the parts of a request that a person has typed as YAML.
// Each Value in those keeps its comments, its tags and the spelling of its scalars.

// ReadYAML merges a text into a message of package krmdv1, such as a Value.
func (s *Service) ReadYAML(ctx context.Context, text string, into proto.Message) error {
	return s.readTyped(ctx, text, func(c *pipeline.Call, asJSON string, root *yaml.Node, reader *source.Reader) error {
		if err := restjson.UnmarshalTyped([]byte(asJSON), into); err != nil {
			return err
		}
		return c.KeepTyped(into.ProtoReflect(), root, reader)
	})
}

// ReadYAMLField is ReadYAML for one field of a message.
func (s *Service) ReadYAMLField(ctx context.Context, text string, into protoreflect.Message, field protoreflect.FieldDescriptor) error {
	return s.readTyped(ctx, text, func(c *pipeline.Call, asJSON string, root *yaml.Node, reader *source.Reader) error {
		err := restjson.UnmarshalTyped([]byte(`{"`+field.JSONName()+`":`+asJSON+"}"), into.Interface())
		if err != nil || !into.Has(field) {
			return err
		}
		return c.KeepTypedInField(field, into.Get(field), root, reader)
	})
}

func (s *Service) readTyped(ctx context.Context, text string, use func(*pipeline.Call, string, *yaml.Node, *source.Reader) error) error {
	_, err := call(ctx, s, func(c *pipeline.Call) (none struct{}, err error) {
		typed, err := source.OpenTyped(c.Budget, text)
		if err != nil {
			return none, err
		}
		asJSON, err := emit.JSON(c.Budget, typed.Root)
		if err != nil {
			return none, err
		}
		reader := typed.Reader()
		return none, use(c, asJSON, typed.Root, &reader)
	})
	return err
}

// ReadParameters returns the mapping in a text, with other values laid over it. name is for its errors.
func (s *Service) ReadParameters(ctx context.Context, name, text string, over map[string]string) (*krmdv1.Value, error) {
	return call(ctx, s, func(c *pipeline.Call) (*krmdv1.Value, error) {
		root, err := syntax.NewParser(c.Budget).ParseValue(text)
		if err == nil && !tree.IsUnset(root) && !tree.IsMap(root) {
			err = fault.At(root.Line, apierror.InvalidRequest, "the file must hold a mapping, such as REPLICAS: 3")
		}
		if err != nil {
			return nil, fault.InFile(err, name)
		}
		root = tree.Overlay(tree.OrEmpty(root), tree.Strings(over), func(_ string, _, given *yaml.Node) *yaml.Node { return given })
		value := &krmdv1.Value{}
		value.Json, err = emit.JSON(c.Budget, root)
		if err != nil {
			return nil, fault.InFile(err, name)
		}
		return value, c.KeepTyped(value.ProtoReflect(), root, &source.Reader{})
	})
}

// ReadPatches returns each document of a file of patches. name is for its errors.
func (s *Service) ReadPatches(ctx context.Context, name, text string) ([]*krmdv1.Value, error) {
	return call(ctx, s, func(c *pipeline.Call) ([]*krmdv1.Value, error) {
		var patches []*krmdv1.Value
		text, _ = syntax.Normalize(text)
		for src := range syntax.Documents(text, 1) {
			patch, err := readPatch(c, src)
			if err != nil {
				return nil, fault.InFile(err, name)
			}
			if patch != nil {
				patches = append(patches, patch)
			}
		}
		if patches == nil {
			return nil, fault.InFile(fault.Request("the file holds no patch"), name)
		}
		return patches, nil
	})
}

// readPatch returns nil for a document with no content.
func readPatch(c *pipeline.Call, src syntax.Source) (*krmdv1.Value, error) {
	document, err := source.Open(syntax.NewParser(c.Budget), src)
	switch {
	case err != nil || document.Root == nil:
		return nil, err
	case !tree.IsMap(document.Root):
		return nil, fault.At(document.Root.Line, apierror.InvalidRequest, "the patch is %s; it must be a mapping", tree.TypeOf(document.Root))
	}
	if header := headerOf(&document); len(header) > 0 {
		src.Text = src.Text[:header[0].Start()] + src.Text[header[len(header)-1].End():]
		src.Line += strings.Count(document.Text, "\n") - strings.Count(src.Text, "\n")
		return readPatch(c, src)
	}
	if err := c.Budget.CountAliased(document.Aliased); err != nil {
		return nil, err
	}
	patch, reader := &krmdv1.Value{}, document.Reader()
	patch.Json, err = emit.JSON(c.Budget, document.Root)
	if err != nil {
		return nil, err
	}
	return patch, c.KeepTyped(patch.ProtoReflect(), document.Root, &reader)
}

// headerOf returns the comments that are about a patch as a whole, such as a licence. They are those
// above its apiVersion or kind, and those that a blank line sets off from any other first key.
func headerOf(patch *source.Value) []syntax.Comment {
	if !syntax.IsBlock(patch.Root) || !patch.Layout.IsKnown() {
		return nil
	}
	head := patch.Layout.Head(patch.Root.Content[1])
	all := patch.Layout.CommentsBefore(head)
	if key := patch.Root.Content[0].Value; key == yaml.APIVersionField || key == yaml.KindField {
		return all
	}
	return all[:len(all)-min(len(all), len(patch.Layout.CommentsAbove(head)))]
}
