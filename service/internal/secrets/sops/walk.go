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
	"github.com/krmd/krmd/service/internal/yaml/syntax"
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
	// isShared is whether an anchor, an alias or a merge key may show its value at another place too.
	isShared bool
	// hasMergeKey is set once the walk is inside its value.
	hasMergeKey bool
}

// keys returns what sops binds the ciphertext at a place to: each key from the root, with a colon after it.
func (p *place) keys() string {
	var keys []string
	for ; p.parent != nil; p = p.parent {
		if !p.isElement {
			keys = append(keys, p.key)
		}
	}
	slices.Reverse(keys)
	return strings.Join(keys, ":") + ":"
}

// topKey returns the key of the root under which a place stands.
func (p *place) topKey() string {
	for p.parent.parent != nil {
		p = p.parent
	}
	return p.key
}

func (p *place) isInBrackets() bool { return !syntax.IsBlock(tree.Resolve(p.parent.value)) }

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
	_, err := g.rewrite(root, visit)
	return err
}

// rewrite is walk for a visit that may give its place another value. It returns the tree with those.
func (g *Guard) rewrite(root *yaml.Node, visit func(*place) error) (*yaml.Node, error) {
	top := &place{value: root, isShared: isShared(root)}
	err := g.walkBelow(top, visit)
	return top.value, err
}

func (g *Guard) walkBelow(parent *place, visit func(*place) error) error {
	children, inherited := tree.Children(parent.value), map[string]*yaml.Node(nil)
	width := 1
	if tree.IsMap(parent.value) {
		width, inherited = 2, tree.Inherited(parent.value)
	}
	parent.hasMergeKey = inherited != nil
	var changed []*yaml.Node
	for i := width - 1; i < len(children); i += width {
		p := &place{parent: parent, first: children[i+1-width], value: children[i], isElement: width == 1, context: parent.context}
		if p.isElement {
			p.key = strconv.Itoa(i)
		} else {
			p.key = tree.Spelling(p.first)
			p.context = g.below(parent.context, p.key)
		}
		if parent.parent == nil && p.key == BlockKey || parent.isAnnotations() && krm.IsHostAnnotation(p.key) {
			continue
		}
		p.position, p.wasMarked, p.isMarked = g.below(parent.position, p.key), parent.wasMarked, parent.isMarked
		p.isShared = parent.isShared || isShared(p.value) || inherited[p.key] == p.value
		if err := g.enter(p, visit); err != nil {
			return err
		}
		if p.value == children[i] {
			continue
		}
		if changed == nil {
			changed = slices.Clone(children)
		}
		changed[i] = p.value
	}
	if changed != nil {
		parent.value = tree.WithContent(parent.value, changed)
	}
	return nil
}

func (g *Guard) enter(p *place, visit func(*place) error) error {
	if err := g.budget.Err(); err != nil {
		return err
	}
	if err := visit(p); err != nil {
		return err
	}
	return g.walkBelow(p, visit)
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
	if d.onlyEncrypted && !tree.LooksEncrypted(text) {
		return
	}
	// sops spells a boolean with a capital, so it differs from the string.
	if tree.TypeOf(value) == tree.BoolType && (text == "true" || text == "false") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	_, _ = d.WriteString(text) // A Hash takes everything.
}
