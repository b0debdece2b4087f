package tree

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A node that was parsed has no comments, since those stay in its text. A node that an action writes may carry some, in
// the fields that kyaml has for them. Each holds whole comments with their #, one to a line, and is about the entry whose value the node is.

// ExcerptKind is the kind of a node that stands for text from elsewhere: another place, resource or file. It is like an
// alias: Alias is its data, and so all that reads a tree sees through it. Value is the text, in a form that the writer knows.
const ExcerptKind yaml.Kind = 1 << 9

// Carrier returns the node that has the comments of n. That is n, unless it is an excerpt.
func Carrier(n *yaml.Node) *yaml.Node {
	if n.Kind == ExcerptKind {
		return n.Alias
	}
	return n
}

// CarriesComments reports whether n itself has comments to write or to remove.
func CarriesComments(n *yaml.Node) bool {
	n = Carrier(n)
	return n.HeadComment != "" || n.LineComment != "" || n.FootComment != ""
}

// Commented returns n with the comments above it and on its line. An empty one leaves that comment as it is.
func Commented(n *yaml.Node, above, onLine string) *yaml.Node {
	// The text of an excerpt has the old comments in it, so only its data go on.
	commented := *Carrier(n)
	takePlace(&commented, n)
	unmarkBorrowed(&commented)
	commented.HeadComment, commented.LineComment = cmp.Or(above, commented.HeadComment), cmp.Or(onLine, commented.LineComment)
	return &commented
}

// withoutOldComments returns n so that none of the comments stay which its text has, at any depth. Those that it carries do.
func withoutOldComments(n *yaml.Node) *yaml.Node {
	if Origin(n) < 0 || RemovesOnlyOwn(n.LineComment) {
		return n
	}
	bare := Commented(n, cmp.Or(Carrier(n).HeadComment, staleComment), cmp.Or(Carrier(n).LineComment, staleComment))
	bare.Content = slices.Clone(bare.Content)
	for i, child := range bare.Content {
		if isKey := bare.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			bare.Content[i] = withoutOldComments(child)
		}
	}
	return bare
}

// hasGivenComments reports whether a request has given comments with n or with any of its entries.
func hasGivenComments(n *yaml.Node) bool {
	if IsBorrowed(n) || Origin(n) >= 0 {
		return false
	}
	return n.HeadComment != "" || n.LineComment != "" || slices.ContainsFunc(n.Content, hasGivenComments)
}

// withGivenComments returns old with the comments that a request has given with an equal value.
func withGivenComments(old, value *yaml.Node) *yaml.Node {
	if !hasGivenComments(value) {
		return old
	}
	if IsMap(old) {
		old = Overlay(old, value, func(_ string, own, given *yaml.Node) *yaml.Node { return withGivenComments(own, given) })
	}
	if IsList(old) {
		elements := slices.Clone(Elements(old))
		for i, given := range Elements(value) {
			elements[i] = withGivenComments(elements[i], given)
		}
		old = WithContentIfChanged(old, elements)
	}
	return withCommentsOf(value, old)
}

// withCommentsOf returns n with the comments that a request has given for the entry of value itself.
func withCommentsOf(value, n *yaml.Node) *yaml.Node {
	if IsBorrowed(value) || value.HeadComment == "" && value.LineComment == "" {
		return n
	}
	return Commented(n, value.HeadComment, value.LineComment)
}

// inheritComments gives a node that is not yet in a tree the comments of the one that it replaces, where it has none.
func inheritComments(n, old *yaml.Node) {
	old = Carrier(old)
	n.HeadComment, n.LineComment = cmp.Or(n.HeadComment, old.HeadComment), cmp.Or(n.LineComment, old.LineComment)
	n.FootComment = cmp.Or(n.FootComment, old.FootComment)
}
