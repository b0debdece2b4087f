package check

import (
	"iter"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/schema"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// place is an entry of a resource, or the resource itself. One that the resource lacks has no nodes.
type place struct {
	parent *place
	// key is empty for an element.
	key   string
	index int
	// first is the key, or the element itself.
	first, value *yaml.Node
}

const notAnElement = -1

// field returns the place under a chain of keys.
func (p *place) field(keys ...string) *place {
	for _, key := range keys {
		below := &place{parent: p, key: key, index: notAnElement}
		pairs := tree.Pairs(p.value)
		for i := 0; i < len(pairs); i += 2 {
			if tree.Spelling(pairs[i]) == key {
				below.first, below.value = pairs[i], pairs[i+1]
			}
		}
		p = below
	}
	return p
}

// entries returns the places in a mapping or a list.
func (p *place) entries() iter.Seq[*place] {
	return func(yield func(*place) bool) {
		for i, element := range tree.Elements(p.value) {
			if !yield(&place{parent: p, index: i, first: element, value: element}) {
				return
			}
		}
		pairs := tree.Pairs(p.value)
		for i := 0; i < len(pairs); i += 2 {
			if !yield(&place{parent: p, key: tree.Spelling(pairs[i]), index: notAnElement, first: pairs[i], value: pairs[i+1]}) {
				return
			}
		}
	}
}

func (p *place) elements() []*place { return slices.Collect(p.entries()) }

// byKey returns the entries of a mapping, so that each can be found at once.
func byKey(mapping *place) map[string]*place {
	entries := map[string]*place{}
	for entry := range mapping.entries() {
		entries[entry.key] = entry
	}
	return entries
}

// text returns a scalar as it is spelled, and "" for anything else.
func (p *place) text() string {
	if tree.IsUnset(p.value) {
		return ""
	}
	return tree.Spelling(p.value)
}

// isSet reports whether Go would read more than its zero value here. A mapping, a number and a boolean always count, since the field may be a pointer.
func (p *place) isSet() bool {
	switch tree.TypeOf(p.value) {
	case tree.NullType:
		return false
	case tree.StringType:
		return tree.Text(p.value) != ""
	case tree.ListType:
		return len(tree.Elements(p.value)) > 0
	default:
		return true
	}
}

// standsIn reports whether a value is not yet what the cluster will see: a placeholder, or ciphertext.
func (p *place) standsIn() bool { return standsIn(tree.Text(p.value)) }

func standsIn(text string) bool { return tree.LooksEncrypted(text) || schema.StandsIn(text) }

func (p *place) isTopField(key string) bool { return p.key == key && p.parent.parent == nil }

func (p *place) trail() keypath.Trail {
	var trail keypath.Trail
	for ; p.parent != nil; p = p.parent {
		trail = append(trail, keypath.Hop{Key: p.key, IsKey: p.index == notAnElement, Position: p.index})
	}
	slices.Reverse(trail)
	return trail
}

// written returns the nearest place that stands in the text.
func (p *place) written() *place {
	for p.parent != nil && (p.first == nil || tree.Origin(p.first) < 0) {
		p = p.parent
	}
	return p
}
