package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

const (
	listGroup  = "config.kubernetes.io"
	listKind   = "ResourceList"
	itemsField = "items"
)

func idOf(root *yaml.Node) ID {
	metadata := tree.Get(root, yaml.MetadataField)
	return ID{
		APIVersion: tree.Text(tree.Get(root, yaml.APIVersionField)),
		Kind:       tree.Text(tree.Get(root, yaml.KindField)),
		Name:       tree.Text(tree.Get(metadata, yaml.NameField)),
		Namespace:  tree.Text(tree.Get(metadata, yaml.NamespaceField)),
	}
}

// identify checks the outline of a resource and returns its identity.
func identify(root *yaml.Node) (ID, error) {
	if !tree.IsMap(root) {
		return ID{}, fault.At(root.Line, apierror.InvalidDocument, "an item is %s; each must be a mapping", tree.TypeOf(root))
	}
	if key := tree.AnyRepeated(root); key != nil {
		return ID{}, fault.At(key.Line, apierror.InvalidDocument,
			"the key %q appears twice; if a new resource starts here, separate the two", tree.Spelling(key))
	}
	switch metadata := tree.Get(root, yaml.MetadataField); {
	case tree.IsUnset(metadata):
	case !tree.IsMap(metadata):
		return ID{}, fault.At(metadata.Line, apierror.InvalidDocument, "metadata is %s; it must be a mapping", tree.TypeOf(metadata))
	default:
		if key := tree.AnyRepeated(metadata); key != nil {
			return ID{}, fault.At(key.Line, apierror.InvalidDocument, "the key %q appears twice in metadata", tree.Spelling(key))
		}
	}
	return idOf(root), nil
}

// role is what a document is.
type role uint8

const (
	emptyRole role = iota
	resourceRole
	listRole
)

// classify tells what the outline of a document holds.
func classify(root *yaml.Node) (role, ID, error) {
	if tree.IsUnset(root) || tree.IsMap(root) && len(root.Content) == 0 {
		return emptyRole, ID{}, nil
	}
	if !tree.IsMap(root) {
		return 0, ID{}, notResources(root, "the document is "+string(tree.TypeOf(root)))
	}
	id, err := identify(root)
	if err != nil {
		return 0, id, err
	}
	items := tree.Get(root, itemsField)
	switch {
	case id.APIVersion == "":
		return 0, id, notResources(root, "the document has no apiVersion")
	case id.Kind == "":
		return 0, id, notResources(root, "the document has no kind")
	case id.Kind == listKind || id.Group() == listGroup:
		if id.Kind != listKind || id.APIVersion != listGroup+"/v1" && id.APIVersion != listGroup+"/v1beta1" {
			return 0, id, fault.At(root.Line, apierror.NotAResourceList,
				"a ResourceList needs both kind: %s and apiVersion: %s/v1 (or v1beta1)", listKind, listGroup)
		}
	case !strings.HasSuffix(id.Kind, "List") || items == nil || id.Name != "":
		return resourceRole, id, nil
	}
	if !tree.IsUnset(items) && !tree.IsList(items) {
		return 0, id, fault.At(items.Line, apierror.InvalidDocument, "items is %s; it must be a list", tree.TypeOf(items))
	}
	return listRole, id, nil
}

func notResources(at *yaml.Node, problem string) error {
	return fault.At(at.Line, apierror.NotAResourceList,
		"%s; send a ResourceList, or resources that each have an apiVersion and a kind", problem)
}
