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
	// onLine holds the index of the patch that ends a line, by the start of that line.
	onLine map[int]int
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
	c := commenter{Layout: &parsed.Layout, w: w, onLine: map[int]int{}}
	c.visit(parsed.Root, root, true)
	if w.stopped() {
		return "", w.err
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
	givesWay := carrier.Style&tree.BorrowedStyle != 0 && tree.Origin(meant) >= 0
	// The comments above a text that is edited are its header, and no value replaces them.
	if isHeader := isRoot && c.w.Root != nil; carrier.HeadComment != "" && !isHeader {
		c.setAbove(written, carrier.HeadComment, isRoot, givesWay, tree.Origin(meant) < 0)
	}
	if wasCopied {
		return
	}
	if carrier.LineComment != "" {
		c.setOnLine(written, carrier.LineComment, givesWay)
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

// eolAt returns the line break of the line that holds an offset, or else the text's first.
func (c *commenter) eolAt(at int) string {
	return cmp.Or(LineEnding(c.Text[syntax.LineStart(c.Text, at):]), LineEnding(c.Text), "\n")
}

// linesOf returns comments as lines that are indented like the line of an offset.
func (c *commenter) linesOf(comments string, at int) string {
	if comments == tree.NoComment {
		return ""
	}
	indent, _ := splitIndent(c.Text[syntax.LineStart(c.Text, at):at])
	eol := c.eolAt(at)
	return indent + strings.ReplaceAll(comments, "\n", eol+indent) + eol
}

// setAbove replaces the comments directly above an entry. Those above a new entry are another's, and stay.
func (c *commenter) setAbove(value *yaml.Node, comments string, isRoot, givesWay, isNew bool) {
	head := c.headOf(value, isRoot)
	line := syntax.LineStart(c.Text, head)
	from := line
	if old := c.CommentsAbove(head); len(old) > 0 && !isNew {
		if givesWay || c.Lines(old) == comments {
			return
		}
		from = syntax.LineStart(c.Text, old[0].Start())
	}
	c.patches = append(c.patches, patch{from, line, c.linesOf(comments, head)})
}

func (c *commenter) setOnLine(value *yaml.Node, comment string, givesWay bool) {
	at := c.CommentLine(value)
	line := syntax.LineStart(c.Text, at)
	old, hasOld := c.CommentOnLine(at)
	if hasOld && givesWay || !hasOld && comment == tree.NoComment {
		return
	}
	if earlier, isTaken := c.onLine[line]; isTaken && c.patches[earlier].text != "" {
		// Several entries stand on this line.
		if comment != tree.NoComment {
			c.patches[earlier].text += " " + comment
		}
		return
	}
	rest, _ := cutLine(c.Text[at:])
	end := at + len(rest)
	p := patch{end, end, " " + comment}
	switch {
	case comment == tree.NoComment:
		p = patch{end - len(c.Padded(old)), end, ""}
	case hasOld:
		p = patch{old.Start(), end, comment}
	}
	c.onLine[line] = len(c.patches)
	c.patches = append(c.patches, p)
}
