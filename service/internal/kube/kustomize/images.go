package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// imageEntry is an element of images.
type imageEntry struct{ name, newName string }

// container is one that a patch gives an image.
type container struct{ name, image string }

// patchedContainers are those that a patch writes in one build, which is nil if it is not known.
type patchedContainers struct {
	build      *build
	containers []container
}

func (m *Model) noteContainers(containers []container, targets []hit, b *build) {
	if len(containers) == 0 || !m.reserve(len(targets)*budget.BuildMemberBytes/4) {
		return
	}
	for _, h := range targets {
		m.patchedIn[h.member.part] = append(m.patchedIn[h.member.part], patchedContainers{b, containers})
	}
}

// eachImageList rewrites the document's lists of images.
func (d *Document) eachImageList(root *yaml.Node, change rewriter) (*yaml.Node, error) {
	switch {
	case d.Role == Kustomization:
		return inTurn(under("images", change), under("imageTags", change))(root)
	case d.Role == Whole && IsFlux(d.ID):
		return under("spec", under("images", change))(root)
	case d.Role == Plugin && d.APIVersion == builtin:
		return under("imageTag", func(entry *yaml.Node) (*yaml.Node, error) {
			list, err := change(tree.List(entry))
			if err != nil {
				return nil, err
			}
			return tree.Elements(list)[0], nil
		})(root)
	}
	return root, nil
}

// ImageUse is an image in a resource, and whether an edit is for its container.
type ImageUse struct {
	Name       string
	IsSelected bool
}

// ImageChange takes kustomizations and patches along with setImage.
type ImageChange struct {
	Model *Model
	// InResource is the edit's action on a whole resource.
	InResource edit.Action
	Entries    transform.ImageEntries
	// HasImage reports whether the edit finds its image in the document of a key.
	HasImage func(key int) bool
	// Image and Container are the names that the edit asks for. Either may be empty.
	Image, Container string
	// Uses holds the images of each document by its key, and IsSelected the documents that the edit is for. Both are nil if it is for all containers.
	Uses       map[int][]ImageUse
	IsSelected map[int]bool
}

// OverwritesImages reports whether some replacement writes an image. Only then is HasImage called.
func (m *Model) OverwritesImages() bool {
	return slices.ContainsFunc(m.documents, func(d *Document) bool {
		return slices.ContainsFunc(d.links, func(l link) bool { return l.overwrites.image })
	})
}

// Action returns what is to be done to the document of a key, beside what the edit does to a whole resource, or nil.
func (c ImageChange) Action(key int) edit.Action {
	d := c.Model.byKey[key]
	if len(d.links) == 0 && len(d.layer.images) == 0 {
		return nil
	}
	return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
		w := walker{env: env, document: d}
		w.patch = func(index int, patch *yaml.Node) (*yaml.Node, error) { return c.inPatch(env, part{key, index}, patch) }
		for i, l := range d.links {
			if some, _ := c.Model.targetsAre(part{key, i}, func(target int) bool { return l.overwrites.image && c.HasImage(target) }); some {
				env.Report(fault.Findingf(fault.BrokenReference, "this replacement writes an image of a resource whose image is to change; change its source instead").At("", l.line))
			}
		}
		root, err := w.walk(root)
		if err != nil {
			return nil, err
		}
		return d.eachImageList(root, flatMap(func(entry *yaml.Node) ([]*yaml.Node, error) { return c.inEntry(env, d, entry), env.Budget.Err() }))
	}
}

