package merge

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// counts says how often a document has each comment, or an alias of each name.
type counts map[string]int

// expected returns what a merged document should have: that of the base, with what either side has added or removed.
func expected(v Three[counts]) counts {
	all := counts{}
	for _, side := range []counts{v.Ours, v.Theirs} {
		for text := range side {
			base, ours, theirs := v.Base[text], v.Ours[text], v.Theirs[text]
			switch {
			case ours > base && theirs > base:
				all[text] = max(ours, theirs)
			case ours < base && theirs < base:
				all[text] = min(ours, theirs)
			default:
				all[text] = ours + theirs - base
			}
		}
	}
	return all
}

// lacking returns those of c that a document has less often.
func (c counts) lacking(got counts) (lost []string) {
	for _, text := range slices.Sorted(maps.Keys(c)) {
		if got[text] < c[text] {
			lost = append(lost, text)
		}
	}
	return lost
}

// tally is what a merge knows of the comments of a document, wherever they stand.
type tally struct {
	// counts is what the result should have.
	counts
	base counts
}

func newTally(v versions) tally {
	of := func(d *pair.Document) counts {
		if d == nil {
			return nil
		}
		return commentsOf(d.Source)
	}
	base := of(v.Base)
	return tally{expected(Three[counts]{base, of(v.Ours), of(v.Theirs)}), base}
}

func commentsOf(text *source.Value) counts {
	all := counts{}
	for _, c := range text.Layout.Comments(0, len(text.Text)) {
		all[wordsOf(&text.Layout, c)]++
	}
	return all
}

func wordsOf(layout *syntax.Layout, c syntax.Comment) string {
	return strings.TrimSpace(layout.Text[c.Start():c.End()])
}

func (t tally) hasNewComment(text *source.Value, from, to int) bool {
	return slices.ContainsFunc(text.Layout.Comments(from, to), func(c syntax.Comment) bool { return t.base[wordsOf(&text.Layout, c)] == 0 })
}

// hasNewCommentAt looks in an entry, on its lines and directly above it.
func (t tally) hasNewCommentAt(text *source.Value, value *yaml.Node) bool {
	layout := &text.Layout
	if !layout.Has(value) || !layout.HasComment(0, len(text.Text)) {
		return false
	}
	from := layout.Head(value)
	if above := layout.CommentsAbove(from); len(above) > 0 {
		from = above[0].Start()
	}
	return t.hasNewComment(text, from, syntax.NextLine(layout.Text, max(layout.End(value)-1, from)))
}
