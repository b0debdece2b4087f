package tree

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
)

// Replace returns value fitted into the place of old, which may be nil. All
// that is equal in the two stays old's own node, so that its text is kept; if
// they are equal throughout, the result is old, unless a request has given value
// comments. Keys take value's order.
//
// Once the call is cancelled it stops looking for what is equal, since no text will be written.
func Replace(b *budget.Budget, old, value *yaml.Node) *yaml.Node {
	return (&fitter{budget: b}).start(old, value)
}

// Reconcile is Replace for a value whose key order means nothing: keys that
// old has stay where they are.
func Reconcile(b *budget.Budget, old, value *yaml.Node) *yaml.Node {
	return (&fitter{budget: b, keepOrder: true}).start(old, value)
}

type fitter struct {
	budget    *budget.Budget
	keepOrder bool
	// hasher remembers each collection. Without it, each level would compare all below it again.
	hasher Hasher
}

func (f *fitter) start(old, value *yaml.Node) *yaml.Node {
	switch {
	case old == nil:
		return value
	case Equal(old, value):
		return withGivenComments(old, value)
	case IsScalar(old) || IsScalar(value):
		return InPlaceOf(old, value)
	}
	f.hasher = NewRememberingHasher(f.budget)
	return f.fitUnequal(old, value)
}

func (f *fitter) fit(old, value *yaml.Node) *yaml.Node {
	switch {
	case old == nil || f.budget.Err() != nil:
		return value
	case f.hasher.Hash(old) == f.hasher.Hash(value) && Equal(old, value):
		return withGivenComments(old, value)
	}
	return f.fitUnequal(old, value)
}

func (f *fitter) fitUnequal(old, value *yaml.Node) *yaml.Node {
	switch {
	case IsMap(old) && IsMap(value):
		return withCommentsOf(value, WithContent(old, f.fitPairs(old, value)))
	case IsList(old) && IsList(value):
		return withCommentsOf(value, WithContent(old, f.fitElements(Elements(old), Elements(value))))
	}
	return InPlaceOf(old, value)
}

func (f *fitter) fitPairs(old, value *yaml.Node) []*yaml.Node {
	before, wanted := Pairs(old), Index(value)
	position := Positions(before)
	pairs := make([]*yaml.Node, 0, 2*len(wanted))
	place := func(order *yaml.Node) {
		for key := range Fields(order) {
			given, ok := wanted[key]
			if !ok {
				continue
			}
			delete(wanted, key)
			if i, existed := position[key]; existed {
				pairs = append(pairs, before[i], f.fit(before[i+1], given))
			} else {
				pairs = append(pairs, String(key), given)
			}
		}
	}
	if f.keepOrder {
		place(old)
	}
	place(value)
	return pairs
}

// fitElements pairs elements as a reader would: equal ones first, then
// those of the same name or image. One that merely follows the same neighbour keeps its layout, but not its comments.
func (f *fitter) fitElements(before, wanted []*yaml.Node) []*yaml.Node {
	position := make(map[*yaml.Node]int, len(before))
	named := map[string][]*yaml.Node{}
	bag := newBag(f.hasher)
	for i, n := range before {
		if f.budget.Err() != nil {
			return wanted
		}
		position[n] = i
		bag.Add(n)
		if name := subjectOf(n); name != "" {
			named[name] = append(named[name], n)
		}
	}
	twins := make([]*yaml.Node, len(wanted))
	taken := make(map[*yaml.Node]bool, len(before))
	pair := func(i int, n *yaml.Node) {
		if n != nil && twins[i] == nil && !taken[n] {
			twins[i], taken[n] = n, true
		}
	}
	for i, n := range wanted {
		if f.budget.Err() != nil {
			return wanted
		}
		pair(i, bag.take(n))
	}
	for i, n := range wanted {
		// Several elements of one subject pair in their order.
		subject := subjectOf(n)
		for twins[i] == nil && len(named[subject]) > 0 {
			pair(i, named[subject][0])
			named[subject] = named[subject][1:]
		}
	}
	elements := make([]*yaml.Node, len(wanted))
	next := 0
	for i, n := range wanted {
		isStranger := twins[i] == nil
		if next < len(before) && nameOf(before[next]) == nameOf(n) {
			pair(i, before[next])
		}
		if twins[i] != nil {
			next = position[twins[i]] + 1
		}
		elements[i] = f.fit(twins[i], n)
		if isStranger && twins[i] != nil {
			elements[i] = withoutOldComments(elements[i])
		}
	}
	return elements
}

// subjectOf returns what an element is about, however else it changes: its name, or an image without its tag and digest.
func subjectOf(n *yaml.Node) string {
	if name := nameOf(n); name != "" {
		return name
	}
	image, _, _ := strings.Cut(cmp.Or(Text(n), Text(Get(n, "image")), Text(Get(n, "repository"))), "@")
	if tag := strings.LastIndexByte(image, ':'); tag > strings.LastIndexByte(image, '/') {
		return image[:tag]
	}
	return image
}

func nameOf(n *yaml.Node) string { return Text(Get(n, "name")) }

// Expand returns a private copy of n, with no aliases, merge keys or origins.
// It outlives n's visit, and may be put in another resource.
func Expand(n *yaml.Node) *yaml.Node {
	n = Resolve(n)
	content := n.Content
	if n.Kind == yaml.MappingNode {
		content = Pairs(n)
	}
	private := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value}
	for _, child := range content {
		private.Content = append(private.Content, Expand(child))
	}
	return private
}
