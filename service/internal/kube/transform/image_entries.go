package transform

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/tree"
)

// ImageEntries makes the change of a SetImage in the images of a kustomization, which would override it.
type ImageEntries struct{ change imageChange }

// NewImageEntries takes an edit that SetImage has accepted.
func NewImageEntries(spec *krmdv1.SetImage) ImageEntries { return ImageEntries{newImageChange(spec)} }

// EntryPlace is what matters of the kustomization that an entry stands in.
type EntryPlace struct {
	// IsLowest is whether it includes no other. No build then shows an image under the name that the entry replaces.
	IsLowest bool
	// HasUnseen is whether it has resources that the edit cannot reach, as in a remote base.
	HasUnseen bool
}

// Rewrite returns what is to stand in the place of an entry, and whether that is about the edit's image.
func (e ImageEntries) Rewrite(entry *yaml.Node, place EntryPlace) (entries []*yaml.Node, matches bool) {
	field := func(key string) string { return tree.ScalarText(tree.Get(entry, KeyInAnyCase(entry, key))) }
	name, newName := field("name"), field("newName")
	// in is the image as the entry finds it, and out as the entry leaves it.
	in, matchesIn := e.change.apply(image{name: name})
	out, matchesOut := e.change.apply(image{name: cmp.Or(newName, name)})
	if matchesIn && !matchesOut && place.IsLowest && !e.change.isPrefix {
		out.name, matchesOut = cmp.Or(e.change.to.name, newName), true
	}
	result := entry
	if matchesOut && newName != "" {
		result = withText(result, "newName", out.name)
	}
	isPinned := field("newTag") != "" || field("digest") != "" || field("tagSuffix") != ""
	if matchesOut && (isPinned || !matchesIn || place.HasUnseen) {
		result = e.withVersion(result)
	}
	switch {
	case !matchesIn || in.name == name:
		return []*yaml.Node{result}, matchesIn || matchesOut
	case !place.HasUnseen:
		return []*yaml.Node{withText(result, "name", in.name)}, true
	}
	// The unseen resources keep the old name, and those that the edit reaches get the new one.
	forReached := withText(tree.Expand(result), "name", in.name)
	return []*yaml.Node{withText(result, "newName", cmp.Or(tree.ScalarText(tree.Get(result, KeyInAnyCase(result, "newName"))), in.name)), forReached}, true
}

// IsFor reports whether the edit is for an image, whichever container has it.
func (e ImageEntries) IsFor(written string) bool {
	_, matches := e.change.apply(parseImage(written))
	return matches
}

// IsOverriddenBy reports whether an entry that applies to the edit's image would have a say in what the edit changes.
func (e ImageEntries) IsOverriddenBy(entry *yaml.Node) bool {
	has := func(key string) bool { return !tree.IsUnset(tree.Get(entry, KeyInAnyCase(entry, key))) }
	return e.change.to.name != "" || has("newTag") || has("digest") || has("tagSuffix")
}

func (e ImageEntries) withVersion(entry *yaml.Node) *yaml.Node {
	to := e.change.to
	if to.tag != "" {
		entry = tree.Put(withText(entry, "newTag", to.tag), KeyInAnyCase(entry, "tagSuffix"), nil)
		if to.digest == "" {
			entry = tree.Put(entry, KeyInAnyCase(entry, "digest"), nil)
		}
	}
	if to.digest != "" {
		entry = withText(entry, "digest", to.digest)
	}
	return entry
}

func withText(m *yaml.Node, key, text string) *yaml.Node {
	key = KeyInAnyCase(m, key)
	if tree.Text(tree.Get(m, key)) == text {
		return m
	}
	return tree.Put(m, key, tree.String(text))
}

// KeyInAnyCase returns a key as a mapping spells it. kustomize takes newtag for newTag, and so with all its fields.
func KeyInAnyCase(m *yaml.Node, key string) string {
	if !tree.IsMap(m) || tree.Get(m, key) != nil {
		return key
	}
	for written := range tree.Fields(m) {
		if strings.EqualFold(written, key) {
			return written
		}
	}
	return key
}

// EachContainer calls visit with the name of each container in a tree, and that of its image.
func EachContainer(n *yaml.Node, visit func(container, image string)) {
	if written := tree.Text(tree.Get(n, "image")); written != "" {
		visit(tree.ScalarText(tree.Get(n, "name")), parseImage(written).name)
	}
	for _, child := range tree.Children(n) {
		EachContainer(child, visit)
	}
}
