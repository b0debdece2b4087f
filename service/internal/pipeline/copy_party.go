package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/document"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/kube/krm"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/keypath"
	"github.com/krmd/krmd/service/internal/yaml/source"
)

// party is a resource that copy with each reads from or writes to, as it was before the step.
type party struct {
	resource           *document.Resource
	id                 krm.ID
	isSource, isTarget bool
	// places are those that the path names in it, but for any that lies within another.
	places []foundPlace

	// These are for a source that has places. root is a private copy of its tree.
	root    *yaml.Node
	secrecy secrecy
	// refusal says why its values cannot be copied.
	refusal  error
	isPaired bool

	// choice is for a target.
	choice choice
}

// foundPlace is a keypath.Place that outlives the visit of its resource.
type foundPlace struct {
	// name is for messages, since path may hold a secret.
	path, name string
	line       int
}

func (p *party) hasValuesToGive() bool { return p.isSource && len(p.places) > 0 }

// label tells the resource from its namesakes in a message.
func (p *party) label() string {
	at := p.resource.Locate(fault.Finding{})
	name := cmp.Or(at.Resource, "the document")
	if at.File == "" {
		return fmt.Sprintf("%s (line %d)", name, at.Line)
	}
	return fmt.Sprintf("%s (%s:%d)", name, at.File, at.Line)
}

// partiesOf returns the resources that either query selects, in their order.
func partiesOf(list *document.List, from, to Query) ([]*party, error) {
	parties := make([]*party, list.Len())
	err := list.Each(func(cursor *document.Cursor) error {
		p := &party{resource: cursor.Resource, id: cursor.ID}
		parties[cursor.Index] = p
		if err := p.readAsSource(from, cursor); err != nil {
			return fault.In(err, "from")
		}
		return fault.In(p.readAsTarget(to, cursor), "to")
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(parties, func(p *party) bool { return !p.isSource && !p.isTarget }), nil
}

func (p *party) readAsSource(from Query, cursor *document.Cursor) error {
	places, isSelected, err := find(from, cursor, func(place keypath.Place, _ *source.Reader) (foundPlace, error) {
		if cursor.Encrypted && p.refusal == nil {
			refusal := fault.OnLine(refuseCiphertext(tree.Resolve(place.Value)), place.Line)
			p.refusal = fault.In(cursor.Blame(cursor.ID, refusal), "from")
		}
		level, err := from.secrecyOf(cursor, place.Value)
		p.secrecy = max(p.secrecy, level)
		return from.keep(cursor, place), err
	})
	p.isSource, p.places = isSelected, outermost(places)
	if err != nil || len(places) == 0 {
		return err
	}
	root, err := cursor.Root()
	if err != nil {
		return err
	}
	if err := reserveCopy(from.call.Budget, root); err != nil {
		return err
	}
	p.root = bareCopy(root)
	return nil
}

// bareCopy is tree.Expand, but keeps the tags that were written. It has no comments or quotes, so those of a target stay.
func bareCopy(n *yaml.Node) *yaml.Node {
	n = tree.Resolve(n)
	bare := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value, Style: n.Style & yaml.TaggedStyle}
	for _, child := range tree.Children(n) {
		bare.Content = append(bare.Content, bareCopy(child))
	}
	return bare
}

func (p *party) readAsTarget(to Query, cursor *document.Cursor) error {
	places, isSelected, err := find(to, cursor, func(place keypath.Place, _ *source.Reader) (foundPlace, error) {
		return to.keep(cursor, place), nil
	})
	p.isTarget = isSelected
	if !p.isSource {
		p.places = outermost(places)
	}
	return err
}

func (q Query) keep(cursor *document.Cursor, place keypath.Place) foundPlace {
	return foundPlace{path: place.Path, name: q.nameOf(cursor, place), line: place.Line}
}

// outermost drops each place that lies within the one before, since it is copied as a part of that.
func outermost(places []foundPlace) []foundPlace {
	var kept []foundPlace
	for _, place := range places {
		if len(kept) == 0 || !isWithin(place.path, kept[len(kept)-1].path) {
			kept = append(kept, place)
		}
	}
	return kept
}

func isWithin(path, outer string) bool {
	return strings.HasPrefix(path, outer+".") || strings.HasPrefix(path, outer+"[")
}
