package merge

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/emit"
	"github.com/krmd/krmd/service/internal/yaml/pair"
	"github.com/krmd/krmd/service/internal/yaml/source"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// A comment stands on the line of an entry, or in the gap before one, or at the end. Which gap that is depends on the
// neighbours, which either side may have changed. So a comment is added only while the document may have more of it,
// and removed only while it may have fewer.

// commenter brings the comments of a spliced text in line with what the sides did to them.
type commenter struct {
	*documentMerger
	written *source.Value
	// have counts the comments of the text, with the changes so far.
	have    counts
	changes syntax.Replacements
	eol     string
}

// withComments returns a text that says the same data. It fails with emit.ErrLayout if it cannot.
func (d *documentMerger) withComments(text string, data *yaml.Node) (string, error) {
	if len(d.comments.most)+len(d.comments.base) == 0 || d.Ours.Source.JSON {
		return text, nil
	}
	written, err := source.Open(syntax.NewParser(d.budget), syntax.Source{Text: text})
	if err != nil || !written.Layout.IsKnown() {
		return text, err
	}
	c := commenter{documentMerger: d, written: &written, have: commentsOf(&written), eol: cmp.Or(emit.LineEnding(text), "\n")}
	c.inside(nil, written.Root, data)
	c.gap(nil, 0, gapBefore(&written, len(text)), Three[gap]{endOf(d.Base), endOf(d.Ours), endOf(d.Theirs)})
	if c.changes == nil {
		return text, nil
	}
	result, err := written.Verify(c.changes.ApplyTo(text), written.Root)
	return result.Text, err
}

// inside visits the entries of a written collection, and those of the merged value that it stands for.
func (c *commenter) inside(path *pair.Path, written, data *yaml.Node) {
	if data == nil || data.Kind == tree.ExcerptKind || c.failed() {
		return
	}
	if written.Kind == yaml.MappingNode {
		fields := tree.Index(data)
		for entry := range slices.Chunk(written.Content, 2) {
			key := tree.Spelling(entry[0])
			c.entry(path.Field(key), entry[1], fields[key])
		}
		return
	}
	for i, element := range written.Content {
		c.entry(path.Element(i, pair.Identity{}), element, tree.Elements(data)[i])
	}
}

func (c *commenter) entry(path *pair.Path, written, data *yaml.Node) {
	if v, isKnown := c.sources[data]; isKnown && data != nil {
		line := 0
		if v.Ours != nil {
			line = v.Ours.Line
		}
		c.gap(path, line, gapOf(c.written, written), Three[gap]{gapOf(c.Base.Source, v.Base), gapOf(c.Ours.Source, v.Ours), gapOf(c.Theirs.Source, v.Theirs)})
		c.onLine(path, line, written, v)
	}
	c.inside(path, written, data)
}

// lineComment returns the comment on an entry's line with the space before it, and where that begins. Without one, it is where one would.
func lineComment(text *source.Value, value *yaml.Node) (padded string, start int) {
	layout := &text.Layout
	if value == nil || !layout.Has(value) {
		return "", -1
	}
	if comment, found := layout.OwnComment(value); found {
		return layout.Padded(comment), comment.End() - len(layout.Padded(comment))
	}
	at := layout.CommentLine(value)
	if _, isTaken := layout.CommentOnLine(at); isTaken || syntax.IsBlock(value) && at != layout.Indicator(value) {
		return "", -1
	}
	return "", at
}

func (c *commenter) onLine(path *pair.Path, line int, written *yaml.Node, v values) {
	base, _ := lineComment(c.Base.Source, v.Base)
	ours, _ := lineComment(c.Ours.Source, v.Ours)
	theirs, _ := lineComment(c.Theirs.Source, v.Theirs)
	wanted := ours
	switch same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }; {
	case same(base, theirs), same(ours, theirs):
	case same(base, ours), v.Ours == nil:
		wanted = theirs
	case v.Theirs != nil:
		c.textConflict(path, line, bothChangedComment)
		wanted = winner(c.merger, ours, theirs)
	}
	got, start := lineComment(c.written, written)
	if v.Ours == nil || v.Theirs == nil || start < 0 || strings.TrimSpace(got) == strings.TrimSpace(wanted) {
		return
	}
	if got == "" {
		start = len(strings.TrimRight(c.written.Text[:syntax.NextLine(c.written.Text, start)], "\r\n"))
	}
	c.have[strings.TrimSpace(got)]--
	c.have[strings.TrimSpace(wanted)]++
	c.changes.Add(start, start+len(got), wanted)
}

