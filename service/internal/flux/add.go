package flux

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/edit"
	"github.com/krmd/krmd/service/internal/emit"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/keypath"
	"github.com/krmd/krmd/service/internal/syntax"
	"github.com/krmd/krmd/service/internal/tree"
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
type Memo struct{ entries []knownEntry }

// knownEntry is an element of spec.patches. Entries compare as data, by their
// hashes, since another tool may have written the same patch in other words.
type knownEntry struct {
	element       *yaml.Node
	target, patch uint64
}

// Add returns the function that gives a Kustomization those of the entries that it lacks.
func (a *Adder) Add(entries []Entry) (func(*Memo) edit.Action, error) {
	wanted := make([]knownEntry, len(entries))
	for i, entry := range entries {
		text, err := emit.YAML(a.budget, entry.Patch, emit.Style{}, 0)
		if err != nil {
			return nil, err
		}
		element := tree.Map(tree.F("target", entry.Target), tree.F("patch", tree.String(text)))
		wanted[i] = knownEntry{element, a.hasher.Hash(entry.Target), a.hasher.Hash(entry.Patch)}
	}
	path := keypath.Keys("spec", "patches")
	return func(memo *Memo) edit.Action {
		actions := make([]edit.Action, len(wanted))
		for i, entry := range wanted {
			add := func(patches *yaml.Node) (*yaml.Node, error) { return a.addTo(patches, entry, memo) }
			actions[i] = edit.Along(path, keypath.Create, add, tree.Weigh(entry.element, a.budget.ResultBytes))
		}
		return edit.InTurn(actions...)
	}, nil
}

func (a *Adder) addTo(patches *yaml.Node, entry knownEntry, memo *Memo) (*yaml.Node, error) {
	if err := a.refresh(memo, tree.Elements(patches)); err != nil {
		return nil, err
	}
	same := func(known knownEntry) bool { return known.target == entry.target && known.patch == entry.patch }
	if slices.ContainsFunc(memo.entries, same) {
		return patches, nil
	}
	memo.entries = append(memo.entries, entry)
	return edit.Append(entry.element)(patches)
}

// refresh makes the memo describe elements, which other edits may have changed.
func (a *Adder) refresh(memo *Memo, elements []*yaml.Node) error {
	unchanged := 0
	for unchanged < min(len(elements), len(memo.entries)) && memo.entries[unchanged].element == elements[unchanged] {
		unchanged++
	}
	memo.entries = memo.entries[:unchanged]
	parser := syntax.NewParser(a.budget)
	defer parser.Release()
	for _, element := range elements[unchanged:] {
		parser.Reset()
		parsed, err := parser.Parse(syntax.Source{Text: tree.Text(tree.Get(element, "patch"))})
		// A patch that does not parse counts as null, which equals no entry that is added.
		if err != nil && !fault.Is(err, apierror.InvalidDocument) {
			return fault.Amend(err, func(e *apierror.Error) { e.Line = element.Line })
		}
		if err := cmp.Or(a.budget.Err(), a.budget.CountAliased(parsed.Aliased)); err != nil {
			return err
		}
		memo.entries = append(memo.entries, knownEntry{element, a.hasher.Hash(tree.Get(element, "target")), a.hasher.Hash(parsed.Root)})
	}
	return nil
}
