package document

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
)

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
