package emit

import (
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/tree"
	"github.com/krmd/krmd/service/internal/yaml/syntax"
)

// An excerpt is a node that stands for text from elsewhere. The writer indents that text for its new place, instead of rendering the data.

// The forms of an excerpt's text, which it keeps in its Tag.
const (
	// keyForm and dashForm are all that follows the colon or dash of an entry, as if that entry stood at column 0.
	keyForm, dashForm = "key", "dash"
	// documentForm is the lines of a block collection at column 0, below an empty line.
	documentForm = "document"
	// flowForm is a value on one line, which can stand inside brackets too.
	flowForm = "flow"
	// elementForm is a document with the comments above it, and stands only in a list.
	elementForm = "element"
)

func excerpt(form, text string, data *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: tree.ExcerptKind, Tag: form, Value: text, Alias: data}
}

// EntryExcerpt returns the value of an entry of a block collection. data is a copy of that value, with its comments.
func EntryExcerpt(layout *syntax.Layout, entry syntax.Entry, data *yaml.Node) *yaml.Node {
	indicator := layout.Indicator(entry.Value)
	if indicator < 0 || isLeftOpen(layout, entry.Value) {
		return data
	}
	form := keyForm
	if entry.Key == nil {
		form = dashForm
	}
	first, below := cutLine(layout.Text[indicator:entry.End])
	e := excerpt(form, first+"\n"+shifted(below, -layout.Column(entry.Head)), data)
	e.Style = entry.Value.Style & yaml.FlowStyle
	return e
}

// DocumentExcerpt is EntryExcerpt for a block collection that is all of its text.
func DocumentExcerpt(layout *syntax.Layout, root, data *yaml.Node) *yaml.Node {
	if syntax.HasProperties(root) || isLeftOpen(layout, root) {
		return data
	}
	first := layout.Body(root)
	start := first
	if above := layout.CommentsBefore(first); len(above) > 0 {
		start = above[0].Start()
	}
	end := syntax.NextLine(layout.Text, layout.End(root)-1)
	if below := layout.Comments(end, len(layout.Text)); len(below) > 0 {
		end = below[len(below)-1].End()
	}
	return excerpt(documentForm, "\n"+shifted(layout.Text[syntax.LineStart(layout.Text, start):end], -layout.Column(first)), data)
}

// isLeftOpen reports whether n ends the text in a block scalar with no line break, whose value a line break would change.
func isLeftOpen(layout *syntax.Layout, n *yaml.Node) bool {
	last := lastValue(n)
	return syntax.IsBlockScalar(last) && !strings.Contains(layout.Text[layout.End(last)-1:], "\n")
}

// FlowExcerpt is EntryExcerpt for a value inside brackets.
func FlowExcerpt(layout *syntax.Layout, value, data *yaml.Node) *yaml.Node {
	text := layout.Text[layout.Start(value):layout.End(value)]
	if text == "" || strings.Contains(text, "\n") {
		return data
	}
	return excerpt(flowForm, text, data)
}

// Element returns a resource from another text as an element of a list. A block list gets the lines
// of document, which is a block mapping at column 0 with its comments. A flow list renders root.
func Element(document string, root *yaml.Node) *yaml.Node {
	return excerpt(elementForm, document, root)
}

func cutLine(text string) (first, rest string) {
	first, rest, _ = strings.Cut(text, "\n")
	return strings.TrimSuffix(first, "\r"), rest
}

// shifted returns lines moved to the right, or to the left as far as their spaces go. Each ends in a line feed.
func shifted(lines string, step int) string {
	var out strings.Builder
	for lines != "" {
		var line string
		line, lines = cutLine(lines)
		if step > 0 && line != "" {
			out.WriteString(strings.Repeat(" ", step))
		}
		out.WriteString(line[min(max(-step, 0), countSpaces(line)):])
		out.WriteByte('\n')
	}
	return out.String()
}

