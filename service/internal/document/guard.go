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
		if key, kind := newNonString(before, after); key != "" {
			c.Warn(fmt.Sprintf("metadata.%s.%s is %s, where Kubernetes needs a string; quote the value, or a key that has dots", field, key, kind))
		}
	}
}

func newNonString(before, after *yaml.Node) (key string, kind tree.Type) {
	var old map[string]*yaml.Node
	for key, value := range tree.Fields(after) {
		kind := tree.TypeOf(value)
		if kind == tree.StringType || kind == tree.NullType {
			continue
		}
		if old == nil {
			old = tree.Index(before)
		}
		if tree.TypeOf(old[key]) != kind {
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
		for i, before := range predecessors(tree.Elements(old), tree.Elements(value)) {
			if err := checkEncrypted(before, tree.Elements(value)[i], path+"."+strconv.Itoa(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// predecessors returns what each element of a list was before. New ones take the places of removed ones, in order.
func predecessors(before, after []*yaml.Node) []*yaml.Node {
	unclaimed := map[int]*yaml.Node{}
	for _, element := range before {
		unclaimed[tree.Origin(element)] = element
	}
	found := make([]*yaml.Node, len(after))
	for i, element := range after {
		found[i] = unclaimed[tree.Origin(element)]
		delete(unclaimed, tree.Origin(element))
	}
	removed := slices.DeleteFunc(slices.Clone(before), func(element *yaml.Node) bool { return unclaimed[tree.Origin(element)] == nil })
	for i := range found {
		if found[i] == nil && len(removed) > 0 {
			found[i], removed = removed[0], removed[1:]
		}
	}
	return found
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
	annotations := orEmpty(tree.Get(metadata, yaml.AnnotationsField))
	kept := tree.Overlay(annotations, tree.Get(old, yaml.MetadataField, yaml.AnnotationsField), func(key string, current, before *yaml.Node) *yaml.Node {
		if current == nil && keep(key) {
			return before
		}
		return current
	})
	if kept == annotations {
		return root
	}
	return tree.Put(root, yaml.MetadataField, tree.Put(orEmpty(metadata), yaml.AnnotationsField, kept))
}

func orEmpty(m *yaml.Node) *yaml.Node {
	if tree.IsMap(m) {
		return m
	}
	return tree.Map()
}
