package krm

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// The annotations by which orchestrators place a resource in a file. Each has a twin under InternalPrefix.
const (
	PathAnnotation  = "config.kubernetes.io/path"
	indexAnnotation = "config.kubernetes.io/index"
	InternalPrefix  = "internal."
)

// isBookkeeping reports whether an annotation is one that a KRM function must hand back.
func isBookkeeping(key string) bool {
	return strings.HasPrefix(key, InternalPrefix+ListGroup+"/") || key == "config.k8s.io/id" || key == "kustomize.config.k8s.io/id"
}

// isPlacement reports whether an annotation says where a resource is stored, which a KRM function may change.
func isPlacement(key string) bool {
	key = strings.TrimPrefix(key, InternalPrefix)
	return key == PathAnnotation || key == indexAnnotation
}

// IsHostAnnotation reports whether an annotation belongs to kpt or kustomize.
func IsHostAnnotation(key string) bool { return isBookkeeping(key) || isPlacement(key) }

// Annotations returns the annotations of a resource, or nil.
func Annotations(root *yaml.Node) *yaml.Node {
	return tree.Get(root, yaml.MetadataField, yaml.AnnotationsField)
}

// withAnnotations returns root with other annotations, or with none if they are nil.
func withAnnotations(root, annotations *yaml.Node) *yaml.Node {
	metadata := tree.OrEmpty(tree.Get(root, yaml.MetadataField))
	return tree.Put(root, yaml.MetadataField, tree.Put(metadata, yaml.AnnotationsField, annotations))
}

// WithoutAnnotation returns root without an annotation that it has, and without annotations if that was the last.
func WithoutAnnotation(root *yaml.Node, key string) *yaml.Node {
	return withRemainingAnnotations(root, tree.Put(Annotations(root), key, nil))
}

// WithoutHostAnnotations returns a resource as it is stored in a file.
func WithoutHostAnnotations(root *yaml.Node) *yaml.Node {
	annotations := Annotations(root)
	rest := tree.Overlay(annotations, annotations, func(key string, value, _ *yaml.Node) *yaml.Node {
		if IsHostAnnotation(key) {
			return nil
		}
		return value
	})
	if rest == annotations {
		return root
	}
	return withRemainingAnnotations(root, rest)
}

// withRemainingAnnotations is withAnnotations after a removal, which takes the mapping along if it leaves that empty.
func withRemainingAnnotations(root, rest *yaml.Node) *yaml.Node {
	if len(tree.Pairs(rest)) == 0 {
		return withAnnotations(root, nil)
	}
	return withAnnotations(root, rest)
}

// KeepHostAnnotations returns root with those of old's host annotations that it lacks.
func KeepHostAnnotations(old, root *yaml.Node) *yaml.Node {
	annotations := tree.OrEmpty(Annotations(root))
	kept := tree.Overlay(annotations, Annotations(old), func(key string, current, before *yaml.Node) *yaml.Node {
		if current == nil && IsHostAnnotation(key) {
			return before
		}
		return current
	})
	if kept == annotations {
		return root
	}
	return withAnnotations(root, kept)
}

// RestoreBookkeeping undoes changes to the annotations that kpt and kustomize use to
// track a resource. It reports each one that an edit has overwritten.
func RestoreBookkeeping(env *edit.Env, before, after *yaml.Node) *yaml.Node {
	if Annotations(before) == Annotations(after) {
		return after
	}
	original := tree.Index(Annotations(before))
	restore := func(key string, current, _ *yaml.Node) *yaml.Node {
		switch {
		case !isBookkeeping(key):
			return current
		case current == nil:
			return original[key]
		case isPlacement(key) || tree.Equal(current, original[key]):
			return current
		}
		env.Report(fault.Findingf(fault.HostAnnotation, "the annotation %s belongs to kpt or kustomize, so it was left as it is", key).
			At(annotationPath(key).String(), current.Line))
		return original[key]
	}
	annotations := tree.OrEmpty(Annotations(after))
	restored := tree.Overlay(annotations, annotations, restore)
	restored = tree.Overlay(restored, Annotations(before), restore)
	if restored == annotations {
		return after
	}
	return withAnnotations(after, restored)
}

func annotationPath(key string) keypath.Path {
	return keypath.Keys(yaml.MetadataField, yaml.AnnotationsField, key)
}
