package krm

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// The names in a ResourceList.
const (
	ListGroup  = "config.kubernetes.io"
	ListKind   = "ResourceList"
	ItemsField = "items"
)

// Outline returns the part of a resource that Identify and Classify read.
func Outline() syntax.Outline { return syntax.Outline{Levels: 1, Key: yaml.MetadataField} }

// Identify checks an item of a list, and returns its header.
func Identify(root *yaml.Node) (Header, error) {
	if !tree.IsMap(root) {
		return Header{}, fault.At(root.Line, apierror.InvalidDocument, "an item is %s; each must be a mapping", tree.TypeOf(root))
	}
	if key := tree.AnyRepeated(root); key != nil {
		return Header{}, fault.At(key.Line, apierror.InvalidDocument,
			"the key %q appears twice; if a new resource starts here, separate the two", tree.Spelling(key))
	}
	switch metadata := tree.Get(root, yaml.MetadataField); {
	case tree.IsUnset(metadata):
	case !tree.IsMap(metadata):
		return Header{}, fault.At(metadata.Line, apierror.InvalidDocument, "metadata is %s; it must be a mapping", tree.TypeOf(metadata))
	default:
		if key := tree.AnyRepeated(metadata); key != nil {
			return Header{}, fault.At(key.Line, apierror.InvalidDocument, "the key %q appears twice in metadata", tree.Spelling(key))
		}
	}
	return HeaderOf(root), nil
}

// Role is what a document is.
type Role uint8

// The roles of documents.
const (
	EmptyRole Role = iota
	ResourceRole
	ListRole
)

// Classify checks a document, and tells what it holds.
func Classify(root *yaml.Node) (Role, Header, error) {
	if tree.IsUnset(root) || tree.IsMap(root) && len(root.Content) == 0 {
		return EmptyRole, Header{}, nil
	}
	if !tree.IsMap(root) {
		return 0, Header{}, NotResources(root, "the document is "+string(tree.TypeOf(root)))
	}
	// This comes first, since a file of another sort, such as Helm values, is not bound by the rules for metadata.
	switch h := HeaderOf(root); {
	case h.APIVersion == "":
		return 0, h, NotResources(root, "the document has no apiVersion")
	case h.Kind == "":
		return 0, h, NotResources(root, "the document has no kind")
	}
	h, err := Identify(root)
	if err != nil {
		return 0, h, err
	}
	items := tree.Get(root, ItemsField)
	switch {
	case h.Kind == ListKind || h.Group() == ListGroup:
		if h.Kind != ListKind || h.APIVersion != ListGroup+"/v1" && h.APIVersion != ListGroup+"/v1beta1" {
			return 0, h, fault.At(root.Line, apierror.NotAResourceList,
				"a ResourceList needs both kind: %s and apiVersion: %s/v1 (or v1beta1)", ListKind, ListGroup)
		}
	case !strings.HasSuffix(h.Kind, "List") || items == nil || h.Name != "":
		return ResourceRole, h, nil
	}
	if !tree.IsUnset(items) && !tree.IsList(items) {
		return 0, h, fault.At(items.Line, apierror.InvalidDocument, "items is %s; it must be a list", tree.TypeOf(items))
	}
	return ListRole, h, nil
}

// NotResources returns the error for a document that holds something other than resources.
func NotResources(at *yaml.Node, problem string) error {
	return fault.OnLine(apierror.Newf(apierror.NotAResourceList, "%s", problem).Offer(apierror.SetPlain), at.Line)
}
