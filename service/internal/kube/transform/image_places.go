package transform

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
)

// imageFinder makes a change wherever a resource names an image.
type imageFinder struct {
	walker
	imageChange
	kind string
	// inValues is whether it is inside the values of a Helm chart.
	inValues bool
}

// in comes to each mapping once, so that no image gets a prefix twice.
func (f imageFinder) in(at position, n *yaml.Node, isElement bool) (*yaml.Node, error) {
	if tree.IsList(n) {
		return f.eachElement(n, func(element *yaml.Node) (*yaml.Node, error) { return f.in(at, element, true) })
	}
	if !tree.IsMap(n) {
		return n, nil
	}
	f.inValues = f.inValues || f.kind == helmRelease().kind && at == position{key: "values", parent: "spec", depth: 2}
	n, err := f.eachValue(n, func(key string, value *yaml.Node) (*yaml.Node, error) { return f.in(at.below(key), value, false) })
	if err != nil {
		return nil, err
	}
	isContainer := f.isContainer(at, isElement)
	if f.container != "" && (!isContainer || tree.Spelling(tree.Get(n, "name")) != f.container) {
		return n, nil
	}
	if f.inValues {
		if keys, isSplit := partsIn(at.key, n); isSplit {
			return f.inParts(n, keys)
		}
	}
	switch {
	case at.key == "image" && at.parent == "volumes" && tree.Get(n, "reference") != nil:
		return f.inString(n, "reference")
	case isContainer, f.inValues && readsAsImage(tree.Text(tree.Get(n, "image"))):
		return f.inString(n, "image")
	}
	return n, nil
}

// isContainer knows those of pods, of Argo's templates and of Tekton's tasks.
func (f imageFinder) isContainer(at position, isElement bool) bool {
	switch at.key {
	case "containers", "initContainers", "ephemeralContainers", "sidecars", "steps":
		return isElement
	case "container", "script":
		return at.parent == "templates" || at.parent == "templateDefaults" || at.parent == "inline"
	case "stepTemplate":
		return true
	}
	return f.kind == "StepAction" && at.key == "spec" && at.depth == 1
}

// readsAsImage tells an image from what else values call so, such as the address of a picture.
func readsAsImage(text string) bool { return isImageName(filledIn(parseImage(text).name)) }

func (f imageFinder) inString(m *yaml.Node, key string) (*yaml.Node, error) {
	old := tree.Get(m, key)
	if !tree.IsUnset(old) && tree.TypeOf(old) != tree.StringType {
		return m, nil
	}
	changed, matches := f.apply(parseImage(tree.Text(old)))
	if !matches {
		return m, nil
	}
	f.Reached++
	return f.write(m, entry(key, changed.String()))
}

// partKeys are the keys under which Helm values spell the parts of an image.
type partKeys struct{ registry, path, tag string }

// partsIn returns the keys of a mapping that spells an image in parts, and stands under key.
func partsIn(key string, m *yaml.Node) (partKeys, bool) {
	has := func(key string) bool { return tree.Get(m, key) != nil }
	keys := partKeys{"registry", "repository", "tag"}
	if !has("tag") && has("imageTag") {
		keys.tag = "imageTag"
	}
	isSplit := has(keys.tag) || has(keys.registry)
	if tree.Text(tree.Get(m, "image")) != "" {
		keys.path = "image"
	} else if strings.HasSuffix(strings.ToLower(key), "image") {
		isSplit = true
	}
	path := tree.Text(tree.Get(m, keys.path))
	return keys, isSplit && parseImage(path).name == path && readsAsImage(path)
}

func (f imageFinder) inParts(m *yaml.Node, keys partKeys) (*yaml.Node, error) {
	part := func(key string) string { return tree.ScalarText(tree.Get(m, key)) }
	registry := part(keys.registry)
	old := image{name: strings.TrimPrefix(registry+"/"+part(keys.path), "/")}
	var digestInTag string
	old.tag, digestInTag, _ = strings.Cut(part(keys.tag), "@")
	old.digest = cmp.Or(digestInTag, part("digest"))
	changed, matches := f.apply(old)
	if !matches {
		return m, nil
	}
	f.Reached++
	path := changed.name
	if rest, stays := strings.CutPrefix(path, registry+"/"); stays {
		path = rest
	} else if registry != "" {
		registry, path = cutRegistry(path)
	}
	tag, digest := changed.tag, changed.digest
	if digest != "" && (digestInTag != "" || tree.Get(m, "digest") == nil) {
		// A chart that has no key for the digest still puts the tag after the name.
		if tag == "" {
			return nil, fault.At(m.Line, apierror.Conflict, "these Helm values have no tag and no key for a digest; give a tag too")
		}
		tag, digest = tag+"@"+digest, ""
	}
	ifChanged := func(key, text string) tree.Field {
		if text == part(key) {
			return tree.F(key, nil)
		}
		return tree.F(key, tree.String(text))
	}
	return f.write(m, tree.Map(ifChanged(keys.registry, registry), ifChanged(keys.path, path), ifChanged(keys.tag, tag), ifChanged("digest", digest)))
}
