package emit

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/proto/apierror"
	"github.com/krmd/krmd/service/internal/fault"
	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// The comments that nodes carry are put into a text once its data have been written. The scanner
// then says where each entry stands, whether it was rendered, changed or left alone.

// note takes notice of a value that is about to be written.
func (w *writer) note(value *yaml.Node) {
	if w.hasComments || w.JSON || !tree.CarriesComments(value) {
		return
	}
	carrier := tree.Carrier(value)
	onlyRemoves := syntax.IsBlankLine(carrier.HeadComment + carrier.LineComment + carrier.FootComment)
	w.hasComments = !onlyRemoves || w.HasComment(0, len(w.Text))
}

// commenter collects the changes to the comments of a text.
type commenter struct {
	*syntax.Layout
	w       *writer
	patches []patch
	// lineStarts spares each entry of a long line the search for its ends.
	lineStarts []int
	// onLine holds the new comments of lines, by the offsets of their line breaks.
	onLine map[int]*lineComments
	// lastAbove holds the comments that were last set above a line, by its start.
	lastAbove map[int]string
}

// lineComments is what is to end a line, on which several entries may stand.
type lineComments struct {
	dropsOld bool
	added    []string
}

// withComments returns a text that says what root says, with the comments that root's nodes carry. It passes an earlier error on.
func (w *writer) withComments(text string, root *yaml.Node, err error) (string, error) {
	if err != nil || !w.hasComments {
		return text, err
	}
	parser := syntax.NewParser(w.budget)
	defer parser.Release()
	parsed, err := parser.Parse(syntax.Source{Text: text, Line: 1})
	switch {
	case fault.Is(err, apierror.InvalidDocument), err == nil && !parsed.Layout.IsKnown():
		return "", ErrLayout
	case err != nil:
		return "", err
	}
	c := commenter{Layout: &parsed.Layout, w: w, onLine: map[int]*lineComments{}, lastAbove: map[int]string{}}
	at := 0
	for line := range strings.Lines(text) {
		c.lineStarts = append(c.lineStarts, at)
		at += len(line)
	}
	c.visit(parsed.Root, root, true)
	if w.stopped() {
		return "", w.err
	}
	for end, comments := range c.onLine {
		c.patches = append(c.patches, c.ending(end, comments))
	}
	slices.SortStableFunc(c.patches, func(a, b patch) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	out := newWriter(w.budget, Original{})
	copied := 0
	for _, p := range c.patches {
		out.append(text[copied:max(copied, p.from)])
		out.append(p.text)
		copied = max(copied, p.to)
	}
	out.append(text[copied:])
	return out.result()
}

// visit walks the tree of the text beside the tree that it was written from.
func (c *commenter) visit(written, meant *yaml.Node, isRoot bool) {
	if meant == nil || c.w.stopped() {
		return
	}
	carrier, wasCopied := tree.Carrier(meant), c.w.copied[meant]
	givesWay := tree.IsBorrowed(carrier) && tree.Origin(meant) >= 0
	above, onLine := carrier.HeadComment, carrier.LineComment
	// The comments above a text that is edited are its header, and no value replaces them.
	if isRoot && c.w.Root != nil {
		above = ""
	}
	isNew := tree.Origin(meant) < 0
	if !wasCopied && !syntax.IsBlankLine(onLine) && c.leavesLineToEntry(written, meant) {
		// Two comments on one line would spoil a marker such as Flux's.
		above, onLine = strings.TrimSpace(above+"\n"+onLine), ""
	}
	if above != "" {
		c.setAbove(c.headOf(written, isRoot), above, givesWay, isNew)
	}
	if wasCopied {
		return
	}
	if onLine != "" {
		c.setOnLine(written, onLine, givesWay, isNew)
	}
	c.visitEntries(written, meant)
	if carrier.FootComment != "" && !givesWay {
		end := syntax.NextLine(c.Text, max(c.End(written)-1, 0))
		lines := c.linesOf(carrier.FootComment, c.headOf(written, isRoot))
		if !strings.HasPrefix(c.Text[end:], lines) && strings.HasSuffix(c.Text[:end], "\n") {
			c.patches = append(c.patches, patch{end, end, lines})
		}
	}
}

func (c *commenter) visitEntries(written, meant *yaml.Node) {
	if written.Kind == yaml.SequenceNode && len(written.Content) == len(tree.Elements(meant)) {
		for i, element := range written.Content {
			c.visit(element, tree.Elements(meant)[i], false)
		}
	}
	if written.Kind == yaml.MappingNode {
		values := tree.Index(meant)
		for pair := range slices.Chunk(written.Content, 2) {
			c.visit(pair[1], values[tree.Spelling(pair[0])], false)
		}
	}
}

func (c *commenter) headOf(value *yaml.Node, isRoot bool) int {
	if isRoot {
		return c.Start(value)
	}
	return c.Head(value)
}

// leavesLineToEntry reports whether a new block collection shares its first line with an entry that brings a comment.
func (c *commenter) leavesLineToEntry(written, meant *yaml.Node) bool {
	if tree.Origin(meant) >= 0 {
		return false
	}
	for syntax.IsBlock(written) && c.CommentLine(written) != c.Indicator(written) {
		first := len(written.Content)/syntax.EntryCount(written) - 1
		if first >= len(tree.Children(meant)) {
			return false
		}
		written, meant = written.Content[first], tree.Children(meant)[first]
		if !syntax.IsBlankLine(tree.Carrier(meant).LineComment) {
			return true
		}
	}
	return false
}

// lineAt returns the start of the line that holds an offset, and the offset of its line break.
func (c *commenter) lineAt(at int) (start, end int) {
	next, _ := slices.BinarySearch(c.lineStarts, at+1)
	start, end = c.lineStarts[next-1], len(c.Text)
	if next < len(c.lineStarts) {
		end = c.lineStarts[next]
	}
	return start, start + len(strings.TrimSuffix(strings.TrimSuffix(c.Text[start:end], "\n"), "\r"))
}

// linesOf returns comments as lines that are indented like the line of an offset, and end as it does.
func (c *commenter) linesOf(comments string, at int) string {
	if syntax.IsBlankLine(comments) {
		return ""
	}
	start, end := c.lineAt(at)
	indent, _ := splitIndent(c.Text[start:at])
	eol := LineEnding(c.Text[end:])
	if eol == "" {
		eol = cmp.Or(LineEnding(c.Text), "\n")
	}
	return indent + strings.ReplaceAll(comments, "\n", eol+indent) + eol
}

// setAbove replaces the comments directly above the entry at head. Those above a new entry are another's, and stay.
func (c *commenter) setAbove(head int, comments string, givesWay, isNew bool) {
	line, _ := c.lineAt(head)
	if indent, _ := splitIndent(c.Text[line:head]); tree.RemovesOnlyOwn(comments) && line+len(indent) < head {
		return
	}
	// Inside brackets a line may begin in a wrapped string, which must not take the comment in.
	for start, _, inside := c.TokenAround(line); inside; start, _, inside = c.TokenAround(line) {
		head = start
		line, _ = c.lineAt(head)
	}
	if !isNew && c.lastAbove[line] == comments {
		return
	}
	c.lastAbove[line] = comments
	from := line
	if old := c.CommentsAbove(head); len(old) > 0 && !isNew {
		if givesWay || c.Lines(old) == comments {
			return
		}
		from, _ = c.lineAt(old[0].Start())
	}
	c.patches = append(c.patches, patch{from, line, c.linesOf(comments, head)})
}

// setOnLine replaces the comment on an entry's line. On the line of a new entry that is another's, and stays.
func (c *commenter) setOnLine(value *yaml.Node, comment string, givesWay, isNew bool) {
	at := c.CommentLine(value)
	if tree.RemovesOnlyOwn(comment) {
		own, found := c.OwnComment(value)
		if !found {
			return
		}
		at = own.Start()
	}
	_, end := c.lineAt(at)
	// Inside brackets a line may end in a wrapped string, which must not take the comment in.
	for start, after, inside := c.TokenAround(end); inside && start > at; start, after, inside = c.TokenAround(end) {
		at = after
		_, end = c.lineAt(at)
	}
	line := c.onLine[end]
	if line == nil {
		line = &lineComments{}
		c.onLine[end] = line
	}
	if givesWay && !line.dropsOld && c.HasComment(at, end) {
		return
	}
	line.dropsOld = line.dropsOld || !isNew
	isRepeat := !isNew && len(line.added) > 0 && line.added[len(line.added)-1] == comment
	if !syntax.IsBlankLine(comment) && !isRepeat {
		line.added = append(line.added, comment)
	}
}

// ending returns the change to the line whose break is at end.
func (c *commenter) ending(end int, line *lineComments) patch {
	start, _ := c.lineAt(end)
	old, added := c.Comments(start, end), strings.Join(line.added, " ")
	switch replaces := line.dropsOld && len(old) > 0; {
	case replaces && added == "":
		return patch{end - len(c.Padded(old[0])), end, ""}
	case replaces:
		return patch{old[0].Start(), end, added}
	case added == "":
		return patch{end, end, ""}
	}
	return patch{end, end, " " + added}
}
