package merge

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// To the data, a renamed key, element or resource is one that was removed, and a change in it is a conflict. Git merges the two, and is right to.
// Likeness alone is only a guess, so a rename is followed only where a merge by lines gives the same data.

// followsRenames reports whether a text is the file merged without a conflict, if what is alike is taken for renamed.
func (m *merger) followsRenames(text string) bool {
	pairer := pair.New(m.budget)
	pairer.SuspectsRenames = true
	again := merger{budget: m.budget, pairer: pairer, file: m.file, side: m.side}
	placed, err := placeDocuments(pairer, []File{m.file})
	all := again.documents(placed[m.file.Name])
	fits := again.dataConflicts == 0 && again.readsAs(text, all)
	m.err = cmp.Or(m.err, err, again.err)
	return fits
}

// withRenamedKeys returns the versions of a mapping with each key that one side has renamed under its new name in all three.
func (d *documentMerger) withRenamedKeys(v values) values {
	ours, theirs := d.renamedKeys(v.Base, v.Ours), d.renamedKeys(v.Base, v.Theirs)
	return values{renamed(renamed(v.Base, ours), theirs), renamed(v.Ours, theirs), renamed(v.Theirs, ours)}
}

// renamedKeys returns the new key for each old one that holds a collection like that of a new one.
func (d *documentMerger) renamedKeys(before, after *yaml.Node) map[string]string {
	itemsOf := func(mapping *yaml.Node) (items []pair.Item) {
		for key, value := range tree.Fields(mapping) {
			items = append(items, pair.Item{Value: value, Identities: [2]pair.Identity{{Value: key}}})
		}
		return items
	}
	earlier, later := itemsOf(before), itemsOf(after)
	pairing, err := d.pairer.Items(earlier, later)
	d.err = cmp.Or(d.err, err)
	newKeys := map[string]string{}
	for i, partner := range pairing.Earlier {
		if partner != pair.None && earlier[partner].Identities != later[i].Identities && !tree.IsScalar(later[i].Value) {
			newKeys[earlier[partner].Identities[0].Value] = later[i].Identities[0].Value
		}
	}
	return newKeys
}

func renamed(mapping *yaml.Node, newKeys map[string]string) *yaml.Node {
	if len(newKeys) == 0 {
		return mapping
	}
	pairs, fields := slices.Clone(tree.Pairs(mapping)), tree.Index(mapping)
	for i := 0; i < len(pairs); i += 2 {
		if key, isRenamed := newKeys[tree.Spelling(pairs[i])]; isRenamed && fields[key] == nil {
			pairs[i] = tree.InPlaceOf(pairs[i], tree.String(key))
		}
	}
	return tree.WithContentIfChanged(mapping, pairs)
}
