package merge

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/pair"
)

// element is the versions of one element of a list.
type element struct {
	values
	identity pair.Identity
	// index is its place in our list, or else in theirs.
	index int
	// isDropped is set if it has lost a conflict.
	isDropped bool
}

func (e *element) isKeptByBoth() bool { return e.Base != nil && e.Ours != nil && e.Theirs != nil }

func (d *documentMerger) list(at place, v values) *yaml.Node {
	base, ourItems, theirItems := pair.ItemsOf(at.shape, v.Base), pair.ItemsOf(at.shape, v.Ours), pair.ItemsOf(at.shape, v.Theirs)
	ourPairing, ourErr := d.pairer.Items(base, ourItems)
	theirPairing, theirErr := d.pairer.Items(base, theirItems)
	if d.err = cmp.Or(d.err, ourErr, theirErr); d.failed() {
		return v.Ours
	}
	var all Three[[]*element]
	for _, item := range base {
		all.Base = append(all.Base, &element{values: values{Base: item.Value}})
	}
	all.Theirs = elementsOf(all.Base, theirItems, theirPairing, func(e *element, n *yaml.Node) { e.Theirs = n })
	all.Ours = elementsOf(all.Base, ourItems, ourPairing, func(e *element, n *yaml.Node) { e.Ours = n })
	d.joinTwins(all, ourItems, theirItems)
	d.findClashes(at, all)

	var content []*yaml.Node
	for _, e := range d.inOrder(at, all, ourPairing.KeepsOrder(), theirPairing.KeepsOrder()) {
		if e.isDropped {
			continue
		}
		inner := place{at.path.Element(e.index, e.identity), at.shape.Element(cmp.Or(e.Ours, e.Theirs)), at.line}
		if e.Ours != nil {
			inner.line = e.Ours.Line
		}
		if value := d.value(inner, e.values); value != nil {
			content = append(content, value)
		}
	}
	return tree.WithContentIfChanged(v.Ours, content)
}

// elementsOf returns those of one side in its order. They are those of the base where they have a partner.
func elementsOf(base []*element, items []pair.Item, pairing pair.Pairing, set func(*element, *yaml.Node)) []*element {
	elements := make([]*element, len(items))
	for i, item := range items {
		e := &element{}
		if partner := pairing.Earlier[i]; partner != pair.None {
			e = base[partner]
		}
		e.index, e.identity, elements[i] = i, pairing.LaterIdentities[i], e
		set(e, item.Value)
	}
	return elements
}

// gapsOf returns, for each element that is not kept by both sides, the nearest one before it that is. That is nil at the top.
func gapsOf(all Three[[]*element]) map[*element]*element {
	gaps := map[*element]*element{}
	for _, elements := range all.All() {
		var previous *element
		for _, e := range elements {
			if e.isKeptByBoth() {
				previous = e
			} else {
				gaps[e] = previous
			}
		}
	}
	return gaps
}

// joinTwins makes one element of two that the sides have added, if they have one identity, or are equal and at one place.
func (d *documentMerger) joinTwins(all Three[[]*element], ourItems, theirItems []pair.Item) {
	type placedValue struct {
		gap  *element
		data uint64
	}
	gaps, byValue := gapsOf(all), map[placedValue][]*element{}
	for _, e := range all.Ours {
		if e.Base == nil && e.identity == (pair.Identity{}) {
			key := placedValue{gaps[e], d.pairer.Hash(e.Ours)}
			byValue[key] = append(byValue[key], e)
		}
	}
	byIdentity := pair.ByIdentity(ourItems, theirItems)
	for i, e := range all.Theirs {
		if e.Base != nil {
			continue
		}
		var twin *element
		if key := (placedValue{gaps[e], d.pairer.Hash(e.Theirs)}); byIdentity.Earlier[i] != pair.None {
			twin = all.Ours[byIdentity.Earlier[i]]
		} else if equal := byValue[key]; len(equal) > 0 {
			twin, byValue[key] = equal[0], equal[1:]
		}
		if twin != nil && twin.Theirs == nil && twin.Base == nil {
			twin.Theirs, all.Theirs[i] = e.Theirs, twin
		}
	}
}

// findClashes reports each gap into which both sides have put something of their own, if it is not plain that both belong there.
func (d *documentMerger) findClashes(at place, all Three[[]*element]) {
	type gapContent struct {
		ours, theirs []*element
		// isReplaced is whether both sides have removed an element there.
		isReplaced bool
		// isContested is whether the side that wins has changed an element there which the other has removed.
		isContested bool
	}
	gaps, contents := gapsOf(all), map[*element]*gapContent{}
	var order []*gapContent
	for _, e := range slices.Concat(all.All()...) {
		if e.isKeptByBoth() {
			continue
		}
		content := contents[gaps[e]]
		if content == nil {
			content = &gapContent{}
			contents[gaps[e]], order = content, append(order, content)
		}
		switch {
		case e.Ours == nil && e.Theirs == nil:
			content.isReplaced = true
		case e.Base == nil && e.Theirs == nil:
			content.ours = append(content.ours, e)
		case e.Base == nil && e.Ours == nil:
			content.theirs = append(content.theirs, e)
		case e.Base != nil && e.identity == (pair.Identity{}):
			kept := winner(d.merger, e.Ours, e.Theirs)
			content.isContested = content.isContested || kept != nil && !tree.Equal(e.Base, kept)
		}
	}
	for _, content := range order {
		isClash := content.ours != nil && content.theirs != nil && content.isReplaced
		if isClash {
			d.conflict(at.path, content.ours[0].Ours.Line, "both sides replaced the same element")
		}
		if !isClash && !content.isContested {
			continue
		}
		for _, e := range winner(d.merger, content.theirs, content.ours) {
			e.isDropped = true
		}
	}
}

// inOrder follows the side that has changed the order.
func (d *documentMerger) inOrder(at place, all Three[[]*element], weKeepOrder, theyKeepOrder bool) []*element {
	keptByBoth := func(elements []*element) []*element {
		return slices.DeleteFunc(slices.Clone(elements), func(e *element) bool { return !e.isKeptByBoth() })
	}
	followsThem := weKeepOrder && !theyKeepOrder
	if !weKeepOrder && !theyKeepOrder && !slices.Equal(keptByBoth(all.Ours), keptByBoth(all.Theirs)) {
		d.conflict(at.path, at.line, "both sides changed the order of its elements")
		followsThem = d.side == Theirs
	}
	if followsThem {
		return interleave(all.Theirs, all.Ours, func(*element) bool { return false })
	}
	return interleave(all.Ours, all.Theirs, func(e *element) bool { return e.Base == nil && e.Theirs == nil })
}
