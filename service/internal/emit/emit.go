// Package emit turns trees into text: by splicing what changed into the text
// that they were read from, or afresh.
package emit

import (
	"errors"
	"strings"
	"unsafe"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/krmd/krmd/service/internal/budget"
	"github.com/krmd/krmd/service/internal/tree"
)

// ErrLayout means that the text is laid out in a way that Splice cannot follow.
var ErrLayout = errors.New("unforeseen layout")

// Kinds of nodes that stand for text, beside kyaml's own.
const (
	verbatimKind yaml.Kind = 1 << (8 + iota)
	foreignKind
)

// Verbatim returns a list element that is text at an offset: whole lines from
// the dash on in a block list, the bare value in a flow list.
func Verbatim(text string, offset int) yaml.Node {
	n := yaml.Node{Kind: verbatimKind, Value: text}
	tree.SetOrigin(&n, offset)
	return n
}

// Foreign returns a new list element that a block list shows as document, a
// block mapping at column 0 with its comments, and a flow list renders from root.
func Foreign(document string, root *yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: foreignKind, Value: document, Alias: root}
}

// Original is a text and what it was parsed to.
type Original struct {
	Text string
	Root *yaml.Node
	JSON bool
	// Aliased is whether Root holds aliases.
	Aliased bool
	// Removed is at most the length of Text: about how much of it the change removes, if that is known.
	Removed int
	// Style is consulted for what Text itself does not show.
	Style func() Style
	// Respell, if set, makes a scalar's change in its text, which keeps its wrapping and escapes.
	// The result may read differently, so the caller has to read it back.
	Respell func(text string) string
	// Separate, if set, is a block list in Root whose elements are to share no anchor.
	Separate *yaml.Node
}

// writer collects output. After its first error it writes nothing more.
type writer struct {
	Original
	budget *budget.Budget
	out    []byte
	err    error
	eol    string
	style  *Style
	// copiedTo is where in Text the output ends, or -1 after new text.
	copiedTo int
	open     openScalar
	// anchors holds what each anchor in the output so far stands for.
	anchors map[string]*yaml.Node
}

// openScalar describes a block scalar that the output ends in, which would
// swallow blank lines and deep comments that came to stand after it.
type openScalar struct {
	active, keeps bool
	// column is that of a collection around it; comments there are safe.
	column int
	// header is the output offset of the | or > of a scalar that lacks a final line break, or 0.
	header int
}

// Splice returns the original text changed to say what root says. A block
// collection at the top must stay one of the same kind.
func Splice(b *budget.Budget, original Original, root *yaml.Node) (string, error) {
	w := newWriter(b, original)
	size := len(w.Text) - original.Removed
	w.out = make([]byte, 0, size+size/16+256)
	old := original.Root
	if isBlock(old) {
		w.blockRoot(old, root)
	} else {
		w.copy(0, w.start(old))
		w.flowValue(old, root, w.flowStyleAt(old, flowStyle{json: w.JSON}))
		w.copy(w.end(old), len(w.Text))
	}
	if !strings.HasSuffix(w.Text, "\n") && !w.open.active && w.copiedTo != len(w.Text) {
		w.out = []byte(strings.TrimSuffix(strings.TrimSuffix(string(w.out), "\n"), "\r"))
	}
	return w.result()
}

// Terminate returns the original text with a final line break that changes no value.
func Terminate(b *budget.Budget, original Original) (string, error) {
	w := newWriter(b, original)
	w.copy(0, len(w.Text))
	if original.Root != nil {
		w.noteTail(original.Root, 0, len(w.Text))
	}
	w.endLine()
	return w.result()
}

// YAML returns root as a block document whose lines begin at a column.
func YAML(b *budget.Budget, root *yaml.Node, style Style, column int) (string, error) {
	w := newWriter(b, Original{Style: func() Style { return style }})
	w.spaces(column)
	if hasEntries(root) {
		w.renderBlock(root, column)
	} else {
		w.renderFlow(root, flowStyle{})
		w.endLine()
	}
	return w.result()
}

// JSON returns root as compact JSON.
func JSON(b *budget.Budget, root *yaml.Node) (string, error) {
	w := newWriter(b, Original{JSON: true})
	w.renderFlow(root, flowStyle{json: true, compact: true})
	return w.result()
}

func newWriter(b *budget.Budget, original Original) *writer {
	w := &writer{Original: original, budget: b}
	if original.Aliased {
		w.anchors = map[string]*yaml.Node{}
	}
	return w
}

func (w *writer) result() (string, error) {
	if w.err != nil {
		return "", w.err
	}
	// Nothing else refers to out, so it can become the string without a copy.
	return unsafe.String(unsafe.SliceData(w.out), len(w.out)), nil //nolint:gosec // see above
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) append(text string) {
	if need := len(w.out) + len(text); need > cap(w.out) && w.err == nil {
		w.grow(need)
	}
	if w.err == nil {
		w.out = append(w.out, text...)
	}
}