func (w *writer) isExcerpt(n *yaml.Node) bool {
	return n.Kind == tree.ExcerptKind && !w.WholeScalars && !w.JSON
}

// parts returns what an excerpt has on the line of its indicator, and the lines below.
// If it is a block collection, those are all its entries, and step is how far they are indented. Otherwise step is -1.
func parts(e *yaml.Node) (first, below string, step int) {
	if e.Tag == flowForm {
		return " " + e.Value, "", -1
	}
	first, below = cutLine(e.Value)
	content := strings.TrimLeft(first, " \t")
	opens := func(indicators string) bool { return content != "" && strings.Contains(indicators, content[:1]) }
	switch {
	case !hasEntries(e) || e.Style&yaml.FlowStyle != 0:
		return first, below, -1
	case e.Tag == dashForm && content != "" && !opens("&!") && !syntax.IsCommentLine(content):
		// The first entry shares the line of its dash.
		first, below = "", " "+first+"\n"+below
	}
	for line := range strings.Lines(below) {
		if !syntax.IsBlankLine(line) && !syntax.IsCommentLine(line) {
			return first, below, countSpaces(line)
		}
	}
	return first, below, -1
}

// excerptInBlock writes an excerpt after the colon or dash of an entry at a column.
func (w *writer) excerptInBlock(e *yaml.Node, underKey bool, column int) {
	first, below, step := parts(e)
	staysAsItIs := underKey && e.Tag == keyForm || !underKey && e.Tag == dashForm
	switch {
	case staysAsItIs:
		first, below = cutLine(e.Value)
	case step >= 0:
		below = shifted(below, w.stepTo(e.Alias, underKey)-step)
		if top, rest := cutLine(below); !underKey && first == "" && top != "" && !syntax.IsCommentLine(top) {
			first, below = top[len("-"):], rest
		}
	}
	w.write(first)
	w.newline()
	w.excerptLines(e, shifted(below, column), column)
}

// excerptAsDocument writes an excerpt as all of a text.
func (w *writer) excerptAsDocument(e *yaml.Node) {
	first, below, step := parts(e)
	w.write(strings.TrimLeft(first, " \t"))
	w.endLine()
	w.excerptLines(e, shifted(below, -max(step, 0)), 0)
}

func (w *writer) excerptLines(e *yaml.Node, lines string, column int) {
	for line := range strings.Lines(lines) {
		w.write(strings.TrimSuffix(line, "\n"))
		w.newline()
	}
	if e.Tag != flowForm {
		if w.copied == nil {
			w.copied = map[*yaml.Node]bool{}
		}
		w.copied[e] = true
	}
	w.noteAnchorsIn(e.Alias)
	if syntax.IsBlockScalar(lastValue(e.Alias)) {
		w.open = openScalar{active: true, keeps: syntax.MayKeepBlankLines("k:" + e.Value), column: column}
	}
}

// noteAnchorsIn records the anchors that the text of an excerpt has brought along.
func (w *writer) noteAnchorsIn(data *yaml.Node) {
	w.noteAnchor(data, data)
	for _, child := range data.Content {
		w.noteAnchorsIn(child)
	}
}

// renderElement writes a document as an element of a block list:
//
//	# about it      # about it
//	kind: A     =>  - kind: A
//	spec: {}          spec: {}
func (w *writer) renderElement(document string, column int) {
	width, begun := w.fileStyle().DashWidth, false
	for line := range strings.Lines(document) {
		text := strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimLeft(text, " \t")
		switch {
		case !begun && trimmed == "":
			continue
		case text == "":
			// An empty line gets no indentation.
		case begun:
			w.spaces(column + width)
		case syntax.IsCommentLine(trimmed):
			w.spaces(column)
			text = trimmed
		default:
			w.spaces(column)
			w.write("-")
			w.spaces(width - 1)
			begun = true
		}
		w.write(text)
		w.newline()
	}
	w.open = openScalar{active: true, keeps: syntax.MayKeepBlankLines(document), column: column + width}
}
