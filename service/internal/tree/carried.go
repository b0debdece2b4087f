package tree

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A node that was parsed has no comments, since those stay in its text. A node that an action writes may carry some, in
// the fields that kyaml has for them. Each holds whole comments with their #, one to a line, and is about the entry whose value the node is.

// NoComment in a node's HeadComment or LineComment removes the comment that its entry has.
const NoComment = " "

// ExcerptKind is the kind of a node that stands for text from elsewhere: another place, resource or file. It is like an
// alias: Alias is its data, and so all that reads a tree sees through it. Value is the text, in a form that the writer knows.
const ExcerptKind yaml.Kind = 1 << 9

// These are bits of Style that kyaml does not use.
const (
	// BorrowedStyle marks a node that was copied or moved. Its comments give way to those that its new place has.
	BorrowedStyle yaml.Style = 1 << 18
	// WordStyle marks a boolean that a request spells as a word such as "no". Only a plain document keeps that spelling.
	WordStyle yaml.Style = 1 << 19
)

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
	commented.Line, commented.Column = n.Line, n.Column
	commented.Style &^= BorrowedStyle
	commented.HeadComment, commented.LineComment = cmp.Or(above, commented.HeadComment), cmp.Or(onLine, commented.LineComment)
	return &commented
}

// inheritComments gives a node that is not yet in a tree the comments of the one that it replaces, where it has none.
func inheritComments(n, old *yaml.Node) {
	old = Carrier(old)
	n.HeadComment, n.LineComment = cmp.Or(n.HeadComment, old.HeadComment), cmp.Or(n.LineComment, old.LineComment)
	n.FootComment = cmp.Or(n.FootComment, old.FootComment)
}
