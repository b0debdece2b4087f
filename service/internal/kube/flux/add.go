package flux

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/edit"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Adder adds entries to the Kustomizations of one call.
type Adder struct {
	budget *budget.Budget
	hasher tree.Hasher
}

// NewAdder returns an Adder that spends from b.
func NewAdder(b *budget.Budget) *Adder { return &Adder{b, tree.NewHasher(b)} }

// Memo remembers the entries of one Kustomization from edit to edit, so that each is parsed once.
// The zero Memo is empty.
type Memo struct {
	// Order may be set to that of an earlier Memo for the same Kustomization.
	Order   *Order
	entries []knownEntry
	// elements backs the list of patches in the tree, with room to grow, so that adding one copies nothing.
	elements []*yaml.Node
	// last holds the index of the last entry with each key.
	last map[entryKey]int
}

// describes reports whether a list is the very one that the memo last saw.
func (m *Memo) describes(elements []*yaml.Node) bool {
	return len(elements) > 0 && len(elements) == len(m.elements) && &elements[0] == &m.elements[0]
}

// index brings elements and last in line with the entries. It leaves alone the list that is in the tree.
func (m *Memo) index() {
	m.elements, m.last = make([]*yaml.Node, len(m.entries)), make(map[entryKey]int, len(m.entries))
	for i, known := range m.entries {
		m.elements[i], m.last[known.entryKey] = known.element, i
	}
}

// entryKey tells entries apart. They compare as data, by their hashes,
// since another tool may have written the same patch in other words.
type entryKey struct{ target, patch uint64 }

// knownEntry is an element of spec.patches.
type knownEntry struct {
	entryKey
	element *yaml.Node
	// written is nil until the entry's place in the order is in question.
	written *places
}

func (a *Adder) know(element, patch *yaml.Node) knownEntry {
	target := tree.Get(element, "target")
	if tree.IsUnset(target) {
		metadata := tree.Get(patch, yaml.MetadataField)
		target = tree.Map(tree.F("kind", tree.Get(patch, yaml.KindField)),
			tree.F("name", tree.Get(metadata, yaml.NameField)), tree.F("namespace", tree.Get(metadata, yaml.NamespaceField)))
	}
	return knownEntry{entryKey: entryKey{a.hasher.Hash(target), a.hasher.Hash(patch)}, element: element}
}

// Add returns the function that puts entries in force in a Kustomization. It appends those that
// are missing, and moves one to the end if a later one writes the same place of the same target.
func (a *Adder) Add(entries []Entry) (func(*Memo) edit.Action, error) {
	wanted := make([]knownEntry, len(entries))
	weights := make([]tree.Weight, len(entries))
	for i, entry := range entries {
		text, err := emit.YAML(a.budget, entry.Patch, emit.Style{}, 0)
		if err != nil {
			return nil, err
		}
		wanted[i] = a.know(tree.Map(tree.F("target", entry.Target), tree.F("patch", tree.String(text))), entry.Patch)
		weights[i] = tree.Weigh(wanted[i].element, a.budget.ResultBytes)
	}
	path := keypath.Keys("spec", "patches")
	return func(memo *Memo) edit.Action {
		return func(env *edit.Env, root *yaml.Node) (*yaml.Node, error) {
			actions := make([]edit.Action, len(wanted))
			for i, entry := range wanted {
				add := func(patches *yaml.Node) (*yaml.Node, error) { return a.addTo(env, patches, entry, memo) }
				actions[i] = edit.Along(path, keypath.Create, add, weights[i])
			}
			return edit.InTurn(actions...)(env, root)
		}
	}, nil
}

func (a *Adder) addTo(env *edit.Env, patches *yaml.Node, entry knownEntry, memo *Memo) (*yaml.Node, error) {
	if err := a.refresh(memo, tree.Elements(patches)); err != nil {
		return nil, err
	}
	if at, known := memo.last[entry.entryKey]; known {
		return reorder(env, patches, at, memo)
	}
	memo.last[entry.entryKey] = len(memo.entries)
	memo.entries, memo.elements = append(memo.entries, entry), append(memo.elements, entry.element)
	if !tree.IsList(patches) {
		return edit.Append(entry.element)(patches)
	}
	return tree.WithContent(patches, slices.Clip(memo.elements)), nil
}

// reorder returns patches with the entry at an index in force.
func reorder(env *edit.Env, patches *yaml.Node, at int, memo *Memo) (*yaml.Node, error) {
	if memo.Order == nil {
		memo.Order = &Order{}
	}
	m := mover{env: env, memo: memo}
	if !m.putInForce(at) {
		return patches, m.err
	}
	memo.index()
	return tree.WithContent(patches, slices.Clip(memo.elements)), m.err
}

// refresh makes the memo describe elements, which other edits may have changed.
func (a *Adder) refresh(memo *Memo, elements []*yaml.Node) error {
	if memo.describes(elements) {
		return nil
	}
	unchanged := 0
	for unchanged < min(len(elements), len(memo.entries)) && memo.entries[unchanged].element == elements[unchanged] {
		unchanged++
	}
	memo.entries = memo.entries[:unchanged]
	parser := syntax.NewParser(a.budget)
	defer parser.Release()
	for _, element := range elements[unchanged:] {
		parser.Reset()
		patch, err := parsePatch(parser, element)
		if err != nil {
			return err
		}
		memo.entries = append(memo.entries, a.know(element, patch))
	}
	memo.index()
	// Appending to a clipped list copies it, so the tree's own list can stand for itself until then.
	memo.elements = slices.Clip(elements)
	return nil
}

// parsePatch returns the patch of an entry. One that does not parse is nil, which equals no patch that is added.
func parsePatch(parser *syntax.Parser, element *yaml.Node) (*yaml.Node, error) {
	parsed, err := parser.Parse(syntax.Source{Text: tree.Text(tree.Get(element, "patch"))})
	if err != nil && !fault.Is(err, apierror.InvalidDocument) {
		return nil, fault.Amend(err, func(e *apierror.Error) { e.Line = element.Line })
	}
	return parsed.Root, cmp.Or(parser.Budget().Err(), parser.Budget().CountAliased(parsed.Aliased))
}
