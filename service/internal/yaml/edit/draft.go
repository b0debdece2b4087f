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
	// added holds the new keys of a mapping, in order. Each goes at the end, unless it is an old one renamed.
	added []addedKey
	// firstNames holds, for each added key, what it was formerly.
	firstNames map[string]*string
}

type addedKey struct {
	key string
	// formerly is the key whose place and comments it takes over, or nil.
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

func (d *draft) addKey(a addedKey, value *draft) {
	if d.firstNames == nil {
		d.firstNames = map[string]*string{}
	}
	d.fields[a.key], d.firstNames[a.key] = value, a.formerly
	d.added = append(d.added, a)
}

// firstName returns the name that a key had when the draft was begun, or nil if it is new.
func (d *draft) firstName(key string) *string {
	if formerly, wasAdded := d.firstNames[key]; wasAdded {
		return formerly
	}
	return &key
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
	return d.withAdded(tree.Resolve(kept).Content, added)
}

// withAdded returns the mapping of the pairs that stay and the keys that were added, which are given last first.
func (d *draft) withAdded(kept []*yaml.Node, added []addedKey) *yaml.Node {
	original := tree.Resolve(d.node).Content
	positions := tree.Positions(original)
	type placed struct {
		position   int
		key, value *yaml.Node
	}
	var all []placed
	position := 0
	for pair := range slices.Chunk(kept, 2) {
		// A key that a merge key supplied has no position of its own, and stays behind its neighbour.
		position = max(position, positions[tree.Spelling(pair[0])])
		all = append(all, placed{position, pair[0], pair[1]})
	}
	for _, a := range slices.Backward(added) {
		entry := placed{len(original), tree.String(a.key), d.fields[a.key].finish()}
		if a.formerly != nil {
			if at, isOwn := positions[*a.formerly]; isOwn {
				entry.position, entry.key = at, tree.InPlaceOf(original[at], entry.key)
			}
		}
		all = append(all, entry)
	}
	slices.SortStableFunc(all, func(a, b placed) int { return a.position - b.position })
	content := make([]*yaml.Node, 0, 2*len(all))
	for _, entry := range all {
		content = append(content, entry.key, entry.value)
	}
	return tree.WithContent(d.node, content)
}
