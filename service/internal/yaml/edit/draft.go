package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// draft is a value that is changed in place, and turned into a node when it is needed as one.
// A JSON Patch works on drafts. On nodes, each of its operations would copy the collection that it adds to.
type draft struct {
	// node is the value as it was when the draft was begun.
	node *yaml.Node
	// changed is whether anything in or below the value has changed since.
	changed bool

	// elements is a list as it is now, once it has been looked into.
	elements []*draft

	// original is the index of a mapping, once it has been looked into.
	original map[string]*yaml.Node
	repeats  bool
	// fields holds the keys of a mapping that have been used, with nil for one that was removed.
	fields map[string]*draft
	// added holds the keys that go at the end of the mapping, in order.
	added []addedKey
}

type addedKey struct {
	key string
	// formerly is the key whose comments it takes over, or nil.
	formerly *string
}

func (d *draft) openList() {
	if d.elements != nil {
		return
	}
	drafts := make([]draft, len(tree.Elements(d.node)))
	d.elements = make([]*draft, len(drafts))
	for i, element := range tree.Elements(d.node) {
		drafts[i].node = element
		d.elements[i] = &drafts[i]
	}
}

// field returns the value under a key of a mapping, or nil.
func (d *draft) field(key string) (*draft, error) {
	if d.fields == nil {
		d.fields = map[string]*draft{}
		d.original = tree.Index(d.node)
		d.repeats = tree.AnyRepeated(d.node) != nil
	}
	value, used := d.fields[key]
	if used || d.original[key] == nil {
		return value, nil
	}
	if d.repeats {
		if err := keypath.CheckUnique(d.node, key); err != nil {
			return nil, err
		}
	}
	d.fields[key] = &draft{node: d.original[key]}
	return d.fields[key], nil
}

// finish returns the value as it is now, and begins the draft anew from there.
func (d *draft) finish() *yaml.Node {
	if !d.changed {
		return d.node
	}
	if tree.IsList(d.node) {
		*d = draft{node: d.finishList()}
	} else {
		*d = draft{node: d.finishMapping()}
	}
	return d.node
}

func (d *draft) finishList() *yaml.Node {
	elements := make([]*yaml.Node, len(d.elements))
	for i, element := range d.elements {
		elements[i] = element.finish()
	}
	return tree.WithContentIfChanged(d.node, elements)
}

func (d *draft) finishMapping() *yaml.Node {
	// A key that was added twice stands where it was added last.
	atEnd := map[string]bool{}
	var added []addedKey
	for _, a := range slices.Backward(d.added) {
		if !atEnd[a.key] && d.fields[a.key] != nil {
			atEnd[a.key] = true
			added = append(added, a)
		}
	}
	kept := tree.Overlay(d.node, d.node, func(key string, old, _ *yaml.Node) *yaml.Node {
		value, used := d.fields[key]
		switch {
		case !used:
			return old
		case value == nil || atEnd[key]:
			return nil
		}
		return value.finish()
	})
	if len(added) == 0 {
		return kept
	}
	keys := map[string]*yaml.Node{}
	for pair := range slices.Chunk(tree.Pairs(d.node), 2) {
		keys[tree.Spelling(pair[0])] = pair[0]
	}
	content := slices.Clone(tree.Resolve(kept).Content)
	for _, a := range slices.Backward(added) {
		key := tree.String(a.key)
		if a.formerly != nil {
			key = tree.InPlaceOf(keys[*a.formerly], key)
		}
		content = append(content, key, d.fields[a.key].finish())
	}
	return tree.WithContent(d.node, content)
}
