package sops

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
)

// place is an entry of a mapping or a list, somewhere in a resource.
type place struct {
	parent *place
	// key is the index of an element.
	key       string
	isElement bool
	// first is the key, or the element itself.
	first, value *yaml.Node
	// context stands for the keys from the root. Ciphertext is bound to those, and not to the indexes of lists.
	// position stands for the keys and the indexes.
	context, position uint64
	// wasMarked and isMarked are whether the rule of the snapshot, and the present one, mark it or a place above it.
	wasMarked, isMarked bool
}

func (p *place) path() string {
	var members []string
	for ; p.parent != nil; p = p.parent {
		if p.isElement {
			members = append(members, "["+p.key+"]")
		} else {
			members = append(members, "."+keypath.Keys(p.key).String())
		}
	}
	slices.Reverse(members)
	return strings.TrimPrefix(strings.Join(members, ""), ".")
}

// walk visits the places of a resource in the order of its text, each before those inside it.
// It leaves out the sops block, and the annotations that kpt and kustomize remove before they write a file.
func (g *Guard) walk(root *yaml.Node, visit func(*place) error) error {
	return g.walkBelow(&place{value: root}, visit)
}

func (g *Guard) walkBelow(parent *place, visit func(*place) error) error {
	enter := func(p *place) error {
		p.parent, p.wasMarked, p.isMarked = parent, parent.wasMarked, parent.isMarked
		p.context, p.position = parent.context, g.below(parent.position, p.key)
		if !p.isElement {
			p.context = g.below(parent.context, p.key)
		}
		if err := g.budget.Err(); err != nil {
			return err
		}
		if err := visit(p); err != nil {
			return err
		}
		return g.walkBelow(p, visit)
	}
	for pair := range slices.Chunk(tree.Pairs(parent.value), 2) {
		key := tree.Spelling(pair[0])
		if parent.parent == nil && key == blockKey || parent.isAnnotations() && krm.IsHostAnnotation(key) {
			continue
		}
		if err := enter(&place{key: key, first: pair[0], value: pair[1]}); err != nil {
			return err
		}
	}
	for i, element := range tree.Elements(parent.value) {
		if err := enter(&place{key: strconv.Itoa(i), isElement: true, first: element, value: element}); err != nil {
			return err
		}
	}
	return nil
}

func (p *place) isAnnotations() bool {
	return p.key == yaml.AnnotationsField && p.parent.key == yaml.MetadataField && p.parent.parent.parent == nil
}

func (g *Guard) below(parent uint64, key string) uint64 {
	return maphash.Comparable(g.seed, placedText{parent, key})
}

// placedText is a text with the context or position that it has.
type placedText struct {
	at   uint64
	text string
}

// looksEncrypted is for values of the input, which are given the benefit of the doubt.
func looksEncrypted(text string) bool { return strings.HasPrefix(text, "ENC[") }

// digest stands in for the MAC. Like that, it takes values in order, with no keys and nothing between them.
type digest struct {
	maphash.Hash
	onlyEncrypted bool
}

func (g *Guard) newDigest(b block) *digest {
	d := &digest{onlyEncrypted: b.macOnlyEncrypted}
	d.SetSeed(g.seed)
	return d
}

func (d *digest) add(value *yaml.Node) {
	text := spelling(value)
	if d.onlyEncrypted && !looksEncrypted(text) {
		return
	}
	// sops spells a boolean with a capital, so it differs from the string.
	if tree.TypeOf(value) == tree.BoolType && (text == "true" || text == "false") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	_, _ = d.WriteString(text) // A Hash takes everything.
}
