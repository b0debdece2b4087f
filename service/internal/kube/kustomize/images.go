package kustomize

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/transform"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
)

// imageEntry is an element of images.
type imageEntry struct{ name, newName string }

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
	// Uses holds the images of each document by its key, and IsSelected the documents that the edit is for. Both are nil if it is for all containers.
	Uses       map[int][]ImageUse
	IsSelected map[int]bool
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
	target := c.Model.byKey[at.key].ID
	if first := c.Model.firstTarget(at); first != nil {
		target = first.ID
	}
	changed, err := asPartOf(target, c.InResource, env, patch)
	if changed != patch && !all && !c.IsSelected[at.key] {
		env.Report(fault.Findingf(fault.BrokenReference, "this patch sets the image for resources that are not selected too; select them all").At("", patch.Line))
	}
	return changed, err
}

func (c ImageChange) inEntry(env *edit.Env, d *Document, entry *yaml.Node) []*yaml.Node {
	b := c.Model.builds[d.Key]
	place := transform.EntryPlace{IsLowest: b != nil && len(b.layers) == 1, HasUnseen: b != nil && b.isOpen || d.Role == Whole && b == nil}
	entries, matches := c.Entries.Rewrite(entry, place)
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
			for _, use := range c.Uses[m.part.key] {
				if slices.Contains(names, use.Name) {
					some, all = some || use.IsSelected, all && use.IsSelected
				}
			}
		}
	}
	return some, all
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
