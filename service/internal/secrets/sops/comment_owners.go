package sops

import (
	"sort"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// sops binds an encrypted comment to the keys of the collection that it stands in. This file finds that from a comment's place in the text.

// sealedComment is what the ciphertext of a comment holds.
type sealedComment struct {
	plain string
	// keys are those that it is bound to, and context stands for the collection in which it stood.
	keys    string
	context uint64
	key     *Key
}

// isSealedComment reports whether a value is a comment, which sops stores in a list as one more element.
func isSealedComment(n *yaml.Node) bool {
	return strings.HasSuffix(tree.Text(n), ",type:"+commentKind+"]") && isCiphertext(tree.Text(n))
}

// commentOwners holds the entries of a document in the order of its text.
type commentOwners struct {
	layout  *syntax.Layout
	entries []*place
}

func (s *commentOwners) head(p *place) int   { return s.layout.Head(p.value) }
func (s *commentOwners) column(p *place) int { return s.layout.Column(s.head(p)) }

// add takes the places of a walk. What an alias or a merge key brings stands further up in the text, and is left out.
func (s *commentOwners) add(p *place) {
	if len(s.entries) == 0 || s.head(p) >= s.head(s.entries[len(s.entries)-1]) {
		s.entries = append(s.entries, p)
	}
}

// around returns the entries that begin before and after a comment. Either may be nil.
func (s *commentOwners) around(c syntax.Comment) (previous, next *place) {
	at := sort.Search(len(s.entries), func(i int) bool { return s.head(s.entries[i]) > c.Start() })
	if at > 0 {
		previous = s.entries[at-1]
	}
	if at < len(s.entries) {
		next = s.entries[at]
	}
	return previous, next
}

// ownerOf returns the entry that a comment belongs to. It is nil only in a document with no entries.
func (s *commentOwners) ownerOf(c syntax.Comment) *place {
	previous, next := s.around(c)
	column := s.layout.Column(c.Start())
	switch {
	case previous == nil:
		return next
	case !s.layout.StandsAlone(c):
		return previous
	case next != nil && column <= s.column(next):
		return next
	}
	for previous.parent.parent != nil && s.column(previous) > column {
		previous = previous.parent
	}
	return previous
}

// elementBeside returns an element of a block list whose dash is in line with a comment, so that the comment could be one more. It may be nil.
func (s *commentOwners) elementBeside(c syntax.Comment) *place {
	isInLine := func(p *place) bool {
		return p.isElement && !p.isInBrackets() && s.column(p) == s.layout.Column(c.Start())
	}
	previous, next := s.around(c)
	if next != nil && isInLine(next) {
		return next
	}
	if owner := s.ownerOf(c); previous != nil && s.layout.StandsAlone(c) {
		for p := previous; p.parent != nil && (next == nil || s.column(next) <= s.column(p)); p = p.parent {
			if isInLine(p) && (owner == p || owner == next) {
				return p
			}
		}
	}
	return nil
}
