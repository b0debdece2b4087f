package transform

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	krmdv1 "github.com/krmd/krmd/proto/krmd/v1"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// ContainersWord is in the text of every resource that has containers. It lacks the first letter, so that it is also in initContainers.
const ContainersWord = "ontainers"

// MayHaveImages reports whether SetImage might find anything in a resource. mayContain reports whether its text might have a word.
func MayHaveImages(mayContain func(word string) bool) bool {
	return mayContain(ContainersWord) || mayContain("image") || mayContain("repository")
}

// imageChange is a checked SetImage.
type imageChange struct {
	// wanted is the full name of the images to change, or its start if isPrefix is set. It is empty for any image.
	wanted   string
	isPrefix bool
	// spelled is the name as it was given.
	spelled   string
	container string
	// to holds the parts that are to change.
	to image
}

func newImageChange(spec *krmdv1.SetImage) imageChange {
	c := imageChange{spelled: spec.GetName(), container: spec.GetContainer(), to: image{strings.TrimSuffix(spec.GetNewName(), "*"), spec.GetTag(), spec.GetDigest()}}
	c.wanted, c.isPrefix = strings.CutSuffix(spec.GetName(), "*")
	if c.isPrefix {
		c.wanted = fullPrefix(c.wanted)
	} else if c.wanted != "" {
		c.wanted = fullName(c.wanted)
	}
	return c
}

// SetImage returns the action that changes an image. It counts each container that has the image as a place reached.
func SetImage(spec *krmdv1.SetImage) (edit.Action, error) {
	return setImage(spec, func(*yaml.Node) bool { return false })
}

// SetPlainImage is SetImage for documents of any sort. It takes those that are no resources for Helm values.
func SetPlainImage(spec *krmdv1.SetImage) (edit.Action, error) {
	return setImage(spec, func(root *yaml.Node) bool {
		return tree.Get(root, yaml.APIVersionField) == nil || tree.Get(root, yaml.KindField) == nil
	})
}

func setImage(spec *krmdv1.SetImage, isValues func(root *yaml.Node) bool) (edit.Action, error) {
	if err := cmp.Or(checkImageChoice(spec), checkNewImage(spec)); err != nil {
		return nil, err
	}
	c := newImageChange(spec)
	return rewriting(func(w walker, root *yaml.Node) (*yaml.Node, error) {
		finder := imageFinder{w, c, tree.Text(tree.Get(root, yaml.KindField)), isValues(root)}
		return finder.in(position{}, root, false)
	}), nil
}

// checkImageChoice is lenient with the name, since manifests hold stand-ins such as IMAGE that are there to be replaced.
func checkImageChoice(spec *krmdv1.SetImage) error {
	name := spec.GetName()
	switch {
	case name == "" && spec.GetContainer() == "":
		return fault.Request("setImage needs the name of an image, or a container")
	case len(name) > longestImageName || strings.ContainsFunc(name, isInvisible):
		return fault.Request("the image's name must have at most %d characters, and no white space", longestImageName)
	case parseImage(name).name != name:
		return fault.Request("the image's name %q has a tag or a digest; give the name alone, which matches every version", name)
	case strings.Contains(strings.TrimSuffix(name, "/*"), "*") || name == "/*":
		return fault.Request("the image's name %q may have a * only at the end of a prefix, as in quay.io/*", name)
	}
	return nil
}

func checkNewImage(spec *krmdv1.SetImage) error {
	newName, tag, digest := spec.GetNewName(), spec.GetTag(), spec.GetDigest()
	prefix, isPrefix := strings.CutSuffix(newName, "/*")
	example := newName
	if isPrefix {
		example = prefix + "/a"
	}
	switch {
	case newName == "" && tag == "" && digest == "":
		return fault.Request("setImage needs a newName, a tag or a digest")
	case max(len(newName), len(tag), len(digest)) > longestImageName:
		return fault.Request("newName, tag and digest may each have at most %d characters", longestImageName)
	case newName != "" && isPrefix != strings.HasSuffix(spec.GetName(), "/*"):
		return fault.Request("to swap a prefix, both name and newName must end in /*")
	case newName != "" && !isImageName(filledIn(example)):
		return fault.Request("newName %q is not the name of an image, which is a lower-case path with an optional registry, and has no tag or digest", newName)
	case tag != "" && !isTag(filledIn(tag)):
		return fault.Request("the tag %q must be at most 128 letters, digits, underscores, dots and dashes, and start with none of the last two", tag)
	case digest != "" && filledIn(digest) == digest && !isDigest(digest):
		return fault.Request("the digest %q must be an algorithm and its hash, such as sha256: and 64 hexadecimal digits", digest)
	}
	return nil
}

// apply returns what becomes of an image, and whether it is one of those to change.
func (c imageChange) apply(old image) (changed image, matches bool) {
	changed = old
	changed.name = cmp.Or(c.to.name, old.name)
	if c.to.tag != "" {
		// The old digest would win over the new tag.
		changed.tag, changed.digest = c.to.tag, ""
	}
	changed.digest = cmp.Or(c.to.digest, changed.digest)
	switch {
	case c.wanted == "":
		return changed, changed.name != ""
	case old.name == "":
		return old, false
	case !c.isPrefix:
		return changed, fullName(old.name) == c.wanted
	case old == image{name: injectedImage}, beginsWithPlaceholder(old.name) && !beginsWithPlaceholder(c.spelled):
		// Something else fills in the image later, and its registry is not known yet.
		return old, false
	}
	rest, matches := strings.CutPrefix(fullName(old.name), c.wanted)
	if c.to.name != "" {
		changed.name += rest
	}
	return changed, matches
}
