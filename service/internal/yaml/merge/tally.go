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

// counts says how often a document has each comment, alias or tag.
type counts map[string]int

// expectation is how often a merged document may have each. The bounds differ where both sides have added one, or both
// have removed one, since it is not known whether that was the same.
type expectation struct{ least, most counts }

func expected(v Three[counts]) expectation {
	e := expectation{counts{}, counts{}}
	for _, side := range []counts{v.Ours, v.Theirs} {
		for text := range side {
			base, ours, theirs := v.Base[text], v.Ours[text], v.Theirs[text]
			e.least[text], e.most[text] = ours+theirs-base, ours+theirs-base
			if ours > base && theirs > base {
				e.least[text] = max(ours, theirs)
			}
			if ours < base && theirs < base {
				e.most[text] = min(ours, theirs)
			}
		}
	}
	return e
}

// lacking returns those that a document has too seldom.
func (e expectation) lacking(got counts) (lost []string) {
	for _, text := range slices.Sorted(maps.Keys(e.least)) {
		if got[text] < e.least[text] {
			lost = append(lost, text)
		}
	}
	return lost
}

// surplus counts those that a document has too often.
func (e expectation) surplus(got counts) (total int) {
	for text, count := range got {
		if count > e.most[text] {
			total++
		}
	}
	return total
}

// tally is what a merge knows of the comments of a document, wherever they stand.
type tally struct {
	expectation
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
	for _, words := range commentsAfterEnd(text.Text) {
		all[words]++
	}
	return all
}

// commentsAfterEnd returns those below the marker that ends a document, of which its layout knows nothing.
func commentsAfterEnd(text string) (all []string) {
	hasEnded := false
	for line := range strings.Lines(text) {
		if syntax.IsMarker(line, "...") {
			hasEnded, line = true, line[len("..."):]
		}
		if hasEnded && syntax.IsCommentLine(line) {
			all = append(all, strings.TrimSpace(line))
		}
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
