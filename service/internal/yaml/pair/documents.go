package pair

import (
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// Document is one of a file, or a resource in a list.
type Document struct {
	// Source is the text that holds it.
	Source *source.Value
	// Root is nil for a document that has only comments.
	Root *yaml.Node
	File string
	// Identity is empty if nothing but its content tells it from others. Name is for messages.
	Identity, Name string
	Shape          Shape
	// IsHeader is set for the comments that open a file, if they have been cut off the document below them.
	IsHeader bool
}

// Documents pairs those of two versions of some files, and returns the earlier one for each later one that has it.
// They pair within their file as the elements of a list do, and then across files by an identity that no other has.
// If a file has one document left to itself in both versions, those pair whatever they hold.
func (p *Pairer) Documents(before, after []*Document) (map[*Document]*Document, error) {
	partners := make(map[*Document]*Document, len(after))
	earlier, later := byFile(before), byFile(after)
	for name, documents := range later {
		pairing, err := p.Items(itemsOfDocuments(earlier[name]), itemsOfDocuments(documents))
		if err != nil {
			return nil, err
		}
		addPartners(partners, pairing, earlier[name], documents)
	}
	removed, added := unpaired(partners, before, after)
	addPartners(partners, ByIdentity(itemsOfDocuments(removed), itemsOfDocuments(added)), removed, added)
	removed, _ = unpaired(partners, before, after)
	for name, left := range byFile(removed) {
		if old, d := lone(earlier[name]), lone(later[name]); d != nil && old != nil && partners[d] == nil && old == lone(left) {
			partners[d] = old
		}
	}
	return partners, nil
}

func byFile(documents []*Document) map[string][]*Document {
	files := map[string][]*Document{}
	for _, d := range documents {
		files[d.File] = append(files[d.File], d)
	}
	return files
}

func itemsOfDocuments(documents []*Document) []Item {
	items := make([]Item, len(documents))
	for i, d := range documents {
		items[i] = Item{Value: d.Root, Identities: [2]Identity{{Value: d.Identity}}}
	}
	return items
}

func addPartners(partners map[*Document]*Document, pairing Pairing, before, after []*Document) {
	for i, partner := range pairing.Earlier {
		if partner != None {
			partners[after[i]] = before[partner]
		}
	}
}

func unpaired(partners map[*Document]*Document, before, after []*Document) (removed, added []*Document) {
	isKept := make(map[*Document]bool, len(partners))
	for _, d := range after {
		isKept[partners[d]] = true
		if partners[d] == nil {
			added = append(added, d)
		}
	}
	for _, d := range before {
		if !isKept[d] {
			removed = append(removed, d)
		}
	}
	return removed, added
}

// lone returns the only document that has content, or nil.
func lone(documents []*Document) (only *Document) {
	for _, d := range documents {
		if tree.IsUnset(d.Root) {
			continue
		}
		if only != nil {
			return nil
		}
		only = d
	}
	return only
}
