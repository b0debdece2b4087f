package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

func isEncrypted(root *yaml.Node) bool { return tree.IsMap(tree.Get(root, "sops")) }

func holdsCiphertext(n *yaml.Node) bool {
	return strings.HasPrefix(tree.Text(n), "ENC[") || slices.ContainsFunc(tree.Resolve(n).Content, holdsCiphertext)
}

// warnOfMistakes points out changes that are allowed, and that Kubernetes or Flux will refuse.
func (c *Cursor) warnOfMistakes() {
	if isEncrypted(c.original) && isEncrypted(c.root) {
		c.Warn("it is encrypted with SOPS; what was written is plain text, and the MAC no longer matches, so encrypt it again")
	}
	if before := idOf(c.original); before.APIVersion != "" && c.APIVersion == "" || before.Kind != "" && c.Kind == "" {
		c.Warn("it has lost its apiVersion or kind")
	}
	for _, field := range []string{yaml.LabelsField, yaml.AnnotationsField} {
		before, after := tree.Get(c.original, yaml.MetadataField, field), tree.Get(c.root, yaml.MetadataField, field)
		if before == after {
			continue
		}
		if key, kind := firstNonString(after); key != "" && tree.TypeOf(tree.Get(before, key)) != kind {
			c.Warn(fmt.Sprintf("metadata.%s.%s is %s, where Kubernetes needs a string; quote the value, or a key that has dots", field, key, kind))
		}
	}
}

func firstNonString(mapping *yaml.Node) (key string, kind tree.Type) {
	for key, value := range tree.Fields(mapping) {
		if kind := tree.TypeOf(value); kind != tree.StringType && kind != tree.NullType {
			return key, kind
		}
	}
	return "", tree.StringType
}

// checkEncrypted refuses plain text where SOPS had a value encrypted, since it would be committed as it is.
func checkEncrypted(old, value *yaml.Node, path string) error {
	switch {
	case old == value || old == nil || value == nil:
	case tree.IsScalar(old) || tree.TypeOf(old) != tree.TypeOf(value):
		if holdsCiphertext(old) && !holdsCiphertext(value) && !tree.IsUnset(value) {
			return fault.Amend(fault.At(old.Line, apierror.Encrypted,
				"%s is encrypted with SOPS, and plain text would replace it; decrypt, edit and encrypt again", path[1:]),
				func(e *apierror.Error) { e.Path = path[1:] })
		}
	case tree.IsMap(old):
		before := tree.Index(old)
		for key, field := range tree.Fields(value) {
			if err := checkEncrypted(before[key], field, path+"."+key); err != nil {
				return err
			}
		}
	default:
		before := map[int]*yaml.Node{}
		for _, element := range tree.Elements(old) {
			before[tree.Origin(element)] = element
		}
		for i, element := range tree.Elements(value) {
			if err := checkEncrypted(before[tree.Origin(element)], element, path+"."+strconv.Itoa(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// The annotations by which orchestrators place a resource in a file. Each has a twin under InternalPrefix.
const (
	PathAnnotation  = "config.kubernetes.io/path"
	IndexAnnotation = "config.kubernetes.io/index"
	InternalPrefix  = "internal."
)

// isBookkeeping reports whether an annotation is one that a KRM function must hand back.
func isBookkeeping(key string) bool {
	return strings.HasPrefix(key, InternalPrefix+listGroup+"/") || key == "config.k8s.io/id" || key == "kustomize.config.k8s.io/id"
}

// IsOrchestrators reports whether an annotation belongs to kpt or kustomize.
func IsOrchestrators(key string) bool {
	return isBookkeeping(key) || key == PathAnnotation || key == IndexAnnotation
}

// KeepAnnotations returns root with those annotations of old that keep names and root lacks.
func KeepAnnotations(old, root *yaml.Node, keep func(key string) bool) *yaml.Node {
	metadata := tree.Get(root, yaml.MetadataField)
	annotations := tree.Get(metadata, yaml.AnnotationsField)
	for key, value := range tree.Fields(tree.Get(old, yaml.MetadataField, yaml.AnnotationsField)) {
		if keep(key) && tree.Get(annotations, key) == nil {
			annotations = tree.Put(orEmpty(annotations), key, value)
			metadata = tree.Put(orEmpty(metadata), yaml.AnnotationsField, annotations)
			root = tree.Put(root, yaml.MetadataField, metadata)
		}
	}
	return root
}

func orEmpty(m *yaml.Node) *yaml.Node {
	if tree.IsMap(m) {
		return m
	}
	return tree.Map()
}
