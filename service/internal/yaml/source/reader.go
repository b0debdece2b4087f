package source

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// Reader gives the nodes of a parsed text what only the text knows of them: their comments and their spelling.
// The zero Reader has no text. It is not safe for concurrent use.
type Reader struct {
	value *Value
	// blocks holds the collections whose entries have been located.
	blocks map[*yaml.Node]syntax.Block
}

// Reader returns a Reader that lives as long as the value.
func (v *Value) Reader() Reader { return Reader{value: v} }

// IsJSON reports whether the text is JSON, which has no comments.
func (r *Reader) IsJSON() bool { return r.value != nil && r.value.JSON }

// knows reports whether the text has something to say about n, or about the node whose place n has taken.
func (r *Reader) knows(n *yaml.Node) bool {
	return r.value != nil && !r.value.JSON && r.value.Layout.Has(n)
}

// Comments returns those directly above the entry that has this value, and the one on its line, in the form in which a node carries them.
func (r *Reader) Comments(value *yaml.Node) (above, onLine string) {
	if r.knows(value) && r.value.Layout.HasComment(0, len(r.value.Text)) {
		layout := &r.value.Layout
		parsed, _, _ := r.find(value)
		above = layout.Lines(layout.CommentsAbove(layout.Head(parsed)))
		if c, found := layout.CommentOnLine(layout.CommentLine(parsed)); found {
			onLine = layout.Lines([]syntax.Comment{c})
		}
	}
	carrier := tree.Carrier(value)
	return strings.TrimSpace(cmp.Or(carrier.HeadComment, above)), strings.TrimSpace(cmp.Or(carrier.LineComment, onLine))
}

// find returns the node that was parsed with the origin of n, and its entry if it stands in a block collection.
func (r *Reader) find(n *yaml.Node) (parsed *yaml.Node, entry syntax.Entry, inBlock bool) {
	parsed, entry = r.value.Root, syntax.Entry{End: len(r.value.Text)}
	for tree.Origin(parsed) != tree.Origin(n) {
		next := sort.Search(len(parsed.Content), func(i int) bool { return tree.Origin(parsed.Content[i]) > tree.Origin(n) }) - 1
		inBlock = syntax.IsBlock(parsed)
		if inBlock {
			block := r.block(parsed, entry.End)
			entry = block.Entries[next*len(block.Entries)/len(parsed.Content)]
		}
		parsed = parsed.Content[next]
	}
	return parsed, entry, inBlock
}

func (r *Reader) block(collection *yaml.Node, limit int) syntax.Block {
	block, located := r.blocks[collection]
	if !located {
		block = r.value.Layout.Block(collection, limit, make([]syntax.Entry, syntax.EntryCount(collection)))
		if r.blocks == nil {
			r.blocks = map[*yaml.Node]syntax.Block{}
		}
		r.blocks[collection] = block
	}
	return block
}

// Links says what becomes of the anchors and aliases in a value that is taken from its place.
type Links bool

// A copy spells links out, since an anchor must not stand twice. A value that moves within its text may keep them.
const (
	SpellOutLinks Links = false
	KeepLinks     Links = true
)

// Borrow returns a value of the tree as it is to be written elsewhere, with its comments, tags and spelling.
// The result has no origins, and outlives the tree.
func (r *Reader) Borrow(value *yaml.Node, links Links) *yaml.Node {
	data := privateCopy(value, false, func(fresh, written *yaml.Node, isKey bool) { r.finishBorrowed(fresh, written, isKey, links) })
	if !r.knows(value) {
		return data
	}
	layout := &r.value.Layout
	parsed, entry, inBlock := r.find(value)
	if inBlock {
		// Comments that a blank line sets off from the entry are not its own.
		data.HeadComment = cmp.Or(tree.Carrier(value).HeadComment, layout.Lines(layout.Comments(entry.Lead, entry.Head)))
	}
	if inBlock || parsed == r.value.Root {
		data.FootComment = r.commentsBelow(parsed, entry.End)
	}
	if parsed != value || links == SpellOutLinks && hasLinks(value) {
		return data
	}
	switch {
	case inBlock:
		return emit.EntryExcerpt(layout, entry, data)
	case parsed == r.value.Root && syntax.IsBlock(parsed):
		return emit.DocumentExcerpt(layout, parsed, data)
	}
	return emit.FlowExcerpt(layout, parsed, data)
}

func hasLinks(n *yaml.Node) bool {
	return n.Anchor != "" || n.Kind == yaml.AliasNode || slices.ContainsFunc(n.Content, hasLinks)
}

// commentsBelow returns the comments that have lines of their own after the last scalar of n, up to an offset.
func (r *Reader) commentsBelow(n *yaml.Node, limit int) string {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	layout := &r.value.Layout
	all := slices.Clone(layout.Comments(layout.End(n), limit))
	return layout.Lines(slices.DeleteFunc(all, func(c syntax.Comment) bool { return !layout.StandsAlone(c) }))
}

// privateCopy returns a copy of n, with no aliases, merge keys or origins. finish gives each fresh node what else it is to keep of the written one.
func privateCopy(n *yaml.Node, isKey bool, finish func(fresh, written *yaml.Node, isKey bool)) *yaml.Node {
	target := tree.Resolve(n)
	fresh := &yaml.Node{Kind: target.Kind, Tag: target.Tag, Value: target.Value}
	for i, child := range tree.Children(target) {
		fresh.Content = append(fresh.Content, privateCopy(child, target.Kind == yaml.MappingNode && i%2 == 0, finish))
	}
	finish(fresh, n, isKey)
	return fresh
}

func (r *Reader) finishBorrowed(fresh, written *yaml.Node, isKey bool, links Links) {
	if !r.IsJSON() {
		fresh.Style = tree.Resolve(written).Style &^ yaml.FlowStyle
		tree.MarkBorrowed(fresh)
	}
	if links == KeepLinks {
		fresh.Anchor = written.Anchor
	}
	if !isKey {
		r.copyComments(fresh, written)
	}
}

// copyComments gives a copy the comments of the entry that has this value. Unlike Comments, it gives each comment to only one entry.
func (r *Reader) copyComments(fresh, value *yaml.Node) {
	carrier := tree.Carrier(value)
	fresh.HeadComment, fresh.LineComment, fresh.FootComment = carrier.HeadComment, carrier.LineComment, carrier.FootComment
	if !r.knows(value) || !r.value.Layout.HasComment(0, len(r.value.Text)) {
		return
	}
	layout := &r.value.Layout
	parsed, _, _ := r.find(value)
	head := layout.Head(parsed)
	if parsed == r.value.Root && !syntax.IsBlock(parsed) {
		head = layout.Start(parsed)
	}
	fresh.HeadComment = cmp.Or(fresh.HeadComment, layout.Lines(layout.CommentsBefore(head)))
	if c, found := layout.OwnComment(parsed); found {
		fresh.LineComment = cmp.Or(fresh.LineComment, layout.Lines([]syntax.Comment{c}))
	}
}
