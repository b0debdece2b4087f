package tree

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// kyaml's Node has no fields for some things that krmd has to know of a node, so they are kept in spare room: in Column,
// in bits of Style, in Tag and in blank comments. Only this file knows which is where.

// Origin returns the node's number among those of the text that it was read from, in the order of that text, or -1.
// The text's syntax.Layout has its place under that number.
func Origin(n *yaml.Node) int { return n.Column - 1 }

// SetOrigin is for parsers. It uses Column, since the layout knows the real column.
func SetOrigin(n *yaml.Node, number int) { n.Column = number + 1 }

// takePlace gives a node that is not yet in a tree the origin and the line of another.
func takePlace(n, old *yaml.Node) { n.Line, n.Column = old.Line, old.Column }

// ForgetText makes a node that was just parsed like one that no text has: without an origin, a line or a style.
func ForgetText(n *yaml.Node) { n.Line, n.Column, n.Style = 0, 0, 0 }

// These are bits of Style that kyaml does not use. Each may be set only on a node that is not yet in a tree.
const (
	revisedStyle yaml.Style = 1 << (16 + iota)
	rewrittenStyle
	borrowedStyle
	wordStyle
)

// styleKeptBy returns what a collection keeps of its style when its content changes.
func styleKeptBy(n *yaml.Node) yaml.Style { return n.Style & (yaml.TaggedStyle | borrowedStyle) }

// Revision returns a string node that is a revision of the string which it replaces.
// The writer changes only the parts of the old text that differ.
func Revision(text string) *yaml.Node {
	n := String(text)
	n.Style = revisedStyle
	return n
}

// IsRevision reports whether n came from Revision.
func IsRevision(n *yaml.Node) bool { return n.Style&revisedStyle != 0 }

// MarkRewritten says that an earlier step wrote a literal scalar. It is for a node that was just parsed.
func MarkRewritten(n *yaml.Node) { n.Style |= rewrittenStyle }

// HasInputLines reports whether each line of a string is a line of the input, counted from n.Line + 1.
func HasInputLines(n *yaml.Node) bool {
	return n != nil && n.Line > 0 && n.Style&(yaml.LiteralStyle|rewrittenStyle) == yaml.LiteralStyle
}

// MarkBorrowed says that a node was copied or moved. It keeps its quotes, and its comments give way to those that its new place has.
func MarkBorrowed(n *yaml.Node) { n.Style |= borrowedStyle }

func unmarkBorrowed(n *yaml.Node) { n.Style &^= borrowedStyle }

// IsBorrowed reports whether n was given to MarkBorrowed.
func IsBorrowed(n *yaml.Node) bool { return n.Style&borrowedStyle != 0 }

// MarkAsWord says that a request may spell a boolean as a word such as "no". Only a plain document keeps that spelling.
func MarkAsWord(n *yaml.Node) { n.Style |= wordStyle }

// IsWord reports whether n was given to MarkAsWord.
func IsWord(n *yaml.Node) bool { return n.Style&wordStyle != 0 }

// MarkSubstitutedNull says that a null came from a variable, and so is still text in a name or a label.
// It uses a style that no parser gives to a scalar.
func MarkSubstitutedNull(n *yaml.Node) { n.Style = yaml.FlowStyle }

// IsSubstitutedNull reports whether a null was given to MarkSubstitutedNull.
func IsSubstitutedNull(null *yaml.Node) bool { return Resolve(null).Style == yaml.FlowStyle }

const unfitPrefix = "unfit "

// UnfitTag returns the tag for a scalar that does not fit its written one, as in "!!int ${COUNT}", and so counts as a string.
func UnfitTag(written string) string { return unfitPrefix + written }

// IsUnfit reports whether n has a tag from UnfitTag.
func IsUnfit(n *yaml.Node) bool { return strings.HasPrefix(n.Tag, unfitPrefix) }

// FillsTag reports whether old has a tag that it does not fit, and value has the type of that tag.
func FillsTag(old, value *yaml.Node) bool {
	return IsUnfit(old) && TagType(old.Tag[len(unfitPrefix):]) == TypeOf(value)
}

// NoComment is given to Commented to remove the comment that the entry has.
const NoComment = " "

// staleComment is NoComment for only what the entry has to itself. On a line that it shares, the comments may be about another entry.
const staleComment = "  "

// RemovesOnlyOwn reports whether a carried comment removes the entry's own, and leaves those of a line that it shares.
func RemovesOnlyOwn(comment string) bool { return comment == staleComment }