func (c ImageChange) inPatch(env *edit.Env, at part, patch *yaml.Node) (*yaml.Node, error) {
	some, all := true, true
	if c.IsSelected != nil {
		some, all = c.Model.targetsAre(at, func(key int) bool { return c.IsSelected[key] })
	}
	if !some && !c.IsSelected[at.key] {
		return patch, nil
	}
	line := c.Model.byKey[at.key].links[at.item].line
	if c.Container != "" && slices.ContainsFunc(tree.Elements(patch), c.setsImageByPosition) {
		env.Report(fault.Findingf(fault.BrokenReference,
			"this patch sets the image of a container that it does not name, and may override the edit; name no container, or change the patch").At("", line))
	}
	target := c.Model.byKey[at.key].ID
	if first := c.Model.firstTarget(at); first != nil {
		target = first.ID
	}
	changed, err := asPartOf(target, c.InResource, env, patch)
	if changed != patch && !all && !c.IsSelected[at.key] {
		env.Report(fault.Findingf(fault.BrokenReference, "this patch sets the image for resources that are not selected too; select them all").At("", line))
	}
	return changed, err
}

// setsImageByPosition reports whether an operation of a JSON Patch writes the edit's image, and no container's name with it.
func (c ImageChange) setsImageByPosition(operation *yaml.Node) bool {
	return strings.HasSuffix(text(operation, "path"), "/image") && c.Entries.IsFor(text(operation, "value"))
}

func (c ImageChange) inEntry(env *edit.Env, d *Document, entry *yaml.Node) []*yaml.Node {
	b := c.Model.builds[d.Key]
	place := transform.EntryPlace{IsLowest: b != nil && len(b.layers) == 1, HasUnseen: b != nil && b.isOpen || d.Role == Whole && b == nil}
	entries, matches := c.Entries.Rewrite(entry, place)
	pattern := text(entry, "name")
	if !matches && c.Image != "" && !isLiteral(pattern) && (patterns{}).fits(selection{rule: byTarget}, pattern, c.Image) {
		if some, _ := c.usersAreSelected(d, c.Image); some && c.Entries.IsOverriddenBy(entry) {
			env.Report(fault.Findingf(fault.BrokenReference,
				"this entry's name is a pattern, and it would override the new image; give each image an entry of its own").At("", entry.Line))
		}
	}
	if !matches {
		return entries
	}
	some, all := c.usersAreSelected(d, text(entry, "name"))
	if !some {
		return []*yaml.Node{entry}
	}
	if !all && entries[0] != entry {
		env.Report(fault.Findingf(fault.BrokenReference,
			"this entry would override the new image, and it is for containers that are not selected too; select them all").At("", entry.Line))
	}
	env.Reached++
	return entries
}

// usersAreSelected tests the containers that an entry of a document's images applies to.
func (c ImageChange) usersAreSelected(d *Document, image string) (some, all bool) {
	if c.Uses == nil || d.Role != Whole && c.IsSelected[d.Key] {
		return true, true
	}
	scopes := c.Model.seen[d.Key]
	if scopes == nil && c.Model.everything != nil {
		scopes = []*scope{c.Model.everything}
	}
	names := c.formerNames(d, image)
	all = true
	for _, s := range scopes {
		for _, m := range s.members {
			for _, use := range c.usesIn(m, c.Model.builds[d.Key]) {
				if slices.Contains(names, use.Name) {
					some, all = some || use.IsSelected, all && use.IsSelected
				}
			}
		}
	}
	return some, all
}

// usesIn returns the images of a resource, with those that the patches of a build give it. b may be nil.
func (c ImageChange) usesIn(m *member, b *build) []ImageUse {
	uses := slices.Clip(c.Uses[m.part.key])
	for _, patched := range c.Model.patchedIn[m.part] {
		if b != nil && patched.build != nil && !b.layers[patched.build.top.Key] {
			continue
		}
		for _, one := range patched.containers {
			isSelected := c.IsSelected[m.part.key] && (c.Container == "" || c.Container == one.name)
			uses = append(uses, ImageUse{Name: one.image, IsSelected: isSelected})
		}
	}
	return uses
}

// formerNames returns the name of an image, and those that a kustomization below the document turns into it.
func (c ImageChange) formerNames(d *Document, image string) []string {
	names := []string{image}
	if b := c.Model.builds[d.Key]; b != nil {
		for key := range b.layers {
			for _, entry := range c.Model.byKey[key].layer.images {
				if entry.newName == image {
					names = append(names, entry.name)
				}
			}
		}
	}
	return names
}