// gap is the blank lines and comments before a token that begins its line.
type gap struct {
	start, end int
	// column is that of the token, and -1 if there is no such gap.
	column int
	lines  []string
}

func gapOf(text *source.Value, value *yaml.Node) gap {
	if value == nil || !text.Layout.Has(value) {
		return gap{column: -1}
	}
	return gapBefore(text, text.Layout.Head(value))
}

func endOf(d *pair.Document) gap { return gapBefore(d.Source, len(d.Source.Text)) }

func gapBefore(text *source.Value, token int) gap {
	end := len(strings.TrimRight(text.Text[:token], " \t"))
	if end > 0 && text.Text[end-1] != '\n' && token < len(text.Text) {
		return gap{column: -1}
	}
	start := end
	if comments := text.Layout.CommentsBefore(token); len(comments) > 0 {
		start = syntax.LineStart(text.Text, comments[0].Start())
	}
	if above := len(strings.TrimRight(text.Text[:start], " \t\r\n")); above > 0 {
		start = min(start, syntax.NextLine(text.Text, above))
	}
	return gap{start, end, token - end, slices.Collect(strings.Lines(text.Text[start:end]))}
}

// gapLine is a line of a gap without its indentation, and how many like it come before.
type gapLine struct {
	words   string
	earlier int
}

// numbered returns the lines of a gap in order, and the text of each.
func (g gap) numbered() (order []gapLine, texts map[gapLine]string) {
	seen, texts := counts{}, map[gapLine]string{}
	for _, text := range g.lines {
		line := gapLine{strings.TrimSpace(text), seen[strings.TrimSpace(text)]}
		seen[line.words]++
		order, texts[line] = append(order, line), text
	}
	return order, texts
}

// gap merges the lines before one entry.
func (c *commenter) gap(path *pair.Path, line int, written gap, v Three[gap]) {
	if written.column < 0 || len(written.lines)+len(v.Theirs.lines) == 0 {
		return
	}
	got, gotTexts := written.numbered()
	theirs, theirTexts := v.Theirs.numbered()
	_, base := v.Base.numbered()
	_, ours := v.Ours.numbered()
	isNewOf := func(side, other map[gapLine]string) func(gapLine) bool {
		return func(l gapLine) bool {
			return side[l] != "" && base[l] == "" && other[l] == "" && c.comments.base[l.words] == 0 && l.words != ""
		}
	}
	isOurNew, isTheirNew := isNewOf(ours, theirTexts), isNewOf(theirTexts, ours)
	isLost := func(gapLine) bool { return false }
	if c.isReplacedByBoth(base, ours, theirTexts) && slices.ContainsFunc(got, isOurNew) && slices.ContainsFunc(theirs, isTheirNew) {
		c.textConflict(path, line, bothChangedComment)
		isLost = winner(c.merger, isTheirNew, isOurNew)
	}
	var out strings.Builder
	isChanged := false
	for _, l := range interleave(got, theirs, isOurNew) {
		wasRemoved := base[l] != "" && (theirTexts[l] == "" && v.Theirs.column >= 0 || ours[l] == "" && v.Ours.column >= 0)
		switch isThere := gotTexts[l] != ""; {
		case isThere && (isLost(l) || wasRemoved && (c.have[l.words] > c.comments.least[l.words] || l.words == "")):
			c.have[l.words]--
			isChanged = isChanged || l.words != ""
		case isThere:
			out.WriteString(terminated(gotTexts[l], c.eol))
		case !isLost(l) && !wasRemoved && (c.have[l.words] < c.comments.most[l.words] || l.words == "" && base[l] == ""):
			c.have[l.words]++
			isChanged = isChanged || l.words != ""
			out.WriteString(reindented(theirTexts[l], written.column-v.Theirs.column) + c.eol)
		}
	}
	if !isChanged {
		return
	}
	text := out.String()
	if written.start > 0 && c.written.Text[written.start-1] != '\n' {
		text = c.eol + text
	}
	c.changes.Add(written.start, written.end, text)
}

// isReplacedByBoth reports whether a gap had a comment that neither side has any more.
func (c *commenter) isReplacedByBoth(base, ours, theirs map[gapLine]string) bool {
	for l := range base {
		if l.words != "" && ours[l] == "" && theirs[l] == "" && c.comments.most[l.words] < c.comments.base[l.words] {
			return true
		}
	}
	return false
}

// reindented returns a line without its end, moved to the right by some columns. One that begins at the margin stays there.
func reindented(line string, by int) string {
	words := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	if words == "" || indent == 0 {
		return words
	}
	return strings.Repeat(" ", max(indent+by, 0)) + words
}