func (w *writer) grow(need int) {
	// The input may be over the result limit and still shrink to fit.
	limit := max(w.budget.ResultBytes, len(w.Text))
	if need > limit {
		w.fail(w.budget.TooLarge())
		return
	}
	size := min(max(need, 2*cap(w.out), 64), limit)
	const worthReserving = 1 << 20
	if size > worthReserving {
		w.fail(errors.Join(w.budget.Err(), w.budget.Reserve(size-cap(w.out))))
	}
	if w.err == nil {
		w.out = append(make([]byte, 0, size), w.out...)
	}
}

// write adds new text.
func (w *writer) write(text string) {
	if text != "" {
		w.append(text)
		w.copiedTo, w.open = -1, openScalar{}
	}
}

func (w *writer) spaces(n int) {
	const some = "                                "
	for ; n > 0; n -= len(some) {
		w.write(some[:min(n, len(some))])
	}
}

func (w *writer) atLineStart() bool { return len(w.out) == 0 || w.out[len(w.out)-1] == '\n' }

func (w *writer) newline() {
	if w.eol == "" {
		if w.eol = LineEnding(w.Text); w.eol == "" {
			w.eol = w.fileStyle().EOL
		}
	}
	w.append(w.eol)
	w.copiedTo = -1
}

// endLine ends the line, if one is begun.
func (w *writer) endLine() {
	if w.atLineStart() {
		return
	}
	if at := w.open.header; at > 0 && w.err == nil {
		// The line break would become part of the value, so the header has to strip it.
		rest := string(w.out[at+1:])
		modifiers := rest[:len(rest)-len(strings.TrimLeft(rest, "+-123456789"))]
		w.out = w.out[:at+1]
		w.append(strings.Trim(modifiers, "+-") + "-" + rest[len(modifiers):])
		w.open.header, w.open.keeps = 0, false
	}
	w.newline()
}

// slice returns a part of the original text.
func (w *writer) slice(from, to int) string {
	if from < 0 || from > to || to > len(w.Text) {
		w.fail(ErrLayout)
		return ""
	}
	return w.Text[from:to]
}

// copy adds original text, less what an open block scalar would swallow.
func (w *writer) copy(from, to int) {
	text := w.slice(from, to)
	if text == "" {
		return
	}
	continues := from == w.copiedTo
	for w.open.active && text != "" {
		line := text[:nextLine(text, 0)]
		content := strings.TrimLeft(line, " \t")
		deep := len(line)-len(content) > w.open.column
		if strings.TrimRight(content, "\r\n") != "" || content == "" && to < len(w.Text) {
			if !continues && deep && strings.HasPrefix(content, "#") {
				w.spaces(w.open.column)
				text = text[len(line)-len(content):]
			}
			w.open = openScalar{}
			break
		}
		switch {
		case continues, !w.open.keeps && !deep:
			w.append(line)
		case !w.open.keeps:
			w.append(content)
		}
		text = text[len(line):]
	}
	w.append(text)
	if w.copiedTo = to; w.open.active && !continues {
		w.copiedTo = -1
	}
}

// noteTail records whether n, just copied up to end, ends in a block scalar.
func (w *writer) noteTail(n *yaml.Node, column, end int) {
	for isBlock(n) {
		n = n.Content[len(n.Content)-1]
	}
	if !isBlockScalar(n) {
		return
	}
	header, scalarEnd := w.body(n), w.end(n)
	if strings.TrimSpace(w.slice(min(scalarEnd, end), end)) != "" {
		return
	}
	w.open = openScalar{active: true, column: column, keeps: strings.Contains(w.slice(header, w.headerEnd(n)), "+")}
	if scalarEnd == len(w.Text) && !strings.HasSuffix(w.Text, "\n") && !strings.HasSuffix(n.Value, "\n") {
		w.open.header = len(w.out) - (end - header)
	}
}

// unchanged reports whether the text of old can stand for value. If so, it
// takes note of the anchors in that text.
func (w *writer) unchanged(old, value *yaml.Node) bool {
	switch {
	case old.Kind == yaml.AliasNode:
		target := w.anchors[old.Value]
		return target != nil && tree.Equal(target, value)
	case old != value && (len(old.Content) > 0 || !tree.Equal(old, value)):
		return false
	case w.anchors == nil:
		return true
	}
	for _, child := range old.Content {
		if !w.unchanged(child, child) {
			return false
		}
	}
	w.noteAnchor(old, value)
	return true
}

func (w *writer) noteAnchor(old, value *yaml.Node) {
	if old.Anchor != "" && w.anchors != nil {
		w.anchors[old.Anchor] = value
	}
}
